package io.github.camelcdc.mysql.examples.benchmark.targets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An orders table on the source, alone in its database. Its ids run from 1 to {@code rows}. */
record Orders(MySqlServer source, String database, int rows) {
    private static final int ROWS_THAT_CHANGE = 100_000;

    /** The table of {@code orders.sql}. Like the others, it is loaded unless the source has it already. */
    static Orders plain(MySqlServer source, int rows) throws IOException, SQLException {
        try (InputStream script = Orders.class.getResourceAsStream("/orders.sql")) {
            String text = new String(script.readAllBytes(), UTF_8).strip().replace("${rows}", String.valueOf(rows));
            return new Orders(source, "plain", rows).load(Stream.of(text.split(";\n", -1)));
        }
    }

    Orders tenfold() throws SQLException {
        return derive("tenfold", 10, rows);
    }

    /** The same rows, with the indexes of {@link IndexedCopy}. */
    Orders indexed() throws SQLException {
        return new Orders(source, "indexed", rows)
                .load(Stream.of(
                        "CREATE TABLE orders LIKE " + table(),
                        "INSERT INTO orders SELECT * FROM " + table(),
                        "ALTER TABLE orders " + IndexedCopy.MYSQL_INDEXES));
    }

    /** A table for backlogs, which is quick to copy beforehand. */
    Orders small() throws SQLException {
        return derive("small", 1, Math.min(rows, ROWS_THAT_CHANGE));
    }

    String table() {
        return database + ".orders";
    }

    /** Brings the rows into the buffer pool. */
    void warm() {
        source.value("SELECT COUNT(*) FROM " + table());
    }

    /**
     * Updates the rows in the order of their ids, and from the first again after the last.
     *
     * @param updates a multiple of {@code perStatement}, as the table's size is too
     * @return the id that was updated last
     */
    int update(int updates, int perStatement, boolean inOneTransaction) throws SQLException {
        source.execute(
                "SET sql_log_bin = 0",
                "DROP PROCEDURE IF EXISTS sys.update_orders",
                """
                CREATE PROCEDURE sys.update_orders(total INT, step INT, size INT)
                BEGIN
                  DECLARE done, after INT DEFAULT 0;
                  WHILE done < total DO
                    UPDATE %s SET customer_id = customer_id + 1 WHERE id > after AND id <= after + step;
                    SET done = done + step, after = done MOD size;
                  END WHILE;
                END""".formatted(table()),
                "SET sql_log_bin = 1",
                "SET autocommit = " + (inOneTransaction ? 0 : 1),
                "CALL sys.update_orders(" + updates + ", " + perStatement + ", " + rows + ')',
                "COMMIT");
        return (updates - 1) % rows + 1;
    }

    /** Throws unless the target's table in that database has the same rows. */
    void requireEqual(Database target, String targetDatabase) {
        CompletableFuture<String> expected =
                CompletableFuture.supplyAsync(() -> source.value(source.digestQuery(database)));
        String found = target.value(target.digestQuery(targetDatabase));
        if (!found.equals(expected.join())) {
            throw new IllegalStateException("The target has " + found + ", but the source has " + expected.join());
        }
    }

    private Orders derive(String name, int copies, int rowsOfEach) throws SQLException {
        Stream<String> inserts = IntStream.range(0, copies)
                .mapToObj(copy -> "INSERT INTO orders SELECT id + " + (long) copy * rowsOfEach
                        + ", customer_id, status, total, quantity, weight, email, note, created, updated FROM "
                        + table()
                        + " WHERE id <= " + rowsOfEach);
        return new Orders(source, name, copies * rowsOfEach)
                .load(Stream.concat(Stream.of("CREATE TABLE orders LIKE " + table()), inserts));
    }

    /** The tables get their names last, so that a database whose loading was interrupted is not taken for whole. */
    Orders load(Stream<String> statements) throws SQLException {
        if (source.values("SELECT 1 FROM information_schema.tables WHERE table_schema = '" + database + "'")
                .isEmpty()) {
            System.err.println("Loading " + database);
            source.execute(Stream.of(
                            Stream.of(
                                    "SET sql_log_bin = 0",
                                    "DROP DATABASE IF EXISTS loading",
                                    "CREATE DATABASE loading",
                                    "USE loading"),
                            statements,
                            Stream.of(
                                    "ANALYZE TABLE orders",
                                    // This writes the loaded pages out now, rather than during the first runs.
                                    "FLUSH TABLES orders FOR EXPORT",
                                    "UNLOCK TABLES",
                                    "CREATE DATABASE IF NOT EXISTS " + database))
                    .flatMap(part -> part)
                    .toArray(String[]::new));
            source.execute(
                    "SET sql_log_bin = 0",
                    source.values("SHOW TABLES FROM loading").stream()
                            .map(table -> "loading." + table + " TO " + database + '.' + table)
                            .collect(Collectors.joining(", ", "RENAME TABLE ", "")));
        }
        return this;
    }
}
