package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that write one table's rows, many rows to each. */
final class RowStatements {
    /**
     * The most rows in a statement. The number is always a power of two, so that a few prepared statements serve all
     * batches.
     */
    private static final int MOST_ROWS = 256;

    private static final int MOST_VALUES = 16_384;

    /** Well below the smallest default of max_allowed_packet, also when bytes are sent as hex. */
    private static final long MOST_BYTES = 1 << 20;

    private final TargetConnection connection;
    private final TargetDialect dialect;
    private final TargetTable table;
    private final String doing;

    /**
     * A SQL comment that differs for each definition. PostgreSQL keeps a prepared statement's parameter types through
     * an ALTER, so a statement must not be reused across one.
     */
    private final String version;

    RowStatements(TargetConnection connection, TargetTable table) {
        connection.prepareWrites(List.of(table.name()));
        this.connection = connection;
        this.dialect = connection.dialect();
        this.table = table;
        this.doing = "write to " + table.name();
        this.version = " /* " + table.columns().hashCode() + " */";
    }

    /** Inserts rows. It fails if one of them exists already. */
    void load(List<Row> rows) {
        byColumns(rows, (columns, values) -> {
            if (!write(columns, values, jdbc -> connection.bulkLoad(table, columns, values))) {
                insert(columns, values, "");
            }
        });
    }

    /** Passes on the statements that would insert rows, each with the size of its values. Returns false if the rows need {@link #load}. */
    boolean offerInserts(List<Row> rows, ObjLongConsumer<SqlBuilder> receiver) {
        if (rows.stream().anyMatch(row -> countNeedingLenience(row.columns(), row.values()) > 0)) {
            return false;
        }
        byColumns(
                rows,
                (columns, values) -> inPieces(
                        values,
                        piece -> receiver.accept(
                                insertOf(columns, piece).append(version),
                                piece.stream().mapToLong(RowCodec::sizeOf).sum())));
        return true;
    }

    /** Adds rows, or overwrites those with the same keys. */
    void overwrite(List<Row> rows) {
        if (!table.upserts()) {
            byColumns(rows, (columns, values) -> delete(table.key(), Cascades.project(values, columns, table.key())));
            load(rows);
            return;
        }
        byColumns(rows, (columns, values) -> insert(columns, values, dialect.overwriteClause(table, columns)));
    }

    /** Deletes the rows whose columns equal any of these values, as the target compares them. */
    void delete(List<TargetColumn> columns, List<@Nullable Object[]> values) {
        inPieces(
                storable(columns, values),
                piece -> run(where(SqlBuilder.of("DELETE FROM " + dialect.quote(table.name())), columns, piece)));
    }

    /** Deletes up to {@code copies} rows that are identical to this one, and returns how many it deleted. */
    long deleteCopies(Row row, long copies) {
        return run(dialect.deleteSome(
                table,
                sql -> {
                    for (int i = 0; i < row.values().length; i++) {
                        dialect.appendSame(
                                sql.append(i == 0 ? "" : " AND "), row.columns().get(i), row.values()[i]);
                    }
                },
                copies));
    }

    /**
     * Updates some columns of many rows in one statement, by a key of one integer column. Returns how many rows it
     * found, or 0 if they can be written only leniently.
     */
    long updateEach(List<TargetColumn> columns, List<Map<String, Object>> rows) {
        TargetColumn key = table.key().get(0);
        List<@Nullable Object[]> keys = new ArrayList<>(rows.size());
        rows.forEach(
                row -> keys.add(new @Nullable Object[] {row.get(key.source().name())}));
        SqlBuilder sql = SqlBuilder.of("UPDATE " + dialect.quote(table.name()));
        String opening = " SET ";
        for (TargetColumn column : columns) {
            dialect.appendCase(sql.append(opening + dialect.quote(column.name()) + " = "), column, () -> {
                sql.append(dialect.quote(key.name()));
                for (int i = 0; i < rows.size(); i++) {
                    dialect.appendValue(sql.append(" WHEN "), key, keys.get(i)[0]);
                    dialect.appendValue(
                            sql.append(" THEN "),
                            column,
                            rows.get(i).get(column.source().name()));
                }
            });
            opening = ", ";
        }
        keepSelfUpdating(sql, columns);
        if (areConsecutive(keys)) {
            // One range scan is much faster than a look-up of each key.
            dialect.appendValue(sql.append(" WHERE " + dialect.quote(key.name()) + " BETWEEN "), key, keys.get(0)[0]);
            dialect.appendValue(sql.append(" AND "), key, keys.get(keys.size() - 1)[0]);
        } else {
            where(sql, table.key(), keys);
        }
        return connection.run(doing, jdbc -> {
            try {
                return connection.write(sql.append(version));
            } catch (SQLException e) {
                if (dialect.isFaultOfExpression(e, table)) {
                    return 0L;
                }
                throw e;
            }
        });
    }

    /** Leaves out the values that do not fit their columns. No row has them, and the target may refuse to compare them. */
    static List<@Nullable Object[]> storable(List<TargetColumn> columns, List<@Nullable Object[]> values) {
        return columns.stream().allMatch(column -> column.conversion() == null)
                ? values
                : values.stream()
                        .filter(row -> IntStream.range(0, row.length)
                                .allMatch(place -> columns.get(place).misfit(row[place]) == null))
                        .toList();
    }

    private static boolean areConsecutive(List<@Nullable Object[]> keys) {
        for (int i = 1; i < keys.size(); i++) {
            if (!(keys.get(i - 1)[0] instanceof Number last && keys.get(i)[0] instanceof Number next)
                    || last.longValue() >= next.longValue()
                    || next.longValue() - last.longValue() != 1) {
                return false;
            }
        }
        return true;
    }

    SqlBuilder keepSelfUpdating(SqlBuilder update, List<TargetColumn> assigned) {
        for (TargetColumn column : table.columns()) {
            if (column.selfUpdating() && !assigned.contains(column)) {
                update.append(", " + dialect.quote(column.name()) + " = " + dialect.quote(column.name()));
            }
        }
        return update;
    }

    /** Reads some columns of the rows with these keys, and locks those rows. */
    List<@Nullable Object[]> lock(List<TargetColumn> wanted, List<@Nullable Object[]> keys) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        readByKey(wanted, keys, " FOR UPDATE", rows::add);
        return rows;
    }

    /** Reads some columns of the rows with these keys. */
    void readByKey(List<TargetColumn> wanted, List<@Nullable Object[]> keys, Consumer<@Nullable Object[]> receiver) {
        if (!keys.isEmpty()) {
            connection.byIndexes(doing, () -> readByKey(wanted, storable(table.key(), keys), "", receiver));
        }
    }

    private void readByKey(
            List<TargetColumn> wanted,
            List<@Nullable Object[]> keys,
            String ending,
            Consumer<@Nullable Object[]> receiver) {
        inPieces(
                keys,
                piece -> connection
                        .list(
                                doing,
                                where(TargetQueries.select(dialect, table, wanted), table.key(), piece)
                                        .append(ending),
                                found -> read(found, wanted))
                        .forEach(receiver));
    }

    TargetDialect dialect() {
        return dialect;
    }

    String selectList(List<TargetColumn> columns) {
        return columns.stream().map(dialect::select).collect(Collectors.joining(", "));
    }

    /** The values of a result's row that begins with a {@link #selectList}. */
    @Nullable
    Object[] read(ResultSet found, List<TargetColumn> columns) throws SQLException {
        return TargetQueries.read(dialect, found, columns);
    }

    /** Passes on the rows of a query that may read the whole table, and so has no time limit. */
    void scan(SqlBuilder query, int rowsInMemory, SqlBuilder.RowReader each) {
        connection.runWithoutTimeLimit(doing, jdbc -> {
            query.append(version).stream(jdbc, dialect.fetchSize(rowsInMemory), each);
            return true;
        });
    }

    /** Runs a statement that may read or change the whole table, and so has no time limit. */
    void runLong(SqlBuilder sql) {
        connection.runWithoutTimeLimit(doing, jdbc -> dialect.update(jdbc, table, sql.append(version)));
    }

    /** Splits rows into pieces that each fit one statement. */
    static void inPieces(List<@Nullable Object[]> rows, Consumer<List<@Nullable Object[]>> statement) {
        for (int from = 0; from < rows.size(); ) {
            int most =
                    Math.min(Math.min(MOST_ROWS, MOST_VALUES / Math.max(1, rows.get(from).length)), rows.size() - from);
            int count = 1;
            for (long bytes = RowCodec.sizeOf(rows.get(from)); count < most; count++) {
                bytes += RowCodec.sizeOf(rows.get(from + count));
                if (bytes > MOST_BYTES) {
                    break;
                }
            }
            int to = from + Integer.highestOneBit(count);
            statement.accept(rows.subList(from, to));
            from = to;
        }
    }

    private void insert(List<TargetColumn> columns, List<@Nullable Object[]> rows, String ending) {
        List<@Nullable Object[]> usual = new ArrayList<>(rows.size());
        for (@Nullable Object[] row : rows) {
            int lenient = countNeedingLenience(columns, row);
            if (lenient == 0) {
                usual.add(row);
            } else {
                SqlBuilder sql =
                        insertOf(columns, Collections.singletonList(row)).append(ending);
                connection.run(doing, jdbc -> dialect.runLeniently(jdbc, table, sql, lenient));
            }
        }
        inPieces(usual, piece -> write(columns, piece, jdbc -> insertPiece(jdbc, columns, piece, ending + version)));
    }

    private long insertPiece(Connection jdbc, List<TargetColumn> columns, List<@Nullable Object[]> rows, String ending)
            throws SQLException {
        try {
            return connection.write(insertOf(columns, rows).append(ending));
        } catch (SQLException e) {
            if (!dialect.isFaultOfExpression(e, table)) {
                throw e;
            }
        }
        // One row at a time, because the server keeps only so many of a statement's warnings.
        for (@Nullable Object[] row : rows) {
            dialect.update(
                    jdbc,
                    table,
                    insertOf(columns, Collections.singletonList(row)).append(ending));
        }
        return rows.size();
    }

    /** Runs work that writes these rows. If a value does not fit, the error names its column. */
    private <T> T write(List<TargetColumn> columns, List<@Nullable Object[]> rows, TargetConnection.Work<T> work) {
        return connection.run(doing, jdbc -> {
            try {
                return work.run(jdbc);
            } catch (SQLException e) {
                throw dialect.namingColumn(e, jdbc, table, columns, rows);
            }
        });
    }

    private int countNeedingLenience(List<TargetColumn> columns, @Nullable Object[] row) {
        int count = 0;
        for (int i = 0; i < row.length; i++) {
            count += dialect.needsLenience(columns.get(i), row[i]) ? 1 : 0;
        }
        return count;
    }

    private SqlBuilder insertOf(List<TargetColumn> columns, List<@Nullable Object[]> rows) {
        SqlBuilder sql = SqlBuilder.of(dialect.insertInto(table.name(), columns) + "VALUES ");
        String opening = "(";
        for (@Nullable Object[] row : rows) {
            for (int i = 0; i < row.length; i++) {
                dialect.appendValue(sql.append(i == 0 ? opening : ","), columns.get(i), row[i]);
            }
            opening = "),(";
        }
        return sql.append(")");
    }

    private SqlBuilder where(SqlBuilder sql, List<TargetColumn> columns, List<@Nullable Object[]> alternatives) {
        return appendMatch(sql.append(" WHERE "), columns, alternatives);
    }

    /**
     * Appends a condition that the columns equal one of the alternatives. Several columns are compared one by one,
     * because MySQL does not always use an index for a list of tuples.
     */
    SqlBuilder appendMatch(SqlBuilder sql, List<TargetColumn> columns, List<@Nullable Object[]> alternatives) {
        boolean single = columns.size() == 1 && dialect.findsByList(columns.get(0));
        String opening = single ? dialect.quote(columns) + " IN (" : "(";
        for (@Nullable Object[] values : alternatives) {
            for (int i = 0; i < values.length; i++) {
                sql.append(i == 0 ? opening : " AND ");
                if (single) {
                    dialect.appendValue(sql, columns.get(i), values[i]);
                } else {
                    dialect.appendEquals(sql, columns.get(i), values[i]);
                }
            }
            opening = single ? "," : ") OR (";
        }
        return sql.append(")");
    }

    private long run(SqlBuilder sql) {
        return connection.run(doing, jdbc -> dialect.update(jdbc, table, sql.append(version)));
    }

    @SuppressWarnings("ReferenceEquality") // The shaper makes one list for each set of columns.
    private static void byColumns(List<Row> rows, BiConsumer<List<TargetColumn>, List<@Nullable Object[]>> write) {
        IdentityHashMap<List<TargetColumn>, List<@Nullable Object[]>> groups = new IdentityHashMap<>();
        rows.forEach(row -> groups.computeIfAbsent(row.columns(), unused -> new ArrayList<>())
                .add(row.values()));
        groups.forEach(write);
    }
}
