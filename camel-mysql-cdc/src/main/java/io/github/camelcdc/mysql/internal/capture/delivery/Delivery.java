package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccess;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes one session's events to the route. There are three kinds, which differ only in what they must follow:
 *
 * <ul>
 *   <li>a {@linkplain #submit change} follows the changes before it;
 *   <li>the {@linkplain #deliverRows rows of a page} follow nothing, because the ledger has already ordered them;
 *   <li>an event {@linkplain #deliverAlone without a row} follows every change before it, and precedes all after it.
 * </ul>
 *
 * All are grouped by {@link Batch} and sent through the {@link RetryingSink}. Thread-safe, but only the stream's thread
 * may submit.
 */
public final class Delivery {
    /**
     * What ends delivery.
     *
     * @param session ends every wait
     * @param retries ends the retries of queued changes, which go on through a reconnect so that none is repeated
     */
    public record Signals(StopSignal session, StopSignal retries) {}

    private final int batchSize;
    private final RetryingSink sink;
    private final Ledger ledger;
    private final StopSignal stop;
    private final PausePoints pausePoints;
    private final ChangeDispatcher changes;

    /** Events that are not in the binlog get new ids in each session, or an idempotent consumer would drop a second copy. */
    private final String sessionId = Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits(), 36);

    private final AtomicLong origins = new AtomicLong();

    /** Starts the lanes' threads on the pool, if the settings need any. */
    public Delivery(
            DeliverySettings settings,
            RetryingSink sink,
            Ledger ledger,
            Executor pool,
            Signals signals,
            PausePoints pausePoints) {
        this.batchSize = settings.batchSize();
        this.sink = sink;
        this.ledger = ledger;
        this.stop = signals.session();
        this.pausePoints = pausePoints;
        this.changes = settings.streamWorkers() == 1 && settings.batchSize() == 1
                ? new DirectDispatcher(sink, ledger, stop)
                : new QueuedDispatcher(settings, sink, ledger, pool, signals);
    }

    /** Notes the ledger's state before the changes of one row event are submitted. */
    public void bookmark() {
        changes.bookmark();
    }

    /** Once this returns, the change is either finished or counted by {@link #submitted()}. */
    public void submit(Event change, TableAccess table) {
        changes.submit(change, table);
    }

    /** Runs the route over a released page's rows, on the calling thread, and counts in the page those that it finishes. */
    public void deliverRows(Page page, TableAccess table, Iterator<@Nullable Object[]> rows, long maxBatchBytes) {
        if (page.chunk().copy().isRecovering()) {
            // The DELETE of a row that has since been inserted again may still be on its way.
            drain();
        }
        Origin origin = newOrigin(table.id(), page.trueAt(), page.chunk().number());
        // Folded rows fit their budget as a whole, so only a streamed table's need to be weighed.
        boolean weigh = page.rows() == null;
        for (long count = 0; rows.hasNext(); page.setDelivered(count)) {
            Batch batch = new Batch(batchSize, maxBatchBytes);
            do {
                Event read = new Event(Operation.READ, origin, count++, table.view(), null, rows.next(), null);
                batch.add(read, weigh ? read.size() : 0);
            } while (!batch.isFull() && rows.hasNext());
            send(batch.events());
        }
    }

    /** Runs the route, on the calling thread, over changes to one table that had to wait for the end of its rows. */
    public void deliverDeferred(Iterator<Event> deferred, long maxBatchBytes) {
        while (deferred.hasNext()) {
            Batch batch = new Batch(batchSize, maxBatchBytes);
            do {
                Event change = deferred.next();
                batch.add(change, change.size());
            } while (!batch.isFull() && deferred.hasNext());
            send(batch.events());
        }
    }

    /** Delivers an event that is not in the binlog, at the stream's position. */
    public void deliverAlone(Operation operation, @Nullable TableId table) {
        deliverAlone(
                Event.withoutRow(operation, newOrigin(table, ledger.position().offset(), null), 0, null));
    }

    public void deliverAlone(Event event) {
        drain();
        send(List.of(event));
    }

    /** The number of the last change that was submitted. */
    public long submitted() {
        return changes.submitted();
    }

    /** Whether the route has finished every change up to this number. */
    public boolean hasFinished(long number) {
        return changes.hasFinished(number);
    }

    /** Waits until the route has finished all changes submitted so far. */
    public void drain() {
        long last = changes.submitted();
        if (!changes.hasFinished(last)) {
            pausePoints.reached(PausePoints.Point.DRAINING);
            changes.await(last);
        }
    }

    /** Lets the route finish what it can. Returns the state that it has reached, or null if that is not known. */
    public @Nullable Checkpoint close() {
        return changes.close();
    }

    private void send(List<Event> events) {
        stop.check();
        sink.deliver(events, stop);
    }

    private Origin newOrigin(@Nullable TableId table, Offset offset, @Nullable Integer chunk) {
        return new Origin(table, offset, null, System.currentTimeMillis(), sessionId, origins.incrementAndGet(), chunk);
    }
}
