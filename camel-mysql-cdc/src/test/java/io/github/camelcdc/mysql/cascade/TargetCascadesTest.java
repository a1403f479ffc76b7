package io.github.camelcdc.mysql.cascade;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cascades and changes to tables without a key, as a target carries them out: exactly, in batches, and by an index. */
@Tag("matrix")
class TargetCascadesTest extends TargetTestBase {
    private static final String CASCADES = " ON DELETE CASCADE ON UPDATE CASCADE";

    @ParameterizedTest
    @EnumSource
    void textKeysAreHitAsOnTheSourceAtEveryLevel(TestTarget.Kind kind) throws Exception {
        into(kind);
        createSpellings("utf8mb4_0900_ai_ci", "a");
        createSpellings("utf8mb4_general_ci", "b");
        createSpellings("utf8mb4_danish_ci", "c");
        createSpellings("latin1_german2_ci", "d");
        createSpellings("utf8mb4_bin", "e");
        followSpellings("a", "b", "c", "d", "e");
    }

    @Test
    void textKeysAreHitInAUsersTableOnMySqlWithOtherCollations() throws Exception {
        into(TestTarget.Kind.MYSQL);
        createSpellings("utf8mb4_0900_as_ci", "a");
        target.execute(
                "CREATE DATABASE " + database,
                "CREATE TABLE " + database
                        + ".a_leaf (id int PRIMARY KEY, k VARCHAR(20) COLLATE utf8mb4_general_ci, n int,"
                        + " up VARCHAR(20) COLLATE utf8mb4_bin)");
        followSpellings("a");
        assertThat(logs.text()).doesNotContain("refuses");
    }

    @Test
    void uuidColumnsTakeCascadesInEitherCase() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql(
                "CREATE TABLE p (id CHAR(36) PRIMARY KEY)",
                "CREATE TABLE a (id CHAR(36) PRIMARY KEY, FOREIGN KEY (id) REFERENCES p (id)" + CASCADES + ")",
                "CREATE TABLE b (a VARCHAR(36), FOREIGN KEY (a) REFERENCES a (id)" + CASCADES + ")",
                "INSERT INTO p VALUES (UUID()), (UUID()), (UUID()), (UUID())",
                "INSERT INTO a SELECT UPPER(id) FROM p",
                "INSERT INTO b SELECT id FROM a UNION ALL SELECT id FROM p");
        capture.with("targetTypes", "RAW{CHAR(36) AS uuid}").start().catchUp();
        sql("DELETE FROM p LIMIT 2", "UPDATE p SET id = UUID()");
        capture.catchUp();
        target.assertEquals(server, database, "b");
        assertThat(target.values("SELECT id FROM " + database + ".a JOIN " + database + ".p USING (id)"))
                .hasSize(2);
        assertThat(capture.events("READ")).hasSize(16);
    }

    @Test
    void textKeysAreHitInCitextColumnsAndInAUsersTable() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        createSpellings("utf8mb4_0900_as_cs", "a");
        createSpellings("utf8mb4_unicode_ci", "b");
        target.execute(
                "CREATE SCHEMA " + database,
                "CREATE TABLE " + database + ".b_leaf (id int PRIMARY KEY, k text, n int, up text)");
        capture.with("targetTypes", "RAW(" + database + ".a_leaf.k AS citext, " + database + ".b_leaf.k AS citext)");
        followSpellings("a", "b");
    }

    /** Each parent has children and grandchildren in every spelling that the source accepts for it. */
    private void createSpellings(String collation, String name) {
        String k = "VARCHAR(20) COLLATE " + collation;
        List<String> words = List.of(
                "jose",
                "JOSE",
                "José",
                "jose ",
                "Straße",
                "strasse",
                "STRASSE  ",
                "strase",
                "år",
                "aar",
                "Aar",
                "ar",
                "ær",
                "aer",
                "är",
                "",
                " ",
                "a\\tb",
                "A\\tB",
                "ab",
                "a\u00adb",
                "öl",
                "ÖL",
                "oel",
                "ol");
        String list = Stream.concat(
                        words.stream(), collation.startsWith("latin1") ? Stream.of() : Stream.of("ёж", "ЕЖ", "ｊose"))
                .map(word -> "('" + word + "')")
                .collect(Collectors.joining(","));
        sql(Stream.of(
                        "CREATE TABLE $_words (id INT AUTO_INCREMENT PRIMARY KEY, k " + k + ")",
                        "CREATE TABLE $_top (k " + k + " PRIMARY KEY)",
                        "CREATE TABLE $_middle (k " + k
                                + ", n INT, PRIMARY KEY (k, n), FOREIGN KEY (k) REFERENCES $_top (k)" + CASCADES + ")",
                        "CREATE TABLE $_leaf (id INT AUTO_INCREMENT PRIMARY KEY, k " + k + ", n INT, up " + k + ","
                                + " FOREIGN KEY (k, n) REFERENCES $_middle (k, n)" + CASCADES
                                + ", FOREIGN KEY (up) REFERENCES $_top (k) ON DELETE SET NULL ON UPDATE SET NULL)",
                        "INSERT INTO $_words (k) VALUES " + list,
                        "INSERT IGNORE INTO $_top SELECT k FROM $_words",
                        "INSERT INTO $_middle SELECT k, id FROM $_words",
                        "INSERT INTO $_leaf (k, n, up) SELECT w.k, m.n, u.k FROM $_words w JOIN $_middle m ON m.k = w.k"
                                + " LEFT JOIN $_words u ON u.id = m.n + 5")
                .map(statement -> statement.replace("$", name))
                .toArray(String[]::new));
    }

    private void followSpellings(String... names) throws Exception {
        capture.with("onRouteFailure=stop").start().catchUp();
        int copied = capture.events("READ").size();
        for (String change : List.of(
                "UPDATE IGNORE $_top SET k = UPPER(k) WHERE k < 'k'",
                "DELETE FROM $_top WHERE k IN ('jose', 'aar', 'öl')",
                "ALTER TABLE $_leaf CHANGE n number INT",
                "UPDATE IGNORE $_top SET k = CONCAT('é', k) WHERE k <> 'ab'",
                "DELETE FROM $_top")) {
            Stream.of(names).forEach(name -> sql(change.replace("$", name)));
            assertTargetEqualsSource();
        }
        assertThat(capture.events("READ")).as("nothing was copied again").hasSize(copied);
    }

    @ParameterizedTest
    @EnumSource
    void manyParentsTakeFewRoundTripsAndNoScan(TestTarget.Kind kind) throws Exception {
        into(kind);
        create(Shape.INTEGER, 10_000);
        sql(
                "CREATE TABLE p (id CHAR(36) PRIMARY KEY, n INT)",
                "CREATE TABLE a (id CHAR(36) PRIMARY KEY, p CHAR(36), FOREIGN KEY (p) REFERENCES p (id)" + CASCADES
                        + ")",
                "CREATE TABLE b (id INT PRIMARY KEY, p CHAR(36), FOREIGN KEY (p) REFERENCES p (id) ON DELETE SET NULL ON UPDATE CASCADE)",
                "CREATE TABLE c (id INT PRIMARY KEY, a CHAR(36), secret INT, KEY (a, secret), FOREIGN KEY (a) REFERENCES a (id)"
                        + CASCADES + ")",
                "ALTER TABLE a STATS_AUTO_RECALC = 0",
                "ALTER TABLE b STATS_AUTO_RECALC = 0",
                "ALTER TABLE c STATS_AUTO_RECALC = 0",
                "INSERT INTO p SELECT UUID(), id DIV 2 FROM by_integer",
                "INSERT INTO a SELECT UUID(), UPPER(id) FROM p",
                "INSERT INTO b SELECT n, id FROM p",
                "INSERT INTO c SELECT n, a.id, NULL FROM a JOIN p ON p.id = a.p");
        Proxy proxy = proxyTheTarget();
        capture.with("excludeColumns=" + database + ".c.secret").start().catchUp();
        int copied = capture.events("READ").size();
        long scanned = rowsScanned();
        Map<String, List<String>> loads = Map.of(
                "deletes", List.of("DELETE FROM p WHERE n < 300"),
                "updates", List.of("UPDATE p SET id = UUID() WHERE n BETWEEN 1000 AND 1199"),
                "transactions",
                        IntStream.range(2000, 2100)
                                .mapToObj(n -> List.of(
                                        "DELETE FROM p WHERE n = " + n,
                                        "INSERT INTO p VALUES ('p" + n + "', NULL)",
                                        "INSERT INTO a VALUES ('a" + n + "', 'P" + n + "')",
                                        "INSERT INTO c VALUES (-" + n + ", 'A" + n + "', NULL)"))
                                .flatMap(List::stream)
                                .toList());
        for (Map.Entry<String, List<String>> load : loads.entrySet()) {
            long before = proxy.roundTrips();
            sql(Stream.of(List.of("BEGIN"), load.getValue(), List.of("COMMIT"))
                    .flatMap(List::stream)
                    .toArray(String[]::new));
            capture.catchUp();
            assertThat(proxy.roundTrips() - before).as(load.getKey()).isLessThan(100);
        }
        scanned = rowsScanned() - scanned;
        assertThat(scanned).isLessThan(9000);
        target.assertEquals(server, database, "a");
        target.assertEquals(server, database, "b");
        assertThat(target.value("SELECT COUNT(*) FROM " + database + ".c")).isEqualTo("9700");
        assertThat(capture.events("READ")).hasSize(copied);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void tableWithoutItsFoldedIndexGainsItAndCanStillBeAltered(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql(
                "CREATE TABLE p (k VARCHAR(700) PRIMARY KEY)",
                "CREATE TABLE c (id INT PRIMARY KEY, k VARCHAR(700), CONSTRAINT up FOREIGN KEY (k) REFERENCES p (k)"
                        + CASCADES + ")",
                "INSERT INTO p VALUES ('a'), (REPEAT('b', 700)), (REPEAT('b', 699))",
                "INSERT INTO c VALUES (1, 'A'), (2, REPEAT('B', 700)), (3, REPEAT('B', 699))");
        capture.with("onRouteFailure=stop").start().catchUp();
        capture.stop();
        String query = target.isPostgres()
                ? "SELECT indexname FROM pg_indexes WHERE schemaname = ? AND indexname LIKE 'mysql_cdc_folded%'"
                : "SELECT column_name FROM information_schema.statistics WHERE table_schema = ? AND index_name LIKE 'mysql_cdc_folded%'";
        String name = target.value(query, database);
        target.execute(
                target.isPostgres()
                        ? "DROP INDEX " + database + '.' + name
                        : "ALTER TABLE " + database + ".c DROP " + name);
        sql("DELETE FROM p WHERE k = REPEAT('b', 700)");
        capture.start();
        assertTargetEqualsSource();
        assertThat(target.values(query, database)).containsExactly(name);

        capture.snapshot(database + ".c");
        capture.catchUp();
        sql("ALTER TABLE c RENAME COLUMN k TO word", "DELETE FROM p WHERE k = 'a'");
        assertTargetEqualsSource();
        assertThat(target.values(query, database)).hasSize(1).doesNotContain(name);
        sql("ALTER TABLE c DROP FOREIGN KEY up, DROP word");
        assertTargetEqualsSource();
        assertThat(target.values(query, database)).isEmpty();
        assertThat(logs.text()).doesNotContain("refuses");
    }

    @OnBothDialects
    void cascadeIntoManyRowsReadsEachLevelOnce(TestTarget.Kind kind) throws Exception {
        into(kind);
        create(Shape.INTEGER, 10_000);
        sql(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "CREATE TABLE a (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id)" + CASCADES + ")",
                "CREATE TABLE b (id INT PRIMARY KEY, a INT, FOREIGN KEY (a) REFERENCES a (id)" + CASCADES + ")",
                "INSERT INTO p VALUES (0), (1)",
                "INSERT INTO a SELECT id, id > 10 FROM by_integer",
                "INSERT INTO b SELECT id, id FROM a");
        Proxy proxy = proxyTheTarget();
        capture.start().catchUp();
        long before = proxy.roundTrips();
        sql("DELETE FROM p WHERE id = 1");
        capture.catchUp();
        assertThat(proxy.roundTrips() - before).isLessThan(100);
        assertTargetEqualsSource();
    }

    @ParameterizedTest
    @EnumSource
    void randomChangesInOneBatchKeepTheirOrder(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql(
                "CREATE TABLE p (k VARCHAR(5) PRIMARY KEY)",
                "CREATE TABLE a (k VARCHAR(5), n INT, u INT UNIQUE, v INT, PRIMARY KEY (k, n), FOREIGN KEY (k) REFERENCES p (k)"
                        + CASCADES + ")",
                "CREATE TABLE b (id INT PRIMARY KEY, k VARCHAR(5), n INT, v INT, FOREIGN KEY (k, n) REFERENCES a (k, n)"
                        + CASCADES + ")",
                "CREATE TABLE c (b INT, v INT, FOREIGN KEY (b) REFERENCES b (id) ON DELETE SET NULL ON UPDATE CASCADE)",
                "CREATE TABLE tree (id INT PRIMARY KEY, up INT, v INT, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE)");
        capture.with("onRouteFailure=stop").start().catchUp();
        // K stands for a text key, and N for a number.
        List<String> changes = List.of(
                "INSERT IGNORE INTO p VALUES (K), (K)",
                "INSERT IGNORE INTO a VALUES (K, N % 2, N, 0), (K, N % 2, NULL, 0)",
                "INSERT IGNORE INTO b SELECT N + n * 16, k, n, 0 FROM a WHERE k IN (K, K)",
                "INSERT IGNORE INTO c VALUES (N, 0), (N, 0)",
                "INSERT IGNORE INTO tree VALUES (N, NULL, 0), (N, N, 0), (N, N, 0)",
                "DELETE FROM p WHERE k = K",
                "UPDATE p SET k = K WHERE k = K",
                "UPDATE a SET k = K, u = N WHERE k = K LIMIT 1",
                "UPDATE a SET v = N WHERE k = K",
                "UPDATE b SET id = N WHERE id = N",
                "UPDATE c SET v = N WHERE b = N",
                "DELETE FROM b WHERE id = N",
                "DELETE FROM tree WHERE id = N",
                "UPDATE IGNORE tree SET up = N WHERE id = N AND up IS NULL AND v = 1",
                "UPDATE tree SET v = N WHERE id = N");
        Random random = new Random(26);
        for (int round = 0; round < 8; round++) {
            try (Connection connection = server.connect(database)) {
                connection.setAutoCommit(false);
                for (int i = 0; i < 200; i++) {
                    attempt(
                            connection,
                            Pattern.compile("\\b[KN]\\b")
                                    .matcher(changes.get(random.nextInt(changes.size() - 2 * (round % 2))))
                                    .replaceAll(found -> found.group().equals("N")
                                            ? String.valueOf(random.nextInt(16))
                                            : "'" + "aAá".charAt(random.nextInt(3)) + random.nextInt(8) + "'"));
                }
                connection.commit();
            }
            assertTargetEqualsSource();
        }
        assertThat(capture.events("READ")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void batchOfChangesWithoutAKeyScansTheTableAtMostTwice(TestTarget.Kind kind) throws Exception {
        into(kind);
        create(Shape.INTEGER, 4000);
        sql(
                "CREATE TABLE t (n INT, s VARCHAR(9), f FLOAT, d DOUBLE, j JSON, bytes BLOB, b BIT(9), at DATETIME(3), span TIME,"
                        + " m DECIMAL(9, 2), g POINT, e ENUM('x', 'y'), l TEXT CHARSET latin1)",
                "INSERT INTO t SELECT NULLIF(id DIV 40, 3), ELT(id DIV 2 % 5, 'a', 'A', 'a ', 'á'), 1 + id DIV 20 % 2 / 8e6, 0.1,"
                        + " IF(id % 80 < 20, '{\"k\": 1.0, \"a\": [1e30]}', '{\"k\": 1}'), x'00ff', 257, '2020-01-01 00:00:00.5', '-30:00:00', 1.5, POINT(1, 2),"
                        + " 'x', 'é' FROM by_integer");
        capture.with("onRouteFailure=stop").start().catchUp();
        long scanned = rowsScanned();
        sql("UPDATE t SET d = 2 WHERE n IS NULL OR n < 40 ORDER BY RAND(1) LIMIT 400");
        capture.catchUp();
        scanned = rowsScanned() - scanned;
        assertThat(scanned).isBetween(4000L, 3 * 4000L);
        assertTargetEqualsSource();
        assertThat(logs.text()).doesNotContain("The target lacks");
    }

    private static void attempt(Connection connection, String statement) throws SQLException {
        try {
            Sql.execute(connection, statement);
        } catch (SQLIntegrityConstraintViolationException refused) {
            // The source has undone the statement.
        }
    }

    /** How many rows the target has read by scans. PostgreSQL counts a session's when it ends. */
    private long rowsScanned() throws Exception {
        if (!target.isPostgres()) {
            try (Connection connection = target.connect()) {
                return Sql.one(connection, "SHOW GLOBAL STATUS LIKE 'Handler_read_rnd_next'", row -> row.getLong(2));
            }
        }
        capture.restart();
        capture.catchUp();
        return Long.parseLong(target.value(
                "SELECT SUM(seq_tup_read) FROM pg_stat_user_tables WHERE schemaname = ? AND relname <> 'p'", database));
    }
}
