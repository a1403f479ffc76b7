package io.github.camelcdc.mysql.model;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * A moment of a cut-over that its caller may want to act on. Put a {@code Consumer} of it in the header {@code
 * CamelMySqlCdcMilestones}.
 *
 * @param pause when ready, for how long writes are expected to stop; after the hand-over, for how long they have
 * @param notes what prolongs the expected pause, and what to do about it
 * @param sourceReadOnly whether the application has stopped writing already, so that the cut-over goes on by itself
 */
public record CutoverMilestone(Stage stage, Duration pause, List<String> notes, boolean sourceReadOnly)
        implements Serializable {
    /** How far the cut-over has got. */
    public enum Stage {
        /**
         * With {@code waitForReadOnly}, all is prepared: stop the application, and make the source read-only. It is reported
         * again if the expected pause changes much, and once a capture that had stopped has caught up.
         */
        READY,
        /** The application may use the target. Foreign keys may still be validated. */
        CUT_OVER
    }
}
