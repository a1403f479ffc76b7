package io.github.camelcdc.mysql.internal.binlog.wire;

import io.github.camelcdc.mysql.internal.CaptureException;

/** The server could not read its own binlog file, because the file is damaged or a reset has replaced it. */
public final class UnreadableBinlogException extends CaptureException {
    private static final long serialVersionUID = 1L;

    UnreadableBinlogException(String message, Throwable cause) {
        super(message, cause);
    }
}
