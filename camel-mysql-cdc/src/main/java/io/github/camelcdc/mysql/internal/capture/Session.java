package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.schema.Catalogue;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Outcome;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.SchemaTracker;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One stretch of a capture on one server, from a checkpoint to a checkpoint. A stop, a suspension, a lost connection
 * and the end of a locked window all end a session in the same way, so there is one way to resume.
 */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    final CaptureSettings settings;
    final Threads threads;
    final Courier courier;
    final Vitals vitals;
    final Halt halt;
    final Source source;
    final Tables tables;
    final SchemaTracker tracker;
    final Discovery.Result discovered;
    final Ledger ledger;
    final Outbox outbox;
    final Throttle throttle;
    final Visibility visibility;
    final Copying copying;

    private final Binlog binlog;
    private final Checkpointer checkpointer;
    private final Queue<SnapshotRequest> requests;
    private final Map<TableId, Boolean> originalExists = new HashMap<>();
    private final List<CompletableFuture<Void>> services = new ArrayList<>();

    /** Ids of events that are not in the binlog are new each time, lest an idempotent consumer drop a second copy. */
    private final String id = Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits(), 36);

    private final AtomicLong origins = new AtomicLong();

    /** What lasts from session to session. */
    record Shared(
            CaptureSettings settings,
            Threads threads,
            Courier courier,
            Vitals vitals,
            Checkpointer checkpointer,
            Queue<SnapshotRequest> requests) {}

    /** A wish to copy tables again, which is done once a checkpoint holds it. */
    record SnapshotRequest(List<TableId> tables, CompletableFuture<Void> stored) {}

    /** @param giveUp ends the retries of changes that the stream has already passed */
    Session(Shared shared, Opening opening, Discovery.Result discovered, Halt halt, Halt giveUp) {
        this.settings = shared.settings();
        this.threads = shared.threads();
        this.courier = shared.courier();
        this.vitals = shared.vitals();
        this.checkpointer = shared.checkpointer();
        this.requests = shared.requests();
        this.halt = halt;
        this.source = opening.source;
        this.binlog = opening.binlog;
        this.tables = opening.tables;
        this.tracker = opening.tracker;
        this.discovered = discovered;
        this.ledger = opening.ledger(discovered.start());
        this.throttle = new Throttle(settings, source, halt);
        this.visibility = new Visibility(source, ledger, halt);
        // Before any event, so that a crash from here on is known as one.
        checkpointer.saveNow(ledger);
        this.outbox = settings.streamWorkers() == 1 && settings.batchSize() == 1
                ? new Outbox.Direct(courier, halt)
                : new Lanes(settings, courier, threads.stream(), halt, giveUp);
        this.copying = new Copying(this, discovered.window());
    }

    /** Runs on the stream's thread. Returns true if {@code initialOnly} is done, and false to have a new session. */
    boolean run() {
        services.add(halt.run(threads.service(), () -> checkpointer.keep(ledger, outbox, halt)));
        services.add(halt.run(threads.service(), new ProgressLog(this, checkpointer)));
        LockedWindow window = discovered.window();
        try (BinlogStream stream =
                binlog.open(ledger.position(), table -> window == null && tables.filter.matches(table))) {
            if (window != null) {
                watch(window, stream);
                return false;
            }
            follow(stream);
            return true;
        }
    }

    /** Ends a halted session. Returns where the next one starts, or null if that is the last stored checkpoint. */
    @Nullable
    Checkpoint close() {
        copying.join();
        Checkpoint reached = outbox.close(ledger);
        services.forEach(CompletableFuture::join);
        return reached;
    }

    private void follow(BinlogStream stream) {
        if (settings.snapshotLocking() == SnapshotLocking.TABLES && ledger.isCopying()) {
            LOG.info(
                    "Capture {}: there is no locked window any more; what is left is copied with fences",
                    settings.name());
        }
        LOG.info(
                "Capture {}: following the binlog of {} from {}",
                settings.name(),
                source.settings().address(),
                ledger.position().offset());
        Follower follower = new Follower(this);
        boolean settled = false;
        while (true) {
            if (!settled && ledger.hasReached(discovered.scannedTo())) {
                settle();
                settled = true;
            }
            for (SnapshotRequest request = requests.peek(); request != null; request = requests.peek()) {
                copying.again(request.tables());
                requests.remove().stored().complete(null);
            }
            if (ledger.snapshotOpen()) {
                copying.tend();
            }
            if (settings.snapshotMode() == SnapshotMode.INITIAL_ONLY && !ledger.snapshotOpen()) {
                return;
            }
            Transaction transaction = poll(stream, ledger.snapshotOpen() ? 5 : 50, halt);
            if (transaction == null) {
                vitals.idleAt = System.currentTimeMillis();
            } else {
                follower.follow(transaction);
            }
        }
    }

    /** The stream has reached what was the binlog's end when the session began. */
    private void settle() {
        TransactionProgress unfinished = ledger.unfinished();
        if (unfinished != null) {
            throw new UnavailableException(
                    "The route has had a part of transaction " + unfinished.name
                            + ", which is not in the binlog of "
                            + source.settings().address()
                            + ". Point the capture at a server that has it, or remove the checkpoint to copy again",
                    null);
        }
        if (discovered.awaitsDdl(ledger)) {
            throw new Rediscovery(null);
        }
    }

    /** In a locked window the binlog is only searched for DDL, against which a read view is no protection. */
    private void watch(LockedWindow window, BinlogStream stream) {
        Schema schema = ledger.schema();
        long probedAt = System.nanoTime();
        for (copying.tend(); ledger.snapshotOpen(); copying.tend()) {
            if (System.nanoTime() - probedAt > TimeUnit.SECONDS.toNanos(1)) {
                if (window.holdsUpDdl(source)) {
                    LOG.warn(
                            "Capture {}: a statement waits for the locked window, which therefore ends",
                            settings.name());
                    return;
                }
                probedAt = System.nanoTime();
            }
            Transaction transaction = poll(stream, 5, halt);
            if (transaction == null) {
                continue;
            }
            for (LoggedStatement statement : statementsOf(transaction)) {
                Outcome outcome = tracker.apply(schema, statement);
                schema = outcome.schema();
                for (Effect effect : outcome.effects()) {
                    TableCopy copy = ledger.copyOf(effect.table());
                    if (copy != null && isUnfinished(copy)) {
                        LOG.warn("Capture {}: a statement on {} ends the locked window", settings.name(), copy.table);
                        return;
                    }
                }
            }
            ledger.reach(transaction.end().offset());
        }
    }

    static @Nullable Transaction poll(BinlogStream stream, long millis, Halt halt) {
        halt.check();
        try {
            return stream.poll(millis);
        } catch (InterruptedException e) {
            throw Halt.interrupted();
        }
    }

    static List<LoggedStatement> statementsOf(Transaction transaction) {
        List<LoggedStatement> statements = new ArrayList<>();
        for (Entry entry = transaction.next(); entry != null; entry = transaction.next()) {
            if (entry instanceof Entry.Statement statement) {
                statements.add(statement.statement());
            }
        }
        return statements;
    }

    Offset binlogEnd() {
        return source.query(connection -> Binlog.end(connection, source.server().dialect()));
    }

    List<TableId> capturedTables() {
        Set<TableId> shadows = ledger.shadows();
        return ledger.schema().tables().keySet().stream()
                .filter(table -> tables.filter.matches(table) && !shadows.contains(table))
                .toList();
    }

    /** Whether a table that is new to the stream belongs to an online migration. */
    boolean isShadow(TableId table) {
        return Tables.isShadow(
                table,
                original -> tables.tracks(original)
                        ? ledger.schema().tables().containsKey(original) || ledger.copyOf(original) != null
                        : originalExists.computeIfAbsent(
                                original,
                                id -> source.query(connection -> Catalogue.tables(connection, id.database()::equals)
                                        .contains(id))));
    }

    boolean isUnfinished(TableCopy copy) {
        synchronized (ledger) {
            return !copy.copied();
        }
    }

    /** Waits until the route has none of a table's pages. The ledger must be held, or new ones would follow. */
    void awaitQuiet(TableId table) {
        halt.await(ledger, () -> ledger.isQuiet(table));
    }

    void storeCheckpoint() {
        outbox.drain();
        checkpointer.saveNow(ledger);
    }

    /** For events that are not in the binlog. */
    Origin origin(@Nullable TableId table, Offset offset, @Nullable Integer chunk) {
        return new Origin(table, offset, null, System.currentTimeMillis(), id, origins.incrementAndGet(), chunk);
    }

    void deliverAlone(Operation operation, @Nullable TableId table) {
        deliverAlone(Event.withoutRow(operation, origin(table, ledger.position().offset(), null), 0, null));
    }

    /** Delivers an event after every change before it, and before every change after it. */
    void deliverAlone(Event event) {
        outbox.drain();
        halt.check();
        courier.deliver(List.of(event), halt);
    }
}
