package io.github.camelcdc.mysql.internal.binlog.wire;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a binlog connection on a thread of its own, and passes the events to the polling thread in batches. A batch
 * holds whatever has already arrived. So a busy stream switches threads rarely, and on a quiet stream no event waits
 * for a batch to fill.
 */
public final class BackgroundReader implements Runnable, AutoCloseable {
    private static final long BATCH_BYTES = 128 * 1024;
    private static final long QUEUE_BYTES = 512 * 1024;

    private final Dump dump;
    private final Consumer<Event> onArrival;
    private final Deque<Batch> queue = new ArrayDeque<>();
    private long queuedBytes;
    private @Nullable CaptureException failure;
    private boolean closed;
    private boolean ended;

    private record Batch(List<Event> events, long bytes) {}

    /** @param onArrival sees each event on the reading thread, before it is queued */
    public BackgroundReader(Dump dump, Consumer<Event> onArrival) {
        this.onArrival = onArrival;
        this.dump = dump;
    }

    @Override
    public void run() {
        try (dump) {
            read();
            end();
        } catch (CaptureException e) {
            fail(e);
        } catch (InterruptedException e) {
            fail(new UnavailableException("The binlog reader was interrupted", e));
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            fail(new CaptureException("The binlog reader failed: " + e, e));
        }
    }

    /**
     * Returns the next batch of events, or an empty list if the time runs out. If reading failed, the failure is thrown
     * once all earlier events have been taken.
     */
    public synchronized List<Event> take(long nanos) throws InterruptedException {
        long deadline = System.nanoTime() + nanos;
        for (long left = nanos; queue.isEmpty(); left = deadline - System.nanoTime()) {
            if (closed) {
                throw DumpSlot.closedFault();
            }
            if (failure != null) {
                throw failure;
            }
            if (left <= 0 || ended) {
                return List.of();
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        Batch batch = queue.remove();
        queuedBytes -= batch.bytes();
        notifyAll();
        return batch.events();
    }

    /** Whether the server has stopped sending, and all events that it sent have been taken. */
    public synchronized boolean isExhausted() {
        return ended && queue.isEmpty();
    }

    @Override
    public synchronized void close() {
        closed = true;
        queue.clear();
        dump.close();
        notifyAll();
    }

    private void read() throws InterruptedException {
        boolean open = true;
        while (open) {
            List<Event> events = new ArrayList<>();
            long bytes = 0;
            try {
                do {
                    Event event = dump.next();
                    if (event == null) {
                        return;
                    }
                    onArrival.accept(event);
                    events.add(event);
                    bytes += event.weight();
                } while (bytes < BATCH_BYTES && dump.ready());
            } finally {
                open = put(new Batch(events, bytes));
            }
        }
    }

    /**
     * Queues a batch, and returns false if the reader is closed. It waits for room after adding the batch, not before,
     * so that the next event is not read while a huge one is still queued.
     */
    private synchronized boolean put(Batch batch) throws InterruptedException {
        if (!closed && !batch.events().isEmpty()) {
            queue.add(batch);
            queuedBytes += batch.bytes();
            notifyAll();
        }
        while (!closed && queuedBytes > QUEUE_BYTES) {
            wait();
        }
        return !closed;
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }

    private synchronized void fail(CaptureException fault) {
        failure = fault;
        notifyAll();
    }
}
