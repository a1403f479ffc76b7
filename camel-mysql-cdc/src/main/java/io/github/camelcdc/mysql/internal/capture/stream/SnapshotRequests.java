package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Users' requests to copy tables again, until a checkpoint holds them. They outlast sessions. Thread-safe. */
public final class SnapshotRequests {
    private record Request(List<TableId> tables, AtomicBoolean stored) {}

    private final Queue<Request> queue = new ConcurrentLinkedQueue<>();

    /** Queues a request, and returns a condition that comes true once a checkpoint holds it. */
    public BooleanSupplier add(List<TableId> tables) {
        Request request = new Request(tables, new AtomicBoolean());
        queue.add(request);
        return request.stored()::get;
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Adds pending snapshot requests to the checkpoint, so that they survive the stop. */
    public Checkpoint moveInto(Checkpoint checkpoint) {
        Map<TableId, Checkpoint.Copy> copies = new LinkedHashMap<>();
        checkpoint.copies().forEach(copy -> copies.put(copy.table(), copy));
        for (Request request = queue.poll(); request != null; request = queue.poll()) {
            request.tables().forEach(table -> copies.put(table, TableCopy.unstarted(table, false, true)));
        }
        return checkpoint.withCopies(List.copyOf(copies.values()));
    }

    /** Passes each request to an action that stores it. One on which the action fails stays queued. */
    void serve(Consumer<List<TableId>> action) {
        for (Request request = queue.peek(); request != null; request = queue.peek()) {
            action.accept(request.tables());
            queue.remove().stored().set(true);
        }
    }
}
