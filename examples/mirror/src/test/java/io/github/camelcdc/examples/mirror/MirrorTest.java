package io.github.camelcdc.examples.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.ChildJvm;
import io.github.camelcdc.mysql.testing.Oracle;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorTest {
    private final TestServer source = TestServer.shared();
    private final TestServer target = TestServer.sharedWithGtids();
    private final String database = source.newDatabase();

    @TempDir
    Path directory;

    @Test
    void endsEqualAfterKillsUnderWritesInTheCopyAndAfterIt() throws Exception {
        String big = "CREATE TABLE big (id INT PRIMARY KEY, n INT)";
        source.executeIn(
                database,
                big,
                "INSERT INTO big VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0), (8, 0), (9, 0)",
                "INSERT INTO big SELECT a.id * 1000 + b.id * 100 + c.id * 10 + d.id, 0 FROM big a, big b, big c, big d"
                        + " WHERE a.id + b.id + c.id > 0",
                "CREATE TABLE blind (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, n INT)",
                "CREATE TABLE parent (a VARBINARY(4), b INT, seat INT UNIQUE, PRIMARY KEY (a, b))",
                "CREATE TABLE child (id INT NOT NULL UNIQUE, a VARBINARY(4), b INT, FOREIGN KEY (a, b) REFERENCES parent (a, b))");
        target.execute("CREATE DATABASE " + database, "USE " + database, big);
        AtomicBoolean writing = new AtomicBoolean(true);
        FutureTask<Void> writer = new FutureTask<>(() -> write(writing));
        new Thread(writer).start();
        try {
            // The copy cannot end while its last row is locked on the target.
            try (Connection lock = target.connect(database)) {
                lock.setAutoCommit(false);
                Sql.execute(lock, "INSERT INTO big VALUES (9999, 0)");
                try (ChildJvm mirror = new ChildJvm(Main.class, settings(), directory)) {
                    Application.await(
                            "the first rows",
                            () -> !onTarget("COUNT(*) FROM %s.big").equals("0"));
                    assertThat(mirror.output()).doesNotContain("the copy is complete");
                }
            }
            try (ChildJvm mirror = new ChildJvm(Main.class, settings(), directory)) {
                mirror.awaitOutput("the copy is complete");
                source.executeIn(database, "INSERT INTO big VALUES (-1, 0)");
                Application.await(
                        "a change",
                        () -> onTarget("COUNT(*) FROM %s.big WHERE id = -1").equals("1"));
            }
            try (Application mirror = start()) {
                writing.set(false);
                writer.get();
                assertEqual(mirror, "big", "blind", "parent", "child");
            }
        } finally {
            writing.set(false);
        }
    }

    private Void write(AtomicBoolean writing) throws SQLException, InterruptedException {
        Random random = new Random(1);
        try (Connection connection = source.connect(database)) {
            while (writing.get()) {
                int few = random.nextInt(20);
                int many = random.nextInt(9000);
                String parent = "a = UNHEX('FF0%d') AND b = %d".formatted(few % 5, few);
                List<String> choices = List.of(
                        "UPDATE big SET n = n + 1 WHERE id = " + many,
                        "DELETE FROM big WHERE id = " + many,
                        "UPDATE big SET id = %d WHERE id = %d".formatted(random.nextInt(9000), many),
                        "REPLACE INTO blind VALUES ('k%d', %d)".formatted(few, many),
                        "UPDATE blind SET k = IF(ASCII(k) > 90, UPPER(k), LOWER(k)) WHERE k = 'k" + few + "'",
                        "DELETE FROM blind WHERE k = 'k" + few + "'",
                        "INSERT INTO parent VALUES (UNHEX('FF0%d'), %d, NULL)".formatted(few % 5, few),
                        "UPDATE parent SET seat = %d WHERE %s".formatted(many % 25, parent),
                        "DELETE FROM parent WHERE " + parent,
                        "INSERT INTO child SELECT %d, a, b FROM parent WHERE %s".formatted(many % 25, parent),
                        "DELETE FROM child WHERE id = " + many % 25);
                try {
                    Sql.execute(connection, choices.get(random.nextInt(choices.size())));
                } catch (SQLIntegrityConstraintViolationException expected) {
                    // The source enforces its keys, which the random statements do not heed.
                }
                Thread.sleep(1);
            }
        }
        return null;
    }

    @Test
    void carriesEveryKindOfValueAndName() throws Exception {
        String table = "`it's ``odd`` ? values %s`";
        source.executeIn(database, "CREATE TABLE empty_table (id INT PRIMARY KEY)", "CREATE TABLE " + table + """
                 (
                  id INT AUTO_INCREMENT, `key ``?` TIME(6), f FLOAT, bits BIT(12), ts TIMESTAMP(3), e ENUM('a', '2', '1'),
                  huge BIGINT UNSIGNED, price DECIMAL(30, 10), d DOUBLE, flag BIT(1), y YEAR, day DATE, dt DATETIME(6),
                  touched TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
                  words TEXT, latin VARCHAR(9) CHARACTER SET latin1, s SET('x', 'y'), padded BINARY(4), data BLOB,
                  doc JSON, place GEOMETRY, twice INT AS (y * 2) VIRTUAL, next_year INT AS (y + 1) STORED,
                  PRIMARY KEY (id, `key ``?`, f, bits, ts))
                """);
        String insert = "INSERT INTO " + table + """
                 (id, `key ``?`, f, bits, ts, e, huge, price, d, flag, y, day, dt, words, latin, s, padded, data, doc, place)
                VALUES
                  (@n, '-838:59:58.999999', 1.1, 2049, '2024-03-10 11:45:00.123', '1', 18446744073709551615,
                   -12345678901234567890.0123456789, 1.7976931348623157e308, 1, 0, '1582-10-10', '2024-03-10 02:30:00.000001',
                   'it''s \\\\ 😀', 'é€', 'x,y', x'00FF', x'00275CFF', '{"a": [1, 2.5, "é"]}', ST_GeomFromText('POINT(1 2)')),
                  (@n, '-00:00:00.5', 3.402823466e38, 0, '0000-00-00', 'wrong', 0, 0, 5e-324, 0, 2155, '2023-02-31',
                   '0000-00-00', '', '', '', '', '', 'null', NULL)
                """;
        String lax = "SET sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO', @n = ";
        source.executeIn(database, lax + 0, insert, lax + 1, insert);
        try (Application mirror = start()) {
            String name = "it's `odd` ? values %s";
            assertEqual(mirror, name, "empty_table");
            source.executeIn(
                    database, lax + 2, insert, "UPDATE " + table + " SET y = 1999, touched = touched WHERE id = 0");
            source.executeIn(database, "DELETE FROM " + table + " WHERE id = 1");
            assertEqual(mirror, name);
        }
    }

    @Test
    void followsNewAndTruncatedTables() throws Exception {
        source.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
        try (Application mirror = start()) {
            assertEqual(mirror, "t");
            source.executeIn(
                    database,
                    "TRUNCATE t",
                    "INSERT INTO t VALUES (3)",
                    "CREATE TABLE later (id INT PRIMARY KEY)",
                    "INSERT INTO later VALUES (1)");
            assertEqual(mirror, "t", "later");
        }
    }

    @Test
    void waitsAfterAnAlterUntilTheTargetIsAlteredToo() throws Exception {
        source.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        try (Application mirror = start()) {
            assertEqual(mirror, "t");
            source.executeIn(database, "ALTER TABLE t ADD n INT DEFAULT 5", "INSERT INTO t VALUES (2, 6)");
            awaitComplaint(mirror, "Alter the target as the source was altered");
            target.executeIn(database, "ALTER TABLE t ADD n INT DEFAULT 5");
            assertEqual(mirror, "t");
        }
    }

    @Test
    void refusesATableWithoutAKey() throws Exception {
        source.executeIn(database, "CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)");
        try (Application mirror = start()) {
            awaitComplaint(mirror, "`t` has no key");
        }
    }

    @Test
    void refusesATargetTableWithASecondUniqueKey() throws Exception {
        String table = "CREATE TABLE t (id INT PRIMARY KEY, n INT UNIQUE)";
        source.executeIn(database, table, "INSERT INTO t VALUES (1, 1)");
        target.execute("CREATE DATABASE " + database, "USE " + database, table);
        try (Application mirror = start()) {
            awaitComplaint(mirror, "Make the others plain indexes");
        }
    }

    @Test
    @Tag("matrix")
    void tourEndsWithEqualChecksums() throws Exception {
        try (ChildJvm tour = new ChildJvm(Main.class, List.of(), directory)) {
            assertThat(tour.process().waitFor()).as(tour.output()).isZero();
            assertThat(tour.output()).contains("19999 rows").doesNotContain("DIFFER");
        }
    }

    private List<String> settings() {
        return List.of(
                "source.host=127.0.0.1",
                "source.port=" + source.port(),
                "source.username=root",
                "target.host=127.0.0.1",
                "target.port=" + target.port(),
                "target.username=root",
                "tables=" + database + ".*",
                "checkpoint.directory=" + directory);
    }

    private Application start() throws Exception {
        return new Application(new MirrorRoute(), settings());
    }

    private String onTarget(String query) {
        return target.value("SELECT " + query.formatted(database));
    }

    private static void awaitComplaint(Application mirror, String text) throws Exception {
        Application.await(
                text, () -> String.valueOf(mirror.status("mirror").lastError()).contains(text));
    }

    private void assertEqual(Application mirror, String... tables) throws Exception {
        mirror.catchUp("mirror");
        for (String table : tables) {
            assertThat(rowsOnlyOn(source, target, table))
                    .as("missing from " + table)
                    .isEmpty();
            assertThat(rowsOnlyOn(target, source, table))
                    .as("left over in " + table)
                    .isEmpty();
        }
    }

    private Set<Object> rowsOnlyOn(TestServer one, TestServer other, String table) {
        Set<Object> rows = Oracle.rows(one, database, table).stream()
                .map(Oracle::comparable)
                .collect(Collectors.toCollection(HashSet::new));
        Oracle.rows(other, database, table).stream().map(Oracle::comparable).forEach(rows::remove);
        return rows;
    }
}
