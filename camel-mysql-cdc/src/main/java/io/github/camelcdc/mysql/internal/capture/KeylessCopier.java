package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.snapshot.Cursor;
import io.github.camelcdc.mysql.internal.source.LockTimeoutException;
import io.github.camelcdc.mysql.internal.source.ReadLock;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies a table without a key as one streamed page. Changes cannot be folded into it, so it is exact only if the
 * table stood still while the read began: by luck, which the stream confirms, or else under a short lock.
 */
final class KeylessCopier {
    private static final Logger LOG = LoggerFactory.getLogger(KeylessCopier.class);
    private static final int MAX_TRIES_WITHOUT_LOCK = 20;
    private static final int ROWS_BETWEEN_PAUSES = 100;

    private final Session session;
    private final Link link;
    private final Attempts attempts;
    private final PageDelivery delivery;
    private @Nullable ReadLock lock;

    KeylessCopier(Session session, Link link, Attempts attempts, PageDelivery delivery) {
        this.session = session;
        this.link = link;
        this.attempts = attempts;
        this.delivery = delivery;
    }

    void copy(Chunk chunk) {
        TableId id = chunk.copy.table;
        boolean locking = false;
        for (int tries = 1; !tryCopy(chunk, locking); tries++) {
            // Every other try, so that a table whose lock is hard to get may still be caught standing still.
            locking = !locking && mayLock(id);
            if (tries >= MAX_TRIES_WITHOUT_LOCK && !mayLock(id)) {
                throw new CaptureException(id
                        + " has no key to read it by and keeps changing, so it cannot be copied exactly without a"
                        + " short lock. Give it a primary key, or list it in excludeTables, or use snapshotLocking=auto and run: "
                        + StartupChecks.grant(session.source, "LOCK TABLES", Names.quote(id.database()) + ".*"));
            }
            session.halt.sleep(locking ? 0 : Math.min(10L * tries, 1000));
        }
    }

    private boolean mayLock(TableId table) {
        return session.settings.snapshotLocking() != SnapshotLocking.NONE
                && StartupChecks.mayLock(session.source, table);
    }

    private boolean tryCopy(Chunk chunk, boolean locking) {
        if (!link.holdsLock()) {
            session.throttle.await();
        }
        Page page = session.ledger.open(chunk, 0);
        if (page == null) {
            return true;
        }
        TableAccess table = session.tables.access(page.definition);
        try {
            Cursor cursor = attempts.run(
                    chunk.copy,
                    table,
                    connection -> locking ? openLocked(connection, page, table) : open(connection, page, table));
            if (cursor == null || !delivery.awaitRelease(page)) {
                session.ledger.discard(page);
                link.close();
                return link.windowed();
            }
            delivery.deliver(
                    page,
                    table,
                    rowsOf(cursor, () -> page.awaited || link.holdsLock() || !page.definition.transactional()));
            cursor.close();
            link.releaseTables();
            return true;
        } catch (SQLException e) {
            throw session.source.explain(e);
        } finally {
            unlock();
        }
    }

    private @Nullable Cursor open(Connection connection, Page page, TableAccess table) throws SQLException {
        if (!link.windowed() && !session.visibility.prove(connection, page, table)) {
            return null;
        }
        Cursor cursor = table.reader().scan(connection);
        session.ledger.fence(page, null, session.binlogEnd(), false);
        return cursor;
    }

    private @Nullable Cursor openLocked(Connection connection, Page page, TableAccess table) throws SQLException {
        Duration timeout = session.settings.lockTimeout();
        // DDL that queues behind the lock would hold up the read, and with it the unlock.
        Sql.execute(connection, "SET SESSION lock_wait_timeout = 1");
        try {
            lock = ReadLock.acquire(session.source, List.of(table.id()), timeout);
        } catch (LockTimeoutException e) {
            LOG.warn("Capture {}: {}. Trying again", session.settings.name(), e.getMessage());
            session.halt.sleep(timeout.toMillis());
            return null;
        }
        long lockedAt = System.nanoTime();
        boolean readView = table.definition.transactional();
        Cursor cursor = table.reader().scan(readView ? connection : lock.connection());
        // Before the unlock, so that the stream cannot pass a later change before it knows the fence.
        session.ledger.fence(page, null, session.binlogEnd(), true);
        if (readView) {
            unlock();
            LOG.info(
                    "Capture {}: the read lock on {}, which has no key, was held for {} ms",
                    session.settings.name(),
                    table.id(),
                    TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lockedAt));
        }
        return cursor;
    }

    private void unlock() {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }

    /** The rows at the throttle's rate, or at once while the stream or the table's writers wait for their end. */
    private Iterator<@Nullable Object[]> rowsOf(Cursor cursor, BooleanSupplier urgent) {
        return new Iterator<>() {
            private long count;
            private @Nullable Object @Nullable [] next = fetch();

            @Override
            public boolean hasNext() {
                return next != null;
            }

            @Override
            public @Nullable Object[] next() {
                @Nullable Object[] row = requireNonNull(next);
                next = fetch();
                return row;
            }

            private @Nullable Object @Nullable [] fetch() {
                if (++count % ROWS_BETWEEN_PAUSES == 0 && !urgent.getAsBoolean()) {
                    session.throttle.charge(ROWS_BETWEEN_PAUSES);
                    session.throttle.awaitRate(urgent);
                }
                try {
                    return cursor.next();
                } catch (SQLException e) {
                    throw session.source.explain(e);
                }
            }
        };
    }
}
