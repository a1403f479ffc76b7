package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one table whose values the route must not see. Immutable.
 *
 * <p>A column is hidden if an option says so, or if the server computes it from a hidden column: as a generated column, or
 * by an expression as its default. A computed column is left out if one of its inputs is, and is otherwise masked.
 */
public final class HiddenColumns {
    /** Any dialect will do for parsing a stored expression, because it has no versioned comments. */
    private static final Dialect ANY_DIALECT = new Dialect(false, 80400);

    /**
     * How a column is hidden.
     *
     * @param mask null if the column is left out
     * @param origin the column that an option hides: this one, or one that it is computed from
     */
    private record Hiding(@Nullable Mask mask, String origin) {}

    private final Map<String, Hiding> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public HiddenColumns(TableDefinition table, TableView.Rules rules) {
        List<String> key = keyOf(table);
        for (Column column : table.columns()) {
            String name = column.name();
            Mask mask = rules.maskOf().apply(name);
            // includeColumns need not list the key.
            if (key.contains(name)
                    ? rules.excludes().test(name)
                    : !rules.keeps().test(name)) {
                byName.put(name, new Hiding(null, name));
            } else if (mask != null) {
                byName.put(name, new Hiding(mask, name));
            }
        }
        // Repeat until nothing changes, because a column may be computed from one that comes later in the table.
        boolean changed = !byName.isEmpty();
        while (changed) {
            changed = false;
            for (Column column : table.columns()) {
                changed |= inherit(table, column);
            }
        }
    }

    /** The names of the columns of a table's key. */
    public static List<String> keyOf(TableDefinition table) {
        return IntStream.of(table.keyColumns())
                .mapToObj(slot -> table.columns().get(slot).name())
                .toList();
    }

    public boolean hides(String column) {
        return byName.containsKey(column);
    }

    public boolean leavesOut(String column) {
        return hides(column) && maskOf(column) == null;
    }

    /** Null if the column is shown as it is, or is left out. */
    public @Nullable Mask maskOf(String column) {
        Hiding hiding = byName.get(column);
        return hiding == null ? null : hiding.mask();
    }

    /** The hidden column that this one is computed from, or null if it is not hidden for that reason. */
    public @Nullable String originOf(String column) {
        Hiding hiding = byName.get(column);
        return hiding == null || hiding.origin().equalsIgnoreCase(column) ? null : hiding.origin();
    }

    /**
     * Hides a column in the same way as the columns that it is computed from, unless an option hides it already.
     * Returns whether that changed anything.
     */
    private boolean inherit(TableDefinition table, Column column) {
        String name = column.name();
        boolean changed = false;
        for (String input : inputsOf(table, column)) {
            Hiding theirs = byName.get(input);
            if (theirs != null
                    && (!hides(name) || (theirs.mask() == null && originOf(name) != null && !leavesOut(name)))) {
                byName.put(name, theirs);
                changed = true;
            }
        }
        return changed;
    }

    /** The names that a column's expression may read. In doubt, a word counts as a column's name. */
    private static List<String> inputsOf(TableDefinition table, Column column) {
        DefaultValue value = column.extras().defaultValue();
        String sql = value != null && value.kind() == DefaultValue.Kind.EXPRESSION
                ? value.text()
                : column.extras().generationSql();
        if (sql != null) {
            List<String> names = new ArrayList<>();
            SqlText.renameColumns(
                    sql,
                    name -> {
                        names.add(name);
                        return name;
                    },
                    ANY_DIALECT);
            return names;
        }
        // An older checkpoint has only the normal form of the expression, in which names are not quoted.
        String normal = column.generation();
        return table.columns().stream()
                .map(Column::name)
                .filter(name -> normal != null && normal.contains(name.toLowerCase(Locale.ROOT)))
                .toList();
    }
}
