package io.github.camelcdc.mysql.internal.table;

import io.github.camelcdc.mysql.internal.CaptureException;

/** An option names a table that the server does not show. It fails a start, unless {@code waitForSource} is set. */
public final class MissingTableException extends CaptureException {
    private static final long serialVersionUID = 1L;

    public MissingTableException(String message) {
        super(message);
    }
}
