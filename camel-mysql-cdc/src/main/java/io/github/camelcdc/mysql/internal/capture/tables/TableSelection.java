package io.github.camelcdc.mysql.internal.capture.tables;

import io.github.camelcdc.mysql.internal.capture.ledger.Definitions;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.function.Predicate;

/** Says which tables are captured, and which are only tracked because an online migration may swap them in. */
public record TableSelection(TableFilter filter) {
    public boolean matches(TableId table) {
        return filter.matches(table);
    }

    /** Whether the table's definition is kept: it matches, or could be swapped in for one that does. */
    public boolean tracks(TableId table) {
        if (filter.matches(table)) {
            return true;
        }
        TableId original = ShadowTables.originalOf(table);
        return original != null && filter.matches(original);
    }

    /** The tables whose changes are delivered. */
    public List<TableId> captured(Definitions definitions) {
        return definitions.schema().tables().keySet().stream()
                .filter(table -> filter.matches(table) && !definitions.shadows().contains(table))
                .toList();
    }

    /**
     * Whether a table that has just appeared belongs to an online migration. Its name alone does not tell: without a
     * table to stand in for, {@code _archive_old} is a table like any other.
     */
    public static boolean isShadow(TableId table, Predicate<TableId> exists) {
        TableId original = ShadowTables.originalOf(table);
        return original != null && exists.test(original);
    }
}
