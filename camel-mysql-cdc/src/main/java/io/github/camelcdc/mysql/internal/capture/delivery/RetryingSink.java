package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.Backoff;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.checkpoint.Skip;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place that calls the route. It decides, by {@code onRouteFailure}, whether a failed exchange is retried,
 * skipped or ends the capture, and it leaves out the events that an operator has skipped.
 *
 * <p>A batch that keeps failing is narrowed down, so that the operator can be told which event is at fault. Without a
 * target it is delivered in ever smaller pieces, though never in parts of a whole transaction. With a target it must
 * commit as one, so the event is found by trials that write nothing.
 *
 * <p>Thread-safe; it lasts as long as the capture.
 */
public final class RetryingSink {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingSink.class);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /**
     * The attempts before the search for the failing event begins. They take 1.5 seconds, which outlasts most temporary
     * failures.
     */
    private static final int ATTEMPTS_BEFORE_NARROWING = 5;

    /**
     * The attempts, 13 seconds in all, before a batch of one table's events is split. A sink may recognize a repeated
     * batch by its contents, so a sink that is only restarting should get the same batch again. Whole transactions are
     * recognized by their ids, and are separated sooner.
     */
    private static final int ATTEMPTS_BEFORE_CUTTING_A_TABLES_BATCH = 8;

    private static final long SKIP_CHECK_MILLIS = 20;

    /** A batch's events from one index up to another, which is not included. */
    private record Piece(int from, int to) {}

    private final String name;
    private final DeliverySettings settings;
    private final EventSink sink;
    private final Skips skips;
    private final CaptureCounters counters;

    public RetryingSink(String name, DeliverySettings settings, EventSink sink, Skips skips, CaptureCounters counters) {
        this.name = name;
        this.settings = settings;
        this.sink = sink;
        this.skips = skips;
        this.counters = counters;
    }

    /**
     * Skips a failing event, in the next attempt and whenever it comes again.
     *
     * @param store stores the skips. It runs before the next attempt, so that no later event is delivered before the
     *     skip is stored
     * @throws CaptureException if no failing exchange has an event with this id
     */
    public FailingEvent skip(String id, Consumer<FailingEvent> store) {
        for (FailingExchange exchange : counters.failing()) {
            Event event = exchange.find(id);
            if (event != null) {
                LOG.warn("Capture {}: {} is skipped on request", name, describe(event));
                skips.skip(event);
                store.accept(FailingExchange.show(event));
                exchange.skip(event);
                return FailingExchange.show(event);
            }
        }
        List<FailingEvent> failing = counters.failingEvents();
        throw new CaptureException(
                "Capture " + name + " has no failing event with the id " + id + ", so nothing is skipped. "
                        + (!failing.isEmpty()
                                ? "Failing now: "
                                        + failing.stream()
                                                .limit(10)
                                                .map(FailingEvent::id)
                                                .collect(Collectors.joining(", "))
                                : counters.isRetrying()
                                        ? "A failing batch is being narrowed down; see failingEvents in the status"
                                        : "No event is failing"));
    }

    public boolean isFailing(String id) {
        return counters.failing().stream().anyMatch(exchange -> exchange.find(id) != null);
    }

    /** Takes over the skips that were requested after another capture had ended. */
    public void takeOverSkips(RetryingSink ended) {
        ended.counters.failing().forEach(exchange -> exchange.takeNewSkips().forEach(skips::skip));
    }

    /** Returns once the events count as delivered. A failure after the stop is neither retried nor skipped. */
    void deliver(Batch batch, StopSignal stop) {
        List<Event> events = skips.isEmpty() ? batch.events() : withoutSkipped(batch.events());
        Throwable failure = attempt(events, batch.endsTransaction(), batch.receipt());
        if (failure == null) {
            countDelivered(events);
        } else {
            recover(batch, events, failure, stop);
        }
        if (batch.endsTransaction()) {
            counters.forgetAbandoned();
        }
    }

    LagClock lag() {
        return counters.lag();
    }

    /**
     * Keeps the finished events of a failing batch from being repeated by a session that starts right before the batch.
     */
    void keepFinishedPart(Batch batch) {
        skips.addFinished(batch.events().subList(0, batch.finished()));
    }

    private @Nullable Throwable attempt(List<Event> events, boolean endsTransaction, @Nullable Receipt receipt) {
        if (receipt != null) {
            receipt.beginAttempt();
        }
        if (events.isEmpty()) {
            return receipt == null ? null : commitProgress(receipt);
        }
        Throwable failure = sink.process(events, endsTransaction, receipt);
        // A route may leave the interrupt flag set. The capture's threads are told to stop by a signal, not by that.
        Thread.interrupted();
        return failure == null && receipt != null ? receipt.unappliedReason() : failure;
    }

    /** Commits an exchange that has no events left, because the target must still store its checkpoint. */
    private static @Nullable Throwable commitProgress(Receipt receipt) {
        try {
            receipt.apply(List.of());
            return null;
        } catch (CaptureException e) {
            return e;
        }
    }

    private void recover(Batch batch, List<Event> events, Throwable failure, StopSignal stop) {
        Receipt receipt = batch.receipt();
        if (stop.requested() && receipt != null && receipt.isRefused() && !events.isEmpty()) {
            // A failure in a later piece of a transaction ends the session. Report the event as failing, because the
            // next session will meet it again.
            counters.noteAbandoned(events, trySuspects(events, batch.endsTransaction(), receipt, stop));
        }
        stop.check();
        List<Event> shown = events.isEmpty() ? batch.events() : events;
        String message = describe(shown, shown.size() == 1 ? shown : List.of(), failure);
        switch (settings.onRouteFailure()) {
            case SKIP -> {
                counters.noteError(message);
                LOG.warn("{}. It is skipped, as onRouteFailure=skip asks", message, failure);
                counters.countSkipped(events.size());
            }
            case STOP -> throw abandon(shown, failure, "as onRouteFailure=stop asks");
            case RETRY -> {
                try (Retry retry = new Retry(batch, events, stop)) {
                    retry.run(failure);
                }
            }
        }
    }

    private RouteFailedException abandon(List<Event> events, Throwable failure, String reason) {
        String message = describe(events, events.size() == 1 ? events : List.of(), failure);
        counters.noteError(message);
        counters.noteAbandoned(events, events);
        return new RouteFailedException(
                message + ". The capture stops, " + reason + "; the event comes again when the route is started",
                failure);
    }

    private List<Event> withoutSkipped(List<Event> events) {
        List<Event> left = new ArrayList<>(events.size());
        for (Event event : events) {
            Skip.Kind kind = skips.kindOf(event);
            if (kind == null) {
                left.add(event);
            } else if (kind == Skip.Kind.ROW_TO_LEAVE_OUT) {
                leaveOutOfRebuild(event);
            } else if (kind != Skip.Kind.FINISHED_CHANGE) {
                LOG.warn("Capture {}: {} has come again, and is skipped again", name, describe(event));
                leaveOut(event);
            }
        }
        return left;
    }

    private void leaveOut(Event event) {
        counters.countSkipped(1);
        skips.leftOut(event);
    }

    /**
     * Leaves a row that still fails out of a rebuild. This does not count as a skip: the earlier event for the same row
     * was already counted.
     */
    private void leaveOutOfRebuild(Event read) {
        LOG.warn(
                "Capture {}: {} is of a skipped row that still fails. It is left out, and the table still needs repair",
                name,
                describe(read));
        skips.leftOut(read);
    }

    private void countDelivered(List<Event> events) {
        counters.countEvents(events);
        if (!skips.isEmpty()) {
            events.forEach(skips::delivered);
        }
    }

    /**
     * Searches a target's exchange for the failing event, by trials. Returns that event, or all events if it cannot be
     * singled out.
     */
    private List<Event> trySuspects(List<Event> events, boolean endsTransaction, Receipt receipt, StopSignal stop) {
        if (events.size() <= 1 || receipt.isApplied()) {
            return events;
        }
        if (receipt.isRefused()) {
            String id = receipt.findRefused();
            List<Event> found =
                    events.stream().filter(event -> event.id().equals(id)).toList();
            return found.isEmpty() ? events : found;
        }
        Event failing = Bisection.firstFailing(events, first -> {
            stop.check();
            return attempt(first, endsTransaction, Receipt.trial()) == null;
        });
        return failing == null ? events : List.of(failing);
    }

    private String describe(List<Event> events, List<Event> suspects, Throwable failure) {
        Event first = events.get(0);
        List<TableId> tables = events.stream()
                .flatMap(event -> Stream.ofNullable(event.origin().table()))
                .distinct()
                .toList();
        String of = tables.isEmpty() ? "" : " of " + (tables.size() == 1 ? tables.get(0) : tables.size() + " tables");
        return "Capture " + name + ": the route failed "
                + (suspects.size() == 1
                        ? describe(suspects.get(0))
                        : "a batch of " + events.size() + " events" + of + " at "
                                + first.origin().position())
                + (failure instanceof UnsuitableBodyException ? ". " + failure.getMessage() : " with " + failure);
    }

    private static String describe(Event event) {
        TableId table = event.origin().table();
        return "the " + event.operation() + (table == null ? "" : " of " + table) + " at "
                + event.origin().position() + " (id " + event.id() + ')';
    }

    /** One thread's attempts at one batch, until each of its events is finished or skipped. */
    private final class Retry implements AutoCloseable {
        private final Batch batch;
        private final List<Event> events;
        private final StopSignal stop;
        private final FailingExchange exchange = new FailingExchange();

        /** What is left to deliver, in order. The first piece is the one that has failed. */
        private final Deque<Piece> pieces = new ArrayDeque<>();

        private Backoff backoff = new Backoff(LONGEST_PAUSE);

        /**
         * The suspects that the last trials found. Trials are expensive, so they run again only after a skip or a
         * different failure.
         */
        private List<Event> tried = List.of();

        private String triedFault = "";

        Retry(Batch batch, List<Event> events, StopSignal stop) {
            this.batch = batch;
            this.events = events;
            this.stop = stop;
            pieces.add(new Piece(0, events.size()));
            counters.failing().add(exchange);
        }

        void run(Throwable first) {
            int attempts = 1;
            for (Throwable failure = first; failure != null; failure = attemptPieces(), attempts++) {
                stop.check();
                Piece piece = pieces.getFirst();
                List<Event> left = leftOf(piece);
                if (failure instanceof UnsuitableBodyException) {
                    throw abandon(left, failure, "because no retry can succeed");
                }
                boolean narrows = attempts >= ATTEMPTS_BEFORE_NARROWING;
                int cut = cutIn(piece);
                boolean cuts =
                        settings.wholeTransactions() ? narrows : attempts >= ATTEMPTS_BEFORE_CUTTING_A_TABLES_BATCH;
                if (cuts && cut >= 0) {
                    exchange.failed(left, List.of());
                    pieces.removeFirst();
                    pieces.addFirst(new Piece(cut, piece.to()));
                    pieces.addFirst(new Piece(piece.from(), cut));
                    continue;
                }
                List<Event> suspects = cut >= 0 ? List.of() : suspectsAmong(left, failure, narrows);
                exchange.failed(left, suspects);
                if (narrows && suspects.size() == 1 && skips.isReadOfSkippedRow(suspects.get(0))) {
                    leaveOutOfRebuild(suspects.get(0));
                    exchange.leaveOut(suspects.get(0));
                    tried = List.of();
                } else {
                    long pause = backoff.next();
                    report(left.isEmpty() ? batch.events() : left, suspects, failure, pause);
                    awaitSkip(pause);
                }
                counters.countRetry();
            }
        }

        @Override
        public void close() {
            counters.failing().remove(exchange);
        }

        /** Delivers pieces until one fails, and returns its fault, or null once none is left. */
        private @Nullable Throwable attemptPieces() {
            for (Piece piece = pieces.peekFirst(); piece != null; piece = pieces.peekFirst()) {
                stop.check();
                for (Event skipped : exchange.takeNewSkips()) {
                    leaveOut(skipped);
                    tried = List.of();
                    backoff = new Backoff(LONGEST_PAUSE);
                }
                List<Event> left = leftOf(piece);
                Throwable failure = attempt(left, endsTransaction(piece), batch.receipt());
                if (failure != null) {
                    return failure;
                }
                countDelivered(left);
                pieces.removeFirst();
                batch.setFinished(pieces.isEmpty() ? batch.size() : indexInBatch(events.get(piece.to())));
            }
            return null;
        }

        /**
         * The events that may have caused a failure. With a target, it is empty for a batch until enough attempts have
         * failed to start trials.
         */
        private List<Event> suspectsAmong(List<Event> left, Throwable failure, boolean narrows) {
            Receipt receipt = batch.receipt();
            if (receipt == null || left.size() == 1) {
                return left;
            }
            String fault = failure.getClass().getName() + receipt.isRefused();
            if (narrows && (tried.isEmpty() || !fault.equals(triedFault))) {
                tried = trySuspects(left, batch.endsTransaction(), receipt, stop);
                triedFault = fault;
            }
            return tried;
        }

        private void report(List<Event> left, List<Event> suspects, Throwable failure, long pause) {
            String message = describe(left, suspects, failure);
            LOG.warn("{}. Trying it again in {} ms", message, pause);
            // The key goes into the status only. It is row data, so it is not logged.
            String key =
                    suspects.size() == 1 ? FailingExchange.show(suspects.get(0)).key() : null;
            counters.noteError(key == null ? message : message + ". The event's key is " + key);
        }

        private void awaitSkip(long millis) {
            for (long left = millis; left > 0 && !exchange.hasNewSkips(); left -= SKIP_CHECK_MILLIS) {
                stop.sleep(Math.min(left, SKIP_CHECK_MILLIS));
            }
        }

        private List<Event> leftOf(Piece piece) {
            return exchange.withoutSkipped(events.subList(piece.from(), piece.to()));
        }

        /** The index nearest to its middle at which a piece may be cut in two, or -1. */
        private int cutIn(Piece piece) {
            int middle = (piece.from() + piece.to()) >>> 1;
            int best = -1;
            for (int i = piece.from() + 1; i < piece.to() && batch.receipt() == null; i++) {
                boolean allowed = !settings.wholeTransactions()
                        || events.get(i).origin().commit() == null
                        || startsTransaction(i);
                best = allowed && (best < 0 || Math.abs(i - middle) < Math.abs(best - middle)) ? i : best;
            }
            return best;
        }

        /**
         * Whether a piece is marked as ending its transaction. With several workers, only a batch's last piece can be,
         * because another lane may hold more of the transaction.
         */
        private boolean endsTransaction(Piece piece) {
            return piece.to() == events.size()
                    ? batch.endsTransaction()
                    : settings.streamWorkers() == 1 && startsTransaction(piece.to());
        }

        private boolean startsTransaction(int index) {
            return !Objects.equals(
                    events.get(index - 1).origin().commit(),
                    events.get(index).origin().commit());
        }

        @SuppressWarnings("ReferenceEquality") // Events are never compared by their values.
        private int indexInBatch(Event event) {
            int index = batch.finished();
            while (batch.events().get(index) != event) {
                index++;
            }
            return index;
        }
    }
}
