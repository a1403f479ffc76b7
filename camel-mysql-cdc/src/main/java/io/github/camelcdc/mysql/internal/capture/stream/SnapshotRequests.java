package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Users' requests to copy tables again or to refresh rows, until a checkpoint holds them. They outlast sessions. Thread-safe. */
public final class SnapshotRequests {
    private record Request(List<TableAction> actions, AtomicBoolean stored) {}

    private final Queue<Request> queue = new ConcurrentLinkedQueue<>();

    /** Queues a request, and returns a condition that comes true once a checkpoint holds it. */
    public BooleanSupplier add(List<TableAction> actions) {
        Request request = new Request(actions, new AtomicBoolean());
        queue.add(request);
        return request.stored()::get;
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Adds pending snapshot requests to the checkpoint, so that they survive the stop. */
    public Checkpoint moveInto(Checkpoint checkpoint) {
        Map<TableId, Checkpoint.Copy> copies = checkpoint.copiesByTable();
        for (Request request = queue.poll(); request != null; request = queue.poll()) {
            for (TableAction action : request.actions()) {
                copies.compute(action.table(), (table, begun) -> after(action, begun));
            }
        }
        return checkpoint.withCopies(List.copyOf(copies.values()));
    }

    /** Passes each request to an action that stores it. A request stays queued if the action throws. */
    void serve(Consumer<List<TableAction>> action) {
        for (Request request = queue.peek(); request != null; request = queue.peek()) {
            action.accept(request.actions());
            queue.remove().stored().set(true);
        }
    }

    private static Checkpoint.Copy after(TableAction action, Checkpoint.@Nullable Copy begun) {
        if (action instanceof TableAction.Refresh refresh) {
            return begun == null
                    ? Checkpoint.Copy.unstartedRefresh(action.table(), refresh.condition())
                    : begun.thenRefresh(refresh.condition());
        }
        return Checkpoint.Copy.again(action.table());
    }
}
