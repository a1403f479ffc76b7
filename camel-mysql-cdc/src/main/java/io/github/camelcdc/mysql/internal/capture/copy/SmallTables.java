package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Job;
import io.github.camelcdc.mysql.internal.capture.copy.WorkQueue.Task;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery.WholePage;
import io.github.camelcdc.mysql.internal.capture.ledger.Chunk;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.capture.ledger.WorkerSide;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.read.MemoryBudget;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.read.Throttle;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Rows;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies many small tables at once, each as one page. The pages take the steps of {@link PageCopier} together: their queries are sent in
 * one burst, and they share a fence, an exchange and a page's memory. So the round trips to both servers are paid once for the group.
 * A table that turns out to be larger, or whose page fails, goes back to the queue. Thread-safe.
 */
final class SmallTables {

    private static final Logger LOG = LoggerFactory.getLogger(SmallTables.class);

    /** With fewer tables queued, no group is formed: the workers copy them sooner in parallel. */
    private static final int LEAST_QUEUED = 16;
    /** The largest group. Each of its tables holds a prepared statement on the source, and a few of PostgreSQL's locks until the commit. */
    private static final int MOST_TABLES = 128;

    private static final int MOST_ROWS_OF_TABLE = 2000;
    private static final int MOST_ROWS = 10_000;
    private static final int MOST_FAILURES = 4;
    /** A table's query has a LIMIT of twice its estimated rows, and at least this. */
    private static final int LEAST_LIMIT = 512;

    /** The objects that all workers share. */
    record Parts(
            Source source,
            WorkerSide ledger,
            TableAccessCache tables,
            Delivery delivery,
            VisibilityProver visibility,
            Throttle throttle,
            MemoryBudget memory) {}

    private record Member(Job job, TableAccess table, Page page) {}

    private final Parts parts;
    private final WorkerSide ledger;
    private final WorkerFactory.Threading threading;
    /** How many more groups may fail before the session gives them up. */
    private final AtomicInteger failuresLeft;

    SmallTables(CopySettings settings, Parts parts, WorkerFactory.Threading threading) {
        this.parts = parts;
        this.ledger = parts.ledger();
        this.threading = threading;
        this.failuresLeft = new AtomicInteger(
                settings.chunksPerTable() <= 1 && parts.delivery().joinsTables() ? MOST_FAILURES : 0);
    }

    /** Copies a task's table together with the next ones in the queue. Returns false, with nothing done, if they do not suit that. */
    boolean copy(Task first, WorkQueue queue, WorkerQueries queries, CopyStats stats) {
        Room room = new Room();
        if (failuresLeft.get() <= 0 || queries.connection().windowed() || !room.admit(first)) {
            return false;
        }
        List<Task> tasks = new ArrayList<>(queue.pollAmong(LEAST_QUEUED, 2 * MOST_TABLES, room::admit));
        if (tasks.isEmpty()) {
            return false;
        }
        tasks.add(0, first);
        parts.throttle().await();
        List<Member> members = tasks.stream()
                .flatMap(task -> Stream.ofNullable(open(task.job(), tasks.size())))
                .toList();
        stats.chunks.add(members.size());
        threading.pausePoints().reached(PausePoints.Point.PAGE_OPENED);
        readAndFence(members, queries);
        threading.pausePoints().reached(PausePoints.Point.PAGE_FENCED);
        deliver(members, queue, stats);
        stats.chunks.add(-members.size());
        return true;
    }

    /** What is left of one page's rows and memory for further tables. */
    private final class Room {
        private int tables = MOST_TABLES;
        private long rows = Math.min(MOST_ROWS, parts.throttle().pageLimit());
        private long bytes = parts.memory().pageBytes() / 2;

        boolean admit(Task task) {
            TableSize size = task.job().size;
            if (tables == 0
                    || size.rows() > Math.min(rows, MOST_ROWS_OF_TABLE)
                    || size.bytes() > bytes
                    || !suits(task)) {
                return false;
            }
            tables--;
            rows -= size.rows();
            bytes -= size.bytes();
            return true;
        }
    }

    private boolean suits(Task task) {
        TableCopy copy = task.job().copy;
        TableDefinition definition = ledger.definitions().of(copy.table());
        if (!(task instanceof WorkQueue.Plan)
                || definition == null
                || !definition.transactional()
                || task.job().size.rows() == 0
                || task.job().size.partitioned()
                || copy.isRefresh()
                || copy.isRecovering()
                || copy.overwritesRows()
                || copy.isInOneStatement()) {
            return false;
        }
        TableAccess table = parts.tables().of(definition);
        return table.isPaged() && table.filter() == null && table.reader().readsWholeRanges();
    }

    private @Nullable Member open(Job job, int tables) {
        if (job.copy.isCancelled()) {
            return null;
        }
        Chunk chunk = ledger.plan(job.copy, List.of(), List.of(KeyRange.ALL)).get(0);
        Page page = ledger.open(chunk, parts.memory().recordingBytes() / tables);
        return page == null ? null : new Member(job, parts.tables().of(page.definition()), page);
    }

    /** Leaves each page either fenced with all rows of its table, or discarded. */
    private void readAndFence(List<Member> members, WorkerQueries queries) {
        try {
            Map<Page, Rows> read = read(members, queries.connection().jdbc());
            parts.throttle()
                    .charge(read.values().stream()
                            .mapToInt(rows -> rows.rows().size())
                            .sum());
            threading.pausePoints().reached(PausePoints.Point.PAGE_READ);
            Offset fence = queries.binlogEnd();
            for (Member member : members) {
                Rows rows = read.get(member.page());
                if (rows != null && rows.exhausted()) {
                    ledger.fence(member.page(), rows.rows(), null, fence, false);
                } else {
                    ledger.discard(member.page());
                }
            }
        } catch (SQLException | CaptureException e) {
            // Reading each table by itself finds the one at fault, and works through a proxy that takes one command at
            // a time.
            LOG.debug("A group of small tables has failed, and they are read one at a time", e);
            failuresLeft.decrementAndGet();
            queries.connection().close();
            members.forEach(member -> ledger.discard(member.page()));
        }
    }

    private Map<Page, Rows> read(List<Member> members, Connection connection) throws SQLException {
        Map<Page, Rows> read = new HashMap<>();
        QueryChannel channel = parts.source().channelOf(connection);
        if (channel == null) {
            failuresLeft.set(0);
            return read;
        }
        long estimated =
                members.stream().mapToLong(member -> member.job().size.bytes()).sum();
        List<QueryChannel.Query> all = new ArrayList<>();
        for (Member member : members) {
            TableSize size = member.job().size;
            if (member.table().reader().readsWholeRanges()
                    && parts.visibility().prove(connection, member.page(), member.table())) {
                all.add(member.table()
                        .reader()
                        .wholeRange(
                                member.page().range(),
                                (int) Math.min(parts.throttle().pageLimit(), Math.max(LEAST_LIMIT, 2 * size.rows())),
                                parts.memory().pageBytes() * size.bytes() / Math.max(1, estimated),
                                rows -> read.put(member.page(), rows)));
            }
        }
        channel.queryAll(all);
        return read;
    }

    /** Delivers pages as soon as they are released, because the stream may wait for one of them before it can release another. */
    private void deliver(List<Member> members, WorkQueue queue, CopyStats stats) {
        List<Member> waiting = new ArrayList<>(members);
        while (!waiting.isEmpty()) {
            threading
                    .pageChanges()
                    .await(() ->
                            waiting.stream().anyMatch(member -> member.page().state() != Page.State.FENCED));
            List<WholePage> released = new ArrayList<>();
            waiting.removeIf(member -> {
                Page page = member.page();
                Page.State state = page.state();
                if (state == Page.State.RELEASED) {
                    TableAccess table = member.table();
                    released.add(new WholePage(
                            page, table, page.fold(table.keys(), table.leavesRowsOut() ? table::passesFilter : null)));
                } else if (state != Page.State.FENCED) {
                    queue.add(new WorkQueue.Divide(member.job(), page.chunk(), 0, 0));
                }
                return state != Page.State.FENCED;
            });
            parts.delivery().deliverPages(released);
            for (WholePage each : released) {
                stats.rows.add(each.rows().size());
                ledger.complete(each.page());
            }
        }
    }
}
