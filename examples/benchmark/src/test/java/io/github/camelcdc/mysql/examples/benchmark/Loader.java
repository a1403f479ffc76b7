package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Makes the data sets that a directory lacks, and brings all into the buffer pool. Only backlogs are logged. */
record Loader(int port, Path directory, int rows) {
    private static final int SMALL_TABLE_ROWS = 1_000;
    private static final String SELECT_PLAIN = "SELECT * FROM plain.orders";
    private static final String UPDATE = "UPDATE orders SET quantity = quantity + 1";

    void load(Set<DataSet> sets) throws Exception {
        prepare(DataSet.PLAIN);
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            List<Callable<Void>> tasks = new ArrayList<>();
            for (DataSet data : sets) {
                tasks.add(() -> {
                    prepare(data);
                    return null;
                });
            }
            for (Future<Void> task : threads.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            threads.shutdown();
        }
        try (Connection connection = Server.connect(port, "")) {
            // Writes the loaded pages out now, rather than during the first runs.
            for (DataSet data : sets) {
                if (data != DataSet.SMALL_TABLES) {
                    run(connection, "FLUSH LOCAL TABLES " + data.database() + ".orders FOR EXPORT", "UNLOCK TABLES");
                }
            }
        }
    }

    private void prepare(DataSet data) throws Exception {
        Path done = directory.resolve(data.database() + ".loaded");
        try (Connection connection = Server.connect(port, "")) {
            String database = data.database();
            run(connection, "SET sql_log_bin = 0");
            if (!Files.exists(done)) {
                System.err.println("Loading " + database);
                run(
                        connection,
                        "DROP DATABASE IF EXISTS " + database,
                        "CREATE DATABASE " + database,
                        "USE " + database);
                fill(connection, data);
                Files.createFile(done);
            }
            run(connection, "USE " + database);
            for (String table : Sql.list(connection, "SHOW TABLES", row -> row.getString(1))) {
                run(connection, "ANALYZE TABLE " + table, "SELECT COUNT(*) FROM " + table);
            }
        }
    }

    private void fill(Connection connection, DataSet data) throws Exception {
        if (data != DataSet.PLAIN && data != DataSet.SMALL_TABLES && data != DataSet.WIDE) {
            run(connection, "CREATE TABLE orders LIKE plain.orders");
        }
        switch (data) {
            case PLAIN -> run(connection, script().split(";\n", -1));
            case PARTITIONS_13 -> reshape(connection, "PARTITION BY HASH (id) PARTITIONS 13", "id");
            case PARTITIONS_500 -> reshape(connection, "PARTITION BY HASH (id) PARTITIONS 500", "id");
            case COMPOSITE_KEY -> rekey(connection, "customer_id, id");
            case TEXT_KEY -> rekey(connection, "email");
            case TENFOLD -> {
                for (long shift = 0; shift < data.rows(rows); shift += rows) {
                    run(
                            connection,
                            "INSERT INTO orders SELECT id + " + shift + ", customer_id, status, total, quantity,"
                                    + " weight, email, note, created, updated FROM plain.orders");
                }
            }
            case SMALL_TABLES -> {
                for (int after = 0; after < rows; after += SMALL_TABLE_ROWS) {
                    String table = "orders_" + after / SMALL_TABLE_ROWS;
                    run(
                            connection,
                            "CREATE TABLE " + table + " LIKE plain.orders",
                            "INSERT INTO " + table + ' ' + SELECT_PLAIN + " WHERE id > " + after + " AND id <= "
                                    + (after + SMALL_TABLE_ROWS));
                }
            }
            case WIDE -> widen(connection, data);
            case BULK_UPDATES -> backlog(connection, data, UPDATE, 100);
            case SINGLE_UPDATES -> backlog(connection, data, UPDATE, 1);
            case INSERTS -> backlog(connection, data, "INSERT INTO orders " + SELECT_PLAIN, 100);
            case DELETES -> backlog(connection, data, "DELETE FROM orders", 100);
        }
    }

    private String script() throws IOException {
        try (InputStream in = Loader.class.getResourceAsStream("/orders.sql")) {
            return new String(in.readAllBytes(), UTF_8).strip().replace("${rows}", String.valueOf(rows));
        }
    }

    private static void rekey(Connection connection, String key) throws SQLException {
        reshape(connection, "DROP PRIMARY KEY, ADD PRIMARY KEY (" + key + ')', key);
    }

    private static void reshape(Connection connection, String alteration, String key) throws SQLException {
        run(connection, "ALTER TABLE orders " + alteration, "INSERT INTO orders " + SELECT_PLAIN + " ORDER BY " + key);
    }

    private void widen(Connection connection, DataSet data) throws SQLException {
        List<String> names = Sql.list(connection, "SHOW COLUMNS FROM plain.orders", row -> row.getString(1));
        List<String> columns = new ArrayList<>(names);
        for (int copy = 2; copy <= DataSet.WIDTH_OF_WIDE; copy++) {
            for (String name : names) {
                columns.add(name + " AS " + name + '_' + copy);
            }
        }
        run(
                connection,
                "CREATE TABLE orders (PRIMARY KEY (id)) SELECT " + String.join(", ", columns)
                        + " FROM plain.orders WHERE id <= " + data.rows(rows));
    }

    /**
     * Makes one backlog at a time, so that each is an unbroken stretch of the binlog.
     *
     * @param change a statement that lacks only its WHERE clause
     */
    private synchronized void backlog(Connection connection, DataSet data, String change, int perTransaction)
            throws Exception {
        if (data != DataSet.INSERTS) {
            run(connection, "INSERT INTO orders " + SELECT_PLAIN + " WHERE id <= " + data.rows(rows));
        }
        run(connection, """
                CREATE PROCEDURE change_all(total INT, step INT) BEGIN
                  DECLARE done INT DEFAULT 0;
                  WHILE done < total DO
                    %s WHERE id > done AND id <= done + step;
                    SET done = done + step;
                  END WHILE;
                END""".formatted(change));
        List<Contender.Kind> readers = Stream.of(Run.values())
                .filter(run -> run.data == data)
                .map(run -> run.contender)
                .distinct()
                .toList();
        for (Contender.Kind kind : readers) {
            Path mark = kind.markIn(directory, data);
            Directories.delete(mark);
            kind.create(port, data.database(), Files.createDirectories(mark)).markPosition();
        }
        run(connection, "SET sql_log_bin = 1");
        for (int pass = 0; pass < data.passes(); pass++) {
            run(connection, "CALL change_all(" + data.rows(rows) + ", " + perTransaction + ')');
        }
        run(connection, "SET sql_log_bin = 0");
    }

    private static void run(Connection connection, String... statements) throws SQLException {
        for (String statement : statements) {
            Sql.execute(connection, statement);
        }
    }
}
