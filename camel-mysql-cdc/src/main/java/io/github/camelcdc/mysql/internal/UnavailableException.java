package io.github.camelcdc.mysql.internal;

import org.jspecify.annotations.Nullable;

/** A fault that may pass, such as a lost connection or a full disk. It fails a start; a running capture tries again. */
public final class UnavailableException extends CaptureException {
    private static final long serialVersionUID = 1L;

    public UnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
