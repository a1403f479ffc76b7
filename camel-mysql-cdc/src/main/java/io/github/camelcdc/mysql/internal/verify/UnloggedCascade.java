package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.sync.write.Digest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a cascade may have done to one table's rows, which the binlog does not show.
 *
 * @param at the end of its transaction
 * @param changedSlots the columns that it may have set; empty if it deletes rows
 * @param newValues all the values that it can have set them to, apart from NULL
 * @param oldValues by column, what the affected rows held before; empty if that is not known exactly
 */
record UnloggedCascade(Offset at, List<Integer> changedSlots, List<Object> newValues, Map<Integer, Object> oldValues) {
    static final long BYTES = 384;

    /** Stands for a value that the target does not show. */
    static final Object UNKNOWN = new Object();

    /**
     * Whether the cascade may have set one of the row's values. Other cascades can change such a value and restore it,
     * so two equal readings prove nothing about the time between them.
     */
    boolean mayHaveSetValueIn(@Nullable Object[] row) {
        return changedSlots.stream()
                .anyMatch(slot -> newValues.stream().anyMatch(value -> resembles(value, row[slot])));
    }

    boolean mayHaveUpdated(@Nullable Object[] row) {
        return changedSlots.stream().anyMatch(slot -> row[slot] == null) || mayHaveSetValueIn(row);
    }

    boolean mayConcern(@Nullable Object[] row) {
        return oldValues.entrySet().stream().allMatch(old -> resembles(old.getValue(), row[old.getKey()]));
    }

    /**
     * Whether a child's value may equal a parent's. In doubt it says yes, because a target's column may pad values
     * differently from the source's.
     */
    private static boolean resembles(Object parents, @Nullable Object childs) {
        if (parents instanceof String one && childs instanceof String other) {
            return one.stripTrailing().equals(other.stripTrailing());
        } else if (parents instanceof byte[] one && childs instanceof byte[] other) {
            int length = Math.max(one.length, other.length);
            return Arrays.equals(Arrays.copyOf(one, length), Arrays.copyOf(other, length));
        }
        return UNKNOWN.equals(childs) || childs instanceof Digest || parents.equals(childs);
    }
}
