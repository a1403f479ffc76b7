package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.Chunk;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.WorkerSide;
import io.github.camelcdc.mysql.internal.read.PageSizer;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.snapshot.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies, for one worker, the pages of tables that have a key. The steps for each page are: open, read, await the
 * fence, fold, deliver.
 */
final class PageCopier {
    /** After this many consecutive pages were discarded because of cascades, the next page is read under a lock. */
    private static final int TRIES_WITHOUT_LOCK = 4;

    private final PageFetcher reader;
    private final WorkerSide ledger;
    private final Wakeup pageChanges;
    private final TableAccessCache tables;
    private final Delivery delivery;

    private final CopyStats stats;
    private int lostToCascades;

    PageCopier(
            PageFetcher reader,
            WorkerSide ledger,
            Wakeup pageChanges,
            TableAccessCache tables,
            Delivery delivery,
            CopyStats stats) {
        this.reader = reader;
        this.ledger = ledger;
        this.pageChanges = pageChanges;
        this.tables = tables;
        this.delivery = delivery;

        this.stats = stats;
    }

    /** Tries the chunk's next page, and returns whether any of the chunk is left. */
    boolean copyNext(Chunk chunk, PageSizer sizer) {
        Page page = reader.open(chunk);
        if (page == null) {
            return false;
        }
        try {
            TableAccess table =
                    tables.of(page.definition()).narrowedTo(chunk.copy().refreshCondition());
            return !(copy(page, table, sizer) && page.isLast());
        } finally {
            reader.releaseMemory();
        }
    }

    /** Returns whether the page was delivered. */
    private boolean copy(Page page, TableAccess table, PageSizer sizer) {
        long openedAt = System.nanoTime();
        boolean underLock = lostToCascades >= TRIES_WITHOUT_LOCK;
        // After a locked read, try one page without a lock before locking again.
        lostToCascades = underLock ? TRIES_WITHOUT_LOCK - 1 : lostToCascades;
        Rows read = reader.read(page, table, sizer, underLock && reader.mayLock(table.id()));
        if (read == null) {
            return false;
        }
        long readNanos = System.nanoTime() - openedAt;
        stats.pages.add(1);
        stats.bytes.add(read.bytes());
        pageChanges.await(() -> page.state() != Page.State.FENCED);
        boolean released = page.state() == Page.State.RELEASED;
        if (released) {
            lostToCascades = underLock ? lostToCascades : 0;
            List<@Nullable Object[]> rows = page.fold(table.keys(), table.leavesRowsOut() ? table::passesFilter : null);
            long deliveredAt = System.nanoTime();
            deliver(page, table, rows);
            long routeNanos = System.nanoTime() - deliveredAt;
            if (page.wasShortened()) {
                sizer.shortened();
            } else if (!read.exhausted()) {
                sizer.delivered(read.rows().size(), read.bytes(), readNanos, routeNanos);
            }
        } else if (!page.metCascade() || ++lostToCascades < TRIES_WITHOUT_LOCK || !reader.mayLock(table.id())) {
            sizer.shortened();
        }
        stats.bytes.add(-read.bytes());
        stats.pages.add(-1);
        return released;
    }

    private void deliver(Page page, TableAccess table, List<@Nullable Object[]> rows) {
        try {
            delivery.deliverRows(page, table, rows.iterator(), Long.MAX_VALUE);
        } catch (RuntimeException | Error e) {
            if (page.delivered() > 0) {
                ledger.interrupt(page, table.keys().partsOf(rows.get((int) page.delivered() - 1)));
            }
            throw e;
        }
        stats.rows.add(rows.size());
        ledger.complete(page);
    }
}
