package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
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
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Carries out the requests of other processes. Each request is deleted, answered and given its effect in one transaction, so whichever
 * side is killed, all of that has happened or none. One thread uses it.
 */
final class RequestHandler {
    /** A comparison that fails never reports its end, so only the latest are remembered. */
    private static final int MOST_COMPARISONS = 16;

    private final Capture capture;
    private final Target target;
    private final Mailbox mailbox;
    private final PausePoints pausePoints;
    private final Map<String, Consumer<TableId>> comparisons = new LinkedHashMap<>();

    /** By request, the skips that have taken effect although the target failed before it had stored them. */
    private final Map<String, FailingEvent> skipped = new HashMap<>();

    RequestHandler(Capture capture, Target target, Mailbox mailbox, PausePoints pausePoints) {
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

    /** Requests for the status come last, so that they show the others' effects, and they share one answer. */
    void handle(TargetConnection connection, List<Request> requests) {
        JsonObject status = null;
        for (Request request : requests) {
            if (!request.action().equals(Answers.STATUS)) {
                handle(connection, request);
            }
        }
        for (Request request : requests) {
            if (request.action().equals(Answers.STATUS)) {
                status = status == null ? Answers.of(ofRunning(capture.status())) : status;
                answer(connection, request, status, () -> {});
            }
        }
    }

    private void handle(TargetConnection connection, Request request) {
        pausePoints.reached(PausePoints.Point.REQUEST_READ);
        try {
            switch (request.action()) {
                case Answers.SKIP -> skip(connection, request);
                case Answers.REFRESH ->
                    accept(connection, request, refusing(() -> capture.planRefresh(request.body())));
                case Answers.SNAPSHOT ->
                    accept(connection, request, refusing(() -> capture.planRecopy(request.body())));
                case Answers.COMPARING -> beginComparison(connection, request);
                case Answers.COMPARED -> endComparison(connection, request);
                default ->
                    throw new Refused(
                            "The running capture does not know the request " + request.action() + ". Upgrade it");
            }
        } catch (Refused e) {
            answer(connection, request, Answers.refusal(String.valueOf(e.getMessage())), () -> {});
        }
    }

    private void accept(TargetConnection connection, Request request, List<TableAction> actions) {
        List<String> tables = actions.stream()
                .map(action -> action.table().toString())
                .distinct()
                .toList();
        answer(
                connection,
                request,
                Answers.of(tables),
                () -> mailbox.writeCopy(connection, request.id(), AcceptedCopies.toJson(actions)));
        target.queueCopies(connection, List.of(request.id()));
        connection.rollback();
    }

    /** The checkpoint is stored on one of the target's own connections, which a successor can end if it holds a lock. */
    private void skip(TargetConnection connection, Request request) {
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
        answer(connection, request, Answers.of(Objects.requireNonNull(skipped.get(request.id()))), () -> {});
        skipped.remove(request.id());
    }

    private void beginComparison(TargetConnection connection, Request request) {
        if (comparisons.size() >= MOST_COMPARISONS) {
            comparisons.remove(comparisons.keySet().iterator().next());
        }
        comparisons.put(request.id(), capture.beginComparison());
        answer(connection, request, new JsonObject().put("comparison", request.id()), () -> {});
    }

    private void endComparison(TargetConnection connection, Request request) {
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
        answer(connection, request, new JsonObject(), () -> {});
    }

    /** Does nothing if the sender has withdrawn the request. */
    private void answer(TargetConnection connection, Request request, JsonObject answer, Runnable effect) {
        if (mailbox.take(connection, request)) {
            effect.run();
            mailbox.answer(connection, request, answer);
        }
        connection.commit();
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
