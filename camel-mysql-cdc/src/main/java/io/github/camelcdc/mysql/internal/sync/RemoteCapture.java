package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.StatusReport;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.Heartbeat;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox.Request;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A capture that runs in another process, reached through its target's {@link Mailbox}. It writes to the target only if a capture is
 * there to answer, and it withdraws a request that gets no answer. One thread uses it.
 */
public final class RemoteCapture implements AutoCloseable {
    /** How long a capture has to answer. One whose source hangs needs two seconds for its status. */
    static final Duration PATIENCE = Duration.ofSeconds(8);

    private static final Logger LOG = LoggerFactory.getLogger(RemoteCapture.class);

    /** Long enough for a capture that has lost its connection to make another. */
    private static final Duration RECONNECT_PATIENCE = Duration.ofMillis(800);

    private static final long POLL_MILLIS = 40;
    private static final int POLLS_BETWEEN_LOOKS = 20;

    private final TargetDatabase database;
    private final ProgressTable progress;

    /** No capture has answered, and nothing was done. */
    private static final class NoAnswerException extends CaptureException {
        private static final long serialVersionUID = 1L;

        private final boolean running;

        NoAnswerException(String message, boolean running) {
            super(message);
            this.running = running;
        }
    }

    /** The heartbeat that the target holds, and whether its instance still runs. */
    private record Sighting(@Nullable Heartbeat heartbeat, boolean alive, long now) {
        /** The instance that answers, or null if none does. */
        @Nullable
        String instance() {
            return alive && heartbeat != null ? heartbeat.instance() : null;
        }
    }

    /** It does not connect yet. */
    public RemoteCapture(String name, TargetSettings target) {
        this.database = Products.database(target);
        this.progress = new ProgressTable(name, database);
    }

    /**
     * The capture's status. If none runs, the phase is STANDBY. If there is no answer, it is the status of the last heartbeat. Either
     * way it is not ready, and {@code lastError} says why.
     */
    public CaptureStatus status() {
        Sighting seen = look(true);
        Heartbeat heartbeat = seen.heartbeat();
        CaptureStatus last = heartbeat == null ? StatusReport.standby(progress.capture()) : heartbeat.status();
        try {
            return Answers.status(exchange(seen, Answers.STATUS, ""));
        } catch (NoAnswerException e) {
            return Answers.brief(last, e.running ? last.phase() : Phase.STANDBY, false, e.getMessage());
        } catch (CaptureException e) {
            if (heartbeat == null || !seen.alive()) {
                throw e;
            } else if (!Refusals.isOutOfReach(database.dialect(), e)) {
                return Answers.brief(last, last.phase(), false, e.getMessage());
            }
            // An account that may only read gets the heartbeat, which follows each change of phase and readiness.
            return heartbeat.isRecent(seen.now())
                    ? last
                    : Answers.brief(last, last.phase(), false, silence(Duration.ofMillis(seen.now() - heartbeat.at())));
        }
    }

    /** Returns once the skip is stored. */
    public FailingEvent skip(String eventId) {
        return Answers.event(ask(Answers.SKIP, eventId));
    }

    /** Returns the tables once the request is stored. */
    public List<String> refresh(String rows) {
        return Answers.tables(ask(Answers.REFRESH, rows));
    }

    /** Returns the tables once the request is stored. */
    public List<String> snapshot(String tables) {
        return Answers.tables(ask(Answers.SNAPSHOT, tables));
    }

    /**
     * Tells a running capture that a comparison begins, if it has skipped rows. The caller passes the tables that end up equal to the
     * result, and the capture clears them from {@code needsRepair}. A failure leaves them listed, and does not fail the comparison.
     */
    public Consumer<List<TableId>> beginComparison() {
        try {
            Sighting seen = look(false);
            if (!seen.alive() || !hasSkippedRows()) {
                return tables -> {};
            }
            String id = exchange(seen, Answers.COMPARING, "").string("comparison");
            return tables -> endComparison(id, tables);
        } catch (CaptureException e) {
            LOG.debug("The running capture has not been told of the comparison", e);
            return tables -> {};
        } finally {
            // The comparison may take hours.
            database.closeIdle();
        }
    }

    @Override
    public void close() {
        database.close();
    }

    private boolean hasSkippedRows() {
        try (TargetConnection connection = connect()) {
            Checkpoint stored = progress.read(connection);
            return stored != null && !stored.skips().isEmpty();
        }
    }

    private void endComparison(String id, List<TableId> equal) {
        List<JsonObject> tables = equal.stream()
                .map(table -> new JsonObject().put("database", table.database()).put("table", table.table()))
                .toList();
        try {
            ask(
                    Answers.COMPARED,
                    new JsonObject().put("comparison", id).put("tables", tables).toString());
        } catch (CaptureException e) {
            LOG.debug("The running capture has not been told of the comparison's result", e);
        }
    }

    private JsonObject ask(String action, String body) {
        try {
            return exchange(look(true), action, body);
        } catch (NoAnswerException e) {
            throw new CaptureException(e.getMessage() + ". Nothing was done", e);
        }
    }

    /** @param patient whether to wait for an instance that seems to be connecting again, or that is starting */
    private Sighting look(boolean patient) {
        long began = System.nanoTime();
        while (true) {
            try (TargetConnection connection = connect()) {
                Mailbox mailbox = new Mailbox(progress);
                boolean exists = mailbox.exists(connection);
                Heartbeat heartbeat = exists ? mailbox.read(connection).heartbeat() : null;
                long now = Mailbox.now(connection);
                Sighting seen =
                        new Sighting(heartbeat, heartbeat != null && heartbeat.isAlive(database, connection, now), now);
                Duration waited = Duration.ofNanos(System.nanoTime() - began);
                if (seen.alive() || !patient || waited.compareTo(timeToAppear(heartbeat, connection)) >= 0) {
                    return seen;
                }
            }
            sleep(5 * POLL_MILLIS);
        }
    }

    private Duration timeToAppear(@Nullable Heartbeat last, TargetConnection connection) {
        if (progress.exists(connection) && progress.hasConnectedOwner(connection)) {
            return PATIENCE.dividedBy(2);
        }
        return last != null && last.state() == Heartbeat.State.CONNECTED ? RECONNECT_PATIENCE : Duration.ZERO;
    }

    /** If another instance takes over meanwhile, the request is withdrawn and sent to that one. */
    private JsonObject exchange(Sighting first, String action, String body) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (Sighting seen = first; ; seen = look(true)) {
            String instance = seen.instance();
            if (instance == null) {
                throw new NoAnswerException(absence(seen), false);
            } else if (System.nanoTime() - deadline > 0) {
                throw new NoAnswerException(silence(PATIENCE), true);
            }
            JsonObject answer = await(send(instance, action, body), deadline);
            if (answer != null) {
                return Answers.accepted(answer);
            }
        }
    }

    private String silence(Duration time) {
        return "The capture " + progress.capture() + " has not answered in " + time.toSeconds()
                + " s. It may be frozen, waiting for a lock, or unable to write to the target. Read its log";
    }

    private Request send(String instance, String action, String body) {
        try (TargetConnection connection = connect()) {
            Request request = Request.of(Mailbox.now(connection), instance, action, body);
            new Mailbox(progress).send(connection, request);
            commitRequest(connection);
            return request;
        }
    }

    /** Returns the answer, or null once the request is withdrawn because it is late or its instance is gone. */
    private @Nullable JsonObject await(Request request, long deadline) {
        for (int polls = 1; ; polls++) {
            sleep(POLL_MILLIS);
            boolean late = System.nanoTime() - deadline > 0;
            try {
                boolean withdraw = late
                        || (polls % POLLS_BETWEEN_LOOKS == 0
                                && !request.instance().equals(look(false).instance()));
                JsonObject answer = collect(new Mailbox(progress), request, withdraw);
                if (answer != null || withdraw) {
                    return answer;
                }
            } catch (UnavailableException e) {
                if (late) {
                    throw new CaptureException(
                            e.getMessage()
                                    + ". It is not known whether the request was carried out, so look at the status before you repeat it",
                            e);
                }
            }
        }
    }

    /** If the commit's reply is lost, the request may be there all the same. Waiting for its answer, and withdrawing it, settles that. */
    private static void commitRequest(TargetConnection connection) {
        try {
            connection.commit();
        } catch (UnavailableException e) {
            LOG.debug("It is not known whether the request was sent", e);
        }
    }

    /** Reads and deletes the answer. With {@code withdraw}, null means that the request will never be carried out. */
    private @Nullable JsonObject collect(Mailbox mailbox, Request request, boolean withdraw) {
        try (TargetConnection connection = connect()) {
            if (withdraw) {
                mailbox.take(connection, request);
                connection.commit();
            }
            JsonObject answer = mailbox.answerTo(connection, request);
            if (answer != null) {
                try {
                    mailbox.deleteAnswer(connection, request);
                    connection.commit();
                } catch (CaptureException e) {
                    LOG.debug("The capture will delete its answer", e);
                }
            }
            return answer;
        }
    }

    private String absence(Sighting seen) {
        try (TargetConnection connection = connect()) {
            return new Absence(progress, database.settings(), connection).describe(seen.heartbeat(), seen.now());
        }
    }

    /** A lock on the whole target, as during a backup, must not hold the sender for long. */
    private TargetConnection connect() {
        TargetConnection connection = database.connect();
        try {
            connection.run("prepare a connection", jdbc -> {
                jdbc.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
                return true;
            });
            return connection;
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static void sleep(long millis) {
        new StopSignal().sleep(millis);
    }
}
