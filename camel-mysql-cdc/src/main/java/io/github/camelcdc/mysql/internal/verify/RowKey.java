package io.github.camelcdc.mysql.internal.verify;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The exact values of a row's key. Unlike in an index, 'a' and 'A' are two keys. */
@SuppressWarnings("ArrayRecordComponent") // The array is never changed, and is compared by its content.
record RowKey(@Nullable Object[] parts) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey key && Arrays.deepEquals(parts, key.parts);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(parts);
    }
}
