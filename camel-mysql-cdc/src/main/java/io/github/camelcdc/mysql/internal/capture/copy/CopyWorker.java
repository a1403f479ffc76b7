package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Cut;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Divide;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Job;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Plan;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Read;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Steal;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Task;
import io.github.camelcdc.mysql.internal.capture.ledger.Chunk;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.capture.ledger.WorkerSide;
import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Partition;
import io.github.camelcdc.mysql.internal.snapshot.Splitter;
import io.github.camelcdc.mysql.internal.source.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread of the copy, which takes tasks from the queue. A table is split into chunks only as workers become free,
 * so planning never delays the first row.
 */
final class CopyWorker {
    private static final Logger LOG = LoggerFactory.getLogger(CopyWorker.class);

    /**
     * The fewest rows that an idle worker takes over from another worker's chunk. Fewer are not worth a second
     * connection.
     */
    private static final long MIN_STOLEN_ROWS = 5000;

    private final String name;
    private final CopySettings settings;
    private final Dialect dialect;
    private final WorkerSide ledger;
    private final TableAccessCache tables;
    private final WorkQueue queue;
    private final Copiers copiers;
    private final WorkerQueries queries;
    private final StopSignal stop;

    /** The three ways to read a chunk, the sweep that ends a pass of a rebuild, and the statistics that count the chunks being read. */
    record Copiers(
            PageCopier pages, KeylessCopier keyless, SmallTables small, Consumer<TableCopy> sweep, CopyStats stats) {}

    CopyWorker(
            String name,
            CopySettings settings,
            Dialect dialect,
            WorkerSide ledger,
            TableAccessCache tables,
            WorkQueue queue,
            Copiers copiers,
            WorkerQueries queries,
            StopSignal stop) {
        this.name = name;
        this.settings = settings;
        this.dialect = dialect;
        this.ledger = ledger;
        this.tables = tables;
        this.queue = queue;
        this.copiers = copiers;
        this.queries = queries;
        this.stop = stop;
    }

    /** Works until {@code tasks} gives null. */
    void run(Supplier<@Nullable Task> tasks) {
        try (WorkerConnection unused = queries.connection()) {
            for (Task task = tasks.get(); task != null; task = tasks.get()) {
                stop.check();
                TableDefinition definition =
                        ledger.definitions().of(task.job().copy.table());
                if (definition != null
                        && !task.job().copy.isCancelled()
                        && !copiers.small().copy(task, queue, queries, copiers.stats())) {
                    perform(
                            task,
                            tables.of(definition).narrowedTo(task.job().copy.refreshCondition()));
                    sweepIfDue(task.job().copy);
                }
            }
        }
    }

    private void sweepIfDue(TableCopy copy) {
        if (ledger.claimSweep(copy)) {
            copiers.sweep().accept(copy);
            ledger.swept(copy);
        }
    }

    private void perform(Task task, TableAccess table) {
        Job job = task.job();
        if (!job.begun.getAndSet(true) && !job.copy.isReread()) {
            LOG.info(
                    "Capture {}: {} the {} of {}, about {} rows",
                    name,
                    task instanceof Plan ? "starting" : "resuming",
                    job.copy.isRebuild() ? "rebuild" : job.copy.isRefresh() ? "refresh" : "copy",
                    table.id(),
                    job.size.rows());
        }
        if (task instanceof Plan plan) {
            plan(plan, table);
        } else if (task instanceof Divide divide) {
            divide(divide, table);
        } else if (task instanceof Cut cut) {
            cut(cut, table);
        } else if (task instanceof Steal steal) {
            steal(steal, table);
        } else if (task instanceof Read read) {
            read(job, read.chunk(), table);
        }
    }

    private void plan(Plan task, TableAccess table) {
        Job job = task.job();
        if (table.deliversNothing()) {
            ledger.planNothing(job.copy);
            return;
        }
        if (!isPaged(job, table) || job.copy.isReread()) {
            read(job, ledger.plan(job.copy, List.of(), List.of(KeyRange.ALL)).get(0), table);
            return;
        }
        // Chunks can be divided by partition only if each row event says which partition its row is in.

        List<Partition> partitions =
                job.size.partitioned() && !job.copy.ignoresPartitions() && dialect.logsPartitionOfRows()
                        ? queries.run(job.copy, table, connection -> Partition.of(connection, table.id()))
                        : List.of();
        List<KeyRange> ranges = partitions == null
                ? null
                : queries.run(job.copy, table, connection -> rangesOf(connection, table, partitions));
        if (partitions == null || ranges == null) {
            queue.add(task);
            return;
        }
        List<Chunk> chunks = ledger.plan(job.copy, partitions, ranges);
        int wanted = settings.chunksPerTable();
        if (partitions.isEmpty()) {
            divide(new Divide(job, chunks.get(0), job.size.rows(), wanted), table);
            return;
        }
        double total =
                partitions.stream().mapToLong(partition -> partition.rows() + 1).sum();
        IntStream.range(0, chunks.size())
                .mapToObj(i -> {
                    long rows = partitions.get(i).rows();
                    int share = wanted == 0 ? 0 : (int) Math.max(1, Math.round(wanted * (rows + 1) / total));
                    return new Divide(job, chunks.get(i), rows, share);
                })
                .sorted(Comparator.comparingLong(Divide::rows).reversed())
                .forEach(queue::add);
    }

    /** For each partition, or for the whole table, the keys that the table's filter may let through. */
    private static List<KeyRange> rangesOf(Connection connection, TableAccess table, List<Partition> partitions)
            throws SQLException {
        RowFilter filter = table.filter();
        List<KeyRange> ranges = new ArrayList<>();
        for (int i = 0; i < Math.max(1, partitions.size()); i++) {
            String partition = partitions.isEmpty() ? null : partitions.get(i).name();
            ranges.add(
                    filter == null
                            ? new KeyRange(partition, null, null)
                            : filter.keyRange(connection, table.reader(), partition));
        }
        return ranges;
    }

    private void divide(Divide task, TableAccess table) {
        Chunk chunk = task.chunk();
        int workers = settings.workers();
        KeyRange range = ledger.unread(chunk);
        if (range == null) {
            return;
        }
        Splitter splitter = queries.run(
                chunk.copy(),
                table,
                connection -> task.chunks() == 0 && isBisected(table)
                        ? Splitter.planUnread(connection, table.reader(), range, workers)
                        : Splitter.plan(connection, table.reader(), range, task.rows(), task.chunks(), workers));
        if (splitter == null) {
            queue.add(task);
        } else if (!splitter.slow() || copyNext(task.job(), chunk)) {
            cut(new Cut(task.job(), chunk, splitter), table);
        }
    }

    /**
     * Whether chunks are split by bisecting the key, which is done when the row filter bounds the key. A key with a
     * descending column is not bisected, because that reads several times more rows than the usual survey of the table.
     */
    private static boolean isBisected(TableAccess table) {
        RowFilter filter = table.filter();
        return filter != null
                && filter.boundsKey(table.keys())
                && table.keys().index().parts().stream().noneMatch(Index.Part::descending);
    }

    private void cut(Cut task, TableAccess table) {
        Chunk rest = queries.run(task.job().copy, table, connection -> {
            Splitter splitter = task.splitter();
            for (Key bound = splitter.next(connection); bound != null; bound = splitter.next(connection)) {
                Chunk upper = ledger.split(task.chunk(), bound);
                if (upper != null) {
                    return upper;
                }
            }
            return null;
        });
        if (rest != null) {
            queue.add(new Cut(task.job(), rest, task.splitter()));
        }
        read(task.job(), task.chunk(), table);
    }

    private void steal(Steal task, TableAccess table) {
        KeyRange unread = ledger.unread(task.chunk());
        Key middle = unread == null
                ? null
                : queries.run(task.job().copy, table, connection -> {
                    Key found = isBisected(table)
                            ? Splitter.middleUnread(connection, table.reader(), unread, leastHalf(task.job()))
                            : Splitter.middle(connection, table.reader(), unread, MIN_STOLEN_ROWS);
                    queries.connection().releaseTables();
                    return found;
                });
        Chunk upper = middle == null ? null : ledger.split(task.chunk(), middle);
        if (middle != null) {
            queue.offer(task.job(), task.chunk());
        }
        if (upper != null) {
            read(task.job(), upper, table);
        }
    }

    private void read(Job job, Chunk chunk, TableAccess table) {
        copiers.stats().chunks.add(1);
        if (isPaged(job, table)) {
            readPages(job, chunk, isBisected(table));
        } else {
            copiers.keyless().copy(chunk);
        }
        copiers.stats().chunks.add(-1);
    }

    private static boolean isPaged(Job job, TableAccess table) {
        return table.isPaged() && !job.copy.isInOneStatement();
    }

    private void readPages(Job job, Chunk chunk, boolean bisected) {
        boolean more = copyNext(job, chunk);
        if (more && job.divisible) {
            queue.offer(job, chunk);
        }
        long largest = leastHalf(job);
        while (more) {
            more = copyNext(job, chunk);
            long least = leastHalf(job);
            // Pages shrink when the route slows down, so a chunk that was too short to split may now be long enough.
            boolean shrunk = least <= largest / 2;
            if (more && job.divisible && bisected && shrunk) {
                queue.offer(job, chunk);
            }
            largest = shrunk ? least : Math.max(largest, least);
        }
        queue.withdraw(chunk);
    }

    /**
     * The fewest rows, by the server's estimate, to leave on each side of a split. It is at least two pages, because
     * the estimate may be double the true count, and a split inside the page being read makes the rest of that page be
     * read twice.
     */
    private static long leastHalf(Job job) {
        return Math.max(MIN_STOLEN_ROWS, 2L * job.sizer.rows());
    }

    private boolean copyNext(Job job, Chunk chunk) {
        stop.check();
        return copiers.pages().copyNext(chunk, job.sizer);
    }
}
