package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Users' requests to copy tables again or to refresh rows, until a checkpoint holds them. They outlast sessions. Thread-safe. */
public final class SnapshotRequests {
    /** Comes with a request that the destination keeps until a checkpoint holds it, and queues anew for each session. */
    public interface Ticket {
        /** Whether it was queued for an earlier session. */
        boolean isVoid();

        /** Runs the step that puts the request into the ledger. */
        void redeem(Runnable changeOfLedger);
    }

    private record Request(
            List<TableAction> actions, @Nullable Ticket ticket, AtomicBoolean stored) {}

    private final Queue<Request> queue = new ConcurrentLinkedQueue<>();

    /** Queues a request, and returns a condition that comes true once a checkpoint holds it. */
    public BooleanSupplier add(List<TableAction> actions) {
        Request request = new Request(actions, null, new AtomicBoolean());
        queue.add(request);
        return request.stored()::get;
    }

    public void add(List<TableAction> actions, Ticket ticket) {
        queue.add(new Request(actions, ticket, new AtomicBoolean()));
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Adds pending snapshot requests to the checkpoint, so that they survive the stop. */
    public Checkpoint moveInto(Checkpoint checkpoint) {
        Map<TableId, Checkpoint.Copy> copies = checkpoint.copiesByTable();
        for (Request request = queue.poll(); request != null; request = queue.poll()) {
            for (TableAction action : request.ticket() == null ? request.actions() : List.<TableAction>of()) {
                copies.compute(action.table(), (table, begun) -> after(action, begun));
            }
        }
        return checkpoint.withCopies(List.copyOf(copies.values()));
    }

    /**
     * Passes each request to an action that stores it, and that changes the ledger through the given executor. A request stays queued
     * if the action throws.
     */
    void serve(BiConsumer<List<TableAction>, Executor> action) {
        for (Request request = queue.peek(); request != null; request = queue.peek()) {
            Ticket ticket = request.ticket();
            if (ticket == null || !ticket.isVoid()) {
                action.accept(request.actions(), ticket == null ? Runnable::run : ticket::redeem);
            }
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
