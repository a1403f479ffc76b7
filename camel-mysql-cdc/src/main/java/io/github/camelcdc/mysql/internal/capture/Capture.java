package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointStore;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A capture from its route's start to its stop: one {@link Session} after another, each starting where the last one
 * ended. Thread-safe.
 */
public final class Capture {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);

    /** How long a stop or a suspension waits for the exchanges under way. */
    private static final long PATIENCE_MILLIS = 5000;

    private static final Duration LONGEST_RECONNECT_PAUSE = Duration.ofSeconds(10);

    private enum Wish {
        RUN,
        SUSPEND,
        STOP
    }

    private final CaptureSettings settings;
    private final Route route;
    private final Vitals vitals = new Vitals();
    private final Checkpointer checkpointer;
    private final Session.Shared shared;
    private final Set<Thread> ownThreads = ConcurrentHashMap.newKeySet();

    private Wish wish = Wish.RUN;
    private Halt halt = new Halt();
    private Halt giveUp = new Halt();
    private boolean ended;

    /** Null while a session runs, or is about to. */
    private volatile @Nullable Phase pause = Phase.STANDBY;

    private volatile @Nullable Session session;

    /** Where the next session starts. The stream's thread owns it. */
    private @Nullable Checkpoint next;

    public Capture(CaptureSettings settings, CheckpointStore store, Route route, Threads threads) {
        this.settings = settings;
        this.route = route;
        this.checkpointer = new Checkpointer(settings, store, vitals);
        this.shared = new Session.Shared(
                settings,
                new Threads(own(threads.snapshot()), own(threads.stream()), own(threads.service())),
                new Courier(settings, route, vitals),
                vitals,
                checkpointer,
                new ConcurrentLinkedQueue<>());
    }

    /** Returns once the position is fixed and stored: every later change will be delivered. Any fault fails it. */
    public void start() {
        try {
            next = checkpointer.load();
            session = open(true, null);
            pause = null;
        } catch (RuntimeException | Error e) {
            halt.request();
            checkpointer.close();
            throw e;
        }
        shared.threads().service().execute(this::supervise);
    }

    /** Ends the session as a stop does, and keeps the checkpoint's store. */
    public void suspend() {
        request(Wish.SUSPEND);
        awaitUnlessOwnThread(() -> ended || pause == Phase.SUSPENDED);
    }

    public void resume() {
        request(Wish.RUN);
    }

    /** If the route does not finish its exchanges in time, the last checkpoint stays, and this counts as a crash. */
    public void stop() {
        request(Wish.STOP);
        if (!awaitUnlessOwnThread(() -> ended) && !ownThreads.contains(Thread.currentThread())) {
            LOG.warn(
                    "Capture {}: the route did not finish in time; events since the last checkpoint will come again",
                    settings.name());
            checkpointer.close();
            ownThreads.forEach(Thread::interrupt);
        }
    }

    /** Asks the source where its binlog ends, which may take a moment. */
    public CaptureStatus status() {
        Session running = session;
        boolean atEnd = running != null && pause == null && shared.requests().isEmpty() && Status.isAtEnd(running);
        return Status.of(settings.name(), phase(), running, checkpointer.stored(), vitals, atEnd);
    }

    /** Why the capture is not ready, or null if it is. It never blocks. */
    public @Nullable String problem() {
        return Status.isReady(phase(), vitals) ? null : vitals.lastError();
    }

    public Phase phase() {
        Phase paused = pause;
        Session running = session;
        if (paused != null) {
            return paused;
        }
        Checkpoint stored = checkpointer.stored();
        boolean copying = running != null ? running.ledger.snapshotOpen() : stored != null && stored.snapshotOpen();
        return copying ? Phase.SNAPSHOT : Phase.STREAMING;
    }

    /** Has the captured tables that match a list copied again, and returns them. */
    public List<TableId> copyAgain(TableFilter wanted) {
        awaitUnlessOwnThread(() -> pause != null || session != null);
        Session running = session;
        if (running == null) {
            throw new CaptureException(
                    "Capture " + settings.name() + " is " + phase() + "; ask again when it is running");
        }
        TableFilter filter = wanted.ignoringCase(running.source.server().lowerCaseTableNames() != 0);
        List<TableId> captured = running.capturedTables();
        filter.requireCaptured(captured, settings.name());
        Session.SnapshotRequest request = new Session.SnapshotRequest(
                captured.stream().filter(filter::matches).toList(), new CompletableFuture<>());
        shared.requests().add(request);
        if (!awaitUnlessOwnThread(request.stored()::isDone)) {
            LOG.info(
                    "Capture {}: the copy of {} starts once the stream gets to it; a crash before then forgets it",
                    settings.name(),
                    request.tables());
        }
        return request.tables();
    }

    private void supervise() {
        Throwable fault = null;
        boolean finished = false;
        try {
            finished = runSessions();
        } catch (RuntimeException | Error e) {
            fault = e;
        }
        storeClean();
        checkpointer.close();
        if (fault != null) {
            vitals.error(fault instanceof CaptureException ? String.valueOf(fault.getMessage()) : fault.toString());
        }
        synchronized (this) {
            pause = fault == null ? Phase.STANDBY : Phase.FAILED;
            ended = true;
            notifyAll();
        }
        if (fault != null) {
            route.failed(fault);
        }
        if (finished || fault instanceof Courier.RouteFailedException) {
            route.finished();
        }
    }

    /** Returns true if {@code initialOnly} is done and false when stopped, and throws the fault that ends the capture. */
    private boolean runSessions() {
        Backoff backoff = new Backoff(LONGEST_RECONNECT_PAUSE);
        Throwable cause = null;
        do {
            long startedAt = System.nanoTime();
            boolean done = runSession(cause);
            cause = halt.failure();
            if (done) {
                return true;
            }
            if (cause instanceof Error error) {
                throw error;
            }
            if (cause != null && !passes(cause)) {
                throw (RuntimeException) cause;
            }
            if (cause instanceof UnavailableException) {
                if (System.nanoTime() - startedAt > 2 * LONGEST_RECONNECT_PAUSE.toNanos()) {
                    backoff = new Backoff(LONGEST_RECONNECT_PAUSE);
                }
                long millis = backoff.next();
                LOG.warn("Capture {}: {}. Connecting again in {} ms", settings.name(), cause.getMessage(), millis);
                await(millis, () -> wish != Wish.RUN);
            }
        } while (awaitNextSession());
        return false;
    }

    private boolean runSession(@Nullable Throwable lastCause) {
        Session running = session;
        boolean done = false;
        try {
            if (running == null) {
                halt.check();
                running = open(false, lastCause);
                session = running;
                pause = null;
            }
            done = running.run();
        } catch (RuntimeException | Error e) {
            halt.fail(e);
        }
        halt.request();
        Throwable cause = halt.failure();
        if (cause instanceof UnavailableException) {
            vitals.error(String.valueOf(cause.getMessage()));
            vitals.reconnects.add(running == null ? 0 : 1);
            pause = Phase.RECONNECTING;
        } else if (cause != null && !passes(cause)) {
            giveUp.request();
        }
        if (running != null) {
            Checkpoint reached = running.close();
            next = reached != null ? reached : checkpointer.lastStored();
            done &= running.outbox.hasFinished(running.outbox.submitted());
            session = null;
        }
        return done;
    }

    private boolean passes(Throwable cause) {
        return cause instanceof UnavailableException
                || cause instanceof Rediscovery
                || (cause instanceof BinlogGoneException && settings.snapshotMode() == SnapshotMode.WHEN_NEEDED);
    }

    private Session open(boolean starting, @Nullable Throwable lastCause) {
        Opening opening = new Opening(shared, halt);
        return new Session(shared, opening, opening.find(next, starting, lastCause), halt, giveUp);
    }

    /** Sits out a suspension, and returns whether to go on. */
    private boolean awaitNextSession() {
        if (wish() == Wish.SUSPEND) {
            storeClean();
            synchronized (this) {
                pause = Phase.SUSPENDED;
                notifyAll();
                await(Long.MAX_VALUE, () -> wish != Wish.SUSPEND);
            }
        }
        synchronized (this) {
            if (wish == Wish.RUN) {
                halt = new Halt();
                giveUp = new Halt();
            }
            return wish != Wish.STOP && !Thread.currentThread().isInterrupted();
        }
    }

    /** Makes the wishes for another copy that no session got to a part of the checkpoint. */
    private Checkpoint withRequests(Checkpoint checkpoint) {
        Map<TableId, Checkpoint.Copy> copies = new LinkedHashMap<>();
        checkpoint.copies().forEach(copy -> copies.put(copy.table(), copy));
        for (Session.SnapshotRequest request = shared.requests().poll();
                request != null;
                request = shared.requests().poll()) {
            request.tables().forEach(table -> copies.put(table, TableCopy.unstarted(table, false, true)));
        }
        return checkpoint.withCopies(List.copyOf(copies.values()));
    }

    private void storeClean() {
        try {
            Checkpoint checkpoint = withRequests(requireNonNull(next));
            next = checkpoint;
            if (!checkpoint.equals(checkpointer.stored())) {
                checkpointer.save(checkpoint);
                LOG.info(
                        "Capture {}: stopped at checkpoint position {}",
                        settings.name(),
                        ProgressLog.describe(checkpoint.position()));
            }
        } catch (Halt.Halted e) {
            LOG.debug("Capture {}: the stop has given up on this checkpoint", settings.name());
        } catch (RuntimeException e) {
            LOG.warn(
                    "Capture {}: {}. Events since the last stored checkpoint will come again",
                    settings.name(),
                    e.getMessage());
        }
    }

    private synchronized Wish wish() {
        return wish;
    }

    private void request(Wish wanted) {
        List<Halt> halts;
        synchronized (this) {
            wish = wish == Wish.STOP ? Wish.STOP : wanted;
            halts = wanted == Wish.RUN ? List.of() : List.of(giveUp, halt);
            notifyAll();
        }
        halts.forEach(Halt::request);
    }

    /** A route may suspend or ask its own capture, which then must not wait for that route. */
    private boolean awaitUnlessOwnThread(BooleanSupplier condition) {
        return await(ownThreads.contains(Thread.currentThread()) ? 0 : PATIENCE_MILLIS, condition);
    }

    private synchronized boolean await(long millis, BooleanSupplier condition) {
        long start = System.nanoTime();
        try {
            while (!condition.getAsBoolean() && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) < millis) {
                wait(20);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }

    private Executor own(Executor pool) {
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
