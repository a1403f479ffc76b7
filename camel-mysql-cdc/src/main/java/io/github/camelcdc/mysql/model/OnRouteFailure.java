package io.github.camelcdc.mysql.model;

/** What happens when the route fails an exchange. */
public enum OnRouteFailure {
    /** Try again, with pauses that grow to 30 seconds. If a step can never take the body, stop the route instead. */
    RETRY,
    /** Stop the route. The event comes again at the next start. */
    STOP,
    /** Log the failure and go on without the event. */
    SKIP
}
