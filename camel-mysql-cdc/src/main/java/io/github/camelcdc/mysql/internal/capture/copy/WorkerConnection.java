package io.github.camelcdc.mysql.internal.capture.copy;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A worker's connection: its own, or one of a locked window's. One thread uses it. */
final class WorkerConnection implements AutoCloseable {
    private static final String SAVEPOINT = "before_pages";

    private final Source source;
    private final boolean windowed;
    private final boolean readView;
    private @Nullable Connection connection;

    private WorkerConnection(Source source, @Nullable Connection connection, boolean readView) {
        this.source = source;
        this.connection = connection;
        this.windowed = connection != null;
        this.readView = readView;
    }

    /** For fenced pages. It connects at first use. */
    static WorkerConnection fenced(Source source) {
        return new WorkerConnection(source, null, false);
    }

    /** On a connection that holds the lock on the tables that it reads. */
    static WorkerConnection locked(Source source, Connection connection) {
        return new WorkerConnection(source, connection, false);
    }

    /** On a connection that has just opened a consistent snapshot. */
    static WorkerConnection inSnapshot(Source source, Connection connection) throws SQLException {
        Sql.execute(connection, "SAVEPOINT " + SAVEPOINT);
        return new WorkerConnection(source, connection, true);
    }

    /** Whether all that it reads is true at the window's position. */
    boolean windowed() {
        return windowed;
    }

    /** Whether writers wait for it, so that it must not be throttled. */
    boolean holdsLock() {
        return windowed && !readView;
    }

    /** The JDBC connection, which is opened at first use. */
    Connection jdbc() throws SQLException {
        if (connection == null) {
            connection = source.connect();
            // The rare locking read then takes no gap locks, and gives way to a long transaction.
            Sql.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            Sql.execute(connection, "SET SESSION innodb_lock_wait_timeout = 1");
        }
        return connection;
    }

    /** The JDBC connection on which a query is running. */
    Connection current() {
        return requireNonNull(connection);
    }

    /** Drops a snapshot's metadata locks: an ALTER that queued behind them would block the table's writers. */
    void releaseTables() throws SQLException {
        if (readView) {
            Sql.execute(jdbc(), "ROLLBACK TO SAVEPOINT " + SAVEPOINT);
        }
    }

    /** Ends whatever the connection is doing. One for fenced pages connects again at its next use. */
    @Override
    public void close() {
        if (connection != null) {
            source.abort(connection);
            connection = null;
        }
    }
}
