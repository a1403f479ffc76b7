package io.github.camelcdc.mysql.internal.key;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of a row's key, which compares with other keys of the table as the index orders them. Keys that the index
 * treats as the same, such as 'a' and 'A' in a case-insensitive collation, are equal although their {@link #parts}
 * differ. Immutable.
 */
public final class Key implements Comparable<Key> {
    private final List<String> parts;
    private final byte[] order;

    Key(List<String> parts, byte[] order) {
        this.parts = parts;
        this.order = order;
    }

    /** The exact value of each key column as text. {@link KeyCodec#parse} rebuilds the key from these texts. */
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
        // Arrays.hashCode multiplies by 31, with which consecutive integer keys would often collide.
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
