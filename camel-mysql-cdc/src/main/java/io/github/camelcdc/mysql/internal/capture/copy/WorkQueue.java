package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.capture.ledger.Chunk;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.read.PageSizer;
import io.github.camelcdc.mysql.internal.snapshot.Splitter;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The one queue of all tables' work, largest table first. Thread-safe. */
final class WorkQueue {
    /** A table in the queue. */
    static final class Job {
        final TableCopy copy;
        final TableSize size;
        final PageSizer sizer;
        final AtomicBoolean begun = new AtomicBoolean();

        /** Whether idle workers may split the table's chunks. They may not if the user has set the number of chunks. */
        final boolean divisible;

        Job(TableCopy copy, TableSize size, PageSizer sizer, boolean divisible) {
            this.copy = copy;
            this.size = size;
            this.sizer = sizer;
            this.divisible = divisible;
        }
    }

    sealed interface Task {
        Job job();
    }

    /** Find the table's partitions. */
    record Plan(Job job) implements Task {}

    /** Plan a table or partition of about this many rows into this many chunks (0: by size), then cut it. */
    record Divide(Job job, Chunk chunk, long rows, int chunks) implements Task {}

    /** Cut the chunk at the plan's next bound, queue the rest, and read the first part. */
    record Cut(Job job, Chunk chunk, Splitter splitter) implements Task {}

    record Read(Job job, Chunk chunk) implements Task {}

    /** Take over the upper half of a chunk that another worker is reading. */
    record Steal(Job job, Chunk chunk) implements Task {}

    private record Queued(Task task, long order) {}

    private final Queue<Queued> queue = new PriorityQueue<>(Comparator.comparingLong(
                    (Queued queued) -> -queued.task().job().size.bytes())
            .thenComparingLong(queued -> -queued.task().job().size.rows())
            .thenComparingLong(Queued::order));
    private final Map<Chunk, Steal> longChunks = new LinkedHashMap<>();
    private long added;
    private boolean closed;

    synchronized void add(Task task) {
        queue.add(new Queued(task, added++));
        notifyAll();
    }

    /** Offers a chunk to workers that run out of work. */
    synchronized void offer(Job job, Chunk chunk) {
        longChunks.put(chunk, new Steal(job, chunk));
        notifyAll();
    }

    synchronized void withdraw(Chunk chunk) {
        longChunks.remove(chunk);
    }

    /** The next queued task, or null. */
    synchronized @Nullable Task poll() {
        return queue.isEmpty() ? null : queue.remove().task();
    }

    /** Takes those among the next tasks that are accepted, but none unless at least {@code least} are queued. */
    synchronized List<Task> pollAmong(int least, int next, Predicate<Task> accepts) {
        List<Task> taken = new ArrayList<>();
        List<Queued> left = new ArrayList<>();
        for (int count = queue.size() < least ? 0 : Math.min(next, queue.size()); count > 0; count--) {
            Queued queued = queue.remove();
            if (accepts.test(queued.task())) {
                taken.add(queued.task());
            } else {
                left.add(queued);
            }
        }
        queue.addAll(left);
        return taken;
    }

    /** Waits for work; null once the queue is closed. */
    synchronized @Nullable Task take(StopSignal stop) {
        stop.await(this, () -> closed || !queue.isEmpty() || !longChunks.isEmpty());
        if (closed) {
            return null;
        }
        return queue.isEmpty()
                ? longChunks.remove(longChunks.keySet().iterator().next())
                : poll();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
