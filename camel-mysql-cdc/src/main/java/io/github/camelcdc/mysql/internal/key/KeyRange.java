package io.github.camelcdc.mysql.internal.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys above {@code after}, up to and including {@code upTo}. A null bound is open.
 *
 * @param partition the leaf partition, or null for the whole table
 */
public record KeyRange(
        @Nullable String partition,
        @Nullable Key after,
        @Nullable Key upTo) {

    /** Every key of the whole table. */
    public static final KeyRange ALL = new KeyRange(null, null, null);

    /** The parts of the lower bound, or null if it is open. */
    public @Nullable List<String> afterParts() {
        return after == null ? null : after.parts();
    }

    /** Whether the key lies between the bounds. The partition is not considered. */
    public boolean contains(Key key) {
        return (after == null || key.compareTo(after) > 0) && (upTo == null || key.compareTo(upTo) <= 0);
    }
}
