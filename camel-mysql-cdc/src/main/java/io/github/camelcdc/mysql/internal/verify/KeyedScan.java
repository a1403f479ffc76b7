package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.read.PageSizer;
import io.github.camelcdc.mysql.internal.snapshot.Rows;
import io.github.camelcdc.mysql.internal.snapshot.Splitter;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.model.Verification;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over a table with a key, in chunks and pages as the copy reads it. It compares the two sides as they
 * are now, and passes every row that seems to differ to a {@link KeyedRecheck}. Thread-safe.
 *
 * <p>A range of integer keys is the same on both sides, so one range query on the target finds missing, different and
 * extra rows. Other keys may sort differently on the target. Their rows are looked up by key, and a separate pass over the
 * target's keys finds the extra rows. It asks the source only about the keys that the {@link KeyBalance} leaves in doubt. A repair
 * asks about all of them, and does so first, because an extra row whose key differs only in letter case would block the insert of the
 * right row.
 */
final class KeyedScan {

    /**
     * What the first pass found in a page.
     *
     * @param keys those that were compared, if the balance needs them
     * @param unexpected the keys that only the target has
     */
    private record Look(
            KeyRange range, Rows page, long rows, List<RowKey> keys, List<RowKey> suspects, KeySpool unexpected) {}

    private final TableComparison table;
    private final SourceAndTarget sides;
    private final Tasks.Group tasks;
    private final CopySettings settings;
    private final PageSizer sizer;
    private final long estimatedRows;
    private final boolean repair;
    private final Set<RowKey> pending;
    private final AtomicInteger unfinishedChunks = new AtomicInteger(1);

    // These are set before the first chunk's task is queued.
    private @Nullable KeyBalance balance;
    private Consumer<SourceRows> afterChunks = source -> {};

    KeyedScan(
            TableComparison table,
            SourceAndTarget sides,
            Tasks.Group tasks,
            CopySettings settings,
            PageSizer sizer,
            long estimatedRows,
            boolean repair) {
        this.table = table;
        this.sides = sides;
        this.tasks = tasks;
        this.settings = settings;
        this.sizer = sizer;
        this.estimatedRows = estimatedRows;
        this.repair = repair;
        this.pending = table.pending();
    }

    void start(SourceRows source) {
        if (table.attempt(pair -> pair.lacking().isEmpty())) {
            recheckAll(source, List.copyOf(pending));
        }
        if (table.attempt(pair -> pair.hasIntegerKey() || !pair.lacking().isEmpty())) {
            plan(source);
            return;
        }
        KeySpool keys = table.attempt(pair -> spoolTargetKeys(pair, source.budget()));
        tasks.closeAtEnd(keys::close);
        if (repair) {
            findExtraRows(keys, this::plan);
        } else {
            afterChunks = rows -> findExtraRows(keys, unused -> {});
            plan(source);
        }
    }

    /** Shares the keys out among the workers. The last of them to finish goes on with the next step. */
    private void findExtraRows(KeySpool keys, Consumer<SourceRows> next) {
        int workers = (int) Math.min(settings.workers(), keys.size() / KeyedRecheck.MOST_KEYS + 1);
        AtomicInteger working = new AtomicInteger(workers);
        for (int i = 0; i < workers; i++) {
            tasks.add(rows -> {
                askSourceAbout(keys, rows);
                if (working.decrementAndGet() == 0) {
                    keys.close();
                    next.accept(rows);
                }
            });
        }
    }

    /**
     * Reads all of the target's keys into a spool, because a query that stayed open would keep the capture from
     * altering the table.
     */
    private KeySpool spoolTargetKeys(TablePair pair, long budget) {
        KeyBalance fresh = repair ? null : new KeyBalance(estimatedRows, budget / 2);
        balance = fresh;
        return KeySpool.filledBy(keys -> {
            try (TargetConnection connection = sides.database().connect()) {
                new TargetRows(connection, pair).keys(key -> {
                    keys.add(key);
                    if (fresh != null) {
                        fresh.addOfTarget(key);
                    }
                });
                connection.rollback();
            }
        });
    }

    private void askSourceAbout(KeySpool spool, SourceRows source) {
        KeyBalance seen = balance;
        for (List<RowKey> batch = spool.takeBatch(); !batch.isEmpty(); batch = spool.takeBatch()) {
            Set<RowKey> absent = new LinkedHashSet<>(batch);
            absent.removeIf(key -> seen != null && seen.wasOnSource(key));
            source.awaitTurn();
            table.attempt(pair -> {
                source.removeExisting(pair, absent);
                return true;
            });
            recheck(source, List.copyOf(absent));
        }
    }

    private void plan(SourceRows source) {
        KeyRange range = table.attempt(pair -> {
            RowFilter filter = pair.form().access().filter();
            return filter == null ? KeyRange.ALL : source.run(jdbc -> filter.keyRange(jdbc, pair.reader(), null));
        });
        // The source has no row outside the filter's range, but the target may.
        if (range.after() != null) {
            compareTargetOnly(source, new KeyRange(null, null, range.after()));
        }
        if (range.upTo() != null) {
            compareTargetOnly(source, new KeyRange(null, range.upTo(), null));
        }
        cut(source, range, null);
    }

    /** Cuts the next chunk off a range, leaves the rest to whichever worker is free, and compares the chunk. */
    private void cut(SourceRows source, KeyRange range, @Nullable Splitter planned) {
        AtomicReference<@Nullable Splitter> reusable = new AtomicReference<>(planned);
        Optional<KeyRange> rest = table.attempt(pair -> source.run(jdbc -> {
            // Take the splitter out while it is used, so that a failed attempt discards it. It may belong to an
            // outdated definition.
            Splitter splitter = reusable.getAndSet(null);
            if (splitter == null) {
                splitter = Splitter.plan(
                        jdbc, pair.reader(), range, estimatedRows, settings.chunksPerTable(), settings.workers());
            }
            Key bound = splitter.next(jdbc);
            reusable.set(splitter);
            return Optional.ofNullable(bound).map(after -> new KeyRange(null, after, range.upTo()));
        }));
        rest.ifPresent(upper -> {
            unfinishedChunks.incrementAndGet();
            tasks.add(rows -> cut(rows, upper, reusable.get()));
        });
        compare(
                source,
                rest.map(upper -> new KeyRange(null, range.after(), upper.after()))
                        .orElse(range));
        if (unfinishedChunks.decrementAndGet() == 0) {
            afterChunks.accept(source);
        }
    }

    private void compare(SourceRows source, KeyRange chunk) {
        KeyRange left = chunk;
        while (left != null) {
            KeyRange unread = left;
            source.awaitTurn();
            Look look = look(source, pair -> source.page(pair, unread, sizer.rows()), unread);
            left = look.page().exhausted()
                    ? null
                    : new KeyRange(null, look.range().upTo(), chunk.upTo());
        }
        source.releaseMemory();
    }

    private void compareTargetOnly(SourceRows source, KeyRange range) {
        if (table.attempt(pair -> pair.hasIntegerKey() && !pair.shared())) {
            look(source, pair -> new Rows(List.of(), 0, true), range);
        }
    }

    private Look look(SourceRows source, Function<TablePair, Rows> reader, KeyRange unread) {
        Look look = table.attempt(pair -> {
            KeySpool unexpected = new KeySpool();
            try {
                return look(pair, reader, unread, unexpected);
            } catch (RuntimeException e) {
                unexpected.close();
                throw e;
            }
        });
        try (KeySpool unexpected = look.unexpected()) {
            for (List<RowKey> batch = unexpected.takeBatch(); !batch.isEmpty(); batch = unexpected.takeBatch()) {
                recheck(source, batch);
            }
        }
        recheck(source, look.suspects());
        look.keys().forEach(key -> requireNonNull(balance).addOfSource(key));
        table.tally().addRows(look.rows());
        return look;
    }

    private Look look(TablePair pair, Function<TablePair, Rows> reader, KeyRange unread, KeySpool unexpected) {
        RowForm form = pair.form();
        long began = System.nanoTime();
        Rows page = reader.apply(pair);
        long readNanos = System.nanoTime() - began;
        sides.pausePoints().reached(PausePoints.Point.SOURCE_READ);
        List<@Nullable Object[]> rows = page.rows();
        KeyRange range = page.exhausted()
                ? unread
                : new KeyRange(
                        null,
                        unread.after(),
                        form.access()
                                .keys()
                                .keysOf(rows.subList(rows.size() - 1, rows.size()))
                                .get(0));

        Map<RowKey, @Nullable Object[]> expected = form.targetRowsByKey(rows);
        int count = expected.size();
        List<RowKey> keys = balance == null ? List.of() : List.copyOf(expected.keySet());
        if (!pair.lacking().isEmpty()) {
            table.tally()
                    .add(pair.lacksTable() ? Verification.Kind.MISSING : Verification.Kind.DIFFERENT, count, false);
            return new Look(range, page, count, List.of(), List.of(), unexpected);
        }
        List<RowKey> suspects = new ArrayList<>();
        boolean byRange = pair.hasIntegerKey();
        Set<RowKey> matched = new HashSet<>();
        Consumer<@Nullable Object[]> match = found -> {
            RowKey key = form.keyOfTargetRow(found);
            @Nullable Object[] row = expected.remove(key);
            if (row != null && !byRange) {
                matched.add(key);
            }
            // A key that comes a second time may be in two rows, if the target's table has lost its unique index.
            if (row != null ? !form.differences(row, found).isEmpty() : matched.remove(key)) {
                suspects.add(key);
            } else if (row == null && byRange && pair.owns(found)) {
                unexpected.add(key);
            }
        };
        try (TargetConnection connection = sides.database().connect()) {
            TargetRows target = new TargetRows(connection, pair).expecting(page);
            if (byRange) {
                target.inRange(range, match);
            } else {
                target.withKeys(List.copyOf(expected.keySet()), match);
            }
        }
        suspects.addAll(expected.keySet());
        if (!page.exhausted()) {
            sizer.delivered(rows.size(), page.bytes(), readNanos, System.nanoTime() - began - readNanos);
        }
        return new Look(range, page, count, keys, suspects, unexpected);
    }

    private void recheck(SourceRows source, List<RowKey> suspects) {
        recheckAll(
                source, suspects.stream().filter(key -> !pending.contains(key)).toList());
    }

    private void recheckAll(SourceRows source, List<RowKey> keys) {
        for (List<RowKey> batch : Batches.of(keys, KeyedRecheck.MOST_KEYS)) {
            new KeyedRecheck(table, sides, source, repair, batch).run();
        }
    }
}
