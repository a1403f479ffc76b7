package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a capture's events go. Several threads call it at once. */
public interface Route {
    /** Runs one exchange to its end, and returns why it failed, or null. Without batches the list has one event. */
    @Nullable
    Throwable process(List<Event> events);

    /** The capture has ended for a fault. */
    void failed(Throwable cause);

    /** The capture has ended and asks for its route to be stopped. */
    void finished();
}
