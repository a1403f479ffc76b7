package io.github.camelcdc.mysql.internal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.binlog.position.GtidSet;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.key.IntegerKeys;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyOrder;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.key.KeyPatterns;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The ledger and the fold against a model source. A seed picks which actor takes the next step: a writer, the engine
 * that makes commits visible, the stream, a worker, the checkpoint, a refresh, a stop or a crash. It also picks whether the table has a filter, whether a foreign key deletes its rows unlogged, and
 * whether transactions are delivered whole.
 */
final class Simulation {
    /** What the threads around the ledger must do. A run can leave one out. */
    enum Guard {
        PROVE_VISIBILITY,
        AWAIT_FENCE,
        FOLD,
        AWAIT_READ,
        RECOVER_AFTER_CRASH,
        STORE_LAST_KEY,
        SKIP_CONSUMED,
        REREAD_AFTER_CASCADE,
        AWAIT_PAGES_BEFORE_CASCADE,
        FILTER_PAGES,
        REREAD_MOVED_ROWS,
        REREAD_PARTIAL_ROWS,
        RECORD_PARTIAL_UPDATES,
        DELETE_EXTRA_ROWS
    }

    private static final int KEYS = 24;
    private static final int PARENTS = 7;

    /** Room for no change, for two and for all, so that pages are shortened at every step. */
    private static final long[] RECORDING_BYTES = {1, 200, 1 << 20};

    private static final TableId TABLE = new TableId("db", "t");
    private static final KeyOrder ORDER =
            rows -> rows.stream().map(Simulation::keyOf).toList();
    private static final Schema SCHEMA = Schema.EMPTY.with(List.of(new TableDefinition(
            TABLE,
            List.of(new Column("id", ColumnType.BIGINT, 0, 0, false, false, null, null, List.of())),
            List.of(new Index(Index.PRIMARY, true, false, List.of(new Index.Part("id", 0, false)))),
            "binary",
            "innodb")));

    /** A CASCADE has the parent in place of the key. A row's parent is its value modulo {@link #PARENTS}. */
    private record Logged(Operation operation, long key, Long before, Long after, Form form) {

        Logged(Operation operation, long key, Long before, Long after) {
            this(operation, key, before, after, Form.FULL);
        }
    }

    private enum Form {
        FULL,
        /** An insert, or an update that keeps the row's parent and whether it passes the filter. */
        PARTIAL,
        /** A change without a row event, after which the table must be copied again. */
        UNLOGGED,
        /** A CASCADE that gives the row with this key the key {@code after}. */
        MOVE
    }

    private final Random random;
    private final Guard missing;
    private final boolean filtered;
    private final boolean cascades;
    private final boolean wholeTransactions;
    private final boolean moves;
    private final boolean partialImages;
    private final boolean unlogged;

    /** Whether the sink is a target, which is rebuilt in place after an unlogged change. */
    private final boolean inPlace;

    /** Whether the unlogged changes have stopped, and every transaction moves a row instead, if rows move at all. */
    private boolean causesStopped;

    private long nanos;

    /** The events that the sink has had. It drops repeats if rows move, as the rule for cascades asks. */
    private final Set<List<Integer>> seen = new HashSet<>();

    private final List<Runnable> heldBack = new ArrayList<>();

    private final List<List<Logged>> binlog = new ArrayList<>();
    private final List<NavigableMap<Long, Long>> states = new ArrayList<>();
    private int visible;
    private long version;

    private final Map<Long, Long> sink = new TreeMap<>();
    private boolean crashed;
    private boolean refreshes;
    private Checkpoint stored;

    private Ledger ledger;
    private TableCopy copy;
    private final Deque<Chunk> queue = new ArrayDeque<>();
    private final List<ModelWorker> workers = new ArrayList<>();
    private TransactionProgress transaction;
    private int nextChange;
    private Page waitingFor;

    Simulation(long seed, Guard missing) {
        this.random = new Random(seed);
        this.missing = missing;
        this.filtered = random.nextInt(3) == 0;
        this.cascades = random.nextInt(3) == 0;
        this.wholeTransactions = random.nextInt(3) == 0;
        this.moves = random.nextInt(4) == 0;
        this.partialImages = random.nextInt(4) == 0;
        this.unlogged = random.nextInt(4) == 0;
        this.inPlace = unlogged && random.nextBoolean();
        NavigableMap<Long, Long> rows = new TreeMap<>();
        random.longs(KEYS, 0, KEYS).forEach(key -> rows.put(key, ++version));
        states.add(rows);
    }

    /** @throws AssertionError if a key's history breaks or the sink ends unequal to the source */
    void run() {
        // A target commits its checkpoint with its rows, so for it a crash is the same as a stop.
        boolean crashes = random.nextBoolean() && !inPlace;
        refreshes = random.nextBoolean();
        commit();
        start(new Checkpoint(
                position(binlog.size()),
                null,
                "",
                new Definitions(SCHEMA, Set.of(), Map.of()),
                List.of(Checkpoint.Copy.first(TABLE)),
                true,
                true,
                "",
                Map.of()));
        for (int step = 0; step < 400; step++) {
            int choice = random.nextInt(100);
            if (choice < 8) {
                commit();
            } else if (choice < 18) {
                visible = Math.min(visible + 1, binlog.size());
            } else if (choice < 22) {
                stored = ledger.commitSide().checkpoint(false);
            } else if (choice < 25) {
                split();
            } else if (choice == 25) {
                workers.forEach(ModelWorker::interrupt);
                start(ledger.commitSide().checkpoint(true));
            } else if (choice == 26 && crashes) {
                crashed = true;
                start(has(Guard.RECOVER_AFTER_CRASH) ? CrashRecovery.startFrom(stored) : stored);
            } else if (choice < 29 && refreshes && transaction == null) {
                ledger.streamSide()
                        .apply(
                                List.of(new TableAction.Refresh(TABLE, "")),
                                ledger.view().position());
                startCopy();
            } else if (choice < 55) {
                stream();
            } else {
                workers.get(random.nextInt(workers.size())).step();
            }
        }
        finishCopyUnderLoad();
        finishRebuildUnderLoad();
        visible = binlog.size();
        for (int step = 0; ledger.view().hasCopy(TABLE) || streamed() < binlog.size(); step++) {
            assertThat(step).as("steps to the end").isLessThan(10_000);
            stream();
            if (transaction == null) {
                startCopy();
            }
            workers.forEach(ModelWorker::step);
        }
        assertSinkIsAt(binlog.size());
    }

    private void finishCopyUnderLoad() {
        for (int step = 1; ledger.view().stateOf(TABLE).copying(); step++) {
            assertThat(step).as("steps to the copy's end").isLessThan(10_000);
            if (step % 20 == 0) {
                commit();
            }
            visible = binlog.size();
            stream();
            workers.forEach(ModelWorker::step);
        }
    }

    /** Once its causes stop, a rebuild ends, whatever else goes on. */
    private void finishRebuildUnderLoad() {
        causesStopped = true;
        for (int step = 1; inPlace && ledger.view().isBehind(TABLE); step++) {
            assertThat(step).as("steps to the rebuild's end").isLessThan(10_000);
            if (step % 12 == 0) {
                commit();
            }
            visible = binlog.size();
            stream();
            if (transaction == null) {
                startCopy();
            }
            workers.forEach(ModelWorker::step);
        }
    }

    private void assertSinkIsAt(int transactions) {
        Map<Long, Long> expected = new TreeMap<>(states.get(transactions));
        expected.values().removeIf(value -> !passes(value));
        assertThat(sink).isEqualTo(expected);
    }

    private boolean passes(Long value) {
        return value != null && (!filtered || value % 3 != 0);
    }

    private static Object[] row(long key, long value) {
        return new Object[] {key, value, value % PARENTS};
    }

    private boolean has(Guard guard) {
        return missing != guard;
    }

    private void commit() {
        NavigableMap<Long, Long> rows = new TreeMap<>(states.get(binlog.size()));
        List<Logged> changes = new ArrayList<>();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            long key = random.nextInt(KEYS);
            long other = causesStopped && moves ? freeKey(rows) : random.nextInt(KEYS);
            if (cascades && random.nextInt(8) == 0) {
                long parent = key % PARENTS;
                rows.values().removeIf(value -> value % PARENTS == parent);
                changes.add(new Logged(Operation.CASCADE, parent, null, null));
                continue;
            }
            if (moves && (causesStopped || random.nextInt(4) == 0) && !rows.containsKey(other)) {
                Optional.ofNullable(rows.remove(key)).ifPresent(value -> rows.put(other, value));
                changes.add(new Logged(Operation.CASCADE, key, null, other, Form.MOVE));
                continue;
            }
            if (unlogged && !causesStopped && random.nextInt(4) == 0) {
                rows.compute(key, (unused, value) -> value == null ? Long.valueOf(++version) : null);
                changes.add(new Logged(Operation.UPDATE, key, null, null, Form.UNLOGGED));
                continue;
            }
            if (partialImages && random.nextInt(3) == 0) {
                Long before = rows.get(key);
                version += 3 * PARENTS;
                long after = before == null ? version : version - (version - before) % (3 * PARENTS);
                rows.put(key, after);
                changes.add(new Logged(
                        before == null ? Operation.INSERT : Operation.UPDATE, key, before, after, Form.PARTIAL));
                continue;
            }
            if (rows.containsKey(key) && random.nextBoolean()) {
                changes.add(new Logged(Operation.UPDATE, key, rows.put(key, ++version), version));
                continue;
            }
            if (rows.containsKey(key)) {
                changes.add(new Logged(Operation.DELETE, key, rows.remove(key), null));
                key = other;
            }
            if (rows.putIfAbsent(key, ++version) == null) {
                changes.add(new Logged(Operation.INSERT, key, null, version));
            }
        }
        binlog.add(changes);
        states.add(rows);
    }

    private long freeKey(Map<Long, Long> rows) {
        return random.longs(10 * KEYS, 0, KEYS)
                .filter(key -> !rows.containsKey(key))
                .findFirst()
                .orElse(0);
    }

    private void start(Checkpoint from) {
        ledger = new Ledger(
                from,
                (table, bounds) -> bounds.stream()
                        .map(parts -> IntegerKeys.of(Long.parseLong(parts.get(0))))
                        .toList(),
                Ledger.CopyOrder.ANY,
                () -> {},
                () -> nanos += 100_000_000);
        stored = ledger.commitSide().checkpoint(false);
        queue.clear();
        heldBack.clear();
        copy = null;
        startCopy();
        workers.clear();
        Stream.generate(ModelWorker::new).limit(1 + random.nextInt(3)).forEach(workers::add);
        transaction = null;
        waitingFor = null;
    }

    private boolean awaitsRereads() {
        return ledger.commitSide().checkpoint(true).copies().stream()
                .flatMap(copy -> Stream.concat(Stream.ofNullable(copy.refresh()), copy.queuedRefreshes().stream()))
                .anyMatch(KeyPattern::isText);
    }

    private void startCopy() {
        CopyAction action = ledger.streamSide().nextCopyAction(false);
        if (action instanceof CopyAction.AnnounceTable || action instanceof CopyAction.EndRefresh) {
            ledger.streamSide().announced(TABLE);
            startCopy();
        } else if (action instanceof CopyAction.Start start) {
            stored = ledger.commitSide().checkpoint(false);
            start.truncations().forEach(each -> {
                sink.clear();
                ledger.streamSide().truncated(each);
            });
            CopyAction.Work work = start.work().get(0);
            if (work.copy().isRebuild() && !inPlace) {
                recopyWhenDue(ledger.view().position());
                startCopy();
                return;
            }
            copy = work.copy();
            queue.addAll(
                    work.chunks().isEmpty()
                            ? ledger.workerSide().plan(copy, List.of(), List.of(KeyRange.ALL))
                            : work.chunks());
        }
    }

    private void split() {
        List<Chunk> chunks = copy == null || copy.isInOneStatement() ? List.of() : copy.chunks.all();
        if (!chunks.isEmpty()) {
            Optional.ofNullable(ledger.workerSide()
                            .split(chunks.get(random.nextInt(chunks.size())), IntegerKeys.of(random.nextInt(KEYS))))
                    .ifPresent(queue::add);
        }
    }

    private int streamed() {
        return (int) ledger.view().position().offset().offset();
    }

    private void stream() {
        int at = streamed();
        if (at == binlog.size()) {
            return;
        }
        if (transaction == null) {
            transaction = ledger.streamSide().begin("t" + at, position(at).offset(), 0);
            nextChange = 0;
        } else if (nextChange == binlog.get(at).size()) {
            heldBack.forEach(Runnable::run);
            heldBack.clear();
            ledger.streamSide().commit(position(at + 1));
            transaction = null;
            startCopy();
            if (!crashed
                    && !ledger.view().stateOf(TABLE).copying()
                    && !awaitsRereads()
                    && !ledger.view().isBehind(TABLE)) {
                assertSinkIsAt(at + 1);
            }
        } else if (binlog.get(at).get(nextChange).form() == Form.UNLOGGED) {
            recopyWhenDue(position(at + 1));
            submit(false, null);
        } else if (binlog.get(at).get(nextChange).form() == Form.MOVE) {
            move(binlog.get(at).get(nextChange), position(at + 1));
        } else if (binlog.get(at).get(nextChange).form() == Form.PARTIAL) {
            partial(binlog.get(at).get(nextChange), position(at + 1));
        } else if (binlog.get(at).get(nextChange).operation() == Operation.CASCADE) {
            cascade(binlog.get(at).get(nextChange).key(), position(at + 1));
        } else {
            stream(binlog.get(at).get(nextChange), position(at + 1));
        }
    }

    private void cascade(long parent, Position end) {
        if (has(Guard.AWAIT_PAGES_BEFORE_CASCADE)
                && !ledger.streamSide().releasedPages(TABLE).isEmpty()) {
            return;
        }
        Cascade cascade = new Cascade(TABLE, Set.of(), List.of(2), row(0, parent), null, false);
        if (has(Guard.REREAD_AFTER_CASCADE) && ledger.streamSide().onCascade(cascade, end) != null) {
            ledger.streamSide().apply(List.of(new TableAction.Recopy(TABLE)), end);
        }
        submit(true, () -> sink.values().removeIf(value -> value % PARENTS == parent));
    }

    private void recopyWhenDue(Position at) {
        Rebuild cause = new Rebuild("A statement", 1, false);
        ledger.streamSide()
                .apply(
                        List.of(
                                inPlace
                                        ? new TableAction.RebuildInPlace(TABLE, cause)
                                        : new TableAction.RecopyWhenDue(TABLE, cause)),
                        at);
    }

    private void move(Logged logged, Position end) {
        if (!ledger.streamSide().releasedPages(TABLE).isEmpty()) {
            return;
        }
        Cascade.Move move = new Cascade.Move(patternOf(logged.key()), patternOf(logged.after()));
        Cascade cascade = new Cascade(
                TABLE, Set.of(), List.of(0), row(logged.key(), 0), has(Guard.REREAD_MOVED_ROWS) ? move : null, false);
        if (ledger.streamSide().onCascade(cascade, end) != null) {
            assertThat(crashed)
                    .as("a crash, which alone makes a new copy necessary")
                    .isTrue();
            ledger.streamSide().apply(List.of(new TableAction.Recopy(TABLE)), end);
        }
        submit(
                true,
                () -> Optional.ofNullable(sink.remove(logged.key()))
                        .ifPresent(value -> sink.put(logged.after(), value)));
    }

    private void partial(Logged logged, Position end) {
        Object[] row = {logged.key(), logged.after(), null};
        Change change = new Change(Operation.UPDATE, -1, keyOf(row), row, BitSet.valueOf(new long[] {2}));
        boolean withheld = logged.before() != null
                && has(Guard.RECORD_PARTIAL_UPDATES)
                && ledger.streamSide().judge(TABLE, change, end, false).equals(Verdict.WITHHOLD);
        if (!withheld && has(Guard.REREAD_PARTIAL_ROWS)) {
            ledger.streamSide().reread(TABLE, patternOf(logged.key()), logged.before() == null);
        }
        submit(false, null);
    }

    private static KeyPattern patternOf(long key) {
        return KeyPattern.of(IntegerKeys.of(key).parts());
    }

    private void stream(Logged logged, Position end) {
        Long before = passes(logged.before()) ? logged.before() : null;
        Long after = passes(logged.after()) ? logged.after() : null;
        if (before == null && after == null) {
            submit(false, null);
            return;
        }
        Object[] row = row(logged.key(), after == null ? before : after);
        Operation operation = before == null ? Operation.INSERT : after == null ? Operation.DELETE : Operation.UPDATE;
        boolean deliver = true;
        if (waitingFor == null) {
            Verdict verdict = ledger.streamSide().judge(TABLE, new Change(operation, -1, keyOf(row), row), end, false);
            deliver = !verdict.equals(Verdict.WITHHOLD);
            waitingFor = verdict instanceof Verdict.DeliverAfter later && has(Guard.AWAIT_READ) ? later.page() : null;
        }
        if (waitingFor != null
                && !ledger.view().isOver(waitingFor)
                && (waitingFor.rows() == null || waitingFor.delivered() <= waitingFor.indexOf(keyOf(row), ORDER))) {
            return;
        }
        waitingFor = null;
        submit(deliver, () -> receive(logged.key(), before, after));
    }

    private void submit(boolean deliver, Runnable effect) {
        List<Integer> id = List.of(streamed(), nextChange);
        Runnable event = () -> {
            if (seen.add(id) || !moves) {
                effect.run();
            }
        };
        TransactionProgress.Counter counter = ledger.streamSide().counter(TABLE);
        long number = counter.next();
        if (deliver && wholeTransactions) {
            heldBack.add(event);
        } else if (deliver && (!counter.isDone(number) || !has(Guard.SKIP_CONSUMED))) {
            event.run();
            counter.markDone(number);
        }
        nextChange++;
    }

    private void receive(long key, Long before, Long after) {
        Long held = after == null ? sink.remove(key) : sink.put(key, after);
        if (!crashed && !moves && !partialImages && !unlogged) {
            assertThat(held).as("the row with key %s", key).isEqualTo(before);
        }
    }

    private static Position position(int transactions) {
        return new Position(new Offset("binlog.000001", transactions), 0, "", 0, null, GtidSet.EMPTY, Map.of());
    }

    private static Key keyOf(Object[] row) {
        return IntegerKeys.of((Long) row[0]);
    }

    private final class ModelWorker {
        private Chunk chunk;
        private Page page;
        private List<Object[]> read;
        private Key lastKey;

        void step() {
            if (page == null) {
                chunk = chunk == null ? queue.poll() : chunk;
                page = chunk == null
                        ? null
                        : ledger.workerSide()
                                .open(
                                        chunk,
                                        chunk.copy().isInOneStatement()
                                                ? 0
                                                : RECORDING_BYTES[random.nextInt(RECORDING_BYTES.length)]);
                chunk = page == null ? null : chunk;
                read = null;
            } else if (page.state == Page.State.DISCARDED) {
                page = null;
            } else if (read == null) {
                read();
            } else if (page.state == Page.State.RECORDING) {
                ledger.workerSide()
                        .fence(
                                page,
                                read,
                                lastKey,
                                position(has(Guard.AWAIT_FENCE) ? binlog.size() : 0)
                                        .offset(),
                                false);
            } else if (page.state == Page.State.RELEASED) {
                deliver();
            }
        }

        private void read() {
            if (page.barrier() != null && has(Guard.PROVE_VISIBILITY)) {
                if (visible < page.barrier().through().offset().offset()) {
                    return;
                }
                ledger.workerSide().proven(page);
            }
            int limit = chunk.copy().isInOneStatement() ? KEYS + 1 : 1 + random.nextInt(5);
            KeyRange range = page.range();
            read = states.get(visible).entrySet().stream()
                    .map(entry -> row(entry.getKey(), entry.getValue()))
                    .filter(row -> range.after() == null || keyOf(row).compareTo(range.after()) > 0)
                    .filter(row -> range.upTo() == null || keyOf(row).compareTo(range.upTo()) <= 0)
                    .filter(this::isWanted)
                    .limit(limit)
                    .toList();
            lastKey = read.size() < limit ? null : keyOf(read.get(limit - 1));
        }

        private boolean isWanted(Object[] row) {
            TableCopy of = page.chunk().copy();
            return !of.isReread()
                    || new KeyPatterns(KeyPattern.parse(of.refreshCondition()))
                            .matches(keyOf(row).parts());
        }

        private void deliver() {
            if (page.rows() == null) {
                if (!has(Guard.FOLD)) {
                    page.recording.changes.clear();
                }
                page.fold(ORDER, row -> !has(Guard.FILTER_PAGES) || passes((Long) row[1]));
                if (chunk.copy().isRebuild() && has(Guard.DELETE_EXTRA_ROWS)) {
                    deleteExtraRows();
                }
            } else if (page.delivered() < page.rows().size()) {
                int index = (int) page.delivered();
                Object[] row = page.rows().get(index);
                assertThat(
                                ledger.view().owesPass(TABLE)
                                        ? states.get((int) page.trueAt.offset()).get(row[0])
                                        : row[1])
                        .as("a READ at its position, unless another copy follows")
                        .isEqualTo(states.get((int) page.trueAt.offset()).get(row[0]));
                // The route has had every change to a refreshed row, so that READ must find the row as it is.
                receive((Long) row[0], page.chunk().copy().isRefresh() ? (Long) row[1] : null, (Long) row[1]);
                page.setDelivered(index + 1L);
                if (index + 1 == page.rows().size()) {
                    complete();
                }
            } else {
                complete();
            }
        }

        private void deleteExtraRows() {
            Key after = page.range().after();
            sink.keySet()
                    .removeIf(key -> (after == null || IntegerKeys.of(key).compareTo(after) > 0)
                            && (page.end() == null || IntegerKeys.of(key).compareTo(page.end()) <= 0)
                            && page.rows().stream().noneMatch(row -> row[0].equals(key)));
        }

        private void complete() {
            ledger.workerSide().complete(page);
            if (ledger.workerSide().claimSweep(chunk.copy())) {
                ledger.workerSide().swept(chunk.copy());
            }
            page = null;
        }

        void interrupt() {
            if (page != null && page.delivered() > 0 && has(Guard.STORE_LAST_KEY)) {
                ledger.workerSide()
                        .interrupt(
                                page,
                                keyOf(page.rows().get((int) page.delivered() - 1))
                                        .parts());
            }
        }
    }
}
