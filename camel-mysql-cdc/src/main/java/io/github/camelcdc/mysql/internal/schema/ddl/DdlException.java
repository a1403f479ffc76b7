package io.github.camelcdc.mysql.internal.schema.ddl;

/** A statement cannot be followed. The message says why, as a phrase. */
public final class DdlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DdlException(String reason) {
        super(reason);
    }

    static DdlException systemVersioning() {
        return new DdlException("system-versioned tables are not supported");
    }
}
