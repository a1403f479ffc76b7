package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.CaptureException;

/** Rows in the binlog were written under another definition of their table than the one that is tracked. */
public final class LayoutMismatchException extends CaptureException {
    private static final long serialVersionUID = 1L;

    public LayoutMismatchException(String message) {
        super(message);
    }
}
