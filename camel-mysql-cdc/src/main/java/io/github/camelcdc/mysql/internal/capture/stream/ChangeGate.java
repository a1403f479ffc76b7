package io.github.camelcdc.mysql.internal.capture.stream;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.copy.DeferredChanges;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.Change;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.capture.ledger.Verdict;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Delivers, withholds or delays each change of a row event, as the ledger's {@link Verdict} says. */
public final class ChangeGate {
    private final StreamSide ledger;
    private final Wakeup pageChanges;
    private final DeferredChanges deferred;
    private final Delivery delivery;
    private final StopSignal stop;

    public ChangeGate(
            StreamSide ledger, Wakeup pageChanges, DeferredChanges deferred, Delivery delivery, StopSignal stop) {
        this.ledger = ledger;
        this.pageChanges = pageChanges;
        this.deferred = deferred;
        this.delivery = delivery;
        this.stop = stop;
    }

    void pass(
            List<Event> events,
            Entry.Rows rows,
            TableAccess table,
            Transaction transaction,
            TransactionProgress.Counter counter) {

        boolean copying = ledger.hasCopy(table.id());
        List<Key> keys = copying && table.isPaged()
                ? table.keys()
                        .keysOf(events.stream()
                                .map(event -> requireNonNull(event.row()))
                                .toList())
                : null;
        for (int i = 0; i < events.size(); i++) {
            stop.check();
            Event event = events.get(i);
            // An earlier session may have delivered the change. It is judged all the same, so that pages record it.
            boolean pending = !counter.isDone(event.number());
            boolean deliver = !copying
                    || admit(event, changeOf(event, rows, keys == null ? null : keys.get(i)), table, transaction);
            if (pending && deliver) {
                delivery.submit(event, table, counter);
            }
        }
    }

    /**
     * Whether the stream should deliver a change to a table that is being copied. If the change must follow a page's
     * READ, this waits for it.
     */
    private boolean admit(Event event, Change change, TableAccess table, Transaction transaction) {
        Verdict verdict = ledger.judge(table.id(), change, transaction.end(), transaction.xa());
        if (!(verdict instanceof Verdict.DeliverAfter after)) {
            return verdict instanceof Verdict.Deliver;
        }
        Page page = after.page();
        Key key = change.key();
        if (key != null && !page.chunk().copy().isInOneStatement()) {
            awaitRead(page, key, table);
            return true;
        }
        if (page.chunk().copy().isRebuild()) {
            pageChanges.await(1, () -> page.admitsChanges() || ledger.isOver(page));
            return true;
        }
        // Never defer for a refresh. An interruption loses deferred changes, and a refresh starts again without the
        // TRUNCATE that would make up for them.
        if (!page.chunk().copy().isRefresh() && deferred.defer(page, event)) {
            ledger.counter(table.id()).markDone(event.number());
            return false;
        }
        page.markUrgent();
        pageChanges.await(() -> ledger.isOver(page));
        return page.state() != Page.State.DISCARDED || page.chunk().copy().isRefresh();
    }

    /** Waits until the route has finished the page's rows up to a key. */
    private void awaitRead(Page page, Key key, TableAccess table) {
        pageChanges.await(1, () -> page.rows() != null);
        if (!ledger.isOver(page)) {
            int index = page.indexOf(key, table.keys());
            pageChanges.await(1, () -> page.delivered() > index || ledger.isOver(page));
        }
    }

    private static Change changeOf(Event event, Entry.Rows rows, @Nullable Key key) {
        boolean leftByUpdate = event.operation() == Operation.DELETE && rows.kind() != Entry.Kind.DELETE;
        return new Change(
                event.operation(),
                leftByUpdate ? rows.sourcePartition() : rows.partition(),
                key,
                requireNonNull(event.row()));
    }
}
