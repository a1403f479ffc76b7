package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyAction;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.source.ReadLock;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Runs a session's workers from the first table that needs a copy until none is left. The stream's thread drives it. */
public final class WorkerPool {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

    private record Run(WorkQueue queue, CopyStats stats) {}

    private final String name;
    private final CopySettings settings;
    private final Source source;
    private final WorkerFactory factory;
    private final @Nullable LockedWindow window;
    private final Executor threads;
    private final StopSignal stop;
    private final List<CompletableFuture<Void>> workers = new ArrayList<>();
    private @Nullable Run run;

    public WorkerPool(
            String name,
            CopySettings settings,
            Source source,
            WorkerFactory factory,
            @Nullable LockedWindow window,
            Executor threads,
            StopSignal stop) {
        this.name = name;
        this.settings = settings;
        this.source = source;
        this.factory = factory;
        this.window = window;
        this.threads = threads;
        this.stop = stop;
    }

    /** Queues tables, and starts the workers if they are not running. Returns about how large each table is.
     *
     * @param prepare gets each table with its size, before a worker does
     */
    Map<TableId, TableSize> add(List<CopyAction.Work> work, BiConsumer<CopyAction.Work, TableSize> prepare) {
        // Do not ask for the size of a table that is still locked. The query could queue behind a writer, which is
        // waiting for this copy.
        List<TableId> asked = window != null
                ? window.inSnapshots
                : work.stream().map(each -> each.copy().table()).toList();
        Map<TableId, TableSize> sizes = source.query(connection -> TableSize.estimate(connection, asked));
        boolean idle = run == null;
        Run current = run == null ? new Run(new WorkQueue(), new CopyStats()) : run;
        WorkQueue underLock = new WorkQueue();
        for (CopyAction.Work each : work) {
            TableSize size = sizes.getOrDefault(each.copy().table(), new TableSize(0, 0, false));
            prepare.accept(each, size);
            enqueue(
                    each,
                    size,
                    window == null || !idle || each.definition().transactional() ? current.queue() : underLock);
        }
        run = current;
        if (idle) {
            start(current, underLock);
        }
        return sizes;
    }

    /** Logs that no table is left to copy, and lets the workers end unless they still have rereads. */
    void finish(CopyAction.AnnounceEnd end) {
        if (run != null) {
            LOG.atLevel(end.afterCopies() ? Level.INFO : Level.DEBUG)
                    .log(
                            "Capture {}: the copy is complete: {}",
                            name,
                            run.stats().describe(settings.workers(), factory.memoryLimit()));
        }
        if (run != null && !end.rereadsGoOn()) {
            run.queue().close();
            run = null;
        }
    }

    /** Waits for the workers of a session that is ending. */
    public void join() {
        workers.forEach(CompletableFuture::join);
    }

    private void enqueue(CopyAction.Work work, TableSize size, WorkQueue queue) {
        boolean planned = !work.chunks().isEmpty();
        WorkQueue.Job job = new WorkQueue.Job(
                work.copy(),
                size,
                work.copy().isOutrun() ? factory.largestPages() : factory.sizer(work.definition()),
                settings.chunksPerTable() == 0 || planned);
        if (planned) {
            work.chunks().forEach(chunk -> queue.add(new WorkQueue.Read(job, chunk)));
        } else {
            queue.add(new WorkQueue.Plan(job));
        }
    }

    private void start(Run current, WorkQueue underLock) {
        workers.removeIf(CompletableFuture::isDone);
        for (int i = 0; i < settings.workers(); i++) {
            WorkerConnection connection = window == null ? WorkerConnection.fenced(source) : window.snapshots.get(i);
            ReadLock lock = window != null && i == 0 ? window.heldLock : null;
            workers.add(stop.run(threads, () -> {
                if (lock != null) {
                    readLockedTables(lock, underLock, current.stats());
                }
                factory.worker(connection, current.queue(), current.stats())
                        .run(() -> current.queue().take(stop));
            }));
        }
    }

    private void readLockedTables(ReadLock lock, WorkQueue queue, CopyStats stats) {
        try (lock) {
            factory.worker(WorkerConnection.locked(source, lock.connection()), queue, stats)
                    .run(queue::poll);
        }
        LOG.info("Capture {}: the tables without read views are read and unlocked", name);
    }
}
