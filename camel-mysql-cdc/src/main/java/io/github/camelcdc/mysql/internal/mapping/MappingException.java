package io.github.camelcdc.mysql.internal.mapping;

/** A row does not fit a class. The same row and class always fail in the same way. */
public final class MappingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    MappingException(String message) {
        super(message);
    }

    public MappingException(String message, Throwable cause) {
        super(message, cause);
    }
}
