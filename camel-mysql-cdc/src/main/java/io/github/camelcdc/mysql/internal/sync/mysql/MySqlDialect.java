package io.github.camelcdc.mysql.internal.sync.mysql;

import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.MultiStatements;
import io.github.camelcdc.mysql.internal.source.Source;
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
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverDialect;
import io.github.camelcdc.mysql.internal.sync.product.JsonEscapes;
import io.github.camelcdc.mysql.internal.sync.product.SessionDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.Names;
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

/** The SQL by which rows are written to MySQL or MariaDB, found there and read back. */
public final class MySqlDialect extends TargetDialect {

    private final boolean mariaDb;

    MySqlDialect(boolean mariaDb) {
        this.mariaDb = mariaDb;
    }

    @Override
    public DdlDialect ddl(Connection connection) throws SQLException {
        return MySqlDdl.read(connection, this);
    }

    @Override
    public SessionDialect sessions() {
        return new MySqlSessions(mariaDb);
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
    public String epochMillisOf(String timestamp) {
        return "ROUND(UNIX_TIMESTAMP(" + timestamp + ") * 1000)";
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
    public boolean queryTogether(Connection connection, SqlBuilder queries, List<SqlBuilder.RowReader> readers)
            throws SQLException {
        return MultiStatements.run(connection, driver -> queries.readEach(driver::clientPrepareStatement, readers));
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
        return MySqlFaults.QUOTED_VALUE;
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

    @Override
    public boolean mayTruncate(Connection connection, TableId table) {
        return true;
    }

    /** With this size Connector/J holds one row at a time, and with any other all of them. */
    @Override
    public int fetchSize(int rows) {
        return Integer.MIN_VALUE;
    }

    @Override
    public Map<TableId, String> suspendLogic(Connection connection, List<TableId> tables, boolean writing)
            throws SQLException {
        return MySqlLogic.refusals(connection, tables, writing);
    }

    @Override
    public TargetFault classify(SQLException fault) {
        return MySqlFaults.classify(fault);
    }
}
