package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One product's SQL for writing and reading rows, and the way to its other dialects. It has no state, and is thread-safe. */
public abstract class TargetDialect {
    /** Sends a statement of many values faster than the driver does. */
    public interface Sender {
        /** Returns the number of rows, or nothing for a statement that only the driver can send. */
        OptionalLong trySend(String sql, List<@Nullable Object> values) throws SQLException;

        /** As {@link TargetDialect#bulkLoad}. */
        boolean tryLoad(TableId table, List<TargetColumn> columns, List<@Nullable Object[]> rows) throws SQLException;
    }

    /** How the connection's server defines tables. That may depend on its version and settings. */
    public abstract DdlDialect ddl(Connection connection) throws SQLException;

    public abstract SessionDialect sessions();

    public abstract HandoverDialect handover();

    public abstract TargetGrants grants(Connection connection) throws SQLException;

    /** What follows the name in the CREATE TABLE of a checkpoint table. */
    public abstract String checkpointColumns();

    /** The SQL for a timestamp as milliseconds since the epoch. */
    public abstract String epochMillisOf(String timestamp);

    /** The end of an INSERT into the records table that overwrites the rows with the same keys. */
    public abstract String overwriteRecordClause();

    /** Runs a text of several statements, which have no results, in one message. Returns false, with none run, if the connection cannot. */
    public abstract boolean sendTogether(Connection connection, SqlBuilder statements) throws SQLException;

    /** As {@link #sendTogether}, for queries whose results fit in memory. Each has its own reader. */
    public abstract boolean queryTogether(Connection connection, SqlBuilder queries, List<SqlBuilder.RowReader> readers)
            throws SQLException;

    /**
     * How the target is related to the source, if writes to one reach the other's tables. The text completes "The
     * target is".
     */
    public abstract Optional<String> relationTo(Connection connection, Source source) throws SQLException;

    public abstract boolean isEncrypted(Connection connection) throws SQLException;

    /** The URL property that makes the driver verify the server's certificate and host name. */
    public abstract String strictestTls();

    /** A faster sender for a connection that was opened from this URL, or null if the driver must send everything. */
    public abstract @Nullable Sender senderOn(Connection connection, String url) throws SQLException;

    /** Matches the part of the server's messages that quotes a row's value. */
    public abstract Pattern quotedValue();

    /** Whether a SELECT gives a negative zero as a plain one. */
    public abstract boolean hidesNegativeZero();

    /** Whether an UPDATE of a few columns is faster than overwriting the rows. */
    public abstract boolean updatesColumnsFaster();

    /** Appends a CASE whose results are values for a column. The last parameter appends what stands between CASE and END. */
    public abstract void appendCase(SqlBuilder sql, TargetColumn column, Runnable branches);

    /**
     * Appends a condition that a column equals a value as a unique index with this prefix length compares them. A
     * prefix of 0 compares the whole value.
     */
    public abstract void appendSameInIndex(SqlBuilder sql, TargetColumn column, int prefix, @Nullable Object value);

    /**
     * Appends a condition on a key's columns, in a form by which the server seeks in the index.
     *
     * @param operator {@code >} or {@code <=}
     */
    public abstract void appendKeyBound(SqlBuilder sql, List<TargetColumn> key, String operator, Object[] values);

    public abstract String quote(String identifier);

    public String quote(TableId table) {
        return quote(table.database()) + '.' + quote(table.table());
    }

    /** The columns' quoted names, with commas. */
    public String quote(List<TargetColumn> columns) {
        return columns.stream().map(column -> quote(column.name())).collect(Collectors.joining(", "));
    }

    /** Appends a value for a column, as the route has it or as {@link #read} gave it. */
    public abstract void appendValue(SqlBuilder sql, TargetColumn column, @Nullable Object value);

    /** Appends a condition that holds only for this very value: NULL is NULL, and letter case and spaces count. */
    public abstract void appendSame(SqlBuilder sql, TargetColumn column, @Nullable Object value);

    /** Appends a condition that finds the rows which the source would find by this value, as far as the target can. */
    public void appendEquals(SqlBuilder sql, TargetColumn column, @Nullable Object value) {
        appendValue(sql.append(quote(column.name()) + " = "), column, value);
    }

    /** An expression for a text column that is equal only to the very same text. */
    public abstract String exactText(TargetColumn column);

    /** An expression for a column's {@linkplain CascadeIndex folded} value, which uses the index if the table has it. */
    public abstract String foldedText(Connection connection, TableId table, TargetColumn column) throws SQLException;

    /** The statements that drop a table's {@linkplain CascadeIndex indexes on folded values}, if it has any. */
    public abstract List<String> dropFoldedIndexes(TableId name, ExistingTable table);

    /** Makes the open transaction's statements use an index wherever there is one, or ends that. */
    public void insistOnIndexes(Connection connection, boolean insist) throws SQLException {}

    /** What follows a statement's first word to make it use one of the table's indexes. It may be empty. */
    public String indexHint(TableId table) {
        return "";
    }

    /** An expression for a text by which {@link #appendLocated} finds a row of a table without a key again. */
    public abstract String locator(List<TargetColumn> columns);

    /** Whether identical rows have different {@linkplain #locator locators}. */
    public abstract boolean locatesEachCopy();

    /** Appends a condition that a row has one of these {@linkplain #locator locators}. */
    public void appendLocated(SqlBuilder sql, List<TargetColumn> columns, List<String> locators) {
        sql.append(locator(columns) + " IN ").bindList(locators);
    }

    /** An INSERT up to its VALUES or SELECT. */
    public String insertInto(TableId table, List<TargetColumn> columns) {
        return "INSERT INTO " + quote(table) + " (" + quote(columns) + ") ";
    }

    /** Whether {@code IN} finds a column's values. If not, each must be compared by {@code =}. */
    public boolean findsByList(TargetColumn column) {
        return true;
    }

    /** What to select to {@link #read} a column. */
    public abstract String select(TargetColumn column);

    /** A selected value in the Java type that docs/types.md gives. JSON is as the target prints it. */
    public abstract @Nullable Object read(ResultSet row, int place, TargetColumn column) throws SQLException;

    /** Why the target cannot store a value unchanged, or null if it can. */
    public abstract @Nullable Unfit check(TargetColumn column, Object value);

    /**
     * A value that the target cannot hold.
     *
     * @param adjusted what {@code onUnfitValue=adjust} writes instead, if it is adjustable
     * @param placeholder what takes its place until a correction arrives. It is not NULL, and no real key is expected to equal it
     */
    public record Unfit(
            String reason, boolean adjustable, @Nullable Object adjusted, Object placeholder) {}

    /** SQL for the source that holds where {@link #check} rejects a column's value, or null if there is none. */
    public @Nullable String unfitOnSource(Column column) {
        return null;
    }

    /** The statements that let a column take NULL, for a product that has no invalid dates. None if the column takes it already. */
    public List<String> allowNull(Connection connection, TableId table, String column) throws SQLException {
        return List.of();
    }

    /** The clause that ends an INSERT so that it overwrites a row with the same key, and no other row. */
    public abstract String overwriteClause(TargetTable table, List<TargetColumn> columns);

    /** A statement that deletes up to {@code limit} rows that meet a condition. */
    public abstract SqlBuilder deleteSome(TargetTable table, Consumer<SqlBuilder> condition, long limit);

    /** Whether a value can be written only with {@link #runLeniently}. */
    public boolean needsLenience(TargetColumn column, @Nullable Object value) {
        return false;
    }

    /**
     * Runs a statement with the target's strict checks relaxed. {@code values} is how many of its values {@linkplain
     * #needsLenience need that}, and no more are accepted.
     */
    public long runLeniently(Connection connection, TargetTable table, SqlBuilder sql, int values) throws SQLException {
        return sql.update(connection);
    }

    /**
     * Whether a statement failed only because an expression on the target raised an error that a source in non-strict
     * mode ignores.
     */
    public boolean isFaultOfExpression(SQLException fault, TargetTable table) {
        return false;
    }

    /**
     * Runs a statement, and again leniently after a {@linkplain #isFaultOfExpression fault of an expression}. Returns the number of rows.
     */
    public long update(Connection connection, TargetTable table, SqlBuilder sql) throws SQLException {
        try {
            return sql.update(connection);
        } catch (SQLException e) {
            if (!isFaultOfExpression(e, table)) {
                throw e;
            }
            return runLeniently(connection, table, sql, 0);
        }
    }

    /** Adds new rows in a way that is faster than INSERT, or returns false if there is none. */
    public boolean bulkLoad(
            Connection connection, TargetTable table, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        return false;
    }

    /**
     * A write's exception, extended with the column's name if a value does not fit. Finding that column may roll the
     * transaction back.
     */
    public SQLException namingColumn(
            SQLException fault,
            Connection connection,
            TargetTable table,
            List<TargetColumn> columns,
            List<@Nullable Object[]> rows) {
        return fault;
    }

    /** A query for the database or schema in which the session would create a table. It may give NULL. */
    public abstract String defaultSchemaQuery();

    /** The schemas, in order, in which this account can read a table that was created without naming its schema. */
    public abstract List<String> schemasToSearchFor(Connection connection, String table) throws SQLException;

    /**
     * Keeps the target's own foreign keys, triggers and rules from acting on the open transaction's writes to some
     * tables. The source has done their work already, and a row is often written with another statement than the one
     * that changed it on the source.
     *
     * @param writing whether writes follow, so that the tables must exist, and must get no trigger until the
     *     transaction ends
     * @return by table, why that cannot be done, with the fix
     */
    public abstract Map<TableId, String> suspendLogic(Connection connection, List<TableId> tables, boolean writing)
            throws SQLException;

    /** Whether a table that the open transaction is ready to write to can be emptied by TRUNCATE. */
    public abstract boolean mayTruncate(Connection connection, TableId table) throws SQLException;

    /** The fetch size with which the driver holds at most this many rows of a result. */
    public abstract int fetchSize(int rows);

    public abstract TargetFault classify(SQLException fault);
}
