package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox.Request;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the requests of other processes. Each request is deleted, answered and given its effect in one transaction, so whichever
 * side is killed, all of that has happened or none. It holds one connection at a time, and none while it waits for the source,
 * so that it cannot exhaust a small pool. One thread uses it.
 */
final class RequestHandler {
    /** A comparison that fails never reports its end, so only the latest are remembered. */
    private static final int MOST_COMPARISONS = 16;

    /** How long a request's check on the source may delay the other requests. After that it goes on in the background. */
    private static final long CHECK_PATIENCE_MILLIS = 250;

    private final Capture capture;
    private final Target target;
    private final TargetDatabase database;
    private final Mailbox mailbox;
    private final Executor threads;
    private final PausePoints pausePoints;
    private final Map<String, Consumer<TableId>> comparisons = new LinkedHashMap<>();

    /** By request, the skips that have taken effect although the target failed before it had stored them. */
    private final Map<String, FailingEvent> skipped = new HashMap<>();

    /** By request, the check of its tables and conditions, which may wait for a source that is silent. */
    private final Map<String, Future<List<TableAction>>> checks = new HashMap<>();

    /** @param database lends the connections on which requests are answered */
    RequestHandler(
            Capture capture,
            Target target,
            TargetDatabase database,
            Mailbox mailbox,
            Executor threads,
            PausePoints pausePoints) {
        this.database = database;
        this.threads = threads;
        this.capture = capture;
        this.target = target;
        this.mailbox = mailbox;
        this.pausePoints = pausePoints;
    }

    /** A capture that is still opening its first session calls itself STANDBY, which would tell others that none runs. */
    static CaptureStatus ofRunning(CaptureStatus status) {
        return status.phase() != Phase.STANDBY
                ? status
                : Answers.brief(
                        status,
                        Phase.RECONNECTING,
                        false,
                        "It is starting, and may be waiting for the source or for a lock");
    }

    /**
     * Takes all requests that are waiting. Those for the status come last, so that they show the others' effects, and they share one
     * answer. A request whose check has not ended stays for the next call.
     */
    void handle(List<Request> requests) {
        checks.keySet().retainAll(requests.stream().map(Request::id).toList());
        JsonObject status = null;
        for (Request request : requests) {
            if (!request.action().equals(Answers.STATUS)) {
                handle(request);
            }
        }
        for (Request request : requests) {
            if (request.action().equals(Answers.STATUS)) {
                status = status == null ? Answers.of(ofRunning(capture.status())) : status;
                answer(request, status);
            }
        }
    }

    private void handle(Request request) {
        pausePoints.reached(PausePoints.Point.REQUEST_READ);
        try {
            switch (request.action()) {
                case Answers.SKIP -> skip(request);
                case Answers.REFRESH -> accept(request, () -> capture.planRefresh(request.body()));
                case Answers.SNAPSHOT -> accept(request, () -> capture.planRecopy(request.body()));
                case Answers.COMPARING -> beginComparison(request);
                case Answers.COMPARED -> endComparison(request);
                default ->
                    throw new Refused(
                            "The running capture does not know the request " + request.action() + ". Upgrade it");
            }
        } catch (Refused e) {
            answer(request, Answers.refusal(String.valueOf(e.getMessage())));
        }
    }

    private void accept(Request request, Supplier<List<TableAction>> plan) {
        List<TableAction> actions = checked(request, plan);
        if (actions == null) {
            return;
        }
        List<String> tables = actions.stream()
                .map(action -> action.table().toString())
                .distinct()
                .toList();
        try (TargetConnection connection = database.connect()) {
            if (mailbox.take(connection, request)) {
                mailbox.writeCopy(connection, request.id(), AcceptedCopies.toJson(actions));
                mailbox.answer(connection, request, Answers.of(tables));
                connection.commit();
                target.queueCopies(connection, List.of(request.id()));
            }
        }
    }

    /** The request's actions, or null while they are being checked. */
    private @Nullable List<TableAction> checked(Request request, Supplier<List<TableAction>> plan) {
        try {
            return checks.computeIfAbsent(request.id(), id -> CompletableFuture.supplyAsync(plan, threads))
                    .get(CHECK_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return null;
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new Refused(Objects.requireNonNullElse(
                    cause.getMessage(), "The capture is stopping or connecting again. Ask again when it is running"));
        } catch (InterruptedException e) {
            throw StopSignal.interruption(e);
        }
    }

    /** The checkpoint is stored on one of the target's own connections, which a successor can end if it holds a lock. */
    private void skip(Request request) {
        if (!skipped.containsKey(request.id())) {
            try (TargetConnection transaction = target.database().connect()) {
                if (!mailbox.take(transaction, request)) {
                    return;
                }
                skipped.put(
                        request.id(),
                        refusing(() -> capture.skip(request.body(), (event, save) -> {
                            mailbox.answer(transaction, request, Answers.of(event));
                            target.store().join(transaction, save);
                        })));
            }
        }
        // This finds the request gone, unless the checkpoint was not stored.
        answer(request, Answers.of(Objects.requireNonNull(skipped.get(request.id()))));
        skipped.remove(request.id());
    }

    private void beginComparison(Request request) {
        if (comparisons.size() >= MOST_COMPARISONS) {
            comparisons.remove(comparisons.keySet().iterator().next());
        }
        comparisons.put(request.id(), capture.beginComparison());
        answer(request, new JsonObject().put("comparison", request.id()));
    }

    private void endComparison(Request request) {
        try {
            JsonObject body = JsonObject.parse(request.body());
            Consumer<TableId> foundEqual = comparisons.remove(body.string("comparison"));
            if (foundEqual != null) {
                body.objects("tables", table -> new TableId(table.string("database"), table.string("table")))
                        .forEach(foundEqual);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new Refused("The request is damaged");
        }
        answer(request, new JsonObject());
    }

    /** Does nothing if the sender has withdrawn the request. */
    private void answer(Request request, JsonObject answer) {
        try (TargetConnection connection = database.connect()) {
            if (mailbox.take(connection, request)) {
                mailbox.answer(connection, request, answer);
                connection.commit();
            }
        }
    }

    /** Tells the capture's refusals from failures of the mailbox's connection, after which a request is tried again. */
    private static <T> T refusing(Supplier<T> action) {
        try {
            return action.get();
        } catch (CaptureException | IllegalArgumentException e) {
            throw new Refused(String.valueOf(e.getMessage()));
        }
    }

    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refused(String message) {
            super(message);
        }
    }
}
