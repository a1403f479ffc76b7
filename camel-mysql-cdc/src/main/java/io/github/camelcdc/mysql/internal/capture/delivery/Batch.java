package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events of one exchange, or some events that will be merged with others into an exchange. Not thread-safe. */
final class Batch {
    private final List<Event> events = new ArrayList<>(1);
    private long bytes;
    private boolean endsTransaction;
    private int finished;
    private @Nullable Set<TableId> tables;
    private int eventsInTables;
    private @Nullable Receipt receipt;

    static Batch of(Event event, long bytes) {
        Batch batch = new Batch();
        batch.add(event, bytes);
        return batch;
    }

    void add(Event event, long size) {
        events.add(event);
        bytes += size;
    }

    void append(Batch later) {
        for (int i = 0; i < later.size(); i++) {
            events.add(later.events.get(i));
        }
        bytes += later.bytes;
        endsTransaction = later.endsTransaction;
        receipt = later.receipt;
    }

    List<Event> events() {
        return events;
    }

    /** The tables of its events. Only a {@link BatchLimit} in force asks, so they are not gathered before. */
    Set<TableId> tables() {
        Set<TableId> known = tables != null ? tables : new HashSet<>();
        tables = known;
        for (; eventsInTables < events.size(); eventsInTables++) {
            Optional.ofNullable(events.get(eventsInTables).origin().table()).ifPresent(known::add);
        }
        return known;
    }

    Event first() {
        return events.get(0);
    }

    int size() {
        return events.size();
    }

    /** About how much heap the rows take; 0 if their size was not measured. */
    long bytes() {
        return bytes;
    }

    /** Whether nothing more of the last event's transaction will be delivered. */
    boolean endsTransaction() {
        return endsTransaction;
    }

    /** The receipt for the target, or null if the capture has no target. */
    @Nullable
    Receipt receipt() {
        return receipt;
    }

    void setReceipt(@Nullable Receipt receipt) {
        this.receipt = receipt;
    }

    void setEndsTransaction(boolean ends) {
        endsTransaction = ends;
    }

    /** How many events at the start of the batch the route has finished, while it keeps failing the rest. */
    int finished() {
        return finished;
    }

    void setFinished(int count) {
        finished = count;
    }
}
