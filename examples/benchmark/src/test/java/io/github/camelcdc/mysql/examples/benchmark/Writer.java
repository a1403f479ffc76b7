package io.github.camelcdc.mysql.examples.benchmark;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Commits 1,000 single-row updates a second, all over the plain table. Each sets {@code weight} to the time. */
final class Writer implements AutoCloseable {
    private static final long PERIOD_NANOS = 1_000_000;
    private static final long MAX_CATCH_UP_NANOS = 50 * PERIOD_NANOS;
    /** A prime, so that every row has its turn before any has a second. */
    private static final long STRIDE = 1_000_003;

    private final CompletableFuture<Void> writing;
    private volatile boolean closed;

    Writer(int port, int rows) {
        writing = CompletableFuture.runAsync(() -> write(port, rows), work -> new Thread(work, "writer").start());
    }

    static long nowMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    @Override
    public void close() {
        closed = true;
        writing.join();
    }

    private void write(int port, int rows) {
        try (Connection connection = Server.connect(port, DataSet.PLAIN.database());
                PreparedStatement update = connection.prepareStatement("UPDATE orders SET weight = ? WHERE id = ?")) {
            long due = System.nanoTime();
            for (long count = 0; !closed; count++) {
                update.setLong(1, nowMicros());
                update.setLong(2, count * STRIDE % rows + 1);
                update.executeUpdate();
                due = Math.max(due + PERIOD_NANOS, System.nanoTime() - MAX_CATCH_UP_NANOS);
                LockSupport.parkNanos(due - System.nanoTime());
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
