package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that the route sees. They always include the unmasked key, so options that hide a key column
 * are refused.
 */
public record TableView(Projection body, Projection key, io.github.camelcdc.mysql.model.TableDefinition definition) {
    /**
     * What the options say about a table's columns, by name. {@link HiddenColumns} adds the columns that are computed from hidden ones.
     *
     * @param keeps false for a column that is excluded, or that includeColumns does not list
     */
    public record Rules(
            Predicate<String> keeps,
            Predicate<String> excludes,
            Function<String, @Nullable Mask> maskOf,
            InvalidDates invalidDates) {
        /** Rules that leave out and mask nothing. */
        public static Rules showingAll(InvalidDates invalidDates) {
            return new Rules(column -> true, column -> false, column -> null, invalidDates);
        }
    }

    /** Throws if a column of the key is hidden. */
    public static TableView of(TableDefinition table, Rules rules) {
        HiddenColumns hidden = new HiddenColumns(table, rules);
        requireKeyShown(table, hidden);
        int[] kept = IntStream.range(0, table.columns().size())
                .filter(slot -> !hidden.leavesOut(table.columns().get(slot).name()))
                .toArray();
        return new TableView(
                new Projection(table, kept, rules.invalidDates(), hidden::maskOf),
                new Projection(table, table.keyColumns(), InvalidDates.TEXT, column -> null),
                PublicDefinitions.of(table));
    }

    /** Throws if the options hide a column of the table's key. */
    public static void requireKeyShown(TableDefinition table, HiddenColumns hidden) {
        for (String column : HiddenColumns.keyOf(table)) {
            if (!hidden.hides(column)) {
                continue;
            }
            String option = hidden.leavesOut(column) ? "excludeColumns" : "maskColumns";
            String origin = hidden.originOf(column);
            String found = origin == null
                    ? option + " names " + table.id() + '.' + column + ", which is part of the table's key"
                    : table.id() + "." + column + " is part of the table's key, and is computed from the hidden column "
                            + origin;
            String fix = origin == null ? "Take the column out of " + option : "Let the column options show " + origin;
            throw new CaptureException(
                    found + ". A key cannot be hidden, because events and the checkpoint hold its values. " + fix
                            + ", or list the table in excludeTables until it has another primary key");
        }
    }

    /** The view of a deleted row of which only the key is known. */
    public TableView ofKey() {
        return new TableView(key, key, definition);
    }

    /** The view of a CASCADE event, which shows a foreign key's columns alone. It throws if the options hide one. */
    public TableView ofReferences(TableDefinition table, ForeignKey reference, Rules rules) {
        int[] slots = reference.columns().stream().mapToInt(table::indexOf).toArray();
        for (int slot : slots) {
            String column = table.columns().get(slot).name();
            if (body.placeOf(column) < 0) {
                throw new CaptureException(
                        "Foreign key " + reference.name() + " of " + table.id() + " changes rows by " + column
                                + ", which the column options leave out,"
                                + " so a CASCADE event cannot say which rows it concerns. Deliver or mask that column, or leave the table out of the capture."
                                + " Without a target, you can also set includeCascades=false");
            }
        }
        return new TableView(
                new Projection(table, slots, rules.invalidDates(), new HiddenColumns(table, rules)::maskOf),
                new Projection(table, new int[0], InvalidDates.TEXT, column -> null),
                definition);
    }
}
