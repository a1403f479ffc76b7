package io.github.camelcdc.mysql.internal.sync.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresDdl;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresHazards;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresIndexes;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresViews;
import io.github.camelcdc.mysql.internal.sync.postgres.handover.PostgresHandover;
import io.github.camelcdc.mysql.internal.sync.postgres.handover.TriggerWatch;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresConversion;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresValues;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PostgreSQL as a target. */
public final class PostgresDialect extends TargetDialect {
    /** Those that an older server does not know are left out. */
    private static final Map<String, String> SETTINGS = Map.of(
            "transaction_timeout", "0",
            "idle_session_timeout", "0",
            "statement_timeout", "0",
            "lock_timeout", "20s",
            "idle_in_transaction_session_timeout", "0",
            "standard_conforming_strings", "on",
            "extra_float_digits", "3");

    /** As in {@code invalid input syntax for type integer: "x"} and {@code value "x" is out of range}. Later lines quote whole rows. */
    private static final Pattern QUOTED_VALUE = Pattern.compile("(?s)(?<=value |: )\"(.*?\"(?= is out of range)|.*)");

    @Override
    public DdlDialect ddl(Connection connection) {
        return new PostgresDdl(this);
    }

    @Override
    public HandoverDialect handover() {
        return new PostgresHandover(this);
    }

    @Override
    public TargetGrants grants(Connection connection) throws SQLException {
        return new PostgresGrants(connection, this);
    }

    @Override
    public String checkpointColumns() {
        return "(capture VARCHAR(191) PRIMARY KEY, owner VARCHAR(36) NOT NULL, revision BIGINT NOT NULL,"
                + " saved_at TIMESTAMP WITH TIME ZONE, checkpoint TEXT)";
    }

    @Override
    public String overwriteRecordClause() {
        return " ON CONFLICT (capture, id) DO UPDATE SET target_table = EXCLUDED.target_table, content = EXCLUDED.content";
    }

    @Override
    public boolean sendTogether(Connection connection, SqlBuilder statements) throws SQLException {
        statements.update(connection);
        return true;
    }

    @Override
    public Optional<String> relationTo(Connection connection, Source source) {
        return Optional.empty();
    }

    @Override
    public boolean isEncrypted(Connection connection) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
                        row -> row.getBoolean(1))
                .contains(true);
    }

    @Override
    public String strictestTls() {
        return "sslmode=verify-full";
    }

    @Override
    public @Nullable Sender senderOn(Connection connection, String url) {
        return null;
    }

    @Override
    public Pattern quotedValue() {
        return QUOTED_VALUE;
    }

    @Override
    public boolean hidesNegativeZero() {
        return false;
    }

    /** The server writes a whole new version of the row either way. */
    @Override
    public boolean updatesColumnsFaster() {
        return false;
    }

    @Override
    public void appendCase(SqlBuilder sql, TargetColumn column, Runnable branches) {
        sql.append("CASE ");
        branches.run();
        sql.append(" END");
    }

    @Override
    public void appendSameInIndex(SqlBuilder sql, TargetColumn column, int prefix, @Nullable Object value) {
        appendValue(sql.append(quote(column.name()) + " = "), column, value);
    }

    @Override
    public void appendKeyBound(SqlBuilder sql, List<TargetColumn> key, String operator, Object[] values) {
        sql.append("(" + quote(key) + ") " + operator + ' ').bindList(List.of(values));
    }

    @Override
    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    @Override
    public void appendValue(SqlBuilder sql, TargetColumn column, @Nullable Object value) {
        Object converted = value == null ? null : PostgresValues.converted(column, value);
        sql.bind(
                converted == null || converted instanceof byte[]
                        ? converted
                        : new SqlBuilder.Untyped(PostgresValues.text(column.source(), converted)));
    }

    @Override
    public boolean findsByList(TargetColumn column) {
        return !column.merges();
    }

    /** The first comparison uses the index, and the second keeps another row's value in another letter case out. */
    @Override
    public void appendEquals(SqlBuilder sql, TargetColumn column, @Nullable Object value) {
        super.appendEquals(sql, column, value);
        if (column.merges()) {
            appendValue(sql.append(" AND " + quote(column.name()) + "::text = "), column, value);
        }
    }

    @Override
    public String exactText(TargetColumn column) {
        return '(' + quote(column.name()) + "::text COLLATE \"C\")";
    }

    @Override
    public String foldedText(Connection connection, TableId table, TargetColumn column) {
        return PostgresIndexes.folded(exactText(column));
    }

    @Override
    public List<String> dropFoldedIndexes(TableId name, ExistingTable table) {
        return table.indexes().stream()
                .filter(index -> index.name().startsWith(CascadeIndex.FOLDED_PREFIX))
                .map(index -> "DROP INDEX IF EXISTS " + quote(new TableId(name.database(), index.name())))
                .toList();
    }

    /**
     * Without statistics, as after a copy, the planner would scan the table for a long list of values. JIT is turned
     * off because the penalty on a scan that cannot be avoided would trigger it.
     */
    @Override
    public void insistOnIndexes(Connection connection, boolean insist) throws SQLException {
        String value = insist ? "off" : "DEFAULT";
        Sql.execute(connection, "SET LOCAL enable_seqscan = " + value + "; SET LOCAL jit = " + value);
    }

    /** The partitions of a table have the same ctids. */
    @Override
    public String locator(List<TargetColumn> columns) {
        return "(tableoid::text || ctid::text)";
    }

    @Override
    public boolean locatesEachCopy() {
        return true;
    }

    @Override
    public void appendLocated(SqlBuilder sql, List<TargetColumn> columns, List<String> locators) {
        sql.append(
                "ctid = ANY (?::tid[]) AND ",
                locators.stream()
                        .map(locator -> '"' + locator.substring(locator.indexOf('(')) + '"')
                        .collect(Collectors.joining(",", "{", "}")));
        super.appendLocated(sql, columns, locators);
    }

    /** The clause lets a row have its own value in an identity column that is GENERATED ALWAYS. */
    @Override
    public String insertInto(TableId table, List<TargetColumn> columns) {
        return super.insertInto(table, columns) + "OVERRIDING SYSTEM VALUE ";
    }

    @Override
    public void appendSame(SqlBuilder sql, TargetColumn column, @Nullable Object value) {
        String name = quote(column.name());
        if (value == null) {
            sql.append(name + " IS NULL");
        } else if (column.conversion() instanceof PostgresConversion conversion && !conversion.hasExactEquality()) {
            appendValue(sql.append(name + "::text = CAST("), column, value);
            sql.append(" AS " + conversion.type().replace("citext", "text") + ")::text");
        } else if (column.source().type() == ColumnType.JSON) {
            // As documents, 1 and 1.0 are equal.
            appendValue(sql.append(name + "::jsonb::text = "), column, value);
            sql.append("::jsonb::text");
        } else {
            appendValue(sql.append(name + " = "), column, value);
        }
    }

    @Override
    public String select(TargetColumn column) {
        return column.conversion() instanceof PostgresConversion conversion
                ? conversion.select(quote(column.name()))
                : PostgresValues.select(quote(column.name()), column.source().type());
    }

    @Override
    public @Nullable Object read(ResultSet row, int place, TargetColumn column) throws SQLException {
        if (column.conversion() instanceof PostgresConversion conversion) {
            String text = row.getString(place);
            return text == null ? null : conversion.read(text);
        }
        return PostgresValues.read(row, place, column.source());
    }

    @Override
    public @Nullable Unfit check(TargetColumn column, Object value) {
        return PostgresValues.check(column.source(), value);
    }

    @Override
    public @Nullable String unfitOnSource(Column column) {
        return PostgresHazards.conditionOf(column);
    }

    @Override
    public List<String> allowNull(Connection connection, TableId table, String column) throws SQLException {
        return Sql.list(
                connection,
                "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = ? AND attnotnull",
                row -> "ALTER TABLE " + quote(table) + " ALTER " + quote(column) + " DROP NOT NULL",
                quote(table),
                column);
    }

    /**
     * An integer of the key is the same already, and may be an identity that cannot be set. If citext takes another row's
     * key for this one's, the key is set to NULL, which fails the statement.
     */
    @Override
    public String overwriteClause(TargetTable table, List<TargetColumn> columns) {
        StringJoiner settings = new StringJoiner(", ", "UPDATE SET ", "").setEmptyValue("NOTHING");
        for (TargetColumn column : columns) {
            String name = quote(column.name());
            boolean key = table.key().contains(column);
            if (key && column.merges()) {
                settings.add("%1$s = CASE WHEN %2$s.%1$s::text = EXCLUDED.%1$s::text THEN EXCLUDED.%1$s END"
                        .formatted(name, quote(table.name())));
            } else if (!key || TypeCapacity.rangeOf(column.source()) == null) {
                settings.add(name + " = EXCLUDED." + name);
            }
        }
        return " ON CONFLICT (" + quote(table.key()) + ") DO " + settings;
    }

    @Override
    public SqlBuilder deleteSome(TargetTable table, Consumer<SqlBuilder> condition, long limit) {
        String name = quote(table.name());
        SqlBuilder sql = SqlBuilder.of(
                "DELETE FROM " + name + " WHERE (tableoid, ctid) IN (SELECT tableoid, ctid FROM " + name + " WHERE ");
        condition.accept(sql);
        return sql.append(" LIMIT ?)", limit);
    }

    @Override
    public boolean bulkLoad(
            Connection connection, TargetTable table, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        return PostgresCopy.load(connection, quote(table.name()), copyInto(table, columns), columns, rows);
    }

    /** Only COPY says in which column a value failed. So after an INSERT the rows go through a COPY that keeps none of them. */
    @Override
    public SQLException namingColumn(
            SQLException fault,
            Connection connection,
            TargetTable table,
            List<TargetColumn> columns,
            List<@Nullable Object[]> rows) {
        String state = String.valueOf(fault.getSQLState());
        String said = String.valueOf(fault.getMessage());
        for (TargetColumn column : columns) {
            boolean key = table.key().contains(column);
            boolean merged = state.equals("23505")
                    ? said.lines().skip(1).anyMatch(line -> line.split("=", 2)[0].contains(column.name()))
                    : key
                            && (state.equals("21000")
                                    || (state.equals("23502") && said.contains('"' + column.name() + '"')));
            if (merged && column.merges()) {
                return new SQLException(
                        "column " + column.name()
                                + " is citext, which takes two of the source's values for one, since they differ"
                                + " only in letter case. Give it the type text, or change one of the two on the source",
                        "22000");
            }
        }
        // Besides the faults of data, those of a domain's check.
        if (!state.startsWith("22") && !(state.equals("23514") && said.contains("domain"))) {
            return fault;
        }
        SQLException named = namingColumnOfCopy(fault, columns);
        if (named == null) {
            try {
                connection.rollback();
                PostgresCopy.loadText(connection, copyInto(table, columns) + " WHERE FALSE", columns, rows);
            } catch (SQLException again) {
                named = namingColumnOfCopy(again, columns);
            }
        }
        return named != null ? named : fault;
    }

    private static @Nullable SQLException namingColumnOfCopy(SQLException fault, List<TargetColumn> columns) {
        String said = String.valueOf(fault.getMessage());
        return columns.stream()
                .filter(column -> said.contains(", column " + column.name() + ": "))
                .findFirst()
                .map(column -> new SQLException("column " + column.name() + ", " + said, fault.getSQLState()))
                .orElse(null);
    }

    private String copyInto(TargetTable table, List<TargetColumn> columns) {
        return "COPY " + quote(table.name()) + " (" + quote(columns) + ") FROM STDIN";
    }

    @Override
    public String defaultSchemaQuery() {
        return "SELECT current_schema()";
    }

    /** An account that can keep records of its own passes over those that it may only read, which are another role's. */
    @Override
    public List<String> schemasToSearchFor(Connection connection, String table) throws SQLException {
        return Sql.list(connection, """
                SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                WHERE relname = ? AND relkind = 'r' AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
                  AND (has_table_privilege(c.oid, 'UPDATE') OR NOT coalesce(has_schema_privilege(current_schema(), 'CREATE'), false))
                ORDER BY c.oid""", row -> row.getString(1), table);
    }

    @Override
    public Map<TableId, String> suspendLogic(Connection connection, List<TableId> tables, boolean writing)
            throws SQLException {
        return PostgresLogic.suspend(connection, this, tables, writing);
    }

    /** The server refuses for a table that a foreign key refers to, whatever the session's role is. */
    @Override
    public boolean mayTruncate(Connection connection, TableId table) throws SQLException {
        return Sql.one(
                connection,
                "SELECT NOT EXISTS (SELECT FROM pg_constraint WHERE confrelid = ?::regclass AND conrelid <> confrelid)",
                row -> row.getBoolean(1),
                quote(table));
    }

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
        tables.forEach(table -> locks.append(", pg_try_advisory_lock_shared(?)", lockOf(quote(table))));
        locks.update(connection);
    }

    @Override
    public List<TableId> markedTables(Connection connection, List<TableId> tables) throws SQLException {
        Set<Long> held = Set.copyOf(Sql.list(connection, """
                SELECT classid::bigint << 32 | objid::bigint FROM pg_locks JOIN pg_database d ON d.oid = database
                WHERE locktype = 'advisory' AND objsubid = 1 AND datname = current_database()""", row -> row.getLong(1)));
        return tables.stream()
                .filter(table -> held.contains(lockOf(quote(table))))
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

    @Override
    public int fetchSize(int rows) {
        return rows;
    }

    private static long lockOf(String owner) {
        return UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).getMostSignificantBits();
    }

    /** The driver notices this statement, and prepares its own anew. */
    @Override
    public void forgetStatements(Connection connection) throws SQLException {
        Sql.execute(connection, "DEALLOCATE ALL; COMMIT");
    }

    @Override
    public TargetFault classify(SQLException fault) {
        String state = Objects.requireNonNullElse(fault.getSQLState(), "08000");
        return switch (state) {
            case "25006" -> TargetFault.READ_ONLY;
            case "53100" -> TargetFault.FULL;
            case "53200" ->
                String.valueOf(fault.getMessage()).contains("max_locks_per_transaction")
                        ? TargetFault.LOCK_SLOTS
                        : TargetFault.MEMORY;
            case PostgresViews.DEPENDED_ON -> TargetFault.DEPENDED_ON;
            case "42501" -> TargetFault.GRANT;
            case "55P03", "55006" -> TargetFault.CONTENTION;
            case "55000" ->
                String.valueOf(fault.getMessage()).contains("REPLICA IDENTITY")
                        ? TargetFault.REPLICA_IDENTITY
                        : TargetFault.OTHER;
            case "42P01", "42703", "3F000" -> TargetFault.MISSING;
            case "23505" -> TargetFault.DUPLICATE;
            case "23502", "23514", "54000" -> TargetFault.VALUE;
            default ->
                switch (state.substring(0, 2)) {
                    case "08", "53", "57", "58" -> TargetFault.CONNECTION;
                    case "40" -> TargetFault.CONTENTION;
                    case "28", "3D" -> TargetFault.LOGIN;
                    case "22" -> TargetFault.VALUE;
                    default -> TargetFault.OTHER;
                };
        };
    }
}
