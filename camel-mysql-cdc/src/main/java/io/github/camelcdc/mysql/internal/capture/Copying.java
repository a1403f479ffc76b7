package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.capture.Schedule.Job;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.source.ReadLock;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts, announces and ends the copies of a session. It runs on the stream's thread, between transactions. */
final class Copying {
    private static final Logger LOG = LoggerFactory.getLogger(Copying.class);

    private final Session session;
    private final Ledger ledger;
    private final CaptureSettings settings;
    private final @Nullable LockedWindow window;
    private final Map<TableId, Long> estimates = new ConcurrentHashMap<>();
    private final List<CompletableFuture<Void>> workers = new ArrayList<>();
    private @Nullable Schedule schedule;
    private @Nullable CopyStats stats;

    Copying(Session session, @Nullable LockedWindow window) {
        this.session = session;
        this.ledger = session.ledger;
        this.settings = session.settings;
        this.window = window;
    }

    /** Copies tables again because a user asked. */
    void again(Collection<TableId> tables) {
        ledger.hold();
        for (TableId table : tables) {
            if (ledger.schema().tables().containsKey(table)) {
                session.awaitQuiet(table);
                ledger.restart(table, ledger.position());
            }
        }
        ledger.reach(ledger.position().offset());
        tend();
    }

    void tend() {
        List<TableCopy> added = ledger.takeUnscheduled();
        if (!added.isEmpty()) {
            start(added);
        }
        for (TableCopy copy = ledger.nextCopied(); copy != null; copy = ledger.nextCopied()) {
            TableProgress progress = progressOf(copy);
            LOG.info(
                    "Capture {}: copied {}: {} rows in {} chunks",
                    settings.name(),
                    copy.table,
                    progress.rows(),
                    progress.chunks());
            mark(Operation.TABLE_COPIED, copy.table);
            session.vitals.copied.put(copy.table, progress);
            ledger.cancel(copy.table);
        }
        if (!ledger.isCopying() && !session.discovered.awaitsDdl(ledger)) {
            if (schedule != null) {
                schedule.close();
                LOG.info("Capture {}: the copy is complete: {}", settings.name(), stats);
            }
            schedule = null;
            stats = null;
            mark(Operation.SNAPSHOT_COMPLETED, null);
            ledger.closeSnapshot();
        }
    }

    /** May be called from any thread. */
    TableProgress progressOf(TableCopy copy) {
        synchronized (ledger) {
            List<Chunk> left = copy.chunks();
            long rows = copy.rows
                    + left.stream()
                            .mapToLong(chunk -> chunk.page == null ? 0 : chunk.page.delivered)
                            .sum();
            long estimate = copy.copied() ? rows : Math.max(rows, estimates.getOrDefault(copy.table, 0L));
            return new TableProgress(
                    copy.table.database(),
                    copy.table.table(),
                    rows,
                    estimate,
                    copy.nextChunk - left.size(),
                    copy.nextChunk,
                    copy.copied());
        }
    }

    /** Waits for the workers of a session that has been halted. */
    void join() {
        workers.forEach(CompletableFuture::join);
    }

    private void start(List<TableCopy> copies) {
        // Stored first: after a crash, a table must not count as copied when the sink has had its TRUNCATE.
        session.storeCheckpoint();
        for (TableCopy copy : copies) {
            session.vitals.copied.remove(copy.table);
            if (copy.truncateFirst) {
                session.deliverAlone(Operation.TRUNCATE, copy.table);
                ledger.truncated(copy);
            }
        }
        Map<TableId, TableDefinition> definitions = ledger.schema().tables();
        List<TableId> known = copies.stream()
                .map(copy -> copy.table)
                .filter(definitions::containsKey)
                .toList();
        if (known.isEmpty()) {
            return;
        }
        // Asking about a table that is still locked could queue behind a writer, which waits for this copy.
        Map<TableId, TableSize> sizes = session.source.query(
                connection -> TableSize.estimate(connection, window == null ? known : window.inSnapshots()));
        boolean idle = schedule == null;
        Schedule queue = schedule == null ? new Schedule() : schedule;
        CopyStats totals = stats == null ? new CopyStats(settings.snapshotWorkers()) : stats;
        Schedule underLock = new Schedule();
        for (TableCopy copy : copies) {
            TableDefinition definition = definitions.get(copy.table);
            if (definition != null) {
                TableSize size = sizes.getOrDefault(copy.table, new TableSize(0, 0, false));
                estimates.put(copy.table, size.rows());
                PageSizer sizer = new PageSizer(definition, session.throttle.pageLimit(), totals.pageBytes());
                Job job = new Job(copy, size, sizer, settings.chunksPerTable() == 0 || copy.planned);
                enqueue(job, window == null || definition.transactional() ? queue : underLock);
            }
        }
        schedule = queue;
        stats = totals;
        if (idle) {
            startWorkers(queue, underLock, totals);
        }
    }

    private void enqueue(Job job, Schedule queue) {
        if (job.copy.planned) {
            job.copy.chunks().forEach(chunk -> queue.add(new Schedule.Read(job, chunk)));
        } else {
            queue.add(new Schedule.Plan(job));
        }
    }

    private void startWorkers(Schedule queue, Schedule underLock, CopyStats totals) {
        workers.removeIf(CompletableFuture::isDone);
        for (int i = 0; i < settings.snapshotWorkers(); i++) {
            Link link = window == null
                    ? Link.fenced(session.source)
                    : window.snapshots().get(i);
            ReadLock lock = window != null && i == 0 ? window.heldLock() : null;
            workers.add(session.halt.run(session.threads.snapshot(), () -> {
                if (lock != null) {
                    try (lock) {
                        new Worker(session, underLock, totals, Link.locked(session.source, lock.connection()))
                                .run(underLock::poll);
                    }
                    LOG.info("Capture {}: the tables without read views are read and unlocked", settings.name());
                }
                new Worker(session, queue, totals, link).run(() -> queue.take(session.halt));
            }));
        }
    }

    private void mark(Operation marker, @Nullable TableId table) {
        if (settings.includeMarkers()) {
            session.deliverAlone(marker, table);
        }
    }
}
