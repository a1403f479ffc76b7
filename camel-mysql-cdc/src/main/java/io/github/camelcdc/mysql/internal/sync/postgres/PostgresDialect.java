package io.github.camelcdc.mysql.internal.sync.postgres;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresDdl;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresHazards;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresIndexes;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.handover.PostgresHandover;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresConversion;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresValues;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverDialect;
import io.github.camelcdc.mysql.internal.sync.product.SessionDialect;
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
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The SQL by which rows are written to PostgreSQL, found there and read back. */
public final class PostgresDialect extends TargetDialect {

    @Override
    public DdlDialect ddl(Connection connection) {
        return new PostgresDdl(this);
    }

    @Override
    public SessionDialect sessions() {
        return new PostgresSessions();
    }

    @Override
    public HandoverDialect handover() {
        return new PostgresHandover();
    }

    @Override
    public TargetGrants grants(Connection connection) throws SQLException {
        return new PostgresGrants(connection);
    }

    @Override
    public String checkpointColumns() {
        return "(capture VARCHAR(191) PRIMARY KEY, owner VARCHAR(36) NOT NULL, revision BIGINT NOT NULL,"
                + " saved_at TIMESTAMP WITH TIME ZONE, checkpoint TEXT)";
    }

    @Override
    public String epochMillisOf(String timestamp) {
        return "ROUND(EXTRACT(EPOCH FROM " + timestamp + ") * 1000)";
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
    public boolean queryTogether(Connection connection, SqlBuilder queries, List<SqlBuilder.RowReader> readers)
            throws SQLException {
        queries.readEach(connection::prepareStatement, readers);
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
        return PostgresFaults.QUOTED_VALUE;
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
        return Quoting.name(identifier);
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

    static String copyInto(TargetTable table, List<TargetColumn> columns) {
        return columns.stream()
                .map(column -> Quoting.name(column.name()))
                .collect(Collectors.joining(", ", "COPY " + Quoting.table(table.name()) + " (", ") FROM STDIN"));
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
        return PostgresLogic.suspend(connection, tables, writing);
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

    @Override
    public int fetchSize(int rows) {
        return rows;
    }

    @Override
    public SQLException namingColumn(
            SQLException fault,
            Connection connection,
            TargetTable table,
            List<TargetColumn> columns,
            List<@Nullable Object[]> rows) {
        return PostgresFaults.namingColumn(fault, connection, table, columns, rows);
    }

    @Override
    public TargetFault classify(SQLException fault) {
        return PostgresFaults.classify(fault);
    }
}
