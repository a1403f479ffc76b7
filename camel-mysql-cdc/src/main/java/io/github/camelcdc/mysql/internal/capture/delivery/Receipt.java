package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes with an exchange that must reach a target. {@code action=apply} hands it the events as the route has left them, and it
 * has them written with their progress, once. It is the same for each attempt at the exchange. Thread-safe.
 */
public final class Receipt {
    private final Consumer<List<ChangeEvent>> write;
    private final @Nullable Predicate<List<ChangeEvent>> dryRun;
    private boolean applied;
    private @Nullable RuntimeException fault;

    /** The events that the target has refused in the latest attempt. */
    private List<ChangeEvent> refused = List.of();

    /** @param dryRun writes events, rolls them back, and returns whether the target took them; null for a trial */
    public Receipt(Consumer<List<ChangeEvent>> write, @Nullable Predicate<List<ChangeEvent>> dryRun) {
        this.write = write;
        this.dryRun = dryRun;
    }

    /** For an exchange that only finds out whether the route's steps fail its events. It writes nothing. */
    static Receipt trial() {
        return new Receipt(events -> {}, null);
    }

    /** Whether the exchange must end at {@code action=apply}, since the steps after that would take its events for written. */
    public boolean isTrial() {
        return dryRun == null;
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
            refused = events;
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

    synchronized boolean isApplied() {
        return applied;
    }

    /** Forgets the fault of the last attempt. */
    synchronized void beginAttempt() {
        fault = null;
        refused = List.of();
    }

    /** Whether the latest attempt got as far as the target, and failed there for a reason that will not pass. */
    synchronized boolean isRefused() {
        return !applied && fault != null && !(fault instanceof UnavailableException);
    }

    /** The id of the event that the target has refused, or null if that cannot be found out. */
    synchronized @Nullable String findRefused() {
        // A change to a table's definition commits by itself on MySQL, so it cannot be tried out.
        if (dryRun == null || refused.stream().anyMatch(event -> event.before() == null && event.after() == null)) {
            return null;
        }
        try {
            ChangeEvent event = Bisection.firstFailing(refused, dryRun);
            return event == null ? null : event.eventId();
        } catch (UnavailableException e) {
            return null;
        }
    }
}
