package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.capture.copy.CopyCoordinator;
import io.github.camelcdc.mysql.internal.capture.copy.DeferredChanges;
import io.github.camelcdc.mysql.internal.capture.copy.LockedWindow;
import io.github.camelcdc.mysql.internal.capture.copy.WorkerFactory;
import io.github.camelcdc.mysql.internal.capture.copy.WorkerPool;
import io.github.camelcdc.mysql.internal.capture.delivery.Commits;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.stream.BinlogFollower;
import io.github.camelcdc.mysql.internal.capture.stream.StreamControl;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.capture.stream.WindowWatcher;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires one session together: the ledger and delivery first, then the destination's tables, the copy and the stream. */
final class SessionAssembly {
    private static final Logger LOG = LoggerFactory.getLogger(SessionAssembly.class);

    private final CaptureSettings settings;
    private final CaptureServices shared;
    private final SessionFactory.Plan plan;
    private final SourceConnection connection;
    private final SessionStart start;
    private final StopSignal stop;
    private final Wakeup pageChanges;
    private final Ledger ledger;
    private final TableAccessCache tables;
    private final Commits commits;
    private final Delivery delivery;
    private final DeferredChanges deferred;

    SessionAssembly(
            CaptureSettings settings, CaptureServices shared, SessionFactory.Plan plan, Delivery.Signals signals) {
        this.settings = settings;
        this.shared = shared;
        this.plan = plan;
        this.connection = plan.connection();
        this.start = plan.start();
        this.stop = signals.session();
        this.pageChanges = new Wakeup(stop);
        this.ledger = new Ledger(
                start.checkpoint(),
                keyParser(connection, start.checkpoint().schema()),
                copyOrder(connection),
                pageChanges::signal);
        this.tables = new TableAccessCache(
                connection.options(), connection.source(), connection.charsets(), ledger.view()::definitions);
        this.commits = shared.destination()
                .commits(new Destination.Progress(
                        ledger.commitSide(),
                        shared.checkpointer(),
                        settings.checkpointInterval(),
                        pageChanges,
                        signals,
                        shared.skips(),
                        shared.requests(),
                        shared.counters()));
        this.delivery = new Delivery(
                settings.delivery(), shared.sink(), commits, ledger.commitSide(), signals, shared.pausePoints());
        this.deferred = new DeferredChanges(!settings.delivery().wholeTransactions());
    }

    /** Builds the session, and returns once its first checkpoint is stored. */
    Session open() {
        StreamControl control = new StreamControl(ledger.streamSide(), pageChanges, this::storeCheckpoint);
        // Open the tables before the first checkpoint is stored: if a table is refused, the next attempt must still
        // count as a first start.
        TableUpkeep upkeep = shared.destination()
                .openTables(new Destination.Tables(
                        plan.tables(settings, ledger.view()::definitions),
                        tables,
                        ledger.view(),
                        control,
                        plan.firstStart(),
                        start.binlogEnd(),
                        stop,
                        shared.counters(),
                        shared.pausePoints()));
        // Store a checkpoint before any event is delivered, so that the next start can tell a crash from a clean stop.
        storeCheckpoint();

        WorkerPool workers = workers();
        CopyCoordinator copies = copies(workers, upkeep);
        StreamAssembly stream = StreamAssembly.of(
                settings,
                connection,
                start,
                new StreamAssembly.Parts(
                        ledger.streamSide(), pageChanges, tables, delivery, deferred, copies, control, upkeep),
                shared,
                stop);
        StreamOpener opener =
                new StreamOpener(connection.binlog(), start.checkpoint().position(), stop);
        LockedWindow window = start.window();
        BooleanSupplier streamLoop =
                window == null ? () -> follow(opener, stream.follower()) : () -> watch(opener, window, copies);
        return new Session(delivery, workers, streamLoop, services(), probe(opener, stream), shared.threads(), stop);
    }

    private void storeCheckpoint() {
        commits.store(delivery);
    }

    private WorkerPool workers() {
        Threads threads = shared.threads();
        WorkerFactory factory = new WorkerFactory(
                settings.name(),
                settings.copy(),
                connection.source(),
                ledger.workerSide(),
                tables,
                delivery,
                deferred,
                new WorkerFactory.Threading(threads.service(), pageChanges, stop, shared.pausePoints()));
        return new WorkerPool(
                settings.name(),
                settings.copy(),
                connection.source(),
                factory,
                start.window(),
                threads.snapshot(),
                stop);
    }

    private CopyCoordinator copies(WorkerPool workers, TableUpkeep upkeep) {
        return new CopyCoordinator(
                settings.name(),
                settings.copy().includeMarkers(),
                connection.options().rows(),
                ledger.streamSide(),
                tables,
                workers,
                delivery,
                shared.skips(),
                shared.report(),
                this::storeCheckpoint,
                upkeep);
    }

    private List<Runnable> services() {
        return List.of(
                () -> commits.storePeriodically(delivery),
                new ProgressLog(
                        settings.name(),
                        ledger.view(),
                        shared.report(),
                        shared.counters(),
                        shared.checkpointer(),
                        stop));
    }

    private SessionProbe probe(StreamOpener opener, StreamAssembly stream) {
        return new SessionProbe(
                connection.source(),
                opener::binlogEnd,
                connection.selection(),
                tables,
                ledger.view(),
                delivery,
                stream.pendingDefinitionWork(),
                shared.threads().service(),
                stop);
    }

    private boolean follow(StreamOpener opener, BinlogFollower follower) {
        try (BinlogStream stream = opener.open(connection.selection()::needsRowsOf)) {
            if (settings.copy().locking().mode() == SnapshotLocking.TABLES
                    && !start.checkpoint().copies().isEmpty()) {
                LOG.info(
                        "Capture {}: there is no locked window any more; what is left is copied with fences",
                        settings.name());
            }
            LOG.info(
                    "Capture {}: following the binlog of {} from {}",
                    settings.name(),
                    settings.source().address(),
                    start.checkpoint().position().offset());
            return follower.follow(stream, start.binlogEnd());
        }
    }

    private boolean watch(StreamOpener opener, LockedWindow window, CopyCoordinator copies) {
        try (BinlogStream stream = opener.open(table -> false)) {
            new WindowWatcher(
                            settings.name(),
                            connection.source(),
                            connection.tracker(),
                            ledger.streamSide(),
                            copies,
                            stop)
                    .watch(window, stream, settings.stream().snapshotMode() != SnapshotMode.INITIAL_ONLY);
            return false;
        }
    }

    private static Ledger.CopyOrder copyOrder(SourceConnection connection) {
        return connection.options().cascades()
                ? (table, definitions) -> new CascadeGraph(definitions, connection.selection()).copiedBefore(table)
                : Ledger.CopyOrder.ANY;
    }

    private static Ledger.KeyParser keyParser(SourceConnection connection, Schema schema) {
        return (table, bounds) -> new KeyCodec(
                        new RowCodec(
                                requireNonNull(schema.tables().get(table)),
                                connection.source().server().dialect(),
                                connection.charsets()),
                        connection.source())
                .parse(bounds);
    }
}
