package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.records.Heartbeat;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox.Request;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a capture reachable through its target's {@link Mailbox}. It has a thread and a connection of its own, and outlasts the
 * capture's sessions, so it answers whatever the capture is waiting for.
 *
 * <p>The instance that owns the checkpoint answers. One that waits for the source before taking over answers only while no other does.
 *
 * <p>An idle capture reads the mailbox twice a second. It writes its heartbeat by the clock, and when its state changes, but never
 * because its position has moved. So on the source's own server, a heartbeat in the binlog does not cause the next.
 */
public final class RequestServer implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(RequestServer.class);
    private static final long POLL_MILLIS = 500;

    /** A connection from a pool must be set up each time that it is borrowed. */
    private static final long POOLED_POLL_MILLIS = 1000;

    private static final long START_POLL_MILLIS = 50;
    private static final long FAILING_POLL_MILLIS = 2000;
    private static final long LAST_HEARTBEAT_MILLIS = 1000;
    private static final Duration LEAST_TIME_BETWEEN_HEARTBEATS = Duration.ofSeconds(2);

    /** A request that is older has lost its sender, who would have withdrawn it. */
    private static final Duration REQUEST_LIFE = RemoteCapture.PATIENCE.plusSeconds(2);

    private static final Duration ANSWER_LIFE = Duration.ofMinutes(1);
    private static final Duration SLOW_START = Duration.ofSeconds(1);

    private final Capture capture;
    private final Target target;
    private final boolean waitsForSource;
    private final Executor threads;
    private final PausePoints pausePoints;
    private final boolean pooled;
    private final long createdAt = System.nanoTime();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Line line;

    /** What the last heartbeat said of the capture's state; empty before the first. */
    private List<Object> announced = List.of();

    private long announcedAt;

    /** How many polls in a row have failed. */
    private int failures;

    private record Line(TargetDatabase database, Mailbox mailbox, RequestHandler handler) {}

    public RequestServer(
            Capture capture, Target target, boolean waitsForSource, Executor threads, PausePoints pausePoints) {
        this.threads = threads;
        this.capture = capture;
        this.target = target;
        this.waitsForSource = waitsForSource;
        this.pausePoints = pausePoints;
        this.pooled = target.database().settings().dataSource() != null;
    }

    /** Runs until the capture ends, or {@link #stop} is called. No failure here affects the capture. */
    @Override
    public void run() {
        try {
            long pause = START_POLL_MILLIS;
            while (!stopping.await(pause, TimeUnit.MILLISECONDS) && !capture.hasEnded()) {
                // A start that is refused must leave the target as it was.
                if (target.store().isClaimed() || isWaitingForSource()) {
                    failures = attempt(this::poll) ? 0 : failures + 1;
                    pause = failures > 3 ? FAILING_POLL_MILLIS : pooled ? POOLED_POLL_MILLIS : POLL_MILLIS;
                }
            }
            attempt(this::announceEnd);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            close();
            ended.countDown();
        }
    }

    /** Call it after the capture's stop. It waits briefly for the last heartbeat. */
    public void stop() {
        stopping.countDown();
        try {
            boolean unused = ended.await(LAST_HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        close();
    }

    /** A source that is silent holds the first attempt for long, before the phase says so. */
    private boolean isWaitingForSource() {
        return waitsForSource
                && (capture.phase() == Phase.RECONNECTING || System.nanoTime() - createdAt > SLOW_START.toNanos());
    }

    private void poll() {
        Line open = line();
        List<Request> requests;
        boolean announcedHere;
        try (TargetConnection connection = open.database().connect()) {
            if (failures > 0) {
                // The server may keep a session that we have lost, and its locks, for hours.
                open.database().endSessionsOf(open.database().owner(), connection);
            }
            if (announced.isEmpty() && !prepare(open, connection)) {
                return;
            }
            Mailbox.Inbox inbox = open.mailbox().read(connection);
            announcedHere = isOwn(inbox.heartbeat());
            if (!announcedHere && !tryToReplace(inbox.heartbeat(), open, connection)) {
                return;
            }
            target.queueCopies(connection, inbox.copies());
            requests = ownAmong(inbox.requests(), open, connection);
        }
        open.handler().handle(requests);
        if (!announcedHere || isHeartbeatDue()) {
            List<Object> state = state();
            CaptureStatus status = RequestHandler.ofRunning(capture.lastKnownStatus());
            try (TargetConnection connection = open.database().connect()) {
                announce(open, connection, pooled ? Heartbeat.State.POOLED : Heartbeat.State.CONNECTED, status);
            }
            announced = state;
            announcedAt = System.nanoTime();
        }
    }

    /** Returns whether the mailbox is there. The first session creates its table, unless that session is waiting for the source. */
    private boolean prepare(Line open, TargetConnection connection) {
        if (open.mailbox().exists(connection)) {
            return true;
        } else if (!isWaitingForSource() || !target.store().isClaimed()) {
            return false;
        }
        open.mailbox().create(connection);
        connection.commit();
        return true;
    }

    /** Returns whether this instance is the one to answer. If so it ends the other's session, which may be frozen with a row locked. */
    private boolean tryToReplace(@Nullable Heartbeat other, Line open, TargetConnection connection) {
        boolean replaces = target.progress().isOwner(connection)
                || (!target.store().isClaimed()
                        && !target.progress().isCutOver(connection)
                        && (other == null || !other.isAlive(open.database(), connection, Mailbox.now(connection))));
        if (replaces && other != null) {
            open.database().endSessionsOf(other.instance(), connection);
        }
        return replaces;
    }

    /** Returns the requests to this instance, and deletes those that have expired. */
    private List<Request> ownAmong(List<Request> requests, Line open, TargetConnection connection) {
        List<Request> own = new ArrayList<>();
        long oldest = requests.isEmpty() ? 0 : Mailbox.now(connection) - REQUEST_LIFE.toMillis();
        for (Request request : requests) {
            if (request.wasSentBefore(oldest)) {
                open.mailbox().take(connection, request);
                connection.commit();
            } else if (request.instance().equals(open.database().owner())) {
                own.add(request);
            }
        }
        return own;
    }

    private boolean isHeartbeatDue() {
        long age = System.nanoTime() - announcedAt;
        return age > Heartbeat.INTERVAL.toNanos()
                || (age > LEAST_TIME_BETWEEN_HEARTBEATS.toNanos() && !state().equals(announced));
    }

    private List<Object> state() {
        return List.of(capture.phase(), capture.problem() == null);
    }

    private void announceEnd() {
        Line open = line;
        if (open != null && !announced.isEmpty()) {
            try (TargetConnection connection = open.database().connect()) {
                if (isOwn(open.mailbox().read(connection).heartbeat())) {
                    announce(open, connection, Heartbeat.State.ENDED, capture.lastKnownStatus());
                }
            }
        }
    }

    private static void announce(Line open, TargetConnection connection, Heartbeat.State state, CaptureStatus status) {
        long now = Mailbox.now(connection);
        CaptureStatus brief = Answers.brief(status, status.phase(), status.ready(), status.lastError());
        open.mailbox().write(connection, new Heartbeat(open.database().owner(), state, now, brief));
        open.mailbox().deleteAnswersBefore(connection, now - ANSWER_LIFE.toMillis());
        connection.commit();
    }

    private boolean isOwn(@Nullable Heartbeat heartbeat) {
        return heartbeat != null
                && heartbeat.instance().equals(line().database().owner());
    }

    private Line line() {
        Line open = line;
        if (open == null) {
            Mailbox mailbox = new Mailbox(target.progress());
            TargetDatabase database = target.database().sibling();
            open = new Line(
                    database, mailbox, new RequestHandler(capture, target, database, mailbox, threads, pausePoints));
            line = open;
        }
        return open;
    }

    /** The capture reports a target that fails, so these failures are not logged as warnings too. */
    private static boolean attempt(Runnable step) {
        try {
            step.run();
            return true;
        } catch (RuntimeException e) {
            LOG.debug("The requests of other processes cannot be served at the moment", e);
            return false;
        }
    }

    private void close() {
        Line open = line;
        if (open != null) {
            open.database().close();
        }
    }
}
