package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What happened to some rows of one table in a range of the binlog, from which their state at the target's position is
 * computed. The range must start no later than that position and the readings' visible offsets, and end at the last
 * fence. Pure.
 *
 * @param forgotten the rows for which the log may have dropped changes
 * @param lastForgotten the offset of the last dropped change
 */
record History(
        Map<Object, List<LoggedChange>> changes,
        List<UnloggedCascade> cascades,
        Set<Object> forgotten,
        @Nullable Offset lastForgotten) {

    /** The least and the most that a number can be. */
    record Bounds(long least, long most) {
        boolean isExact() {
            return least == most;
        }

        /** The intersection of both bounds, or these bounds if the two do not overlap. */
        Bounds within(Bounds other) {
            Bounds both = new Bounds(Math.max(least, other.least), Math.min(most, other.most));
            return both.least <= both.most ? both : this;
        }
    }

    /**
     * The source row that had a key at a position, as far as the logged changes tell. Each change carries whole rows, so it
     * does not matter which of them the reading has seen.
     */
    @Nullable
    Object @Nullable [] rowAt(Offset position, Object key, Reading<@Nullable Object[]> reading) {
        List<LoggedChange> changed = changesOf(key, Offsets.min(position, reading.visible()), reading.fence());
        for (LoggedChange change : changed) {
            if (position.isBefore(change.at())) {
                return change.before();
            }
        }
        return changed.isEmpty()
                ? reading.rows().get(key)
                : changed.get(changed.size() - 1).after();
    }

    /**
     * Whether {@link #rowAt} is sure to be right. A cascade changes rows without row events. So after a cascade the
     * result is certain only if the cascade cannot have affected the row, or if the row was the same before and after
     * the position.
     *
     * @param earlier a reading from before the target reached the position, if there is one
     * @param found the target's row in the shape of a source row, or null if it has none
     */
    boolean isCertain(
            Offset position,
            Object key,
            Reading<@Nullable Object[]> reading,
            @Nullable Reading<@Nullable Object[]> earlier,
            @Nullable Object @Nullable [] found) {
        if (forgotten.contains(key)) {
            return false;
        }
        if (hasCascade(reading.visible(), position)) {
            return false;
        }
        @Nullable Object[] row = rowAt(position, key, reading);
        List<UnloggedCascade> later = cascadesIn(position, reading.fence());
        if (later.stream()
                .noneMatch(cascade ->
                        row != null ? cascade.mayHaveUpdated(row) : found != null && cascade.mayConcern(found))) {
            return true;
        }
        @Nullable Object[] either = row != null ? row : requireNonNull(found);
        return earlier != null
                && !hasCascade(position, earlier.fence())
                && Arrays.deepEquals(row, rowBefore(position, key, earlier))
                && cascadesIn(Offsets.min(position, earlier.visible()), reading.fence()).stream()
                        .noneMatch(cascade -> cascade.mayHaveSetValueIn(either));
    }

    /** Whether {@link #rowAt} may show a row as it was before a cascade that the target should have applied. */
    boolean mayMissCascade(Offset position, Object key, Reading<@Nullable Object[]> reading) {
        @Nullable Object[] row = rowAt(position, key, reading);
        return row != null
                && cascadesIn(reading.visible(), position).stream().anyMatch(cascade -> cascade.mayConcern(row));
    }

    /**
     * Bounds on how many copies of a row a table without a key had at a position, going by the logged changes. A count
     * does not show which changes the reading has seen, so every moment at which it may have been made is tried.
     */
    Bounds countAt(Offset position, Object digest, Reading<Long> reading) {
        List<LoggedChange> changed = changesOf(digest, Offsets.min(position, reading.visible()), reading.fence());
        long gainedByPosition = gain(changed, position);
        long gained = gain(changed, reading.visible());
        long least = gained;
        long most = gained;
        for (int i = 0; i < changed.size(); i++) {
            LoggedChange change = changed.get(i);
            if (reading.visible().isBefore(change.at())) {
                gained += change.after() != null ? 1 : -1;
                if (i == changed.size() - 1 || !changed.get(i + 1).at().equals(change.at())) {
                    least = Math.min(least, gained);
                    most = Math.max(most, gained);
                }
            }
        }
        long count = reading.rows().getOrDefault(digest, 0L) + gainedByPosition;
        return new Bounds(count - most, count - least);
    }

    /** Whether {@link #countAt} is sure to be right, by the same reasoning as {@link #isCertain}. */
    boolean isCountCertain(Offset position, Object digest, Reading<Long> reading, @Nullable Reading<Long> earlier) {
        if (forgotten.contains(digest)) {
            return false;
        }
        if (!hasCascade(Offsets.min(position, reading.visible()), reading.fence())) {
            return true;
        }
        if (earlier == null || hasCascade(position, earlier.fence()) || hasCascade(reading.visible(), position)) {
            return false;
        }
        Offset from = Offsets.min(position, earlier.visible());
        return Objects.equals(earlier.rows().get(digest), reading.rows().get(digest))
                && changesOf(digest, from, reading.fence()).isEmpty()
                && cascadesIn(from, reading.fence()).stream()
                        .allMatch(cascade -> cascade.changedSlots().isEmpty());
    }

    /** A source row with some content from any logged change, or null if there is none. */
    @Nullable
    Object @Nullable [] anyRowOf(Object digest) {
        List<LoggedChange> changed = changes.getOrDefault(digest, List.of());
        return changed.isEmpty()
                ? null
                : changed.get(0).before() != null
                        ? changed.get(0).before()
                        : changed.get(0).after();
    }

    /**
     * The position that the target must reach before another reading can give a certain result, or null if there is no
     * need to wait.
     */
    @Nullable
    Offset doubtsEndAt() {
        return Stream.concat(
                        cascades.stream().map(UnloggedCascade::at),
                        Stream.ofNullable(forgotten.isEmpty() ? null : lastForgotten))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /**
     * The row's last known state before a position. In contrast, {@link #rowAt} gives its first known state after the
     * position.
     */
    private @Nullable Object @Nullable [] rowBefore(Offset position, Object key, Reading<@Nullable Object[]> earlier) {
        List<LoggedChange> changed = changesOf(key, earlier.visible(), position);
        return changed.isEmpty()
                ? rowAt(position, key, earlier)
                : changed.get(changed.size() - 1).after();
    }

    private List<LoggedChange> changesOf(Object identity, Offset after, Offset upTo) {
        return changes.getOrDefault(identity, List.of()).stream()
                .filter(change -> after.isBefore(change.at()) && !upTo.isBefore(change.at()))
                .toList();
    }

    private boolean hasCascade(Offset after, Offset upTo) {
        return !cascadesIn(after, upTo).isEmpty();
    }

    private List<UnloggedCascade> cascadesIn(Offset after, Offset upTo) {
        return cascades.stream()
                .filter(cascade -> after.isBefore(cascade.at()) && !upTo.isBefore(cascade.at()))
                .toList();
    }

    private static long gain(List<LoggedChange> changed, Offset upTo) {
        return changed.stream()
                .filter(change -> !upTo.isBefore(change.at()))
                .mapToLong(change -> change.after() != null ? 1 : -1)
                .sum();
    }
}
