package io.github.camelcdc.mysql.internal.snapshot;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A database of its own on the shared server, with a connection such as a worker has. */
final class Tables implements AutoCloseable {
    final TestServer server = TestServer.shared();
    final String flavour = server.flavour();
    final String database = server.newDatabase();
    final Source source = new Source(server.settings());
    final Connection connection;

    private final Charsets charsets = new Charsets(source);
    private int created;

    Tables() {
        try {
            connection = source.connect();
            execute(
                    "USE " + database,
                    "SET sql_log_bin = 0",
                    "CREATE TABLE digit (d INT PRIMARY KEY)",
                    "INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                    "CREATE TABLE thousand (i INT PRIMARY KEY)",
                    "INSERT INTO thousand SELECT a.d + 10 * b.d + 100 * c.d FROM digit a, digit b, digit c");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    void execute(String... statements) throws SQLException {
        for (String statement : statements) {
            Sql.execute(connection, statement);
        }
    }

    /** A table whose first column, {@code n}, numbers the rows. */
    TableId create(String columnsAndKey, String options) throws SQLException {
        TableId table = new TableId(database, "t" + ++created);
        execute("CREATE TABLE " + table.quoted() + " (n INT NOT NULL, " + columnsAndKey + ") " + options);
        return table;
    }

    /** Such a table with the given expressions of {@code n} as its other columns. */
    TableId filled(String columnsAndKey, String options, String values, int rows) throws SQLException {
        TableId table = create(columnsAndKey, options);
        execute("INSERT INTO " + table.quoted() + " SELECT n, " + values
                + " FROM (SELECT a.i * 1000 + b.i AS n FROM thousand a, thousand b WHERE a.i <= " + rows / 1000
                + ") s WHERE n < " + rows);
        return table;
    }

    TableReader reader(TableId table) throws SQLException {
        Dialect dialect = source.server().dialect();
        TableDefinition definition = InformationSchema.definitions(connection, dialect, List.of(table))
                .get(0);
        return new TableReader(new RowCodec(definition, dialect, charsets), source);
    }

    List<Object[]> scan(TableReader reader) throws SQLException {
        List<Object[]> rows = new ArrayList<>();
        try (Cursor cursor = reader.scan(connection)) {
            for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
                rows.add(row);
            }
        }
        return rows;
    }

    List<Object[]> pages(TableReader reader, KeyRange range, int pageSize) throws SQLException {
        return pages(reader, range, pageSize, Long.MAX_VALUE);
    }

    List<Object[]> pages(TableReader reader, KeyRange range, int pageSize, long maxBytes) throws SQLException {
        List<Object[]> rows = new ArrayList<>();
        while (true) {
            Rows page = reader.page(connection, range, pageSize, maxBytes, false, peak -> {});
            rows.addAll(page.rows());
            if (page.exhausted()) {
                return rows;
            }
            Key last = last(reader, page.rows());
            assertTrue(range.contains(last), last + " is outside " + range);
            range = new KeyRange(range.partition(), last, range.upTo());
        }
    }

    /** What the server's counters whose names match the pattern gained from the work. */
    long counted(String pattern, KeyQueries.Attempt<?> work) throws SQLException {
        long first = counters(pattern);
        long before = counters(pattern);
        work.run();
        return counters(pattern) - before - (before - first);
    }

    static Key last(TableReader reader, List<Object[]> rows) {
        return reader.keys().keysOf(rows.subList(rows.size() - 1, rows.size())).get(0);
    }

    static List<Object> numbers(List<Object[]> rows) {
        return rows.stream().map(row -> row[0]).toList();
    }

    static String members(String type, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "'" + (count - i) + "'")
                .collect(Collectors.joining(", ", type + '(', ")"));
    }

    private long counters(String pattern) throws SQLException {
        return Sql.list(connection, "SHOW SESSION STATUS LIKE '" + pattern + "'", row -> row.getLong(2)).stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    @Override
    public void close() throws SQLException {
        try (source;
                connection) {
            execute("DROP DATABASE " + database);
        }
    }
}
