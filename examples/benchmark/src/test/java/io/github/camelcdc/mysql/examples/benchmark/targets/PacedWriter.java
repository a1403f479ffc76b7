package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Commits 1,000 single-row updates a second on the source, from its making until it has made enough or is closed. */
final class PacedWriter implements AutoCloseable {
    private static final long PERIOD_NANOS = 1_000_000;

    private final Orders orders;
    private final String assignment;
    private final IntToLongFunction id;
    private final AtomicLongArray sentNanos;
    private final AtomicInteger taken = new AtomicInteger();
    private final AtomicInteger committed = new AtomicInteger();
    private final CompletableFuture<Void> writing;
    private final long start = System.nanoTime();
    private volatile long lastCommit;
    private volatile boolean closed;

    /**
     * @param assignment what follows SET
     * @param id the row of each update, by the update's number from 0
     * @param connections one keeps the updates in order; more keep up the rate on a busy machine
     */
    PacedWriter(Orders orders, String assignment, IntToLongFunction id, int updates, int connections) {
        this.orders = orders;
        this.assignment = assignment;
        this.id = id;
        this.sentNanos = new AtomicLongArray(updates);
        this.writing = CompletableFuture.allOf(IntStream.range(0, connections)
                .mapToObj(number ->
                        CompletableFuture.runAsync(this::write, work -> new Thread(work, "writer-" + number).start()))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** The {@code nanoTime} just before that update, which commits by itself, was sent. */
    long sentNanos(int update) {
        return sentNanos.get(update);
    }

    double perSecond() {
        return committed.get() * 1e9 / (lastCommit - start);
    }

    @Override
    public void close() {
        closed = true;
        writing.join();
    }

    private void write() {
        try (Connection connection = orders.source().connect();
                PreparedStatement statement = connection.prepareStatement(
                        "UPDATE " + orders.table() + " SET " + assignment + " WHERE id = ?")) {
            for (int update = taken.getAndIncrement();
                    update < sentNanos.length() && !closed;
                    update = taken.getAndIncrement()) {
                LockSupport.parkNanos(start + update * PERIOD_NANOS - System.nanoTime());
                statement.setLong(1, id.applyAsLong(update));
                sentNanos.set(update, System.nanoTime());
                statement.executeUpdate();
                committed.incrementAndGet();
                lastCommit = System.nanoTime();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
