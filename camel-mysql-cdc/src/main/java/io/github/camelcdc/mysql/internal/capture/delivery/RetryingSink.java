package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.Backoff;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.OnRouteFailure;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place that calls the route. It decides, by {@code onRouteFailure}, whether a failed exchange is retried,
 * skipped or ends the capture. Thread-safe; it lasts as long as the capture.
 */
public final class RetryingSink {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingSink.class);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final String name;
    private final OnRouteFailure onRouteFailure;
    private final EventSink sink;
    private final CaptureCounters counters;

    public RetryingSink(String name, OnRouteFailure onRouteFailure, EventSink sink, CaptureCounters counters) {
        this.name = name;
        this.onRouteFailure = onRouteFailure;
        this.sink = sink;
        this.counters = counters;
    }

    /** Returns once the events count as delivered. A failure after the stop is neither retried nor skipped. */
    void deliver(Batch batch, StopSignal stop) {
        List<Event> events = batch.events();
        Throwable failure = attempt(batch);
        if (failure != null && !recover(batch, failure, stop)) {
            counters.countSkipped(events.size());
            return;
        }
        for (int i = 0; i < events.size(); i++) {
            counters.countEvent(events.get(i).operation());
        }
    }

    private @Nullable Throwable attempt(Batch batch) {
        Receipt receipt = batch.receipt();
        Throwable failure = sink.process(batch.events(), batch.endsTransaction(), receipt);
        // A route may leave the interrupt flag set. The capture's threads are told to stop by a signal, not by that.
        Thread.interrupted();
        return failure == null && receipt != null ? receipt.unappliedReason() : failure;
    }

    /** Returns whether the events were delivered after all. */
    private boolean recover(Batch batch, Throwable failure, StopSignal stop) {
        stop.check();
        String message = describe(batch.events(), failure);
        counters.noteError(message);
        switch (onRouteFailure) {
            case SKIP -> {
                LOG.warn("{}. It is skipped, as onRouteFailure=skip asks", message, failure);
                return false;
            }
            case STOP ->
                throw new RouteFailedException(
                        message + ". The capture stops, as onRouteFailure=stop asks; the event comes again when the"
                                + " route is started",
                        failure);
            case RETRY -> retry(batch, failure, stop);
        }
        return true;
    }

    private void retry(Batch batch, Throwable first, StopSignal stop) {
        Backoff backoff = new Backoff(LONGEST_PAUSE);
        counters.addRetryingThreads(1);
        try {
            for (Throwable failure = first; failure != null; failure = attempt(batch)) {
                String message = describe(batch.events(), failure);
                long pause = backoff.next();
                counters.noteError(message);
                LOG.warn("{}. Trying it again in {} ms", message, pause);
                stop.sleep(pause);
                counters.countRetry();
            }
        } finally {
            counters.addRetryingThreads(-1);
        }
    }

    private String describe(List<Event> events, Throwable failure) {
        Event first = events.get(0);
        TableId table = first.origin().table();
        return "Capture " + name + ": the route failed "
                + (events.size() == 1 ? "the " + first.operation() : "a batch of " + events.size())
                + (table == null ? "" : " of " + table) + " at "
                + first.origin().position() + " with " + failure;
    }
}
