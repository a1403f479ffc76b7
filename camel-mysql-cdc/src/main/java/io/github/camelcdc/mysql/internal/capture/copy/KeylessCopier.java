package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.delivery.RouteFailedException;
import io.github.camelcdc.mysql.internal.capture.ledger.Chunk;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.read.RowSpool;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.snapshot.Cursor;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies, for one worker, the tables that cannot be read in pages. Each is one page, streamed from one statement. */
final class KeylessCopier {
    private static final Logger LOG = LoggerFactory.getLogger(KeylessCopier.class);
    private static final int MAX_TRIES_WITHOUT_LOCK = 20;

    private final String name;
    private final ScanOpener scans;
    private final ScanDelivery delivery;
    private final WriterWatch writers;
    private final TableAccessCache tables;
    private final CopyStats stats;
    private final StopSignal stop;

    KeylessCopier(
            String name,
            ScanOpener scans,
            ScanDelivery delivery,
            WriterWatch writers,
            TableAccessCache tables,
            CopyStats stats,
            StopSignal stop) {
        this.name = name;
        this.scans = scans;
        this.delivery = delivery;
        this.writers = writers;
        this.tables = tables;
        this.stats = stats;
        this.stop = stop;
    }

    void copy(Chunk chunk) {
        TableId table = chunk.copy().table();
        boolean locking = false;
        for (int tries = 1; !tryCopy(chunk, locking); tries++) {
            // Lock only on every other try. If the lock is hard to get, a try without it may still find a moment with
            // no writes.
            locking = !locking && scans.mayLock(table);
            if (tries >= MAX_TRIES_WITHOUT_LOCK && !scans.mayLock(table)) {
                if (!chunk.copy().isRebuild()) {
                    throw scans.keepsChanging(table);
                }
                scans.postponePass(chunk.copy());
                return;
            }
            stop.sleep(locking ? 0 : Math.min(10L * tries, 1000));
        }
    }

    /** Returns whether this worker is done with the chunk. */
    private boolean tryCopy(Chunk chunk, boolean locking) {
        WorkerConnection connection = scans.connection();
        Page page = delivery.open(chunk, !connection.holdsLock());
        if (page == null) {
            return true;
        }
        try {
            TableAccess table =
                    tables.of(page.definition()).narrowedTo(chunk.copy().refreshCondition());
            Cursor cursor = scans.open(page, table, locking);
            if (cursor != null
                    && (table.definition().transactional()
                            ? stream(page, table, cursor)
                            : spool(page, table, cursor))) {
                return true;
            }
            connection.close();
            return connection.windowed();
        } finally {
            delivery.close(page);
            scans.unlock();
        }
    }

    /**
     * Copies a non-transactional table. Reading such a table blocks its writers, so all rows are fetched into a spool
     * before any is delivered.
     */
    private boolean spool(Page page, TableAccess table, Cursor cursor) {
        try (RowSpool rows = delivery.spool(() -> nextPassing(table, () -> scans.next(cursor)))) {
            scans.finish(cursor);
            if (!delivery.awaitRelease(page)) {
                return false;
            }
            delivery.deliver(page, table, rows);
        }
        return complete(page, table);
    }

    private boolean stream(Page page, TableAccess table, Cursor cursor) {
        WriterWatch.Watch watch = writers.watch(table.id(), scans.connection());
        try (watch) {
            if (!delivery.awaitRelease(page)) {
                return false;
            }
            delivery.deliverThrottled(page, table, () -> nextUnlessCut(cursor, watch), watch::hasCut);
        } catch (CaptureException e) {
            if (!watch.hasCut() || e instanceof RouteFailedException) {
                throw e;
            }
        }
        if (watch.hasCut()) {
            giveWay(page, table.id());
            return true;
        }
        scans.finish(cursor);
        return complete(page, table);
    }

    private @Nullable Object @Nullable [] nextUnlessCut(Cursor cursor, WriterWatch.Watch watch) {
        return watch.hasCut() ? null : scans.next(cursor);
    }

    private static @Nullable Object @Nullable [] nextPassing(
            TableAccess table, Supplier<@Nullable Object @Nullable []> rows) {
        @Nullable Object[] row = rows.get();
        while (row != null && !table.passesFilter(row)) {
            row = rows.get();
        }
        return row;
    }

    private void giveWay(Page page, TableId table) {
        String finding =
                "a statement waited for the read of " + table + ", which has no key, and held up the table's writers";
        if (scans.connection().windowed()) {
            throw new UnavailableException("The locked window gave way, because " + finding, null);
        }
        LOG.warn("Capture {}: {}. The read gave way, and the table is copied again from its start", name, finding);
        scans.connection().close();
        delivery.abandon(page);
    }

    private boolean complete(Page page, TableAccess table) {
        stats.rows.add(page.delivered());
        delivery.complete(page, table);
        return true;
    }
}
