package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.filter.Condition;
import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds and deletes a capture's rows in a target table. Those are all rows, unless the capture has a row filter and
 * shares the table. The filter is then evaluated in Java as the rows are read, because the target would compare values
 * differently.
 */
final class TableRows {
    /** Each holds a few of PostgreSQL's few thousand locks until the transaction ends. */
    static final int TABLES_PER_QUERY = 128;

    private static final int ROWS_PER_DELETE = 200;
    private static final long MOST_ROWS_COUNTED = 1_000_000;

    private final TargetConnection connection;
    private final TargetDatabase database;
    private final DdlDialect ddl;
    private final SourceTables source;

    TableRows(TargetConnection connection, TargetDatabase database, DdlDialect ddl, SourceTables source) {
        this.connection = connection;
        this.database = database;
        this.ddl = ddl;
        this.source = source;
    }

    boolean coversNothing(StoredTable table, RowScope scope) {
        return bind(scope, table, columnsOf(scope, table.forWriting(ddl)), source.source())
                .matchesNothing();
    }

    boolean hasAny(StoredTable table, RowScope scope) {
        if (!scope.isFiltered()) {
            return !connection
                    .list(
                            "read " + table.name(),
                            SqlBuilder.of("SELECT 1 FROM " + quoted(table) + " LIMIT 1"),
                            row -> true)
                    .isEmpty();
        }
        return hasAny(table, RowScope.ALL) && !scan(connection, table, scope, "TRUE", identity -> false);
    }

    /**
     * Those of the tables that are known to have no rows, many to a query. A refused query is left to {@link #hasAny}. It ends the
     * transaction.
     */
    Set<TableId> emptyAmong(List<TableId> tables) {
        Set<TableId> empty = new HashSet<>();
        for (List<TableId> batch : Batches.of(tables, TABLES_PER_QUERY)) {
            String query = IntStream.range(0, batch.size())
                    .mapToObj(place -> "SELECT " + place + " FROM (SELECT 1 AS one FROM "
                            + ddl.sql.quote(batch.get(place)) + " LIMIT 1) t")
                    .collect(Collectors.joining(" UNION ALL "));
            connection.tryAndRollBack(() -> {
                List<TableId> filled = connection.run(
                        "read " + Names.some(batch), jdbc -> Sql.list(jdbc, query, row -> batch.get(row.getInt(1))));
                batch.stream().filter(table -> !filled.contains(table)).forEach(empty::add);
                return true;
            });
        }
        return empty;
    }

    /** Whether a row in a scope meets a condition in the target's SQL. */
    boolean hasAny(StoredTable table, RowScope scope, String condition) {
        return !scan(
                connection, table, scope, scope.isFiltered() ? condition : condition + " LIMIT 1", identity -> false);
    }

    /** Passes on some columns of each row in a scope. */
    void read(StoredTable table, RowScope scope, List<TargetColumn> wanted, Consumer<@Nullable Object[]> receiver) {
        scan(connection, table, scope, "TRUE", wanted, row -> {
            receiver.accept(row);
            return true;
        });
    }

    /** Counts rows, up to one more than a limit. */
    private long count(StoredTable table, RowScope scope, long limit) {
        if (!scope.isFiltered()) {
            return connection.runWithoutTimeLimit(
                    "read " + table.name(),
                    jdbc -> Sql.one(
                            jdbc,
                            "SELECT COUNT(*) FROM (SELECT 1 FROM " + quoted(table) + " LIMIT " + (limit + 1) + ") t",
                            row -> row.getLong(1)));
        }
        AtomicLong count = new AtomicLong();
        scan(connection, table, scope, "TRUE", identity -> count.incrementAndGet() <= limit);
        return count.get();
    }

    /** How many rows there are, as a phrase such as "500 rows". */
    String describeCount(StoredTable table, RowScope scope) {
        long count = count(table, scope, MOST_ROWS_COUNTED);
        return String.format(
                Locale.ROOT,
                "%s%,d row%s",
                count > MOST_ROWS_COUNTED ? "more than " : "",
                Math.min(count, MOST_ROWS_COUNTED),
                count == 1 ? "" : "s");
    }

    /**
     * Deletes the capture's rows. It does not commit, but on MySQL the TRUNCATE of a table that the capture created
     * commits implicitly.
     */
    void deleteAll(StoredTable table, RowScope scope) {
        connection.prepareWrites(List.of(table.name()));
        if (!scope.isFiltered()
                && table.ours()
                && connection.run("empty " + table.name(), jdbc -> ddl.sql.mayTruncate(jdbc, table.name()))) {
            run("empty " + table.name(), "TRUNCATE TABLE " + quoted(table));
        } else {
            delete(table, scope, "TRUE");
        }
    }

    /**
     * Makes a table's rows equal to those of its staging table, in the open transaction. If there is a key, only the
     * rows that differ are written. They are deleted first, so that a unique value can move to another row.
     */
    void merge(StoredTable table, StoredTable staging, RowScope scope) {
        connection.prepareWrites(List.of(table.name()));
        TargetTable from = staging.forWriting(ddl);
        String real = quoted(table);
        String copy = quoted(staging);
        if (from.key().isEmpty()) {
            delete(table, scope, "TRUE");
            write("rebuild " + table.name(), table, insertAll(table, staging));
            return;
        }
        String sameKey = from.key().stream()
                .map(column -> ddl.sql.quote(column.name()))
                .map(name -> real + '.' + name + " = " + copy + '.' + name)
                .collect(Collectors.joining(" AND "));
        String sameValues = from.columns().stream()
                .map(column -> ddl.same(
                        real + '.' + ddl.sql.quote(column.name()),
                        copy + '.' + ddl.sql.quote(column.name()),
                        column.source()))
                .collect(Collectors.joining(" AND "));
        delete(table, scope, "NOT EXISTS (SELECT 1 FROM " + copy + " WHERE " + sameKey + " AND " + sameValues + ')');
        // A remaining row with the same key and other values is someone else's, and the insert must fail on it.
        String present = !scope.isFiltered() ? sameKey : sameKey + " AND " + sameValues;
        write(
                "rebuild " + table.name(),
                table,
                insertAll(table, staging) + " WHERE NOT EXISTS (SELECT 1 FROM " + real + " WHERE " + present + ')');
    }

    String insertAll(StoredTable table, StoredTable staging) {
        List<TargetColumn> columns = staging.forWriting(ddl).columns().stream()
                .filter(column -> !column.generated())
                .toList();
        return ddl.sql.insertInto(table.name(), columns) + "SELECT " + ddl.sql.quote(columns) + " FROM "
                + quoted(staging);
    }

    /** Deletes the rows in a scope that meet a condition in the target's SQL. It does not commit. */
    void delete(StoredTable table, RowScope scope, String condition) {
        if (!scope.isFiltered()) {
            write("delete rows of " + table.name(), table, "DELETE FROM " + quoted(table) + " WHERE " + condition);
            return;
        }
        List<TargetColumn> identity = identityOf(table, scope);
        List<@Nullable Object[]> found = new ArrayList<>();
        // Read on a second connection, because one that streams a result can do nothing else meanwhile.
        try (TargetConnection reader = database.connect()) {
            scan(reader, table, scope, condition, values -> {
                found.add(values);
                if (found.size() == ROWS_PER_DELETE) {
                    delete(table, identity, found, condition);
                }
                return true;
            });
        }
        delete(table, identity, found, condition);
    }

    private void delete(
            StoredTable table, List<TargetColumn> identity, List<@Nullable Object[]> rows, String condition) {
        SqlBuilder sql = SqlBuilder.of("DELETE FROM " + quoted(table) + " WHERE (" + condition + ") AND (FALSE");
        for (@Nullable Object[] row : rows) {
            sql.append(" OR TRUE");
            for (int place = 0; place < identity.size(); place++) {
                ddl.sql.appendSame(sql.append(" AND "), identity.get(place), row[place]);
            }
        }
        connection.runWithoutTimeLimit("delete rows of " + table.name(), sql.append(")")::update);
        rows.clear();
    }

    /**
     * The columns by which rows are deleted: the key or, without one, the filter's columns. Rows with equal values in
     * those are all inside the filter or all outside it.
     */
    private List<TargetColumn> identityOf(StoredTable table, RowScope scope) {
        TargetTable target = table.forWriting(ddl);
        return target.key().isEmpty() ? columnsOf(scope, target) : target.key();
    }

    /** A filter for rows that hold just the columns which it reads. */
    static RowFilter bind(RowScope scope, StoredTable table, List<TargetColumn> tested, Source server) {
        TableDefinition whole = table.model().source();
        TableDefinition narrow = new TableDefinition(
                whole.id(),
                tested.stream().map(TargetColumn::source).toList(),
                List.of(),
                whole.collation(),
                whole.engine());
        return Condition.parse(scope.condition())
                .bind(new RowCodec(narrow, server.server().dialect(), new Charsets(server)), server);
    }

    static List<TargetColumn> columnsOf(RowScope scope, TargetTable table) {
        return scope.columns().stream()
                .map(name -> requireNonNull(table.column(name)))
                .toList();
    }

    /**
     * Passes on the identifying columns of each row that meets a condition and the filter. Returns false if the
     * receiver stopped the scan.
     */
    private boolean scan(
            TargetConnection reader,
            StoredTable table,
            RowScope scope,
            String condition,
            Predicate<@Nullable Object[]> receiver) {
        return scan(reader, table, scope, condition, null, receiver);
    }

    /** @param wanted null for the identifying columns */
    private boolean scan(
            TargetConnection reader,
            StoredTable table,
            RowScope scope,
            String condition,
            @Nullable List<TargetColumn> wanted,
            Predicate<@Nullable Object[]> receiver) {
        String obstacle = scope.obstacleIn(table.model());
        if (obstacle != null) {
            throw new CaptureException(
                    "The target's table " + table.name() + " may hold rows of others, and " + obstacle);
        }
        List<TargetColumn> tested = columnsOf(scope, table.forWriting(ddl));
        List<TargetColumn> identity = wanted != null ? wanted : identityOf(table, scope);
        RowFilter matcher = scope.isFiltered() ? bind(scope, table, tested, source.source()) : null;
        if (matcher != null && matcher.matchesNothing()) {
            return true;
        }
        // The constant keeps the query valid for a filter that names no column, on a table without a key.
        String columns = Stream.concat(
                        Stream.concat(tested.stream(), identity.stream()).map(ddl.sql::select), Stream.of("1"))
                .collect(Collectors.joining(", "));
        return reader.runWithoutTimeLimit("read " + table.name(), jdbc -> {
            try (java.sql.Statement statement = jdbc.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.setFetchSize(ddl.sql.fetchSize(ROWS_PER_DELETE));
                ResultSet rows =
                        statement.executeQuery("SELECT " + columns + " FROM " + quoted(table) + " WHERE " + condition);
                while (rows.next()) {
                    if ((matcher == null || matcher.matches(read(rows, 1, tested)))
                            && !receiver.test(read(rows, 1 + tested.size(), identity))) {
                        return false;
                    }
                }
                return true;
            }
        });
    }

    private @Nullable Object[] read(ResultSet row, int first, List<TargetColumn> columns) throws SQLException {
        @Nullable Object[] values = new Object[columns.size()];
        for (int place = 0; place < values.length; place++) {
            values[place] = ddl.sql.read(row, first + place, columns.get(place));
        }
        return values;
    }

    private void write(String doing, StoredTable table, String statement) {
        connection.runWithoutTimeLimit(
                doing, jdbc -> ddl.sql.update(jdbc, table.forWriting(ddl), SqlBuilder.of(statement)));
    }

    private void run(String doing, String statement) {
        connection.runWithoutTimeLimit(doing, jdbc -> {
            Sql.execute(jdbc, statement);
            return true;
        });
    }

    private String quoted(StoredTable table) {
        return ddl.sql.quote(table.name());
    }
}
