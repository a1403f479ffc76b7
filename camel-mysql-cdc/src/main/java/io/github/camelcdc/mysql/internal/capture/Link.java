package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A worker's connection: its own, or one of a locked window's. One thread uses it. */
final class Link implements AutoCloseable {
    private static final String SAVEPOINT = "before_pages";

    private final Source source;
    private final boolean windowed;
    private final boolean readView;
    private @Nullable Connection connection;

    private Link(Source source, @Nullable Connection connection, boolean readView) {
        this.source = source;
        this.connection = connection;
        this.windowed = connection != null;
        this.readView = readView;
    }

    /** For fenced pages. It connects at first use. */
    static Link fenced(Source source) {
        return new Link(source, null, false);
    }

    /** On a connection that holds the lock on the tables that it reads. */
    static Link locked(Source source, Connection connection) {
        return new Link(source, connection, false);
    }

    /** On a connection that has just opened a consistent snapshot. */
    static Link inSnapshot(Source source, Connection connection) throws SQLException {
        Sql.execute(connection, "SAVEPOINT " + SAVEPOINT);
        return new Link(source, connection, true);
    }

    /** Whether all that it reads is true at the window's position. */
    boolean windowed() {
        return windowed;
    }

    /** Whether writers wait for it, so that it must not be throttled. */
    boolean holdsLock() {
        return windowed && !readView;
    }

    Connection connection() throws SQLException {
        if (connection == null) {
            connection = source.connect();
            // The rare locking read then takes no gap locks, and gives way to a long transaction.
            Sql.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            Sql.execute(connection, "SET SESSION innodb_lock_wait_timeout = 1");
        }
        return connection;
    }

    /** Drops a snapshot's metadata locks: an ALTER that queued behind them would block the table's writers. */
    void releaseTables() throws SQLException {
        if (readView) {
            Sql.execute(connection(), "ROLLBACK TO SAVEPOINT " + SAVEPOINT);
        }
    }

    /** Ends whatever the connection is doing. A fenced link connects again at its next use. */
    @Override
    public void close() {
        if (connection != null) {
            source.abort(connection);
            connection = null;
        }
    }
}
