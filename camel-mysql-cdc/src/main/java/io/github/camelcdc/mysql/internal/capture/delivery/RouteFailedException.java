package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.CaptureException;

/** The route failed an exchange under {@code onRouteFailure=stop}, or in a way that no retry can fix. */
public final class RouteFailedException extends CaptureException {
    private static final long serialVersionUID = 1L;

    RouteFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
