package io.github.camelcdc.mysql.internal.capture.delivery;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.capture.ledger.CommitSide;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Dispatches changes for {@code streamWorkers} and batches, through one {@link Lane} and thread for each worker. A key
 * always takes the same lane, so its changes stay in order. An INSERT waits for an earlier DELETE in another lane if
 * the two are an update of the primary key, or if the collation may make their keys equal. A transaction's last change
 * waits for its other changes.
 */
final class QueuedDispatcher implements ChangeDispatcher {
    /** The most that all lanes hold together. A larger transaction is delivered in several exchanges. */
    static final long MAX_BYTES = 16L << 20;

    private final List<Lane> lanes = new ArrayList<>();
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private final Map<TableId, Long> lastDeletes = new HashMap<>();

    private final RetryingSink sink;
    private final CommitSide ledger;
    private final StopSignal session;
    private final StopSignal retries;
    private volatile long submitted;
    private @Nullable Event previous;

    /** By lane, the number of the open transaction's last submission there. */
    private final Map<Lane, Long> openTransaction = new HashMap<>();

    QueuedDispatcher(
            DeliverySettings settings,
            RetryingSink sink,
            CommitSide ledger,
            Delivery.Signals signals,
            BatchLimit limit) {

        this.sink = sink;
        this.ledger = ledger;
        this.session = signals.session();
        this.retries = signals.retries();
        BatchRule rule = new BatchRule(
                settings.batchSize(), MAX_BYTES / settings.streamWorkers(), settings.wholeTransactions(), limit);
        for (int i = 0; i < settings.streamWorkers(); i++) {
            lanes.add(new Lane(rule, settings.batchTimeout(), ledger::bookmark, sink.lag(), signals.session()));
        }
    }

    @Override
    public void start(Executor pool) {
        lanes.forEach(lane -> threads.add(session.run(pool, () -> run(lane))));
    }

    @Override
    public void submit(Batch changes, @Nullable TableAccess table) {
        if (lanes.size() == 1) {
            add(lanes.get(0), changes, Map.of());
        } else if (table == null) {
            await(submitted);
            openTransaction.clear();
            add(lanes.get(0), changes, Map.of());
            await(submitted);
        } else {
            submitByKey(changes, table);
        }
    }

    @Override
    public long oldestWaiting() {
        return lanes.stream()
                .map(Lane::firstUnfinished)
                .filter(Objects::nonNull)
                .mapToLong(queued -> queued.waitingSince)
                .min()
                .orElse(LagClock.NOTHING_WAITING);
    }

    @Override
    public long submitted() {
        return submitted;
    }

    @Override
    public boolean hasFinished(long number) {
        return lanes.stream().allMatch(lane -> lane.hasFinished(number));
    }

    @Override
    public void await(long number) {
        lanes.forEach(lane -> lane.hurry(number));
        lanes.forEach(lane -> lane.await(number));
    }

    @Override
    public @Nullable Checkpoint close() {
        lanes.forEach(Lane::close);
        threads.forEach(CompletableFuture::join);
        Lane.Queued first = lanes.stream()
                .map(Lane::firstUnfinished)
                .filter(Objects::nonNull)
                .min(Comparator.comparingLong(queued -> queued.first))
                .orElse(null);
        // Only with one lane can the finished events be left out next time. With several, earlier changes to the same
        // rows may be repeated, and these events must then follow them again.
        if (first != null && first.bookmark != null && lanes.size() == 1) {
            sink.keepFinishedPart(first.batch);
        }
        return first == null ? ledger.checkpoint(true) : first.bookmark;
    }

    private void submitByKey(Batch single, TableAccess table) {
        Event change = single.first();
        Lane lane = lanes.get(Math.floorMod(table.keyHash(requireNonNull(change.row())), lanes.size()));
        if (change.operation() == Operation.INSERT && (table.hasCollatedKey() || completesKeyChange(change))) {
            await(lastDeletes.getOrDefault(table.id(), 0L));
        } else if (change.operation() == Operation.DELETE) {
            lastDeletes.put(table.id(), submitted + 1);
        }
        previous = change;
        if (single.endsTransaction()) {
            openTransaction.remove(lane);
            add(lane, single, Map.copyOf(openTransaction));
            openTransaction.clear();
        } else {
            add(lane, single, Map.of());
            openTransaction.put(lane, submitted);
        }
    }

    private void add(Lane lane, Batch changes, Map<Lane, Long> follows) {
        long number = submitted + 1;
        lane.add(changes, number, follows);
        submitted = number;
    }

    private void run(Lane lane) {
        try {
            for (Lane.Queued next = lane.take(); next != null; next = lane.take()) {
                for (Map.Entry<Lane, Long> earlier : next.follows.entrySet()) {
                    follow(next, earlier.getKey(), earlier.getValue());
                }
                sink.deliver(next.batch, retries);
                lane.finish();
            }
        } catch (RuntimeException | Error e) {
            // Record the failure now, before another lane can end the session as if it were a plain stop.
            session.fail(e);
        } finally {
            lane.abandon();
        }
    }

    /**
     * Waits for a transaction's earlier changes in another lane. To avoid a deadlock, a batch waits only for batches
     * that end before it does. If it cannot wait, it is not marked as ending its transaction.
     */
    private static void follow(Lane.Queued ending, Lane other, long number) {
        if (!other.awaitIfEarlier(number, ending.last)) {
            ending.batch.setEndsTransaction(false);
        }
    }

    /**
     * Whether an INSERT is the second half of an update of the primary key: it follows a DELETE from the same binlog
     * event.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean completesKeyChange(Event insert) {
        return previous != null && previous.operation() == Operation.DELETE && previous.origin() == insert.origin();
    }
}
