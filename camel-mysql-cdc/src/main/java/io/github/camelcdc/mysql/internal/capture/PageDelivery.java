package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the route over a released page's rows, on the worker's own thread. */
final class PageDelivery {
    private final Session session;
    private final CopyStats stats;

    PageDelivery(Session session, CopyStats stats) {
        this.session = session;
        this.stats = stats;
    }

    /** Waits for the stream to reach a page's fence, and returns whether the page is still good. */
    boolean awaitRelease(Page page) {
        session.halt.await(session.ledger, () -> page.state != Page.State.FENCED);
        return page.state == Page.State.RELEASED;
    }

    void deliver(Page page, TableAccess table, Iterator<@Nullable Object[]> rows) {
        if (page.chunk.copy.recovering) {
            // The DELETE of a row that has since been inserted again may still be on its way.
            session.outbox.drain();
        }
        Origin origin = session.origin(table.id(), requireNonNull(page.trueAt), page.chunk.number);
        int batchSize = session.settings.batchSize();
        long count = 0;
        @Nullable Object[] last = null;
        try {
            while (rows.hasNext()) {
                session.halt.check();
                List<Event> batch = new ArrayList<>(Math.min(batchSize, 1024));
                long bytesLeft = stats.pageBytes();
                do {
                    @Nullable Object[] row = rows.next();
                    batch.add(new Event(Operation.READ, origin, count++, table.view, null, row, null));
                    // Only a streamed page can be larger than that.
                    bytesLeft -= page.rows == null ? RowCodec.sizeOf(row) : 0;
                } while (batch.size() < batchSize && bytesLeft > 0 && rows.hasNext());
                session.courier.deliver(batch, session.halt);
                last = batch.get(batch.size() - 1).afterRow();
                page.delivered = count;
            }
        } catch (RuntimeException | Error e) {
            if (last != null) {
                session.ledger.interrupt(page, table.isPaged() ? table.keys().partsOf(last) : null);
            }
            throw e;
        }
        stats.rows.add(count);
        session.ledger.complete(page);
    }
}
