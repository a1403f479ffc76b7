package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.capture.ledger.WorkerSide;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Cursor;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.ReadLock;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens one worker's scans of whole tables. Changes cannot be folded into a scan, so it is exact only if the table did
 * not change while the scan began. Either the stream confirms that afterwards, or a short lock ensures it.
 */
final class ScanOpener {
    private static final Logger LOG = LoggerFactory.getLogger(ScanOpener.class);

    private final String name;
    private final TableLocks locks;
    private final Source source;
    private final WorkerQueries queries;
    private final VisibilityProver visibility;
    private final WorkerSide ledger;
    private final PausePoints pausePoints;

    private @Nullable ReadLock lock;

    ScanOpener(
            String name,
            TableLocks locks,
            Source source,
            WorkerQueries queries,
            VisibilityProver visibility,
            WorkerSide ledger,
            PausePoints pausePoints) {
        this.pausePoints = pausePoints;
        this.name = name;
        this.locks = locks;
        this.source = source;
        this.queries = queries;
        this.visibility = visibility;
        this.ledger = ledger;
    }

    WorkerConnection connection() {
        return queries.connection();
    }

    boolean mayLock(TableId table) {
        return locks.mayLock(table);
    }

    /** Gives up a pass of a rebuild for now. Stopping the capture instead would hold up the changes of every table. */
    void postponePass(TableCopy pass) {
        String obstacle = "The rebuild of " + pass.table()
                + " waits for a moment without writes. To let it take a short lock instead, use"
                + " snapshotLocking=auto and run, also for the databases of the table's parents: "
                + Privileges.grantToLock(source, pass.table());
        if (ledger.postponePass(pass, obstacle)) {
            LOG.warn("Capture {}: {}", name, obstacle);
        }
    }

    /** The error for a table that is written to whenever a scan begins, and that may not be locked. */
    CaptureException keepsChanging(TableId table) {
        TableDefinition definition = ledger.definitions().of(table);
        String grant = Privileges.grantToLock(source, table);
        if (definition != null && definition.key() != null && CascadeGraph.cascadesThroughItself(definition)) {
            return new CaptureException(
                    table + " has a foreign key that cascades among its own rows and keeps changing, so it cannot"
                            + " be copied exactly without a short lock on it and on its parents. List it in excludeTables, or set includeCascades=false if there"
                            + " is no target, or use snapshotLocking=auto and run, also for the databases of its parents: "
                            + grant);
        }
        return new CaptureException(
                table + " has no key to read it by and keeps changing, so it cannot be copied exactly without a"
                        + " short lock. Give it a primary key, or list it in excludeTables, or use snapshotLocking=auto and run: "
                        + grant);
    }

    /**
     * Starts the scan and fences the page, or returns null if it must be tried again. A lock on a non-transactional
     * table is held until {@link #unlock}.
     */
    @Nullable
    Cursor open(Page page, TableAccess table, boolean underLock) {
        return queries.run(
                page.chunk().copy(),
                table,
                jdbc -> underLock ? openLocked(jdbc, page, table) : openUnlocked(jdbc, page, table));
    }

    /** The next row of a read, or null after the last. */
    @Nullable
    Object @Nullable [] next(Cursor cursor) {
        try {
            return cursor.next();
        } catch (SQLException e) {
            throw source.explain(e);
        }
    }

    /** Ends a read whose rows have all been fetched, and frees the table. */
    void finish(Cursor cursor) {
        try {
            cursor.close();
            connection().releaseTables();
        } catch (SQLException e) {
            throw source.explain(e);
        }
        unlock();
    }

    void unlock() {
        ReadLock held = lock;
        lock = null;
        if (held != null) {
            held.close();
        }
    }

    private @Nullable Cursor openUnlocked(Connection jdbc, Page page, TableAccess table) throws SQLException {
        if (!connection().windowed() && !visibility.prove(jdbc, page, table)) {
            return null;
        }
        Cursor cursor = table.reader().scan(jdbc);
        pausePoints.reached(PausePoints.Point.SCAN_BEGUN);
        ledger.fence(page, List.of(), null, Binlog.end(source), false);
        return cursor;
    }

    private @Nullable Cursor openLocked(Connection jdbc, Page page, TableAccess table) throws SQLException {
        // Wait only briefly: DDL that queues behind our lock would block the read, and so keep us from unlocking.
        Sql.execute(jdbc, "SET SESSION lock_wait_timeout = 1");
        lock = locks.acquire(table.id());
        if (lock == null) {
            return null;
        }
        long lockedAt = System.nanoTime();
        boolean readView = table.definition().transactional();
        Cursor cursor = table.reader().scan(readView ? jdbc : lock.connection());
        // The fence is set before the unlock, so that the stream cannot pass a later change before it knows the fence.
        ledger.fence(page, List.of(), null, Binlog.end(source), true);
        if (readView) {
            unlock();
            LOG.info(
                    "Capture {}: the read lock on {}, which has no key, was held for {} ms",
                    name,
                    table.id(),
                    TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lockedAt));
        }
        return cursor;
    }
}
