package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.ledger.CommitSide;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes one session's events to the route. There are three kinds, which differ only in what they must follow:
 *
 * <ul>
 *   <li>a {@linkplain #submit change} follows the changes before it;
 *   <li>the {@linkplain #deliverRows rows of a page} follow nothing, because the ledger has already ordered them,
 *       except that a target {@linkplain #settle gets the changes before them} first;
 *   <li>an event {@linkplain #deliverAlone without a row} follows every change before it, and precedes all after it.
 * </ul>
 *
 * All are grouped by a {@link BatchRule} and sent through the {@link RetryingSink}. Thread-safe, but only the stream's thread
 * may submit.
 */
public final class Delivery {
    /**
     * The signals that end delivery.
     *
     * @param session ends every wait
     * @param retries ends the retries of queued changes. Those continue during a reconnect, so that no change is
     *     delivered twice
     */
    public record Signals(StopSignal session, StopSignal retries) {}

    private final int batchSize;
    private final RetryingSink sink;
    private final Commits commits;
    private final CommitSide ledger;
    private final StopSignal stop;
    private final PausePoints pausePoints;
    private final ChangeDispatcher changes;
    private final TransactionBuffer transaction;

    /** Events that are not in the binlog get new ids in each session, or an idempotent consumer would drop a second copy. */
    private final String sessionId = Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits(), 36);

    private final AtomicLong origins = new AtomicLong();

    public Delivery(
            DeliverySettings settings,
            RetryingSink sink,
            Commits commits,
            CommitSide ledger,
            Signals signals,
            PausePoints pausePoints) {
        this.commits = commits;
        this.batchSize = settings.batchSize();
        this.sink = sink;
        this.ledger = ledger;
        this.stop = signals.session();
        this.pausePoints = pausePoints;
        this.changes = settings.streamWorkers() == 1 && !settings.batches()
                ? new DirectDispatcher(sink, ledger, stop)
                : new QueuedDispatcher(settings, sink, ledger, signals, commits.batchLimit());
        this.transaction = new TransactionBuffer(settings, changes, commits, this::sendAlone);
    }

    /** Starts the lanes' threads, if the settings need any. From then on it must be closed. */
    public void start(Executor pool) {
        changes.start(pool);
    }

    /**
     * Takes the next event of the stream's transaction. The event is marked as done in the counter once it is delivered
     * or queued.
     *
     * @param table the table of a change that must stay in order only with other changes to its key; otherwise null
     */
    public void submit(Event event, @Nullable TableAccess table, TransactionProgress.Counter counter) {
        transaction.add(event, table, counter);
    }

    /** Ends the stream's transaction. Each of its events is then either finished or counted by {@link #submitted()}. */
    public void endTransaction(Position end) {
        transaction.end(end);
    }

    /** Runs the route over a released page's rows, on the calling thread, and counts in the page those that it finishes. */
    public void deliverRows(Page page, TableAccess table, Iterator<@Nullable Object[]> rows, long maxBatchBytes) {
        if (page.chunk().copy().isRecovering() || page.chunk().copy().overwritesRows()) {
            // Deliver the queued changes first. Changes to these rows were not all withheld, so one that is older than
            // the page may still be queued.
            drain();
        }
        settle();
        if (page.chunk().copy().isRebuild()) {
            commits.beforeRebuiltRows(page);
        }
        Origin origin = newOrigin(table.id(), page.trueAt(), page.chunk().number());
        // A folded page already fits the memory budget, so only the rows of a streamed table need to be measured.
        boolean weigh = page.rows() == null;
        BatchRule rule = new BatchRule(batchSize, maxBatchBytes, false, commits.batchLimit());
        for (long count = 0; rows.hasNext(); page.setDelivered(count)) {
            Batch batch = new Batch();
            @Nullable Object[] row;
            do {
                row = rows.next();
                Event read = new Event(Operation.READ, origin, count++, table.view(), null, row, null);
                batch.add(read, weigh ? read.size() : 0);
            } while (!rule.isFull(batch) && rows.hasNext());
            batch.setReceipt(commits.ofRows(page, table, row, count));
            try {
                send(batch);
            } catch (RuntimeException | Error e) {
                page.setDelivered(count - batch.size() + batch.finished());
                throw e;
            }
        }
    }

    /** A released page of a first copy, with its folded rows. */
    public record WholePage(Page page, TableAccess table, List<@Nullable Object[]> rows) {}

    /** As {@link Commits#joinsTables}. */
    public boolean joinsTables() {
        return commits.joinsTables();
    }

    /** Like {@link #deliverRows} for pages of different tables, which share as few exchanges as the limits allow. */
    public void deliverPages(List<WholePage> pages) {
        settle();
        BatchLimit limit = commits.batchLimit();
        int most = Math.min(batchSize, limit.events());
        Batch batch = new Batch();
        List<WholePage> joined = new ArrayList<>();
        for (WholePage each : pages) {
            if (each.rows().isEmpty() || each.rows().size() > most) {
                deliverRows(each.page(), each.table(), each.rows().iterator(), Long.MAX_VALUE);
                continue;
            }
            Batch reads = readsOf(each);
            if (!joined.isEmpty() && (batch.size() + reads.size() > most || !limit.allowsTablesOf(batch, reads))) {
                sendPages(batch, joined);
                batch = new Batch();
                joined = new ArrayList<>();
            }
            batch.append(reads);
            joined.add(each);
        }
        if (!joined.isEmpty()) {
            sendPages(batch, joined);
        }
    }

    private Batch readsOf(WholePage whole) {
        Origin origin = newOrigin(
                whole.table().id(), whole.page().trueAt(), whole.page().chunk().number());
        Batch batch = new Batch();
        whole.rows()
                .forEach(row -> batch.add(
                        new Event(
                                Operation.READ,
                                origin,
                                batch.size(),
                                whole.table().view(),
                                null,
                                row,
                                null),
                        0));
        return batch;
    }

    private void sendPages(Batch batch, List<WholePage> pages) {
        batch.setReceipt(commits.ofPages(pages));
        send(batch);
        pages.forEach(each -> each.page().setDelivered(each.rows().size()));
    }

    /** Runs the route, on the calling thread, over changes to one table that had to wait for the end of its rows. */
    public void deliverDeferred(Iterator<Event> deferred, long maxBatchBytes) {
        BatchRule rule = new BatchRule(batchSize, maxBatchBytes, false, commits.batchLimit());
        Batch batch = new Batch();
        for (Event change = deferred.hasNext() ? deferred.next() : null; change != null; ) {
            batch.add(change, change.size());
            Event next = deferred.hasNext() ? deferred.next() : null;
            if (next == null || rule.isFull(batch)) {
                batch.setEndsTransaction(next == null
                        || !Objects.equals(
                                next.origin().commit(), change.origin().commit()));
                send(batch);
                batch = new Batch();
            }
            change = next;
        }
    }

    /** As {@link Commits#sweep}, on the calling thread. */
    public void sweep(TableCopy pass) {
        commits.sweep(pass);
    }

    /** Delivers an event that is not in the binlog, at the stream's position. */
    public void deliverAlone(Operation operation, @Nullable TableId table, Event.Details details) {
        Batch batch = Batch.of(
                Event.withoutRow(operation, newOrigin(table, ledger.position().offset(), null), 0, details), 0);
        batch.setReceipt(commits.ofMarker());
        sendAlone(batch);
    }

    /** The number of the last change that was submitted. */
    public long submitted() {
        return changes.submitted();
    }

    /** Since when the oldest queued change has been waiting, as a {@link LagClock} time. */
    public long oldestWaiting() {
        return changes.oldestWaiting();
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

    /**
     * With a target, waits until the target has all changes so far, so that its next commit stores the stream's current
     * position. A page needs this for two reasons. Its rows could otherwise collide with unique values that a pending
     * change frees, and a restart could repeat changes that the rows already include.
     */
    public void settle() {
        commits.settle(this::drain);
    }

    /** Lets the route finish what it can. Returns where the next session starts, or null for the stored checkpoint. */
    public @Nullable Checkpoint close() {
        Checkpoint reached = changes.close();
        return commits.close(reached, changes.hasFinished(changes.submitted()));
    }

    private void sendAlone(Batch batch) {
        drain();
        send(batch);
    }

    private void send(Batch batch) {
        stop.check();
        sink.deliver(batch, stop);
    }

    private Origin newOrigin(@Nullable TableId table, Offset offset, @Nullable Integer chunk) {
        return Origin.inSession(table, offset, sessionId, origins.incrementAndGet(), chunk);
    }
}
