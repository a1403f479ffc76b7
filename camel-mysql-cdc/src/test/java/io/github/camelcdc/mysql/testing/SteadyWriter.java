package io.github.camelcdc.mysql.testing;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;

/** Commits single statements at a steady rate on one connection, until it is closed. It outlasts a server's restart. */
public final class SteadyWriter implements AutoCloseable {
    private static final long MAX_CATCH_UP_NANOS = 50_000_000;
    private static final long RECONNECT_PAUSE_NANOS = 50_000_000;
    private static final String INTERRUPTED_STATE = "70100";

    private final AtomicLong commits = new AtomicLong();
    private final CompletableFuture<Void> writing;
    private volatile boolean closed;

    /** Returns after the first commit. Each statement is made from the number of commits before it. */
    public SteadyWriter(TestServer server, String database, int perSecond, LongFunction<String> statement) {
        // Otherwise the driver asks before each statement whether the session is read-only.
        String jdbcUrl = server.jdbcUrl(database) + "&useLocalSessionState=true";
        writing = CompletableFuture.runAsync(
                () -> write(jdbcUrl, 1_000_000_000L / perSecond, statement),
                work -> new Thread(work, "steady-writer").start());
        TestCapture.await(() -> commits.get() > 0 || writing.isDone());
    }

    public long commits() {
        return commits.get();
    }

    @Override
    public void close() {
        closed = true;
        writing.join();
    }

    private void write(String jdbcUrl, long periodNanos, LongFunction<String> statement) {
        while (!closed) {
            try (Connection connection = DriverManager.getConnection(jdbcUrl)) {
                long due = System.nanoTime();
                while (!closed) {
                    Sql.execute(connection, statement.apply(commits.get()));
                    commits.incrementAndGet();
                    due = Math.max(due + periodNanos, System.nanoTime() - MAX_CATCH_UP_NANOS);
                    LockSupport.parkNanos(due - System.nanoTime());
                }
            } catch (SQLException e) {
                if (!isLostServer(e)) {
                    throw new IllegalStateException(e);
                }
                LockSupport.parkNanos(RECONNECT_PAUSE_NANOS);
            }
        }
    }

    private static boolean isLostServer(SQLException e) {
        String state = String.valueOf(e.getSQLState());
        return state.startsWith("08") || state.equals(INTERRUPTED_STATE);
    }
}
