package io.github.camelcdc.mysql.internal.capture.delivery;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccess;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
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
 * always takes the same lane, which keeps its order. Where two keys belong to one row, or are one key to the server,
 * the INSERT waits for the DELETE.
 */
final class QueuedDispatcher implements ChangeDispatcher {
    private static final long MAX_BYTES = 16L << 20;

    private final List<Lane> lanes = new ArrayList<>();
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private final Map<TableId, Long> lastDeletes = new HashMap<>();
    private final Ledger ledger;
    private volatile long submitted;
    private @Nullable Event previous;
    private @Nullable Checkpoint bookmark;

    QueuedDispatcher(
            DeliverySettings settings, RetryingSink sink, Ledger ledger, Executor pool, Delivery.Signals signals) {
        this.ledger = ledger;
        for (int i = 0; i < settings.streamWorkers(); i++) {
            Lane lane = new Lane(settings, MAX_BYTES / settings.streamWorkers(), signals.session());
            lanes.add(lane);
            threads.add(signals.session().run(pool, () -> {
                for (Lane.Queued next = lane.take(); next != null; next = lane.take()) {
                    sink.deliver(next.batch().events(), signals.retries());
                    lane.finish();
                }
            }));
        }
    }

    @Override
    public void submit(Event change, TableAccess table) {
        Lane lane = lanes.get(0);
        if (lanes.size() > 1) {
            lane = lanes.get(Math.floorMod(table.keyHash(requireNonNull(change.row())), lanes.size()));
            if (change.operation() == Operation.INSERT && (table.hasCollatedKey() || completesKeyChange(change))) {
                await(lastDeletes.getOrDefault(table.id(), 0L));
            } else if (change.operation() == Operation.DELETE) {
                lastDeletes.put(table.id(), submitted + 1);
            }
            previous = change;
        }
        long number = submitted + 1;
        lane.add(change, number, bookmark);
        submitted = number;
    }

    @Override
    public void bookmark() {
        bookmark = ledger.bookmark();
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
                .min(Comparator.comparingLong(Lane.Queued::first))
                .orElse(null);
        return first == null
                ? ledger.checkpoint(true)
                : stateBefore(first.batch().events().get(0), first.bookmark());
    }

    /** A DELETE and an INSERT of one binlog event are the halves of an update of the key. */
    @SuppressWarnings("ReferenceEquality")
    private boolean completesKeyChange(Event insert) {
        return previous != null && previous.operation() == Operation.DELETE && previous.origin() == insert.origin();
    }

    private static @Nullable Checkpoint stateBefore(Event change, @Nullable Checkpoint bookmark) {
        if (bookmark == null) {
            return null;
        }
        Checkpoint.Partial partial = requireNonNull(bookmark.partial());
        Map<TableId, Long> changes = new HashMap<>(partial.changes());
        changes.put(requireNonNull(change.origin().table()), change.number());
        return bookmark.at(
                bookmark.position(),
                new Checkpoint.Partial(
                        partial.transaction(), partial.offset(), partial.timestamp(), partial.statements(), changes));
    }
}
