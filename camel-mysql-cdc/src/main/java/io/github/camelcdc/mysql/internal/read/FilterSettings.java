package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.filter.Condition;
import io.github.camelcdc.mysql.internal.filter.RowFilters;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code rowFilters}, which a checkpoint stores so that a start can see which tables' conditions have changed.
 *
 * @param text as it was typed; empty if there is none
 */
public record FilterSettings(String text, RowFilters filters, boolean ignoreCase) {

    public static FilterSettings parse(@Nullable String option) {
        String text = option == null ? "" : option.strip();
        return new FilterSettings(text, RowFilters.parse(text), false);
    }

    public FilterSettings ignoringCase(boolean ignore) {
        return new FilterSettings(text, filters.ignoringCase(ignore), ignore);
    }

    /** Parses the filters that a checkpoint has stored, with the same case sensitivity as these. */
    public FilterSettings stored(String storedText) {
        return storedText.equals(text) ? this : parse(storedText).ignoringCase(ignoreCase);
    }

    /** A table's condition in its normal form, or null if all of its rows are delivered. */
    public @Nullable String conditionOf(TableId table) {
        Condition condition = filters.conditionFor(table);
        return condition == null ? null : condition.text();
    }

    /** The names of the columns on which a table's condition depends. */
    public Collection<String> columnsOf(TableId table) {
        Condition condition = filters.conditionFor(table);
        return condition == null ? List.of() : condition.columns();
    }

    /**
     * Whether DDL has changed how a column of the filter compares, as a new collation does. Unchanged rows may then
     * have entered or left the filter.
     */
    public boolean comparesDifferently(TableDefinition before, TableDefinition after) {
        return columnsOf(after.id()).stream()
                .anyMatch(name -> before.indexOf(name) < 0
                        || after.indexOf(name) < 0
                        || !comparesAlike(
                                before.columns().get(before.indexOf(name)),
                                after.columns().get(after.indexOf(name))));
    }

    private static boolean comparesAlike(Column was, Column is) {
        return (was.type() == is.type() || (was.type().isInteger() && is.type().isInteger()))
                && Objects.equals(was.collation(), is.collation())
                && Collections.indexOfSubList(is.members(), was.members()) == 0;
    }
}
