package io.github.camelcdc.mysql.internal.sync.mysql;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.source.MultiStatements;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.source.Tls;
import io.github.camelcdc.mysql.internal.source.Topology;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.FoldedColumns;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlDdl;
import io.github.camelcdc.mysql.internal.sync.mysql.handover.MySqlHandover;
import io.github.camelcdc.mysql.internal.sync.mysql.types.JsonNumbers;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlModes;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlValues;
import io.github.camelcdc.mysql.internal.sync.mysql.types.ParsedText;
import io.github.camelcdc.mysql.internal.sync.mysql.watch.WatchTriggers;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverDialect;
import io.github.camelcdc.mysql.internal.sync.product.JsonEscapes;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB as a target. */
public final class MySqlDialect extends TargetDialect {
    private static final int OVERFLOW = 1690;
    private static final int NO_SUCH_SESSION = 1094;
    private static final int TABLES_PER_QUERY = 256;

    private static final Pattern NAMED_LOCKS_REFUSED = Pattern.compile("prohibits use of GET_LOCK|support 'GET_LOCK");

    /** As in {@code Duplicate entry 'x' for key 'code'} and {@code Incorrect integer value: 'x' for column 'n'}. */
    private static final Pattern QUOTED_VALUE =
            Pattern.compile("(?s)(?<=entry |value: |string: )'(.*'(?= for (key|column|function) )|.*)");

    private final boolean mariaDb;

    MySqlDialect(boolean mariaDb) {
        this.mariaDb = mariaDb;
    }

    @Override
    public DdlDialect ddl(Connection connection) throws SQLException {
        return MySqlDdl.read(connection, this);
    }

    @Override
    public HandoverDialect handover() {
        return new MySqlHandover(this);
    }

    @Override
    public TargetGrants grants(Connection connection) throws SQLException {
        return new MySqlGrants(connection, mariaDb);
    }

    @Override
    public String checkpointColumns() {
        return "(capture VARCHAR(191) PRIMARY KEY, owner VARCHAR(36) NOT NULL, revision BIGINT NOT NULL,"
                + " saved_at TIMESTAMP NULL, checkpoint LONGTEXT) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
    }

    @Override
    public String overwriteRecordClause() {
        return " ON DUPLICATE KEY UPDATE target_table = VALUES(target_table), content = VALUES(content)";
    }

    /** The server prepares only single statements, so the driver binds the values. */
    @Override
    public boolean sendTogether(Connection connection, SqlBuilder statements) throws SQLException {
        return MultiStatements.run(connection, driver -> statements.updateBy(driver::clientPrepareStatement));
    }

    @Override
    public Optional<String> relationTo(Connection target, Source source) {
        return source.query(jdbc -> {
            if (Topology.areOneServer(jdbc, target)) {
                return Optional.of("the source's own server");
            } else if (Topology.replicatesFrom(jdbc, target, false)) {
                return Optional.of("the primary from which the source replicates");
            }
            return Topology.replicatesFrom(target, jdbc, true)
                    ? Optional.of("a running replica of the source")
                    : Optional.empty();
        });
    }

    @Override
    public boolean isEncrypted(Connection connection) throws SQLException {
        return Tls.isEncrypted(connection);
    }

    @Override
    public String strictestTls() {
        return "sslMode=VERIFY_IDENTITY";
    }

    @Override
    public @Nullable Sender senderOn(Connection connection, String url) throws SQLException {
        return WriteChannel.of(connection, url);
    }

    @Override
    public Pattern quotedValue() {
        return QUOTED_VALUE;
    }

    @Override
    public boolean hidesNegativeZero() {
        return mariaDb;
    }

    @Override
    public boolean updatesColumnsFaster() {
        return true;
    }

    /** MySQL 5.7 takes a CASE of texts and NULLs for bytes. */
    @Override
    public void appendCase(SqlBuilder sql, TargetColumn column, Runnable branches) {
        boolean text = column.source().charset() != null;
        sql.append(text ? "CONVERT(CASE " : "CASE ");
        branches.run();
        sql.append(text ? " END USING utf8mb4)" : " END");
    }

    @Override
    public void appendSameInIndex(SqlBuilder sql, TargetColumn column, int prefix, @Nullable Object value) {
        String name = quote(column.name());
        appendValue(
                sql.append(prefix == 0 ? name + " = " : "LEFT(" + name + ", " + prefix + ") = LEFT("), column, value);
        sql.append(prefix == 0 ? "" : ", " + prefix + ")");
    }

    /** MySQL does not seek by a comparison of tuples, so it is spelt out column by column. */
    @Override
    public void appendKeyBound(SqlBuilder sql, List<TargetColumn> key, String operator, Object[] values) {
        int last = values.length - 1;
        for (int i = 0; i < last; i++) {
            String name = quote(key.get(i).name());
            sql.append("(" + name + ' ' + operator.charAt(0) + " ? OR " + name + " = ? AND ", values[i], values[i]);
        }
        sql.append(quote(key.get(last).name()) + ' ' + operator + " ?" + ")".repeat(last), values[last]);
    }

    @Override
    public String quote(String identifier) {
        return Names.quote(identifier);
    }

    @Override
    public void appendValue(SqlBuilder sql, TargetColumn column, @Nullable Object value) {
        if (ParsedText.typeOf(column) != ColumnType.JSON || !(value instanceof String document)) {
            sql.bind(value == null ? null : MySqlValues.bindable(column.source(), value));
        } else if (!mariaDb) {
            JsonNumbers.append(sql, JsonEscapes.valid(document));
        } else {
            sql.bind(JsonEscapes.valid(document));
        }
    }

    @Override
    public void appendSame(SqlBuilder sql, TargetColumn column, @Nullable Object value) {
        String name = quote(column.name());
        ColumnType type = ParsedText.typeOf(column);
        if (value == null) {
            // IS NULL would also find the zero dates of a NOT NULL column.
            sql.append(name + " <=> NULL");
        } else if (type == ColumnType.JSON && !mariaDb) {
            appendValue(sql.append("CAST(" + name + " AS BINARY) = CAST(CAST("), column, value);
            sql.append(" AS JSON) AS BINARY)");
        } else if (type == ColumnType.GEOMETRY || type == ColumnType.VECTOR) {
            appendValue(sql.append("CONCAT(" + name + ") = "), column, value);
        } else if (type == ColumnType.JSON || column.source().charset() != null) {
            if (type == ColumnType.CHAR || type == ColumnType.VARCHAR) {
                // This comparison lets an index find the rows.
                appendValue(sql.append(name + " = "), column, value);
                sql.append(" AND ");
            }
            appendValue(sql.append(exactText(column) + " = CAST("), column, value);
            sql.append(" AS BINARY)");
        } else {
            appendValue(sql.append(name + " = "), column, value);
        }
    }

    @Override
    public String exactText(TargetColumn column) {
        return "CAST(CONVERT(" + quote(column.name()) + " USING utf8mb4) AS BINARY)";
    }

    @Override
    public String foldedText(Connection connection, TableId table, TargetColumn column) throws SQLException {
        return FoldedColumns.find(connection, table, column);
    }

    @Override
    public List<String> dropFoldedIndexes(TableId name, ExistingTable table) {
        return FoldedColumns.drop(name, table);
    }

    /** MySQL's estimates may still favour a scan, which would be repeated for each piece of a large cascade. */
    @Override
    public String indexHint(TableId table) {
        return mariaDb || table.table().matches("(?s).*[*?`].*") ? "" : "/*+ INDEX(" + quote(table.table()) + ") */ ";
    }

    /** InnoDB shows no row id, so this is a digest of the values. A FLOAT by itself is printed with only six digits. */
    @Override
    public String locator(List<TargetColumn> columns) {
        return columns.stream()
                .map(column -> quote(column.name())
                        + (column.source().type() == ColumnType.FLOAT
                                        || column.source().type() == ColumnType.DOUBLE
                                ? " * 1e0"
                                : ""))
                .map(value -> "IFNULL(SHA2(CAST(CONCAT(" + value + ") AS BINARY), 224), '-')")
                .collect(Collectors.joining(", ", "SHA2(CONCAT(", "), 224)"));
    }

    @Override
    public boolean locatesEachCopy() {
        return false;
    }

    /** From 8.0 on, MySQL matches no TIME with a list of several placeholders. */
    @Override
    public boolean findsByList(TargetColumn column) {
        return column.source().type() != ColumnType.TIME;
    }

    @Override
    public String select(TargetColumn column) {
        return MySqlValues.select(quote(column.name()), column.source().type());
    }

    @Override
    public @Nullable Object read(ResultSet row, int place, TargetColumn column) throws SQLException {
        return MySqlValues.read(row, place, column.source());
    }

    @Override
    public @Nullable Unfit check(TargetColumn column, Object value) {
        return null;
    }

    /**
     * The server would also update a row that has one of the other unique values, and so lose that row. There is no way to
     * raise an error in an expression, so the first assignment overflows for a row with another key.
     */
    @Override
    public String overwriteClause(TargetTable table, List<TargetColumn> columns) {
        String otherKey = table.key().stream()
                .filter(column -> !column.generated())
                .map(column -> quote(column.name()))
                .map(name -> name + " <> VALUES(" + name + ')')
                .collect(Collectors.joining(" OR "));
        StringJoiner clause = new StringJoiner(", ", " ON DUPLICATE KEY UPDATE ", "");
        if (!table.uniqueColumns().isEmpty() && !otherKey.isEmpty()) {
            String first = quote(columns.get(0).name());
            clause.add(first + " = IF(~0 + (" + otherKey + "), VALUES(" + first + "), VALUES(" + first + "))");
        }
        columns.stream()
                .map(column -> quote(column.name()))
                .forEach(name -> clause.add(name + " = VALUES(" + name + ')'));
        return clause.toString();
    }

    @Override
    public SqlBuilder deleteSome(TargetTable table, Consumer<SqlBuilder> condition, long limit) {
        SqlBuilder sql = SqlBuilder.of("DELETE FROM " + quote(table.name()) + " WHERE ");
        condition.accept(sql);
        return sql.append(" LIMIT ?", limit);
    }

    /** An ENUM holds the empty text where a source outside strict mode was given a label that it lacks. */
    @Override
    public boolean needsLenience(TargetColumn column, @Nullable Object value) {
        return column.source().type() == ColumnType.ENUM
                && "".equals(value)
                && !column.source().members().contains("");
    }

    @Override
    public long runLeniently(Connection connection, TargetTable table, SqlBuilder sql, int values) throws SQLException {
        return MySqlModes.runLeniently(connection, table, sql, values);
    }

    @Override
    public boolean isFaultOfExpression(SQLException fault, TargetTable table) {
        return MySqlModes.isOfExpression(fault.getErrorCode(), String.valueOf(fault.getMessage()), table);
    }

    @Override
    public String defaultSchemaQuery() {
        return "SELECT DATABASE()";
    }

    /** The URL decides the default database, so nothing on the server can move it. */
    @Override
    public List<String> schemasToSearchFor(Connection connection, String table) {
        return List.of();
    }

    /** Our sessions have foreign keys off. Nothing turns a trigger off, so a table that has one is refused, except for {@link WatchTriggers}. */
    @Override
    public Map<TableId, String> suspendLogic(Connection connection, List<TableId> tables, boolean writing)
            throws SQLException {
        Map<TableId, List<String>> triggers = new HashMap<>();
        for (List<TableId> ofDatabase : tables.stream()
                .collect(Collectors.groupingBy(TableId::database))
                .values()) {
            for (int from = 0; from < ofDatabase.size(); from += TABLES_PER_QUERY) {
                List<TableId> piece = ofDatabase.subList(from, Math.min(ofDatabase.size(), from + TABLES_PER_QUERY));
                SqlBuilder query = SqlBuilder.of(
                                "SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, TRIGGER_NAME FROM information_schema.TRIGGERS"
                                        + " WHERE INSTR(TRIGGER_NAME, ?) <> 1 AND EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE IN ",
                                StoredObjects.WATCH_PREFIX,
                                piece.get(0).database())
                        .bindList(piece.stream().map(TableId::table).toList());
                // Naming a table takes its metadata lock, for which a CREATE TRIGGER has to wait. It is a writer's lock
                // at
                // once, because a reader that turns writer deadlocks with an online ALTER that has come between.
                (writing ? piece : List.<TableId>of())
                        .forEach(table -> query.append(" UNION ALL (SELECT NULL, NULL, NULL FROM " + quote(table)
                                + " WHERE FALSE FOR UPDATE)"));
                query.list(
                        connection,
                        row -> triggers.computeIfAbsent(
                                        new TableId(row.getString(1), row.getString(2)), unused -> new ArrayList<>())
                                .add(row.getString(3)));
            }
        }
        return tables.stream()
                .filter(triggers::containsKey)
                .collect(Collectors.toMap(
                        table -> table,
                        table -> "The target's table " + table + " has the triggers "
                                + Names.some(requireNonNull(triggers.get(table)))
                                + ", which would do again what the source's have done. Drop them until the cut-over"));
    }

    @Override
    public boolean mayTruncate(Connection connection, TableId table) {
        return true;
    }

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
            if (classify(e) != TargetFault.GRANT) {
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
        for (int from = 0; from < tables.size(); from += TABLES_PER_QUERY) {
            List<TableId> piece = tables.subList(from, Math.min(tables.size(), from + TABLES_PER_QUERY));
            SqlBuilder query = SqlBuilder.of("SELECT CONCAT(''");
            piece.forEach(table -> query.append(", IS_FREE_LOCK(?)", lockName(table)));
            String free =
                    query.append(")").list(connection, row -> row.getString(1)).get(0);
            IntStream.range(0, piece.size()).filter(i -> free.charAt(i) == '0').forEach(i -> marked.add(piece.get(i)));
        }
        return marked;
    }

    private static String lockName(TableId table) {
        return "mysql-cdc-writer:" + Digests.sha256(table.quoted(), 16);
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

    /** With this size Connector/J holds one row at a time, and with any other all of them. */
    @Override
    public int fetchSize(int rows) {
        return Integer.MIN_VALUE;
    }

    private static List<Long> sessionsOf(Connection connection, String owner, int slots) throws SQLException {
        SqlBuilder holders = SqlBuilder.of("SELECT CONCAT_WS(',', 0");
        IntStream.range(0, slots)
                .forEach(slot -> holders.append(", NULLIF(IS_USED_LOCK(?), CONNECTION_ID())", lockName(owner, slot)));
        String ids =
                holders.append(")").list(connection, row -> row.getString(1)).get(0);
        return Stream.of(ids.split(",")).skip(1).map(Long::valueOf).toList();
    }

    private static String lockName(String owner, int slot) {
        return "mysql-cdc:" + owner + ':' + slot;
    }

    @Override
    public TargetFault classify(SQLException fault) {
        String state = String.valueOf(fault.getSQLState());
        if (String.valueOf(fault.getMessage()).contains("max_allowed_packet")) {
            return TargetFault.PACKET;
        } else if (NAMED_LOCKS_REFUSED
                .matcher(String.valueOf(fault.getMessage()))
                .find()) {
            return TargetFault.NAMED_LOCKS;
        } else if (String.valueOf(fault.getMessage()).contains("wsrep_max_ws_")) {
            return TargetFault.TRANSACTION_SIZE;
        }
        return switch (fault.getErrorCode()) {
            case 1205, 1213, 1020, 1412, 1615, 1461, 3101 -> TargetFault.CONTENTION;
            case 1040, 1053, 1203, 1226, 1317, 1927, 3169, 4031, 1047, 1180, 1181 -> TargetFault.CONNECTION;
            case 1290, 1792, 1836, 1874, 1036, 3989 -> TargetFault.READ_ONLY;
            case 1021, 1114, 1030, 1026, 1878, 3 -> TargetFault.FULL;
            case 1041, 1206 -> TargetFault.MEMORY;
            case 1197, 3100 -> TargetFault.TRANSACTION_SIZE;
            case 1045, 1049, 1524 -> TargetFault.LOGIN;
            case 1044, 1095, 1142, 1143, 1227 -> TargetFault.GRANT;
            case 1054, 1146 -> TargetFault.MISSING;
            case 1062, 1586 -> TargetFault.DUPLICATE;
            case OVERFLOW ->
                String.valueOf(fault.getMessage()).contains("~") ? TargetFault.DUPLICATE : TargetFault.VALUE;
            case 1048, 1265, 1364, 1366, 3140, 3819, 4025, 3643 -> TargetFault.VALUE;
            default ->
                state.startsWith("22")
                        ? TargetFault.VALUE
                        : state.startsWith("08")
                                        || fault instanceof SQLTransientException
                                        || fault.getCause() instanceof IOException
                                ? TargetFault.CONNECTION
                                : TargetFault.OTHER;
        };
    }
}
