package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.write.Digest;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.model.Verification;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Rechecks rows of a table without a key. It works like {@link KeyedRecheck}, but compares how often each row occurs,
 * and has to read both tables in full. One worker uses it, for one batch of digests.
 */
final class KeylessRecheck {
    private static final long MOST_COPIES_PER_WRITE = 50_000;

    private final TableComparison table;
    private final SourceAndTarget sides;
    private final SourceRows source;
    private final boolean repair;
    private final Set<Digest> open;

    /**
     * For each row, bounds on how many more copies the target has than the source, combined from all rounds. The
     * stream's changes apply to both sides, so they do not alter that surplus.
     */
    private final Map<Digest, History.Bounds> surpluses = new HashMap<>();

    /** One example of each row, for a repair to insert or delete; as many as fit in memory. */
    private final Map<Digest, @Nullable Object[]> examples = new HashMap<>();

    private long exampleBytes;
    private @Nullable Reading<Long> earlier;

    KeylessRecheck(
            TableComparison table, SourceAndTarget sides, SourceRows source, boolean repair, Set<Digest> digests) {
        this.table = table;
        this.sides = sides;
        this.source = source;
        this.repair = repair;
        this.open = new HashSet<>(digests);
    }

    void run() {
        Rounds rounds = new Rounds(sides, table.tally());
        try (ChangeLog.Pin unused = sides.log().pin()) {
            while (!open.isEmpty()) {
                source.awaitTurn();
                Optional<History> doubt = table.attempt(this::round);
                if (doubt.isPresent() && !rounds.awaitNext(doubt.get())) {
                    return;
                }
            }
        }
    }

    /**
     * Runs one round, and removes the digests that it can decide from {@link #open}. If others stay uncertain, it
     * returns the history that makes them so, unless a repair has just written rows.
     */
    private Optional<History> round(TablePair pair) {
        Reading<Long> before = earlier;
        earlier = null;
        examples.clear();
        exampleBytes = 0;
        Offset settled = sides.settled();
        try (TargetConnection connection = sides.database().connect()) {
            TargetState state = sides.hold(connection, repair);
            Offset position = state.position();
            table.requireCurrent(pair, state);
            sides.pausePoints().reached(PausePoints.Point.TARGET_READ);

            // Use the latest visible offset: the fewer changes lie between it and the fence, the fewer counts are
            // uncertain.
            sides.binlog().fence();
            Offset visible =
                    pair.form().definition().transactional() && !sides.binlog().hasXaAfter(settled)
                            ? sides.visibleNow()
                            : settled;
            Offset from = Offsets.min(position, before == null ? visible : Offsets.min(before.visible(), visible));
            Map<Digest, Long> counts = new HashMap<>();
            record Opened(Offset fence, History history) {}
            AtomicReference<@Nullable Opened> opened = new AtomicReference<>();
            source.scan(
                    pair,
                    !repair,
                    () -> {
                        Offset fence = sides.binlog().fence();
                        // Take the history now, because the log may drop these changes during a long read.
                        opened.set(new Opened(fence, sides.log().history(pair.id(), from, fence, open)));
                    },
                    row -> count(pair, pair.form().targetRowOf(row), counts));
            Map<Digest, Long> found = new HashMap<>();
            new TargetRows(connection, pair).all(row -> count(pair, pair.owns(row) ? row : null, found));
            sides.binlog().fence();
            table.requireNoBarrier(state, from);

            Opened scan = requireNonNull(opened.get());
            History history = scan.history();
            Reading<Long> reading = new Reading<>(visible, scan.fence(), counts);
            Map<Digest, Long> decided = new HashMap<>();
            for (Digest digest : open) {
                History.Bounds expected = history.countAt(position, digest, reading);
                long actual = found.getOrDefault(digest, 0L);
                History.Bounds now = new History.Bounds(actual - expected.most(), actual - expected.least());
                Long surplus = null;
                if (history.isCountCertain(position, digest, reading, before)) {
                    surplus = decide(digest, now);
                } else if (actual == counts.getOrDefault(digest, 0L) || now.equals(new History.Bounds(0, 0))) {
                    // The log does not show what cascades did. So, as in the first pass, it is enough that both sides
                    // agree as they are.
                    surplus = 0L;
                }
                if (surplus != null) {
                    decided.put(digest, surplus);
                }
            }
            boolean wrote = repair && write(connection, pair, history, found, decided);
            if (!repair) {
                decided.values().forEach(surplus -> count(surplus, false));
            }
            open.removeAll(decided.keySet());
            earlier = reading;
            return open.isEmpty() || wrote ? Optional.empty() : Optional.of(history);
        }
    }

    /** The target's surplus of a row, or null if that is still in doubt. */
    private @Nullable Long decide(Digest digest, History.Bounds now) {
        History.Bounds all = surpluses.merge(digest, now, (known, added) -> added.within(known));
        // A repair writes only a surplus that this round alone has shown, because it may have changed since earlier
        // rounds.
        return now.isExact() || (all.isExact() && (!repair || all.least() == 0)) ? all.least() : null;
    }

    private void count(TablePair pair, @Nullable Object @Nullable [] targetRow, Map<Digest, Long> counts) {
        if (targetRow != null) {
            Digest digest = pair.form().digestOf(targetRow);
            if (open.contains(digest)) {
                counts.merge(digest, 1L, Long::sum);
                if (repair && exampleBytes < source.budget() && examples.putIfAbsent(digest, targetRow) == null) {
                    exampleBytes += RowCodec.sizeOf(targetRow);
                }
            }
        }
    }

    private void count(long surplus, boolean fixed) {
        if (surplus != 0) {
            table.tally()
                    .add(surplus < 0 ? Verification.Kind.MISSING : Verification.Kind.EXTRA, Math.abs(surplus), fixed);
        }
    }

    /**
     * Repairs as many rows as fit in one transaction, and removes the remaining digests from {@code decided}. Returns
     * whether it wrote anything.
     */
    private boolean write(
            TargetConnection connection,
            TablePair pair,
            History history,
            Map<Digest, Long> found,
            Map<Digest, Long> decided) {
        Repairs repairs = new Repairs(pair);
        Map<Digest, Long> written = new HashMap<>();
        long room = MOST_COPIES_PER_WRITE;
        // Extra rows go first, since one may hold a unique value that a missing one needs.
        for (Digest digest : decided.keySet().stream()
                .sorted(Comparator.comparing(decided::get, Comparator.reverseOrder()))
                .toList()) {
            long surplus = requireNonNull(decided.get(digest));
            @Nullable
            Object[] row = examples.containsKey(digest)
                    ? examples.get(digest)
                    : pair.form().targetRowOf(history.anyRowOf(digest));
            long copies = row == null ? 0 : Math.min(room, Math.abs(surplus));
            for (long i = 0; i < copies; i++) {
                repairs.add(surplus > 0 ? row : null, surplus > 0 ? null : row);
            }
            room -= copies;
            written.put(digest, Long.signum(surplus) * copies);
            if (copies < Math.abs(surplus)) {
                decided.remove(digest);
                surpluses.remove(digest);
            }
        }
        repairs.commit(
                connection,
                () -> {
                    Map<Digest, Long> now = new HashMap<>();
                    new TargetRows(connection, pair).all(row -> count(pair, pair.owns(row) ? row : null, now));
                    return written.keySet().stream()
                            .allMatch(digest -> now.getOrDefault(digest, 0L)
                                    == found.getOrDefault(digest, 0L) - written.getOrDefault(digest, 0L));
                },
                sides.pausePoints());
        written.values().forEach(surplus -> count(surplus, true));
        return room < MOST_COPIES_PER_WRITE;
    }
}
