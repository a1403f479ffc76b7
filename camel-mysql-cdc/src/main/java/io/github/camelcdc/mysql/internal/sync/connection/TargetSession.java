package io.github.camelcdc.mysql.internal.sync.connection;

import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC connection with our session settings. It remembers the original settings, to restore them before it returns to
 * an application's pool.
 */
public final class TargetSession {
    /** PostgreSQL has room for only a few thousand locks in all. */
    private static final int MOST_MARKED_TABLES = 256;

    private final Set<TableId> marked = new HashSet<>();
    private final boolean pooled;
    private final Connection connection;
    private final TargetDialect dialect;
    private final int slot;
    private final boolean usualAutoCommit;
    private final int usualIsolation;
    private final int usualTimeout;
    private final List<SqlBuilder> undo;
    private final TargetDialect.@Nullable Sender channel;
    private long changesSeen = -1;

    /**
     * @param url null for a connection from the application's pool
     */
    TargetSession(
            Connection connection,
            @Nullable String url,
            TargetDialect dialect,
            String owner,
            int slot,
            int timeoutMillis)
            throws SQLException {
        this.connection = connection;
        this.dialect = dialect;
        this.slot = slot;
        this.pooled = url == null;
        this.usualTimeout = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, timeoutMillis);
        this.usualAutoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
        this.usualIsolation = connection.getTransactionIsolation();
        // READ COMMITTED takes no gap locks, on which the writers of neighbouring pages would deadlock.
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        this.undo = List.of(
                dialect.sessions().setUpSession(connection), dialect.sessions().markSession(connection, owner, slot));
        this.channel = url == null ? null : dialect.senderOn(connection, url);
        connection.setAutoCommit(false);
    }

    Connection connection() {
        return connection;
    }

    TargetDialect dialect() {
        return dialect;
    }

    long write(SqlBuilder sql) throws SQLException {
        OptionalLong rows = channel == null ? OptionalLong.empty() : sql.trySendOn(channel);
        return rows.isPresent() ? rows.getAsLong() : sql.update(connection);
    }

    boolean bulkLoad(TargetTable table, List<TargetColumn> columns, List<@Nullable Object[]> rows) throws SQLException {
        return channel != null
                ? channel.tryLoad(table.name(), columns, rows)
                : dialect.bulkLoad(connection, table, columns, rows);
    }

    /** A connection from the application's pool is ours for one transaction only, so it marks nothing. */
    void markTables(List<TableId> tables) throws SQLException {
        List<TableId> unmarked = tables.stream()
                .filter(table -> !pooled && !marked.contains(table))
                .limit(Math.max(0, MOST_MARKED_TABLES - marked.size()))
                .toList();
        if (!unmarked.isEmpty()) {
            dialect.sessions().markTables(connection, unmarked);
            marked.addAll(unmarked);
        }
    }

    int slot() {
        return slot;
    }

    /**
     * Drops the prepared statements if the count of definition changes has moved since the last call. The first call
     * always does, because a pooled connection may have older statements.
     */
    void keepUpWith(long changes) throws SQLException {
        if (changes != changesSeen) {
            dialect.sessions().forgetStatements(connection);
            changesSeen = changes;
        }
    }

    /** Returns whether the connection still works. */
    boolean rollBack() {
        try {
            connection.rollback();
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    void restoreAndClose() {
        try {
            connection.setAutoCommit(true);
            for (SqlBuilder statement : undo) {
                statement.update(connection);
            }
            connection.setTransactionIsolation(usualIsolation);
            connection.setAutoCommit(usualAutoCommit);
            connection.setNetworkTimeout(Runnable::run, usualTimeout);
            connection.close();
        } catch (SQLException e) {
            discard(connection);
        }
    }

    /** Aborts a connection, even while another thread waits on it, so that no pool lends it again. */
    public static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException ignored) {
            // It is closed already.
        }
    }

    static void discard(Connection connection) {
        try (connection) {
            abort(connection);
        } catch (SQLException ignored) {
            // The pool has noticed the abort, which is what was wanted.
        }
    }
}
