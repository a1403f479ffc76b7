package io.github.camelcdc.mysql.internal.capture.delivery;

/** A step of the route cannot take the body that the capture sent, so no retry can succeed. The message has the fix. */
public final class UnsuitableBodyException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnsuitableBodyException(String message, Throwable cause) {
        super(message, cause);
    }
}
