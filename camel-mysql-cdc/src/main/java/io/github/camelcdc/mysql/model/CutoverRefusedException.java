package io.github.camelcdc.mysql.model;

import org.jspecify.annotations.Nullable;

/** The target was not cut over, and its capture can go on. The message says why, and what to do. */
public final class CutoverRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What stands in the way. */
    public enum Reason {
        /** A captured table was changed after the cut-over began, or a prepared XA transaction may yet change one. */
        SOURCE_WRITTEN,
        /** The target lacks changes or a part of the copy, and no capture is bringing them. */
        TARGET_BEHIND,
        /** The sides differ, or a table could not be compared. */
        NOT_EQUAL
    }

    private final Reason reason;
    private final @Nullable Verification verification;

    public CutoverRefusedException(Reason reason, String message, @Nullable Verification verification) {
        super(message);
        this.reason = reason;
        this.verification = verification;
    }

    public Reason reason() {
        return reason;
    }

    /** The comparison, if it came to one. */
    public @Nullable Verification verification() {
        return verification;
    }
}
