package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** DROP PARTITION and TRUNCATE PARTITION delete their rows on the target, and no other row is written. */
class PartitionRemovalTest extends VerifyTestBase {
    private static final String COLUMNS =
            " (id INT NOT NULL, n INT, d DATE, at DATETIME(3), ts TIMESTAMP NULL, s VARCHAR(5)) ";
    private static final String ROWS =
            " VALUES (1, NULL, NULL, NULL, NULL, NULL), (2, -1, '2019-12-31', '2019-12-31 23:59:59.999', '2019-12-31 23:59:59', 'a'),"
                    + " (3, 10, '2020-01-01', '2020-01-01', '2020-01-01', 'EU'), (4, 19, '2020-12-31', '2020-12-31 23:59:59.999', '2020-12-31 23:59:59', 'eu'),"
                    + " (5, 20, '2021-01-01', '2021-01-01', '2021-01-01', 'us'), (6, 10, '2030-06-01', '2030-06-01', '2030-06-01', 'US')";

    /** Each has the partitions a, b and c. */
    private static final List<String> SCHEMES = List.of(
            range("(n)", "10", "10 + 10"),
            range("(TO_DAYS(at))", "TO_DAYS('2020-01-01')", "TO_DAYS('2021-01-01')"),
            range("(TO_DAYS(d))", "0", "TO_DAYS('2021-01-01')"),
            range("(YEAR(d))", "2020", "2021"),
            range("(TO_SECONDS(d))", "TO_SECONDS('2019-12-31 12:00:00')", "TO_SECONDS('2021-01-01')"),
            range("(UNIX_TIMESTAMP(ts))", "UNIX_TIMESTAMP('2020-01-01 00:00:00')", "UNIX_TIMESTAMP('2021-01-01')"),
            range("(YEAR(at) * 100 + MONTH(at))", "202001", "202101"),
            range("COLUMNS (at)", "'2020-01-01'", "'20210101'"),
            range("COLUMNS (s)", "'b'", "'F'"),
            range("COLUMNS (n, d)", "10, '2021-01-01'", "19, MAXVALUE").replace("(MAXVALUE)", "(MAXVALUE, MAXVALUE)"),
            list("(n)", "NULL, -1", "10", "19, 20"),
            list("(id MOD 3)", "0", "1", "2"),
            list("(YEAR(d))", "2019, 2030", "2020, NULL", "2021"),
            list("COLUMNS (s)", "'eu'", "'a', NULL", "'us'"));

    @Tag("matrix")
    @Tag("matrix-on-every-server")
    @ParameterizedTest
    @EnumSource
    void rowsOfEveryKindOfPartitionAreDeletedWithoutACopy(TestTarget.Kind kind) throws Exception {
        into(kind);
        // The bounds of some tables come from information_schema, and those of the others from their statements.
        createTables("listed");
        capture.start().catchUp();
        createTables("logged");
        capture.catchUp();
        capture.restart();
        int copied = capture.events("READ").size();
        for (String removal : List.of("TRUNCATE PARTITION b", "DROP PARTITION A", "TRUNCATE PARTITION c")) {
            for (String table : target.tables(database)) {
                sql("ALTER TABLE " + table + ' ' + removal);
            }
            assertTargetEqualsSource();
        }
        assertThat(capture.events("READ")).hasSize(copied);
    }

    @Tag("matrix")
    @OnBothDialects
    void tablesThatAUserMadeLoseOnlyTheRowsOfTheFilter(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables("t");
        damage("CREATE SCHEMA " + database);
        for (int i = 0; i < SCHEMES.size(); i++) {
            damage(
                    "CREATE TABLE $.t" + i
                            + (target.isPostgres()
                                    ? COLUMNS.replace("TIMESTAMP", "TIMESTAMPTZ(0)")
                                            .replace("DATETIME", "TIMESTAMP")
                                    : COLUMNS),
                    "INSERT INTO $.t" + i + " (id, n, d) VALUES (100, 10, '2020-06-01')");
        }
        capture.with("rowFilters", "RAW(" + database + ".* WHERE id < 100)")
                .start()
                .catchUp();
        int copied = capture.events("READ").size();
        for (int i = 0; i < SCHEMES.size(); i++) {
            sql("ALTER TABLE t" + i + " DROP PARTITION b", "ALTER TABLE t" + i + " TRUNCATE PARTITION a");
        }
        capture.catchUp();

        for (int i = 0; i < SCHEMES.size(); i++) {
            assertThat(target.values("SELECT id FROM " + database + ".t" + i + " WHERE id = 100"))
                    .hasSize(1);
            damage("DELETE FROM $.t" + i + " WHERE id = 100");
        }
        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(copied);
    }

    @OnBothDialects
    void backlogOfRotationsWritesOnlyTheNewRows(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p1 VALUES LESS THAN (10), PARTITION p2 VALUES LESS THAN (20),"
                        + " PARTITION p3 VALUES LESS THAN (30))",
                "INSERT INTO t VALUES (1), (11), (21)");
        capture.start().catchUp();
        capture.stop();
        String storage = storageOfThirdPartition();
        sql(
                "ALTER TABLE t ADD PARTITION (PARTITION p4 VALUES LESS THAN (40))",
                "ALTER TABLE t DROP PARTITION p1",
                "INSERT INTO t VALUES (2), (31)",
                "ALTER TABLE t REORGANIZE PARTITION p4 INTO (PARTITION p4 VALUES LESS THAN (40), PARTITION p5 VALUES LESS THAN (50))",
                "ALTER TABLE t DROP PARTITION p2",
                "INSERT INTO t VALUES (3), (41)");
        capture.start();

        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(3);
        assertThat(storageOfThirdPartition()).isEqualTo(storage);

        sql("ALTER TABLE t TRUNCATE PARTITION ALL", "INSERT INTO t VALUES (4)");
        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(3);
    }

    @Tag("matrix")
    @OnBothDialects
    void removalIsRepeatedAfterALostReply(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql("CREATE TABLE t" + COLUMNS + "PARTITION BY " + SCHEMES.get(1), "INSERT INTO t" + ROWS);
        Proxy proxy = proxyTheTarget();
        capture.start().catchUp();
        proxy.loseReplyTo(target.isPostgres() ? "2021-01-01" : "DROP PARTITION");
        sql("ALTER TABLE t DROP PARTITION b", "INSERT INTO t (id, at) VALUES (7, '2020-06-01')");

        assertTargetEqualsSource();
        assertThat(capture.status().reconnects()).isPositive();
        assertThat(capture.events("READ")).hasSize(6);
    }

    @Tag("matrix")
    @OnBothDialects
    void rowsThatTheBoundsCannotPlaceAreComparedInstead(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql(
                "SET sql_mode = ''",
                "CREATE TABLE t" + COLUMNS + "PARTITION BY " + SCHEMES.get(1),
                "INSERT INTO t" + ROWS + ", (7, 0, NULL, '2020-06-00', NULL, '')",
                "CREATE TABLE u (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2",
                "INSERT INTO u VALUES (1), (2)");
        capture.with("onUnfitValue=adjust")
                .with("rowFilters", "RAW(" + database + ".t WHERE id > 0)")
                .start()
                .catchUp();
        sql("ALTER TABLE t TRUNCATE PARTITION a", "ALTER TABLE u TRUNCATE PARTITION p0");
        assertTargetEqualsSource();
    }

    /** What changes when the row 21 is written again. */
    private String storageOfThirdPartition() {
        return target.isPostgres()
                ? target.value("SELECT xmin FROM " + database + ".t WHERE id = 21")
                : target.value(
                        "SELECT space FROM information_schema."
                                + (List.of("5.7", "mariadb")
                                                .contains(target.server().flavour())
                                        ? "innodb_sys_tables"
                                        : "innodb_tables")
                                + " WHERE LOWER(name) = ?",
                        database + "/t#p#p3");
    }

    private void createTables(String prefix) {
        for (int i = 0; i < SCHEMES.size(); i++) {
            sql(
                    "CREATE TABLE " + prefix + i + COLUMNS + "PARTITION BY " + SCHEMES.get(i),
                    "INSERT INTO " + prefix + i + ROWS);
        }
    }

    private static String range(String by, String first, String second) {
        return "RANGE %s (PARTITION a VALUES LESS THAN (%s), PARTITION b VALUES LESS THAN (%s), PARTITION c VALUES LESS THAN (MAXVALUE))"
                .formatted(by, first, second);
    }

    private static String list(String by, String first, String second, String third) {
        return "LIST %s (PARTITION a VALUES IN (%s), PARTITION b VALUES IN (%s), PARTITION c VALUES IN (%s))"
                .formatted(by, first, second, third);
    }
}
