package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.copy.CopyReport;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.delivery.EventSink;
import io.github.camelcdc.mysql.internal.capture.delivery.RetryingSink;
import io.github.camelcdc.mysql.internal.capture.delivery.Skips;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.stream.SnapshotRequests;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoints;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.filter.RowSelection;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A capture from its route's start to its stop, as the consumer sees it. Thread-safe. */
public final class Capture {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);

    /** How long a stop or a suspension waits for the exchanges that the route is still processing. */
    private static final long ROUTE_PATIENCE_MILLIS = 5000;

    /** How long a suspension and the stop after it together wait for a checkpoint store that hangs. */
    private static final long STORE_PATIENCE_MILLIS = 3000;

    /** How long {@link #skip} waits for the named event to be reported as failing. */
    private static final long FAILURE_PATIENCE_MILLIS = 1000;

    private final String name;
    private final CaptureCounters counters = new CaptureCounters();
    private final SnapshotRequests requests = new SnapshotRequests();
    private final Lifecycle lifecycle = new Lifecycle();
    private final Set<Thread> ownThreads = ConcurrentHashMap.newKeySet();
    private final Destination destination;
    private final Skips skips;
    private final RetryingSink sink;
    private final HeadroomWatch headroom;

    private final Checkpointer checkpointer;
    private final StatusReport statusReport;
    private final Supervisor supervisor;
    private final Executor serviceThreads;
    private final PausePoints pausePoints;

    public Capture(
            CaptureSettings settings,
            EventSink route,
            Destination destination,
            Threads threads,
            PausePoints pausePoints) {
        CopyReport copies = new CopyReport();
        this.name = settings.name();
        this.pausePoints = pausePoints;
        this.serviceThreads = tracked(threads.service());

        this.destination = destination;
        this.skips = new Skips(
                destination.recopiesAfterSkip() ? table -> requests.add(List.of(new TableAction.Recopy(table))) : null);
        this.sink = new RetryingSink(name, settings.delivery(), route, skips, counters);
        this.checkpointer = new Checkpointer(name, new Checkpoints(name, destination.store()), skips, counters);
        this.statusReport = new StatusReport(name, counters, copies);
        CaptureServices services = new CaptureServices(
                new Threads(tracked(threads.snapshot()), tracked(threads.stream()), serviceThreads),
                sink,
                skips,
                destination,
                counters,
                checkpointer,
                requests,
                copies,
                pausePoints);
        this.supervisor = new Supervisor(
                settings, new SessionFactory(settings, services), lifecycle, checkpointer, requests, counters);
        this.headroom = new HeadroomWatch(name, supervisor::probe, checkpointer::stored);
    }

    /**
     * Starts the capture, and returns once its start position is stored, so every later change will be delivered. Any
     * failure makes the start fail. The exception is a temporary failure with {@code waitForSource}: the method then
     * returns at once, and the start position is chosen later.
     */
    public void start(CaptureListener listener) {
        supervisor.openFirstSession();
        serviceThreads.execute(() -> supervisor.run(listener));
        serviceThreads.execute(() -> headroom.run(lifecycle, supervisor::hasEnded));
    }

    /** Ends the session as a stop does, but keeps the checkpoint store open. */
    public void suspend() {
        endSession(
                Lifecycle.Goal.SUSPEND,
                () -> supervisor.hasEnded() || supervisor.phaseBetweenSessions() == Phase.SUSPENDED);
        headroom.logTimeLeft();
    }

    public void resume() {
        lifecycle.request(Lifecycle.Goal.RUN);
    }

    /**
     * Stops the capture. If the route or the checkpoint store does not finish in time, the last stored checkpoint
     * stays, and the next start treats this stop as a crash.
     */
    public void stop() {
        endSession(Lifecycle.Goal.STOP, supervisor::hasEnded);
        if (!supervisor.hasEnded() && !isOwnThread()) {
            LOG.warn(
                    "Capture {}: the {} did not finish in time; events since the last checkpoint will come again",
                    name,
                    checkpointer.isHung() ? "checkpoint's store" : "route");
            checkpointer.close();
            ownThreads.forEach(Thread::interrupt);
        }
    }

    /** The capture's status. This queries the source for the end of its binlog, which may take a moment. */
    public CaptureStatus status() {
        SessionProbe session = supervisor.probe();
        return status(
                session, session != null && supervisor.phaseBetweenSessions() == null ? session.binlogEnd() : null);
    }

    /** The status without a query of the source, so it is never {@code caughtUp}. */
    public CaptureStatus lastKnownStatus() {
        return status(supervisor.probe(), null);
    }

    public boolean hasEnded() {
        return supervisor.hasEnded();
    }

    private CaptureStatus status(@Nullable SessionProbe session, @Nullable Offset end) {
        // Check the requests last: a skip requests its table's rebuild while the route is still busy.
        boolean atEnd = session != null && end != null && session.reaches(end) && requests.isEmpty();
        boolean settled = session != null && atEnd && !session.hasRowsToRead() && session.areDefinitionsSettled();
        Phase phase = phase();
        return statusReport.of(
                new StatusReport.Health(phase, isReady(phase), atEnd, settled),
                new StatusReport.Risks(headroom.millis(end != null), needingRepair(session)),
                session,
                checkpointer.stored());
    }

    /** Why the capture is not ready, or null if it is. It never blocks. */
    public @Nullable String problem() {
        return isReady(phase()) ? null : counters.lastError();
    }

    /** How many of the binlog's statements, such as DDL, the stream has acted on. */
    public long statementsPassed() {
        return counters.statements();
    }

    public Phase phase() {
        Phase paused = supervisor.phaseBetweenSessions();
        if (paused != null) {
            return paused;
        }
        SessionProbe session = supervisor.probe();
        Checkpoint stored = checkpointer.stored();
        boolean copying = session != null ? session.isCopying() : stored != null && stored.snapshotOpen();
        return copying ? Phase.SNAPSHOT : Phase.STREAMING;
    }

    /** Checks a list of tables, and returns the actions for a new copy of the captured ones that match it. */
    public List<TableAction> planRecopy(String tables) {
        return runningSession().capturedAmong(TableFilter.parse(tables, null), name).stream()
                .<TableAction>map(TableAction.Recopy::new)
                .toList();
    }

    /** Checks a list of tables with conditions, and returns the actions that deliver those rows again, with no TRUNCATE. */
    public List<TableAction> planRefresh(String rows) {
        return runningSession().refreshesOf(RowSelection.parse(rows, "the body of action=refresh"), name);
    }

    /**
     * Skips a failing event. Returns once the skip is stored, unless the capture has ended or the checkpoint store is
     * failing.
     */
    public CaptureStatus.FailingEvent skip(String eventId) {
        return skip(eventId, (event, save) -> save.run());
    }

    /**
     * Skips a failing event, and stores the skip in the caller's transaction.
     *
     * @param transaction runs the save that it is given. No other save stores the skip before it
     */
    public CaptureStatus.FailingEvent skip(
            String eventId, BiConsumer<CaptureStatus.FailingEvent, Runnable> transaction) {
        if (phase() == Phase.SUSPENDED || phase() == Phase.STANDBY) {
            throw new CaptureException(
                    "Capture " + name + " is " + phase() + ", so no event is failing. Run its route, and ask again");
        }
        // A caller that got the id from the route may ask before the exchange has failed, or before the failing event
        // has been found in its batch.
        lifecycle.await(isOwnThread() ? 0 : FAILURE_PATIENCE_MILLIS, () -> sink.isFailing(eventId));
        return checkpointer.betweenSaves(() -> sink.skip(eventId, event -> {
            try {
                transaction.accept(event, checkpointer::saveSkips);
            } catch (UnavailableException | StopSignal.Stopped e) {
                LOG.warn(
                        "Capture {}: the skip of {} is stored {}, and forgotten if this process ends before then",
                        name,
                        eventId,
                        e instanceof StopSignal.Stopped ? "when the route is started" : "with the next checkpoint");
            }
        }));
    }

    /**
     * Notes that a comparison of the target with the source begins. The caller passes each table that ends up equal to
     * the returned consumer.
     */
    public Consumer<TableId> beginComparison() {
        return skips.beginComparison();
    }

    /**
     * Takes over the skips that were requested after a failure had stopped the previous capture of this name. Call it
     * before {@link #start}.
     */
    public void takeOverSkips(Capture stopped) {
        sink.takeOverSkips(stopped.sink);
    }

    private SessionProbe runningSession() {
        awaitUnlessOwnThread(() -> supervisor.phaseBetweenSessions() != null || supervisor.probe() != null);
        SessionProbe session = supervisor.probe();
        if (session == null) {
            throw new CaptureException("Capture " + name + " is " + phase() + "; ask again when it is running");
        }
        return session;
    }

    /** Requests planned actions, and returns their tables. */
    public List<TableId> request(List<TableAction> actions) {
        List<TableId> tables =
                actions.stream().map(TableAction::table).distinct().toList();
        tables.forEach(skips::forgetReads);
        if (!awaitUnlessOwnThread(requests.add(actions))) {
            LOG.info(
                    "Capture {}: the copy of {} starts once the stream gets to it; a crash before then forgets it",
                    name,
                    tables);
        }
        return tables;
    }

    /** The tables whose rows may differ from the source's, and why. */
    private Map<TableId, Rebuild> needingRepair(@Nullable SessionProbe session) {
        Map<TableId, Rebuild> tables = new HashMap<>();
        skips.needingRepair().forEach(table -> tables.put(table, new Rebuild("An event was skipped", 0, false)));
        destination
                .tablesAwaitingRebuild()
                .forEach(table -> tables.put(table, new Rebuild("It is being copied again", 0, false)));
        Checkpoint stored = checkpointer.stored();
        if (session != null) {
            tables.putAll(session.rebuilds());
        } else if (stored != null) {
            stored.copies()
                    .forEach(copy -> Optional.ofNullable(Rebuild.gather(copy.rebuild(), copy.nextRebuild()))
                            .ifPresent(rebuild -> tables.put(copy.table(), rebuild)));
        }
        return tables;
    }

    private boolean isReady(Phase phase) {
        return phase != Phase.RECONNECTING
                && phase != Phase.FAILED
                && !counters.isRetrying()
                && !checkpointer.isFailing();
    }

    private void endSession(Lifecycle.Goal goal, BooleanSupplier reached) {
        lifecycle.request(goal);
        pausePoints.reached(PausePoints.Point.STOP_REQUESTED);
        awaitUnlessOwnThread(() -> reached.getAsBoolean()
                || (checkpointer.isHung() && lifecycle.millisSinceLeavingRun() > STORE_PATIENCE_MILLIS));
    }

    /**
     * Waits for a condition, except on the capture's own threads: a route may suspend or query its own capture, which
     * would then be waiting for itself.
     */
    private boolean awaitUnlessOwnThread(BooleanSupplier condition) {
        return lifecycle.await(isOwnThread() ? 0 : ROUTE_PATIENCE_MILLIS, condition);
    }

    private boolean isOwnThread() {
        return ownThreads.contains(Thread.currentThread());
    }

    private Executor tracked(Executor pool) {
        return work -> pool.execute(() -> {
            ownThreads.add(Thread.currentThread());
            try {
                work.run();
            } finally {
                ownThreads.remove(Thread.currentThread());
            }
        });
    }
}
