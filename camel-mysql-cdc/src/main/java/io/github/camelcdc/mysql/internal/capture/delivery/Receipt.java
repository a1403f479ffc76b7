package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Goes with an exchange that must reach a target. {@code action=apply} hands it the events as the route has left them, and it
 * has them written with their progress, once. It is the same for each attempt at the exchange. Thread-safe.
 */
public final class Receipt {
    private final Consumer<List<ChangeEvent>> write;
    private boolean applied;
    private @Nullable RuntimeException fault;

    public Receipt(Consumer<List<ChangeEvent>> write) {
        this.write = write;
    }

    public synchronized void apply(List<ChangeEvent> events) {
        if (applied) {
            return;
        }
        try {
            write.accept(events);
            applied = true;
        } catch (RuntimeException e) {
            fault = e;
            throw e;
        }
    }

    /** Why an exchange has failed although the route has finished it, or null if it has not. */
    synchronized @Nullable RuntimeException unappliedReason() {
        if (applied) {
            return null;
        }
        // An error handler has taken the target's fault for handled.
        return fault != null
                ? fault
                : new CaptureException(
                        "The exchange ended without reaching action=apply. With a target, every exchange must"
                                + " pass to(\"mysql-cdc:<name>?action=apply\") before the route ends; to leave events out, remove them from the list in the body");
    }
}
