package io.github.camelcdc.mysql.internal.source;

import io.github.camelcdc.mysql.internal.CaptureException;
import org.jspecify.annotations.Nullable;

/** The tables could not be locked in time. Nothing is left waiting on the server. */
public final class LockTimeoutException extends CaptureException {
    private static final long serialVersionUID = 1L;

    public LockTimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
