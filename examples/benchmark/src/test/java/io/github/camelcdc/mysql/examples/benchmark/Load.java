package io.github.camelcdc.mysql.examples.benchmark;

import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A load of a production source. Each measurement makes its own data, and includes the capture's start. */
sealed interface Load {
    String UNLOGGED = "SET sql_log_bin = 0";

    /**
     * What a measurement found.
     *
     * @param commitsPerSecond what the writers achieved meanwhile, or 0 if there were none
     */
    record Timing(double seconds, double commitsPerSecond) {}

    /** An empty database, a folder for the checkpoint, and the factor by which the load's size is multiplied. */
    record Setting(TestServer server, String database, Path state, double scale) {
        int scaled(int size) {
            return (int) Math.max(1, Math.round(size * scale));
        }

        void sql(String... statements) {
            server.executeIn(database, statements);
        }

        /** Starts the capture, and returns the seconds until the route has had this many events of these kinds. */
        double secondsFor(int port, int events, String... operations) throws Exception {
            return new TimedCapture(port, database, state).secondsFor(events, List.of(operations));
        }
    }

    Timing measure(Setting setting) throws Exception;

    /** The copy of 200,000 rows under a CHAR(36) key from a distance, while single rows are updated all over it. */
    record UuidKey(boolean binaryCollation, int commitsPerSecond, int distanceMillis) implements Load {
        private static final int WRITERS = 4;
        private static final int STRIDE = 7919;

        @Override
        public Timing measure(Setting setting) throws Exception {
            int rows = setting.scaled(200_000);
            if (binaryCollation) {
                setting.sql("ALTER DATABASE " + setting.database() + " COLLATE utf8mb4_bin");
            }
            Shape.UUID.create(setting.server(), setting.database(), rows);
            List<SteadyWriter> writers = new ArrayList<>();
            try (Proxy proxy = new Proxy(setting.server().port())) {
                proxy.delay(Duration.ofMillis(distanceMillis));
                for (int i = 0; i < WRITERS; i++) {
                    int first = i * rows / WRITERS;
                    writers.add(new SteadyWriter(
                            setting.server(),
                            setting.database(),
                            commitsPerSecond / WRITERS,
                            count -> Shape.UUID.increment(2 * (int) ((first + count * STRIDE) % rows))));
                }
                long commitsBefore = commitsOf(writers);
                long start = System.nanoTime();
                double seconds = setting.secondsFor(proxy.port(), rows, "READ");
                return new Timing(seconds, (commitsOf(writers) - commitsBefore) * 1e9 / (System.nanoTime() - start));
            } finally {
                writers.forEach(SteadyWriter::close);
            }
        }

        private static long commitsOf(List<SteadyWriter> writers) {
            return writers.stream().mapToLong(SteadyWriter::commits).sum();
        }
    }

    /** A backlog in which new tables, each with one row, alternate with updates of 500 rows in another table. */
    record NewTables(int tables, boolean likeUncapturedTemplate) implements Load {
        private static final int UPDATED_ROWS = 500;
        private static final String COLUMNS = "(id INT PRIMARY KEY, n INT NOT NULL)";

        @Override
        public Timing measure(Setting setting) throws Exception {
            TestServer server = setting.server();
            String template = server.newDatabase() + ".template";
            setting.sql("CREATE TABLE " + template + ' ' + COLUMNS);
            Shape.INTEGER.create(server, setting.database(), UPDATED_ROWS);
            setting.secondsFor(server.port(), UPDATED_ROWS, "READ");
            int count = setting.scaled(tables);
            List<String> backlog = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                backlog.add("CREATE TABLE t" + i + ' ' + (likeUncapturedTemplate ? "LIKE " + template : COLUMNS));
                backlog.add("INSERT INTO t" + i + " VALUES (1, 0)");
                backlog.add("UPDATE " + Shape.INTEGER.name() + " SET n = n + 1");
            }
            setting.sql(backlog.toArray(String[]::new));
            return new Timing(
                    setting.secondsFor(server.port(), count * (UPDATED_ROWS + 1), "READ", "INSERT", "UPDATE"), 0);
        }
    }

    /** The copy of many tables, each with ten columns and one row. */
    record ManyTables(int tables) implements Load {
        @Override
        public Timing measure(Setting setting) throws Exception {
            int count = setting.scaled(tables);
            List<String> statements = new ArrayList<>(List.of(UNLOGGED));
            for (int i = 0; i < count; i++) {
                statements.add("CREATE TABLE t" + i + " (id INT PRIMARY KEY, n INT, a VARCHAR(40), b BIGINT,"
                        + " c DATETIME, d DECIMAL(10, 2), e TEXT, f DOUBLE, g DATE, h CHAR(3))");
                statements.add("INSERT INTO t" + i + " (id) VALUES (1)");
            }
            setting.sql(statements.toArray(String[]::new));
            return new Timing(setting.secondsFor(setting.server().port(), count, "READ"), 0);
        }
    }

    /** The copy of 500 rows that each hold a BLOB. */
    record WideRows(int kilobytes) implements Load {
        @Override
        public Timing measure(Setting setting) throws Exception {
            int rows = setting.scaled(500);
            Shape.INTEGER.create(setting.server(), setting.database(), rows);
            setting.sql(
                    UNLOGGED,
                    "ALTER TABLE " + Shape.INTEGER.name() + " ADD body LONGBLOB",
                    "UPDATE " + Shape.INTEGER.name() + " SET body = REPEAT('x', " + kilobytes * 1000 + ")");
            return new Timing(setting.secondsFor(setting.server().port(), rows, "READ"), 0);
        }
    }
}
