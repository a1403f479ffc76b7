package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.snapshot.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one page of a table with a key through its steps: record, prove, read, fence, fold, deliver. */
final class PageCopier {
    private final Session session;
    private final Ledger ledger;
    private final CopyStats stats;
    private final Link link;
    private final Attempts attempts;
    private final PageDelivery delivery;

    PageCopier(Session session, CopyStats stats, Link link, Attempts attempts, PageDelivery delivery) {
        this.session = session;
        this.ledger = session.ledger;
        this.stats = stats;
        this.link = link;
        this.attempts = attempts;
        this.delivery = delivery;
    }

    /** Tries the chunk's next page, and returns whether any of the chunk is left. */
    boolean copyNext(Schedule.Job job, Chunk chunk) {
        session.halt.check();
        if (!link.holdsLock()) {
            session.throttle.await();
        }
        Page page = ledger.open(chunk, stats.recordingBytes());
        if (page == null) {
            return false;
        }
        TableAccess table = session.tables.access(page.definition);
        long openedAt = System.nanoTime();
        Rows read = attempts.run(chunk.copy, table, connection -> read(connection, page, table, job.sizer));
        long readNanos = System.nanoTime() - openedAt;
        if (read == null) {
            ledger.discard(page);
            return true;
        }

        stats.pages.add(1);
        stats.bytes.add(read.bytes());
        boolean released = delivery.awaitRelease(page);
        if (released) {
            List<@Nullable Object[]> rows = page.fold(read.rows(), table.keys());
            long start = System.nanoTime();
            delivery.deliver(page, table, rows.iterator());
            if (!read.exhausted()) {
                job.sizer.delivered(read.rows().size(), read.bytes(), readNanos, System.nanoTime() - start);
            }
        } else if (page.overflowed()) {
            job.sizer.overflowed();
        }
        stats.bytes.add(-read.bytes());
        stats.pages.add(-1);
        return !(released && page.last);
    }

    private @Nullable Rows read(Connection connection, Page page, TableAccess table, PageSizer sizer)
            throws SQLException {
        boolean visible = link.windowed() || session.visibility.prove(connection, page, table);
        if (!visible && !table.definition.transactional()) {
            return null;
        }
        Rows read = table.reader().page(connection, page.range, sizer.rows(), stats.pageBytes(), !visible);
        link.releaseTables();
        session.throttle.charge(link.holdsLock() ? 0 : read.rows().size());
        List<@Nullable Object[]> rows = read.rows();
        Key lastKey = read.exhausted()
                ? null
                : table.keys()
                        .keysOf(rows.subList(rows.size() - 1, rows.size()))
                        .get(0);
        long askedAt = System.nanoTime();
        Offset fence = Binlog.end(connection, session.source.server().dialect());
        sizer.roundTrip(System.nanoTime() - askedAt);
        ledger.fence(page, lastKey, fence, false);
        return read;
    }
}
