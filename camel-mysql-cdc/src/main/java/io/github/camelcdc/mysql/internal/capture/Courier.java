package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands events to the route and applies {@code onRouteFailure}. Thread-safe; it lasts as long as the capture. */
final class Courier {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);

    /** The route failed an exchange under {@code onRouteFailure=stop}. */
    static final class RouteFailedException extends CaptureException {
        private static final long serialVersionUID = 1L;

        RouteFailedException(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private final CaptureSettings settings;
    private final Route route;
    private final Vitals vitals;

    Courier(CaptureSettings settings, Route route, Vitals vitals) {
        this.settings = settings;
        this.route = route;
        this.vitals = vitals;
    }

    /** Returns once the events count as delivered. A failure after the halt is neither retried nor skipped. */
    void deliver(List<Event> events, Halt halt) {
        Throwable failure = route.process(events);
        if (failure != null && !recover(events, failure, halt)) {
            vitals.skipped.add(events.size());
            return;
        }
        for (int i = 0; i < events.size(); i++) {
            vitals.count(events.get(i).operation());
        }
    }

    private boolean recover(List<Event> events, Throwable failure, Halt halt) {
        halt.check();
        String message = describe(events, failure);
        vitals.error(message);
        switch (settings.onRouteFailure()) {
            case SKIP -> {
                LOG.warn("{}. It is skipped, as onRouteFailure=skip asks", message, failure);
                return false;
            }
            case STOP ->
                throw new RouteFailedException(
                        message + ". The capture stops, as onRouteFailure=stop asks; the event comes again when the"
                                + " route is started",
                        failure);
            case RETRY -> retry(events, failure, halt);
        }
        return true;
    }

    private void retry(List<Event> events, Throwable first, Halt halt) {
        Backoff backoff = new Backoff(Duration.ofSeconds(30));
        vitals.stuck.incrementAndGet();
        try {
            for (Throwable failure = first; failure != null; failure = route.process(events)) {
                String message = describe(events, failure);
                long pause = backoff.next();
                vitals.error(message);
                LOG.warn("{}. Trying it again in {} ms", message, pause);
                halt.sleep(pause);
                vitals.retries.increment();
            }
        } finally {
            vitals.stuck.decrementAndGet();
        }
    }

    private String describe(List<Event> events, Throwable failure) {
        Event first = events.get(0);
        TableId table = first.origin().table();
        return "Capture " + settings.name() + ": the route failed "
                + (events.size() == 1 ? "the " + first.operation() : "a batch of " + events.size())
                + (table == null ? "" : " of " + table) + " at "
                + first.origin().position() + " with " + failure;
    }
}
