package io.github.camelcdc.mysql.internal.key;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in one table's index. Keys that the index cannot tell apart, such as 'a' and 'A' in a case-blind collation,
 * are equal although their parts differ. Immutable.
 */
public final class Key implements Comparable<Key> {
    private final List<String> parts;
    private final byte[] order;

    Key(List<String> parts, byte[] order) {
        this.parts = parts;
        this.order = order;
    }

    /** The key of a table whose key is one ascending integer column. */
    public static Key of(long value) {
        SortBytes order = new SortBytes();
        order.signed(value);
        return new Key(List.of(Long.toString(value)), order.toArray());
    }

    /** The exact value of each column as text, from which the key can be made again. */
    public List<String> parts() {
        return parts;
    }

    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(order, other.order);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(order, key.order);
    }

    @Override
    public int hashCode() {
        // Arrays.hashCode multiplies by 31, so runs of integer keys would collide.
        int hash = 0;
        for (byte each : order) {
            hash = hash * 257 + (each & 0xFF);
        }
        return hash;
    }

    @Override
    public String toString() {
        return parts.toString();
    }
}
