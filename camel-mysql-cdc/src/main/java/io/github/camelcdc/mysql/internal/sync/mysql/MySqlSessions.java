package io.github.camelcdc.mysql.internal.sync.mysql;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlModes;
import io.github.camelcdc.mysql.internal.sync.mysql.watch.WatchTriggers;
import io.github.camelcdc.mysql.internal.sync.product.SessionDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets up sessions on MySQL and MariaDB, and marks them with GET_LOCK. */
record MySqlSessions(boolean mariaDb) implements SessionDialect {
    private static final int TABLES_PER_QUERY = 256;
    private static final int NO_SUCH_SESSION = 1094;

    @Override
    public SqlBuilder setUpSession(Connection connection) throws SQLException {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("sql_mode", "'" + MySqlModes.STRICT + "'");
        // Warnings are told apart by their text.
        settings.put("lc_messages", "'en_US'");
        settings.put("time_zone", "'+00:00'");
        settings.put("foreign_key_checks", "0");
        settings.put("unique_checks", "1");
        settings.put("sql_safe_updates", "0");
        settings.put("sql_auto_is_null", "0");
        settings.put("sql_select_limit", "18446744073709551615");
        settings.put("sql_big_selects", "1");
        // For a long list of values the server would trust its statistics, which lag behind a copy, and scan the table.
        settings.put("eq_range_index_dive_limit", "0");
        settings.put("completion_type", "'NO_CHAIN'");
        settings.put("innodb_lock_wait_timeout", "20");
        settings.put("lock_wait_timeout", "20");
        settings.put("wait_timeout", "2147483");
        settings.put(mariaDb ? "max_statement_time" : "max_execution_time", "0");
        if (mariaDb) {
            settings.put("check_constraint_checks", "0");
        }
        if (mariaDb || maySetStrictMode(connection)) {
            // Strict mode refuses a table whose rows could be too long, although the source's rows fit.
            settings.put("innodb_strict_mode", "0");
        }
        StringJoiner save = new StringJoiner(", ", "SET ", "");
        StringJoiner set = new StringJoiner(", ", "SET ", "");
        StringJoiner restore = new StringJoiner(", ", "SET ", "");
        settings.forEach((name, value) -> {
            save.add("@mysql_cdc_" + name + " = @@session." + name);
            set.add(name + " = " + value);
            restore.add(name + " = @mysql_cdc_" + name);
        });
        set.add(WatchTriggers.OWN_SESSION + " = 1");
        restore.add(WatchTriggers.OWN_SESSION + " = NULL");
        Sql.execute(connection, save.toString());
        Sql.execute(connection, set.toString());
        requireExactText(connection);
        return SqlBuilder.of(restore.toString());
    }

    /** From 8.0.26 on, that takes SESSION_VARIABLES_ADMIN. */
    private boolean maySetStrictMode(Connection connection) throws SQLException {
        try {
            Sql.execute(connection, "SET innodb_strict_mode = @@session.innodb_strict_mode");
            return true;
        } catch (SQLException e) {
            if (MySqlFaults.classify(e) != TargetFault.GRANT) {
                throw e;
            }
            return false;
        }
    }

    /** If a session began under NO_BACKSLASH_ESCAPES, Connector/J may send a text as bytes, which the server does not convert. */
    private static void requireExactText(Connection connection) throws SQLException {
        record Received(String charset, int length) {}
        String text = "é\\";
        Received received = Sql.one(
                connection,
                "SELECT @@character_set_client, CHAR_LENGTH(?)",
                row -> new Received(row.getString(1), row.getInt(2)),
                text);
        if (!received.charset().equals("utf8mb4")) {
            throw new CaptureException("The target's connections use the character set " + received.charset()
                    + ", which cannot carry every text. Set characterEncoding=UTF-8 in their URL");
        }
        if (received.length() != text.length()) {
            throw new CaptureException(
                    "The target's connections begin with NO_BACKSLASH_ESCAPES in sql_mode, under which their driver"
                            + " changes text. Set sessionVariables=sql_mode=STRICT_ALL_TABLES in their URL");
        }
    }

    @Override
    public SqlBuilder markSession(Connection connection, String owner, int slot) throws SQLException {
        SqlBuilder.of("DO GET_LOCK(?, 0)", lockName(owner, slot)).update(connection);
        return SqlBuilder.of("DO RELEASE_LOCK(?)", lockName(owner, slot));
    }

    @Override
    public void markTables(Connection connection, List<TableId> tables) throws SQLException {
        SqlBuilder locks = SqlBuilder.of("DO 0");
        tables.forEach(table -> locks.append(", GET_LOCK(?, 0)", lockName(table)));
        locks.update(connection);
    }

    @Override
    public List<TableId> markedTables(Connection connection, List<TableId> tables) throws SQLException {
        List<TableId> marked = new ArrayList<>();
        for (List<TableId> batch : Batches.of(tables, TABLES_PER_QUERY)) {
            SqlBuilder query = SqlBuilder.of("SELECT CONCAT(''");
            batch.forEach(table -> query.append(", IS_FREE_LOCK(?)", lockName(table)));
            String free =
                    query.append(")").list(connection, row -> row.getString(1)).get(0);
            IntStream.range(0, batch.size()).filter(i -> free.charAt(i) == '0').forEach(i -> marked.add(batch.get(i)));
        }
        return marked;
    }

    @Override
    public void endSessions(Connection connection, String owner, int slots) throws SQLException {
        for (long id : sessionsOf(connection, owner, slots)) {
            try {
                // ProxySQL takes a KILL of a plain number for one of its own sessions, and passes this form on.
                Sql.execute(connection, "KILL (" + id + ')');
            } catch (SQLException e) {
                if (e.getErrorCode() != NO_SUCH_SESSION) {
                    throw e;
                }
            }
        }
    }

    @Override
    public boolean hasSessions(Connection connection, String owner, int slots) throws SQLException {
        return !sessionsOf(connection, owner, slots).isEmpty();
    }

    private static List<Long> sessionsOf(Connection connection, String owner, int slots) throws SQLException {
        SqlBuilder holders = SqlBuilder.of("SELECT CONCAT_WS(',', 0");
        IntStream.range(0, slots)
                .forEach(slot -> holders.append(", NULLIF(IS_USED_LOCK(?), CONNECTION_ID())", lockName(owner, slot)));
        String ids =
                holders.append(")").list(connection, row -> row.getString(1)).get(0);
        return Stream.of(ids.split(",")).skip(1).map(Long::valueOf).toList();
    }

    private static String lockName(TableId table) {
        return "mysql-cdc-writer:" + Digests.sha256(table.quoted(), 16);
    }

    private static String lockName(String owner, int slot) {
        return "mysql-cdc:" + owner + ':' + slot;
    }
}
