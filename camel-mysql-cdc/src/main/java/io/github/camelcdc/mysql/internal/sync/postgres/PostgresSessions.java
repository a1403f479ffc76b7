package io.github.camelcdc.mysql.internal.sync.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.handover.TriggerWatch;
import io.github.camelcdc.mysql.internal.sync.product.SessionDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Sets up sessions on PostgreSQL, and marks them with advisory locks. */
final class PostgresSessions implements SessionDialect {
    /** The settings of our sessions. Those that an older server does not know are left out. */
    private static final Map<String, String> SETTINGS = Map.of(
            "transaction_timeout", "0",
            "idle_session_timeout", "0",
            "statement_timeout", "0",
            "lock_timeout", "20s",
            "idle_in_transaction_session_timeout", "0",
            "standard_conforming_strings", "on",
            "extra_float_digits", "3");

    /**
     * A pooler in transaction mode lends one server process to several connections in turn. Our settings and locks would
     * then stay behind in the application's sessions. Two connections that take turns show it.
     */
    @Override
    public void requireOwnSessions(Connection connection, Opener other) throws SQLException {
        int process = processOf(connection);
        if (PostgresCopy.isDirectlyConnectedTo(connection, process)) {
            return;
        }
        try (Connection second = other.open()) {
            if (processOf(connection) != process || processOf(second) == process || processOf(connection) != process) {
                throw new CaptureException(
                        "The target is reached through a pooler in transaction mode, which would pass the"
                                + " capture's settings and locks on to other clients. Connect to PostgreSQL itself, or use a pool with"
                                + " pool_mode = session");
            }
        }
    }

    private static int processOf(Connection connection) throws SQLException {
        int process = Sql.one(connection, "SELECT pg_backend_pid()", row -> row.getInt(1));
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
        return process;
    }

    @Override
    public SqlBuilder setUpSession(Connection connection) throws SQLException {
        SqlBuilder set = SqlBuilder.of(
                "SELECT name, current_setting(name), set_config(name, ours, false) FROM (VALUES (NULL, NULL)");
        SETTINGS.forEach((name, value) -> set.append(", (?, ?)", name, value));
        SqlBuilder restore = SqlBuilder.of("SELECT 1");
        set.append(") AS wanted (name, ours) WHERE current_setting(name, true) IS NOT NULL")
                .list(
                        connection,
                        row -> restore.append(", set_config(?, ?, false)", row.getString(1), row.getString(2)));
        return restore;
    }

    @Override
    public SqlBuilder markSession(Connection connection, String owner, int slot) throws SQLException {
        SqlBuilder.of(
                        "SELECT pg_advisory_lock_shared(?), set_config(?, 'on', false)",
                        lockOf(owner),
                        TriggerWatch.OWN_SESSION)
                .update(connection);
        return SqlBuilder.of(
                "SELECT pg_advisory_unlock_shared(?), set_config(?, '', false)",
                lockOf(owner),
                TriggerWatch.OWN_SESSION);
    }

    @Override
    public void markTables(Connection connection, List<TableId> tables) throws SQLException {
        SqlBuilder locks = SqlBuilder.of("SELECT 0");
        tables.forEach(table -> locks.append(", pg_try_advisory_lock_shared(?)", lockOf(Quoting.table(table))));
        locks.update(connection);
    }

    @Override
    public List<TableId> markedTables(Connection connection, List<TableId> tables) throws SQLException {
        Set<Long> held = Set.copyOf(Sql.list(connection, """
                SELECT classid::bigint << 32 | objid::bigint FROM pg_locks JOIN pg_database d ON d.oid = database
                WHERE locktype = 'advisory' AND objsubid = 1 AND datname = current_database()""", row -> row.getLong(1)));
        return tables.stream()
                .filter(table -> held.contains(lockOf(Quoting.table(table))))
                .toList();
    }

    @Override
    public void endSessions(Connection connection, String owner, int slots) throws SQLException {
        SqlBuilder.of(
                        "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1"
                                + " AND (classid::bigint << 32 | objid::bigint) = ? AND pid <> pg_backend_pid()",
                        lockOf(owner))
                .update(connection);
    }

    @Override
    public boolean hasSessions(Connection connection, String owner, int slots) throws SQLException {
        return !SqlBuilder.of(
                        "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = ?",
                        lockOf(owner))
                .list(connection, row -> true)
                .isEmpty();
    }

    private static long lockOf(String owner) {
        return UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).getMostSignificantBits();
    }

    /** The driver notices this statement, and prepares its own anew. */
    @Override
    public void forgetStatements(Connection connection) throws SQLException {
        Sql.execute(connection, "DEALLOCATE ALL; COMMIT");
    }
}
