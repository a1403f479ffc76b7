package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import org.jspecify.annotations.Nullable;

/**
 * A change in the binlog to the row with one key or, in a table without a key, to the number of rows with one content. The
 * rows are source rows, before any filter.
 *
 * @param at the end of its transaction
 * @param identity as {@link RowForm#identityOf} gives it
 */
@SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
record LoggedChange(
        Offset at,
        Object identity,
        @Nullable Object @Nullable [] before,
        @Nullable Object @Nullable [] after) {
    long bytes() {
        return 128L + (before == null ? 0 : RowCodec.sizeOf(before)) + (after == null ? 0 : RowCodec.sizeOf(after));
    }
}
