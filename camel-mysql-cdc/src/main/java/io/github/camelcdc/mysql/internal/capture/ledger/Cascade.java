package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one change of a parent row does to one captured table, reduced to what that table's copy needs to know.
 *
 * @param via the tables between the parent and this one. A sink needs their rows to find the affected rows of this
 *     table
 * @param slots the indexes in a row of the foreign key columns that identify the affected rows; empty if the binlog
 *     does not identify them
 * @param oldValues a row with the old values at those indexes
 * @param move null unless the cascade changes the primary keys of a table that is being read in pages
 * @param crossesFilter whether it changes a column that the table's row filter uses
 */
@SuppressWarnings("ArrayRecordComponent") // Cascades are never compared.
public record Cascade(
        TableId table,
        Set<TableId> via,
        List<Integer> slots,
        @Nullable Object[] oldValues,

        @Nullable Move move,
        boolean crossesFilter) {

    /** Patterns that include the keys of all affected rows, before and after the cascade. */
    public record Move(KeyPattern from, KeyPattern to) {}
}
