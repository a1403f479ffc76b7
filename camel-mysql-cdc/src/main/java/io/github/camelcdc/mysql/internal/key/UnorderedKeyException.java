package io.github.camelcdc.mysql.internal.key;

import io.github.camelcdc.mysql.internal.CaptureException;

/** The server's order of a key cannot be known here, so its table cannot be read in pages. */
final class UnorderedKeyException extends CaptureException {
    private static final long serialVersionUID = 1L;

    UnorderedKeyException(String message) {
        super(message);
    }
}
