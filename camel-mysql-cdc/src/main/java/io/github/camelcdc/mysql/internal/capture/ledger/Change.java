package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.key.Key;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A change to one key, reduced to what the copy needs to know. An update that changes the primary key is two of these.
 *
 * @param partition the partition id in the row event, or -1
 * @param key null for a table that is not copied in pages
 * @param row the row after the change, or the deleted row
 * @param columns for an update with a partial row image, the columns that it sets; null if the row is whole
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are shared for speed, and changes are never compared.
public record Change(
        Operation operation,
        int partition,
        @Nullable Key key,
        @Nullable Object[] row,
        @Nullable BitSet columns) {

    public Change(Operation operation, int partition, @Nullable Key key, @Nullable Object[] row) {
        this(operation, partition, key, row, null);
    }

    /** The row after this change, given the row before it. */
    @Nullable
    Object[] appliedTo(@Nullable Object[] earlier) {
        if (columns == null) {
            return row;
        }
        @Nullable Object[] merged = earlier.clone();
        columns.stream().forEach(column -> merged[column] = row[column]);
        return merged;
    }

    /** One change with the effect of an earlier change to the same key, followed by this one. */
    Change after(Change earlier) {
        if (columns == null) {
            return this;
        }
        BitSet both = earlier.columns == null ? null : (BitSet) earlier.columns.clone();
        if (both != null) {
            both.or(columns);
        }
        // After a DELETE the row stays out of the page: it has come back by a partial image, and so is read again.
        return new Change(earlier.operation, partition, key, appliedTo(earlier.row), both);
    }
}
