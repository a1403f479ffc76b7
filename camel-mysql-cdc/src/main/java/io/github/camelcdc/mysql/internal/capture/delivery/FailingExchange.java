package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An exchange that one thread keeps retrying. It shows an operator the failing events, and takes the operator's skips.
 * Thread-safe.
 */
final class FailingExchange {
    private static final int MAX_SHOWN = 100;

    private final Set<Event> skipped = Collections.newSetFromMap(new IdentityHashMap<>());
    private List<Event> events = List.of();
    private List<Event> suspects = List.of();
    private final List<Event> newSkips = new ArrayList<>();

    /**
     * Notes the attempt that has just failed.
     *
     * @param atFault the events that may have caused the failure; empty while the search for them goes on
     */
    synchronized void failed(List<Event> all, List<Event> atFault) {
        events = all;
        suspects = atFault;
    }

    /** The event with this id, unless the exchange has none or it has been skipped. */
    synchronized @Nullable Event find(String id) {
        return events.stream()
                .filter(event -> event.id().equals(id) && !skipped.contains(event))
                .findFirst()
                .orElse(null);
    }

    synchronized void skip(Event event) {
        if (skipped.add(event)) {
            newSkips.add(event);
        }
    }

    /** Leaves an event out of later attempts, without reporting it as an operator's skip. */
    synchronized void leaveOut(Event event) {
        skipped.add(event);
    }

    synchronized List<Event> withoutSkipped(List<Event> all) {
        return all.stream().filter(event -> !skipped.contains(event)).toList();
    }

    synchronized boolean hasNewSkips() {
        return !newSkips.isEmpty();
    }

    /** The events that have been skipped since this was last called. */
    synchronized List<Event> takeNewSkips() {
        List<Event> taken = List.copyOf(newSkips);
        newSkips.clear();
        return taken;
    }

    synchronized List<FailingEvent> shown() {
        return suspects.stream()
                .filter(event -> !skipped.contains(event))
                .limit(MAX_SHOWN)
                .map(FailingExchange::show)
                .toList();
    }

    /** The commit time of its oldest change, or {@link LagClock#NOTHING_WAITING} if it has none. */
    synchronized long oldestCommit() {
        Origin.Commit commit = events.isEmpty() ? null : events.get(0).origin().commit();
        return commit == null ? LagClock.NOTHING_WAITING : commit.timestamp();
    }

    static FailingEvent show(Event event) {
        TableId table = event.origin().table();
        return new FailingEvent(
                event.id(),
                event.operation().name(),
                table == null ? null : table.database(),
                table == null ? null : table.table(),
                event.key() == null ? null : EventDigests.describe(event.key()));
    }
}
