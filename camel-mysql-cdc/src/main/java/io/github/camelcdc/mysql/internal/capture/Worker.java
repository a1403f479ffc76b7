package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.capture.Schedule.Cut;
import io.github.camelcdc.mysql.internal.capture.Schedule.Divide;
import io.github.camelcdc.mysql.internal.capture.Schedule.Job;
import io.github.camelcdc.mysql.internal.capture.Schedule.Plan;
import io.github.camelcdc.mysql.internal.capture.Schedule.Read;
import io.github.camelcdc.mysql.internal.capture.Schedule.Steal;
import io.github.camelcdc.mysql.internal.capture.Schedule.Task;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Partition;
import io.github.camelcdc.mysql.internal.snapshot.Splitter;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread of the copy. It takes tasks from the schedule, and cuts chunks off a table only as workers come for
 * them, so planning never holds back the first row.
 */
final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** Less than this is not worth a second connection's while. */
    private static final long MIN_STOLEN_ROWS = 5000;

    private final Session session;
    private final Ledger ledger;
    private final Schedule schedule;
    private final CopyStats stats;
    private final Link link;
    private final Attempts attempts;
    private final PageCopier pages;
    private final KeylessCopier keyless;

    Worker(Session session, Schedule schedule, CopyStats stats, Link link) {
        this.session = session;
        this.ledger = session.ledger;
        this.schedule = schedule;
        this.stats = stats;
        this.link = link;
        this.attempts = new Attempts(session, link);
        PageDelivery delivery = new PageDelivery(session, stats);
        this.pages = new PageCopier(session, stats, link, attempts, delivery);
        this.keyless = new KeylessCopier(session, link, attempts, delivery);
    }

    /** Works until {@code tasks} gives null. */
    void run(Supplier<@Nullable Task> tasks) {
        try (link) {
            for (Task task = tasks.get(); task != null; task = tasks.get()) {
                session.halt.check();
                TableDefinition definition = ledger.schema().tables().get(task.job().copy.table);
                if (definition != null && !task.job().copy.cancelled) {
                    perform(task, session.tables.access(definition));
                }
            }
        }
    }

    private void perform(Task task, TableAccess table) {
        Job job = task.job();
        if (!job.begun.getAndSet(true)) {
            LOG.info(
                    "Capture {}: {} the copy of {}, about {} rows",
                    session.settings.name(),
                    task instanceof Plan ? "starting" : "resuming",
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
        if (!table.isPaged()) {
            read(job, ledger.plan(job.copy, List.of()).get(0), table);
            return;
        }
        // Ranges can be kept by partition only if each change says which partition it is in.
        List<Partition> partitions =
                job.size.partitioned() && session.source.server().dialect().logsPartitionOfRows()
                        ? attempts.run(job.copy, table, connection -> Partition.of(connection, table.id()))
                        : List.of();
        if (partitions == null) {
            schedule.add(task);
            return;
        }
        List<Chunk> chunks = ledger.plan(job.copy, partitions);
        int wanted = session.settings.chunksPerTable();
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
                .forEach(schedule::add);
    }

    private void divide(Divide task, TableAccess table) {
        Chunk chunk = task.chunk();
        int workers = session.settings.snapshotWorkers();
        Splitter splitter = attempts.run(
                chunk.copy,
                table,
                connection -> Splitter.plan(
                        connection, table.reader(), chunk.partition, task.rows(), task.chunks(), workers));
        if (splitter == null) {
            schedule.add(task);
        } else if (!splitter.slow() || pages.copyNext(task.job(), chunk)) {
            cut(new Cut(task.job(), chunk, splitter), table);
        }
    }

    private void cut(Cut task, TableAccess table) {
        Chunk rest = attempts.run(task.job().copy, table, connection -> {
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
            schedule.add(new Cut(task.job(), rest, task.splitter()));
        }
        read(task.job(), task.chunk(), table);
    }

    private void steal(Steal task, TableAccess table) {
        KeyRange unread = ledger.unread(task.chunk());
        Key middle = unread == null
                ? null
                : attempts.run(task.job().copy, table, connection -> {
                    Key found = Splitter.middle(connection, table.reader(), unread, MIN_STOLEN_ROWS);
                    link.releaseTables();
                    return found;
                });
        Chunk upper = middle == null ? null : ledger.split(task.chunk(), middle);
        if (middle != null) {
            schedule.offer(task.job(), task.chunk());
        }
        if (upper != null) {
            read(task.job(), upper, table);
        }
    }

    private void read(Job job, Chunk chunk, TableAccess table) {
        stats.chunks.add(1);
        if (table.isPaged()) {
            readPages(job, chunk);
        } else {
            keyless.copy(chunk);
        }
        stats.chunks.add(-1);
    }

    private void readPages(Job job, Chunk chunk) {
        boolean more = pages.copyNext(job, chunk);
        if (more && job.divisible) {
            schedule.offer(job, chunk);
        }
        while (more) {
            more = pages.copyNext(job, chunk);
        }
        schedule.withdraw(chunk);
    }
}
