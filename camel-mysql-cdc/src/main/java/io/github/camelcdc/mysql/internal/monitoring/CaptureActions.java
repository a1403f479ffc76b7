package io.github.camelcdc.mysql.internal.monitoring;

import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The actions of one capture. Each takes what a producer's body would hold, and gives the producer's answer. */
public interface CaptureActions {
    CaptureStatus status();

    /** Returns the tables that will be copied. */
    List<String> snapshot(@Nullable String tables);

    /** Returns the tables whose rows will be delivered again. */
    List<String> refresh(@Nullable String rows);

    /** Returns the event that has been skipped. */
    CaptureStatus.FailingEvent skip(@Nullable String eventId);
}
