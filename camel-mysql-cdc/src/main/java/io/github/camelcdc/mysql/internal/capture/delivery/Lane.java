package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A bounded queue of batches, which one thread takes to the route in order. Thread-safe. */
final class Lane {
    /** Few enough for a slow route to finish a lane while the capture stops. */
    private static final int MAX_BATCHES = 32;

    /**
     * A batch in the queue.
     *
     * @param first the number of its first change
     * @param since when that change was queued
     * @param bookmark the ledger's state shortly before that change, where it is known
     */
    record Queued(
            Batch batch, long first, long since, @Nullable Checkpoint bookmark) {}

    /** A batch stays here until the route has finished it. */
    private final Deque<Queued> queue = new ArrayDeque<>();

    private final int batchSize;
    private final long batchNanos;
    private final int maxChanges;
    private final long maxBytes;
    private final StopSignal stop;
    private int changes;
    private long bytes;

    /** Whether the route has the first batch, which can then take no more changes. */
    private boolean delivering;

    /** Batches that start at or before this number are sent without waiting to fill. */
    private long hurryUpTo;

    private boolean closed;

    Lane(DeliverySettings settings, long maxBytes, StopSignal stop) {
        this.batchSize = settings.batchSize();
        this.batchNanos = settings.batchTimeout().toNanos();
        this.maxChanges = Math.max(MAX_BATCHES, 2 * batchSize);
        this.maxBytes = maxBytes;
        this.stop = stop;
    }

    /** Waits for room, and queues a change. */
    synchronized void add(Event change, long number, @Nullable Checkpoint bookmark) {
        if (isFull()) {
            stop.await(this, () -> !isFull());
        }
        Queued last = queue.peekLast();
        boolean opens = last == null
                || (delivering && queue.size() == 1)
                || !last.batch().accepts(change);
        if (last == null || opens) {
            last = new Queued(new Batch(batchSize, maxBytes), number, System.nanoTime(), bookmark);
            queue.add(last);
        }
        long size = change.size();
        last.batch().add(change, size);
        changes++;
        bytes += size;
        if (!delivering && (opens || last.batch().isFull() || isFull())) {
            notifyAll();
        }
    }

    /** The next batch once it is due, or null when the lane is closed and empty. */
    synchronized @Nullable Queued take() {
        try {
            while (queue.isEmpty() ? !closed : nanosUntilDue() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, queue.isEmpty() ? Integer.MAX_VALUE : nanosUntilDue());
            }
        } catch (InterruptedException e) {
            throw StopSignal.interruption(e);
        }
        delivering = !queue.isEmpty();
        return queue.peekFirst();
    }

    /** Notes that the route has finished the batch that was taken last. */
    synchronized void finish() {
        Batch done = queue.removeFirst().batch();
        changes -= done.events().size();
        bytes -= done.bytes();
        delivering = false;
        notifyAll();
    }

    synchronized @Nullable Queued firstUnfinished() {
        return queue.peekFirst();
    }

    synchronized boolean hasFinished(long number) {
        return queue.isEmpty() || queue.getFirst().first() > number;
    }

    /** Has the changes up to a number sent without waiting for their batches to fill. */
    synchronized void hurry(long number) {
        if (!hasFinished(number)) {
            hurryUpTo = Math.max(hurryUpTo, number);
            notifyAll();
        }
    }

    synchronized void await(long number) {
        stop.await(this, () -> hasFinished(number));
    }

    /** Has the lane's thread send what is left, and end. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private boolean isFull() {
        return changes >= maxChanges || queue.size() >= MAX_BATCHES || bytes >= maxBytes;
    }

    private long nanosUntilDue() {
        Queued first = queue.getFirst();
        boolean due = closed || queue.size() > 1 || first.batch().isFull() || isFull() || first.first() <= hurryUpTo;
        return due ? 0 : first.since() + batchNanos - System.nanoTime();
    }
}
