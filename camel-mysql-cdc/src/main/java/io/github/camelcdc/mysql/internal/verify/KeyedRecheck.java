package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.model.Verification;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rechecks rows that seemed to differ. It reads them on the target together with the target's position, reads them on
 * the source, and uses the {@link ChangeLog} to compute the source's rows at that position. Rows that still differ are
 * counted, and repaired if that was requested. One worker uses it, for one batch of keys.
 */
final class KeyedRecheck {
    static final int MOST_KEYS = 1024;

    /**
     * A wrong row may hold a unique value that a repaired row needs. The batch is then widened to include it, at most
     * this many times. After that, such rows are deleted first and rechecked later.
     */
    private static final int MOST_WIDENINGS = 16;

    /** Both rows have the target's columns, and one of them may be null. */
    @SuppressWarnings("ArrayRecordComponent") // Differences are never compared.
    private record Difference(
            @Nullable Object @Nullable [] expected,
            @Nullable Object @Nullable [] found) {}

    private final TableComparison table;
    private final SourceAndTarget sides;
    private final SourceRows source;
    private final boolean repair;
    private final Set<RowKey> open;

    /** The rows that were deleted only to free a unique value, as they were found. */
    private final Map<RowKey, @Nullable Object[]> evicted = new HashMap<>();

    private @Nullable Reading<@Nullable Object[]> earlier;
    private int widenings;
    private boolean firstRound = true;

    KeyedRecheck(
            TableComparison table, SourceAndTarget sides, SourceRows source, boolean repair, Collection<RowKey> keys) {
        this.table = table;
        this.sides = sides;
        this.source = source;
        this.repair = repair;
        this.open = new LinkedHashSet<>(keys);
    }

    void run() {
        Rounds rounds = new Rounds(sides, table.tally());
        try (ChangeLog.Pin unused = sides.log().pin()) {
            while (!open.isEmpty()) {
                Optional<History> doubt = table.attempt(this::round);
                if (doubt.isPresent() && !rounds.awaitNext(doubt.get())) {
                    return;
                }
            }
        }
    }

    /**
     * Runs one round, and removes the keys that it can decide from {@link #open}. If others stay uncertain, it returns
     * the history that makes them so.
     */
    private Optional<History> round(TablePair pair) {
        boolean usual = firstRound;
        Reading<@Nullable Object[]> before = earlier;
        firstRound = false;
        earlier = null;
        // Prove visibility before the target is locked, so that a commit that hangs on the source does not block the
        // capture's stream.
        Offset settled = sides.settled();
        try (TargetConnection connection = sides.database().connect()) {
            TargetState state = sides.hold(connection, repair);
            Offset position = state.position();
            table.requireCurrent(pair, state);
            TargetRows target = new TargetRows(connection, pair);
            Map<RowKey, @Nullable Object[]> found = readTarget(pair, target);
            sides.pausePoints().reached(PausePoints.Point.TARGET_READ);

            Reading<@Nullable Object[]> reading = read(pair, usual ? settled : visibleThrough(position, settled));
            Offset from = Offsets.min(
                    position, before == null ? reading.visible() : Offsets.min(before.visible(), reading.visible()));
            table.requireNoBarrier(state, from);
            History history = sides.log().history(pair.id(), from, reading.fence(), open);

            Map<RowKey, Difference> differences = new LinkedHashMap<>();
            Set<RowKey> doubtful = new LinkedHashSet<>();
            for (RowKey key : open) {
                @Nullable Object[] actual = found.get(key);
                @Nullable Object[] expected = pair.form().targetRowOf(history.rowAt(position, key, reading));
                if (expected == null
                        ? actual != null && pair.owns(actual)
                        : actual == null
                                || !pair.form().differences(expected, actual).isEmpty()) {
                    if (history.isCertain(
                            position, key, reading, before, actual == null ? null : pair.asSourceRow(actual))) {
                        differences.put(key, new Difference(expected, actual));
                    } else {
                        doubtful.add(key);
                    }
                } else if (history.mayMissCascade(position, key, reading)) {
                    doubtful.add(key);
                }
            }
            if (repair) {
                leaveOthersRows(pair, differences);
            }
            Map<RowKey, @Nullable Object[]> holders = repair ? holdersOf(pair, target, differences) : Map.of();
            if (!holders.isEmpty() && widenings++ < MOST_WIDENINGS) {
                open.addAll(holders.keySet());
                return Optional.empty();
            }
            earlier = reading;
            if (repair && !doubtful.isEmpty() && needsValueOf(pair, target, differences, doubtful)) {
                return Optional.of(history);
            }
            if (repair) {
                write(connection, pair, differences, holders);
            }
            count(pair, differences, doubtful);
            evicted.putAll(holders);
            open.retainAll(doubtful);
            if (!holders.isEmpty()) {
                open.addAll(holders.keySet());
                // The earlier reading did not look for the new keys.
                earlier = null;
                widenings = 0;
            }
            return doubtful.isEmpty() ? Optional.empty() : Optional.of(history);
        }
    }

    /**
     * Reads the target's rows for the open keys. A duplicate key is wrong at any position, so it is counted and closed
     * at once.
     */
    private Map<RowKey, @Nullable Object[]> readTarget(TablePair pair, TargetRows target) {
        Map<RowKey, @Nullable Object[]> found = new HashMap<>();
        Set<RowKey> seenAgain = new HashSet<>();
        target.withKeys(open, row -> {
            RowKey key = pair.form().keyOfTargetRow(row);
            if (found.put(key, pair.form().shortened(row)) != null && open.contains(key)) {
                seenAgain.add(key);
            }
        });
        for (RowKey key : seenAgain) {
            // Query this key alone: two queries for keys that the collation treats as equal may have returned the same
            // row.
            long rows = target.countWithKey(key);
            if (rows > 1) {
                table.tally().addRepeats(key, rows - 1);
                table.tally()
                        .markIncomplete(
                                Verification.Outcome.DIFFERENT,
                                "Several rows of " + pair.target().name()
                                        + " have the same key, so it has lost its unique index. Delete those rows, put the index back, and repair the table");
                open.remove(key);
            }
        }
        return found;
    }

    /**
     * Keeps a repair from overwriting target rows outside the row filter, which may be another capture's rows with the
     * same key. They are only counted.
     */
    private void leaveOthersRows(TablePair pair, Map<RowKey, Difference> differences) {
        differences.entrySet().removeIf(row -> {
            @Nullable Object[] found = row.getValue().found();
            @Nullable Object[] expected = row.getValue().expected();
            if (found == null || expected == null || pair.owns(found)) {
                return false;
            }
            table.tally()
                    .add(
                            pair,
                            Verification.Kind.DIFFERENT,
                            row.getKey(),
                            pair.form().differences(expected, found),
                            false);
            table.tally()
                    .markIncomplete(
                            Verification.Outcome.DIFFERENT,
                            "Rows of " + pair.target().name()
                                    + " that are outside the row filter have keys which this capture needs."
                                    + " They may be someone else's, so delete them yourself, and repair the table again");
            open.remove(row.getKey());
            return true;
        });
    }

    /**
     * An offset up to which the source's readers see everything, at or after the target's position. After a cascade or
     * a barrier, a reading helps only if it includes all that the target has.
     */
    private Offset visibleThrough(Offset position, Offset settled) {
        sides.binlog().await(position);
        return settled.isBefore(position) ? sides.visibleNow() : settled;
    }

    private Reading<@Nullable Object[]> read(TablePair pair, Offset visible) {
        Map<RowKey, @Nullable Object[]> rows = new HashMap<>();
        source.withKeys(pair, List.copyOf(open), row -> rows.put(pair.form().keyOfSourceRow(row), row));
        return new Reading<>(visible, sides.binlog().fence(), rows);
    }

    /**
     * The other target rows that hold unique values which the repaired rows need. They must be wrong, because at one
     * position the source has each value only once.
     */
    private Map<RowKey, @Nullable Object[]> holdersOf(
            TablePair pair, TargetRows target, Map<RowKey, Difference> differences) {
        Map<RowKey, @Nullable Object[]> holders = new HashMap<>();
        target.holdingUniqueValuesOf(expectedRows(differences), row -> {
            RowKey key = pair.form().keyOfTargetRow(row);
            if (!open.contains(key) && pair.owns(row)) {
                holders.put(key, pair.form().shortened(row));
            }
        });
        return holders;
    }

    private boolean needsValueOf(
            TablePair pair, TargetRows target, Map<RowKey, Difference> differences, Set<RowKey> doubtful) {
        Set<RowKey> holders = new HashSet<>();
        target.holdingUniqueValuesOf(
                expectedRows(differences), row -> holders.add(pair.form().keyOfTargetRow(row)));
        return !Collections.disjoint(holders, doubtful);
    }

    private static List<@Nullable Object[]> expectedRows(Map<RowKey, Difference> differences) {
        return differences.values().stream()
                .map(Difference::expected)
                .filter(Objects::nonNull)
                .toList();
    }

    private void write(
            TargetConnection connection,
            TablePair pair,
            Map<RowKey, Difference> differences,
            Map<RowKey, @Nullable Object[]> holders) {
        Repairs repairs = new Repairs(pair);
        holders.values().forEach(row -> repairs.add(row, null));
        differences.values().forEach(difference -> repairs.add(difference.found(), difference.expected()));
        repairs.commit(
                connection,
                () -> {
                    Set<RowKey> right = new HashSet<>();
                    Set<RowKey> present = new HashSet<>();
                    new TargetRows(connection, pair).withKeys(differences.keySet(), row -> {
                        RowKey key = pair.form().keyOfTargetRow(row);
                        Difference difference = differences.get(key);
                        present.add(key);
                        if (difference != null
                                && difference.expected() != null
                                && pair.form()
                                        .differences(difference.expected(), row)
                                        .isEmpty()) {
                            right.add(key);
                        }
                    });
                    return differences.entrySet().stream()
                            .allMatch(row -> row.getValue().expected() == null
                                    ? !present.contains(row.getKey())
                                    : right.contains(row.getKey()));
                },
                sides.pausePoints());
    }

    private void count(TablePair pair, Map<RowKey, Difference> differences, Set<RowKey> doubtful) {
        for (RowKey key : open) {
            Difference difference = differences.get(key);
            @Nullable Object[] wasEvicted = doubtful.contains(key) ? null : evicted.remove(key);
            @Nullable Object[] expected = difference == null ? null : difference.expected();
            @Nullable Object[] found = wasEvicted != null || difference == null ? wasEvicted : difference.found();
            if (expected != null && found != null) {
                table.tally()
                        .add(pair, Verification.Kind.DIFFERENT, key, pair.form().differences(expected, found), repair);
            } else if (expected != null || found != null) {
                table.tally()
                        .add(
                                pair,
                                found == null ? Verification.Kind.MISSING : Verification.Kind.EXTRA,
                                key,
                                List.of(),
                                repair);
            }
        }
    }
}
