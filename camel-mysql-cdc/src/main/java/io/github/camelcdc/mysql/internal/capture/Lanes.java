package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The outbox for {@code streamWorkers} and batches: a queue and a thread for each lane. A key always takes the same
 * lane, which keeps its order. Where two keys are one row's, or one key to the server, the INSERT waits for the DELETE.
 */
final class Lanes implements Outbox {
    /** Short enough for a slow route to finish a lane while the capture stops. */
    private static final int MIN_CAPACITY = 32;

    private static final long MAX_BYTES = 16L << 20;

    private final List<Lane> lanes = new ArrayList<>();
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private final Map<TableId, Long> lastDeletes = new HashMap<>();
    private final Courier courier;
    private final Halt session;
    private final Halt giveUp;
    private final int batchSize;
    private final int capacity;
    private final long laneBytes;
    private final long batchNanos;

    private volatile long submitted;
    private volatile boolean closing;
    private @Nullable Event previous;
    private @Nullable Checkpoint bookmark;

    /** @param giveUp ends the retries of a failing exchange, which a reconnect must not do */
    Lanes(CaptureSettings settings, Courier courier, Executor pool, Halt session, Halt giveUp) {
        this.courier = courier;
        this.session = session;
        this.giveUp = giveUp;
        this.batchSize = settings.batchSize();
        this.capacity = Math.max(MIN_CAPACITY, 2 * batchSize);
        this.laneBytes = MAX_BYTES / settings.streamWorkers();
        this.batchNanos = settings.batchTimeout().toNanos();
        for (int i = 0; i < settings.streamWorkers(); i++) {
            Lane lane = new Lane();
            lanes.add(lane);
            threads.add(session.run(pool, lane::run));
        }
    }

    @Override
    public void submit(Event change, TableAccess table) {
        Lane lane = lanes.get(0);
        if (lanes.size() > 1) {
            lane = lanes.get(Math.floorMod(table.keyHash(requireNonNull(change.row())), lanes.size()));
            if (change.operation() == Operation.INSERT && (table.hasCollatedKey() || follows(change, previous))) {
                await(lastDeletes.getOrDefault(table.id(), 0L));
            } else if (change.operation() == Operation.DELETE) {
                lastDeletes.put(table.id(), submitted + 1);
            }
            previous = change;
        }
        long number = submitted + 1;
        lane.add(new Waiting(change, number, System.nanoTime(), sizeOf(change), bookmark));
        submitted = number;
    }

    /** A DELETE and an INSERT of one binlog event are the halves of a key change. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean follows(Event insert, @Nullable Event previous) {
        return previous != null && previous.operation() == Operation.DELETE && previous.origin() == insert.origin();
    }

    private static int sizeOf(Event change) {
        return RowCodec.sizeOf(requireNonNull(change.row())) * (change.operation() == Operation.UPDATE ? 2 : 1);
    }

    @Override
    public void bookmark(Ledger ledger) {
        bookmark = ledger.bookmark();
    }

    @Override
    public long submitted() {
        return submitted;
    }

    @Override
    public boolean hasFinished(long number) {
        return lanes.stream().allMatch(lane -> lane.hasFinished(number));
    }

    @Override
    public void await(long number) {
        lanes.forEach(lane -> lane.hurry(number));
        lanes.forEach(lane -> session.await(lane, () -> lane.hasFinished(number)));
    }

    @Override
    public @Nullable Checkpoint close(Ledger ledger) {
        closing = true;
        lanes.forEach(lane -> lane.hurry(Long.MAX_VALUE));
        threads.forEach(CompletableFuture::join);
        Waiting first = lanes.stream()
                .map(Lane::head)
                .filter(Objects::nonNull)
                .min(Comparator.comparingLong(Waiting::number))
                .orElse(null);
        return first == null ? ledger.checkpoint(true) : before(first.change(), first.bookmark());
    }

    private static @Nullable Checkpoint before(Event change, @Nullable Checkpoint bookmark) {
        if (bookmark == null) {
            return null;
        }
        Checkpoint.Partial partial = requireNonNull(bookmark.partial());
        Map<TableId, Long> changes = new HashMap<>(partial.changes());
        changes.put(requireNonNull(change.origin().table()), change.number());
        return bookmark.at(
                bookmark.position(),
                new Checkpoint.Partial(
                        partial.transaction(), partial.offset(), partial.timestamp(), partial.statements(), changes));
    }

    private record Waiting(
            Event change,
            long number,
            long since,
            int bytes,
            @Nullable Checkpoint bookmark) {}

    private final class Lane {
        /** A change stays here until the route has finished it. */
        private final Deque<Waiting> queue = new ArrayDeque<>();

        private long bytes;
        private long hurryUpTo;

        /** How often the table changes along the queue; each time ends a batch. */
        private int breaks;

        synchronized void add(Waiting waiting) {
            if (isFull()) {
                session.await(this, () -> !isFull());
            }
            Waiting last = queue.peekLast();
            queue.add(waiting);
            bytes += waiting.bytes();
            boolean breaking = last != null && !sameTable(last, waiting);
            breaks += breaking ? 1 : 0;
            if (last == null || queue.size() == batchSize || isFull() || breaking) {
                notifyAll();
            }
        }

        synchronized @Nullable Waiting head() {
            return queue.peekFirst();
        }

        synchronized boolean hasFinished(long number) {
            return queue.isEmpty() || queue.getFirst().number() > number;
        }

        synchronized void hurry(long number) {
            if (!hasFinished(number) || closing) {
                hurryUpTo = Math.max(hurryUpTo, number);
                notifyAll();
            }
        }

        void run() {
            for (List<Event> batch = take(); !batch.isEmpty(); batch = take()) {
                courier.deliver(batch, giveUp);
                finish(batch.size());
            }
        }

        private boolean isFull() {
            return queue.size() >= capacity || breaks >= MIN_CAPACITY || bytes >= laneBytes;
        }

        /** The next batch once it is due, or an empty one when the lane is closed and done. */
        private synchronized List<Event> take() {
            try {
                while (queue.isEmpty() ? !closing : nanosUntilDue() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, queue.isEmpty() ? Integer.MAX_VALUE : nanosUntilDue());
                }
            } catch (InterruptedException e) {
                throw Halt.interrupted();
            }
            List<Event> batch = new ArrayList<>(Math.min(batchSize, queue.size()));
            for (Waiting waiting : queue) {
                if (batch.size() == batchSize || !sameTable(waiting, queue.getFirst())) {
                    break;
                }
                batch.add(waiting.change());
            }
            return batch;
        }

        private long nanosUntilDue() {
            Waiting first = queue.getFirst();
            boolean due = queue.size() >= batchSize || isFull() || first.number() <= hurryUpTo || breaks > 0;
            return due ? 0 : first.since() + batchNanos - System.nanoTime();
        }

        private synchronized void finish(int count) {
            for (int i = 0; i < count; i++) {
                Waiting done = queue.removeFirst();
                bytes -= done.bytes();
                breaks -= queue.isEmpty() || sameTable(done, queue.getFirst()) ? 0 : 1;
            }
            notifyAll();
        }

        private static boolean sameTable(Waiting one, Waiting other) {
            return Objects.equals(
                    one.change().origin().table(), other.change().origin().table());
        }
    }
}
