package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.StopSignal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The workers' queue. A table's further tasks go before new tables, so that few tables are under way at once. Thread-safe. */
final class Tasks {
    private final Deque<Consumer<SourceRows>> queue = new ArrayDeque<>();
    private final StopSignal stop;
    private int unfinished;

    /** The tasks of one table. */
    final class Group {
        private final TableComparison table;
        private final Runnable whenDone;
        private final AtomicInteger left = new AtomicInteger();
        private final Queue<Runnable> resources = new ConcurrentLinkedQueue<>();

        private Group(TableComparison table, Runnable whenDone) {
            this.table = table;
            this.whenDone = whenDone;
        }

        /** Adds a table's first task. */
        void begin(Consumer<SourceRows> task) {
            left.incrementAndGet();
            enqueue(source -> run(task, source), true);
        }

        /** Adds a further task of a table that is under way. */
        void add(Consumer<SourceRows> task) {
            left.incrementAndGet();
            enqueue(source -> run(task, source), false);
        }

        void closeAtEnd(Runnable close) {
            resources.add(close);
            stop.onRequest(this::closeResources);
        }

        private void run(Consumer<SourceRows> task, SourceRows source) {
            try {
                task.accept(source);
            } catch (TableComparisonEnded e) {
                table.end(e);
            } finally {
                source.releaseMemory();
            }
            if (left.decrementAndGet() == 0) {
                closeResources();
                whenDone.run();
            }
        }

        private void closeResources() {
            for (Runnable close = resources.poll(); close != null; close = resources.poll()) {
                close.run();
            }
        }
    }

    Tasks(StopSignal stop) {
        this.stop = stop;
    }

    Group groupOf(TableComparison table, Runnable whenDone) {
        return new Group(table, whenDone);
    }

    /** Adds a task that belongs to no single table. */
    void add(Consumer<SourceRows> task) {
        enqueue(task, true);
    }

    /** Runs tasks until all have ended. */
    void work(SourceRows source) {
        for (Consumer<SourceRows> task = take(); task != null; task = take()) {
            task.accept(source);
            synchronized (this) {
                unfinished--;
                notifyAll();
            }
        }
    }

    /** Waits for at most so long, and returns whether all tasks have ended. */
    synchronized boolean awaitEnd(long millis) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        stop.await(this, () -> unfinished == 0 || System.nanoTime() - deadline > 0);
        return unfinished == 0;
    }

    private synchronized void enqueue(Consumer<SourceRows> task, boolean newTable) {
        if (newTable) {
            queue.addLast(task);
        } else {
            queue.addFirst(task);
        }
        unfinished++;
        notifyAll();
    }

    private synchronized @Nullable Consumer<SourceRows> take() {
        stop.await(this, () -> !queue.isEmpty() || unfinished == 0);
        return queue.poll();
    }
}
