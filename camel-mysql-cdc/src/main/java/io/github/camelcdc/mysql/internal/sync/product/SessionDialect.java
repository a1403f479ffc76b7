package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * How a product's sessions are set up, and marked with locks by which other processes can find them. It has no state, and is thread-safe.
 */
public interface SessionDialect {
    /** Throws if a proxy or pooler in front of the server does not give each connection a session of its own. */
    default void requireOwnSessions(Connection connection, Opener other) throws SQLException {}

    /** Opens a further connection to the target. */
    interface Opener {
        Connection open() throws SQLException;
    }

    /**
     * Sets up a session, overriding every server default that could affect a write. Returns the statement that undoes
     * it.
     */
    SqlBuilder setUpSession(Connection connection) throws SQLException;

    /**
     * Marks a session, so that {@link #endSessions} finds it, and returns the statement that undoes it. Each live
     * session has its own slot.
     */
    SqlBuilder markSession(Connection connection, String owner, int slot) throws SQLException;

    /** Takes a lock on each table's name until the session ends, unless it would have to wait. Any account can see these locks. */
    void markTables(Connection connection, List<TableId> tables) throws SQLException;

    /** Those of the tables that some session has {@linkplain #markTables marked}. */
    List<TableId> markedTables(Connection connection, List<TableId> tables) throws SQLException;

    /** Ends an owner's other sessions, as far as the account may. */
    void endSessions(Connection connection, String owner, int slots) throws SQLException;

    /** Whether an owner has a session. */
    boolean hasSessions(Connection connection, String owner, int slots) throws SQLException;

    /** Drops a session's prepared statements, if the server would keep the types that their values had before DDL. */
    default void forgetStatements(Connection connection) throws SQLException {}
}
