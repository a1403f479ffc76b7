package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.Gate;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How a target's tables follow the source's DDL, and how they are repaired. */
class TargetChangesTest extends TargetTestBase {
    @BeforeEach
    void createTable() {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, KEY by_a (a))",
                "INSERT INTO t VALUES (1, 10, 100), (2, 20, 200)");
    }

    @Tag("every-server")
    @OnBothDialects
    void changesThatKeepTheRowsNeedNoNewCopy(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        sql(
                "ALTER TABLE t ADD c INT NOT NULL FIRST, ADD d VARCHAR(5) NOT NULL, ADD e ENUM('x', 'y') NOT NULL, ADD f BINARY(2) NOT NULL, ADD g BIT(9) NOT NULL DEFAULT 5,"
                        + " ADD h TIME NOT NULL, ADD i DATE DEFAULT '2020-02-29', ADD j DECIMAL(4,1) NOT NULL DEFAULT 1.25, ADD k TEXT,"
                        + " ADD l DATETIME DEFAULT '2020-12-31 23:59:59.7', ADD m TIME(1) DEFAULT '-00:00:01.27'",
                "INSERT INTO t (id, c, d, f, h) VALUES (3, 1, 'd', 'f', '1:00')",
                "ALTER TABLE t CHANGE a b INT, CHANGE b a INT",
                "ALTER TABLE t CHANGE id number INT NOT NULL",
                "ALTER TABLE t MODIFY a BIGINT AFTER k, MODIFY d VARCHAR(50) NOT NULL, DROP c, DROP KEY by_a, ADD UNIQUE KEY (b)",
                "UPDATE t SET a = 1 << 40, d = REPEAT('d', 50) WHERE number = 1");

        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(2);
    }

    @OnBothDialects
    void statementThatWasPreparedBeforeAColumnGrewTakesTheLargerValue(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        for (int i = 0; i < 7; i++) {
            sql("UPDATE t SET a = a + 1 WHERE id = 1");
            capture.catchUp();
        }
        sql("ALTER TABLE t MODIFY a BIGINT", "UPDATE t SET a = 1 << 40 WHERE id = 1");
        assertTargetEqualsSource();
    }

    @OnBothDialects
    void readersKeepTheOldRowsWhileValuesThatCannotBeDerivedAreCopied(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        Gate copy = hold(Gate.atRead(1));
        sql("ALTER TABLE t ADD f FLOAT DEFAULT 1.0000001, ADD n INT NOT NULL AUTO_INCREMENT UNIQUE");
        copy.awaitArrival();

        assertThat(capture.status().needsRepair()).containsExactly(database + ".t");
        assertThat(target.values("SELECT a FROM " + database + ".t")).containsExactlyInAnyOrder("10", "20");
        sql("ALTER TABLE t ADD later INT DEFAULT 4", "INSERT INTO t (id) VALUES (3)");
        copy.open();
        assertTargetEqualsSource();
        assertThat(capture.status().needsRepair()).isEmpty();
    }

    @OnBothDialects
    void renamesAndSwapsAreRenamesOnTheTarget(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql("CREATE TABLE u LIKE t", "INSERT INTO u VALUES (7, 7, 7)");
        capture.start().catchUp();
        sql(
                "RENAME TABLE t TO x, u TO t, x TO u",
                "INSERT INTO t VALUES (8, 8, 8)",
                "RENAME TABLE u TO v",
                "CREATE TABLE u LIKE v",
                "ALTER TABLE v DROP KEY by_a");

        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(3);
    }

    @Tag("matrix")
    @OnBothDialects
    void columnRenamedByAnOnlineMigrationKeepsItsValues(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        sql(
                "CREATE TABLE _t_gho LIKE t",
                "ALTER TABLE _t_gho CHANGE b c INT",
                "INSERT INTO _t_gho SELECT * FROM t",
                "RENAME TABLE t TO _t_del, _t_gho TO t",
                "DROP TABLE _t_del");
        assertTargetEqualsSource();
    }

    @Tag("matrix")
    @Test
    void viewsOnPostgresSurviveRepairsSwapsAndDrops() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        capture.start().catchUp();
        target.execute("CREATE VIEW " + database + ".report AS SELECT SUM(a) FROM " + database + ".t");
        String report = "SELECT * FROM " + database + ".report";
        sql(
                "CREATE TABLE u (id INT PRIMARY KEY, a INT, c TEXT)",
                "INSERT INTO u VALUES (1, 5, 'c')",
                "RENAME TABLE t TO old, u TO t");
        assertTargetEqualsSource();
        assertThat(target.value(report)).isEqualTo("5");

        sql("DROP TABLE t", "CREATE TABLE t (id BIGINT PRIMARY KEY, a INT)", "INSERT INTO t VALUES (1, 6)");
        assertTargetEqualsSource();
        assertThat(target.value(report)).isEqualTo("6");
    }

    static Stream<Object[]> lostReplies() {
        return Stream.of(
                new Object[] {"ALTER TABLE", "ALTER TABLE t CHANGE a b INT, CHANGE b a INT"},
                new Object[] {"ALTER TABLE", "ALTER TABLE t DROP a, ADD c INT NOT NULL DEFAULT 3"},
                new Object[] {"RENAME TABLE", "RENAME TABLE t TO x, u TO t, x TO u"},
                new Object[] {"RENAME TABLE", "RENAME TABLE t TO v"},
                new Object[] {"CREATE TABLE", "CREATE TABLE v AS SELECT 1 AS id"},
                new Object[] {"DROP TABLE", "DROP TABLE t"},
                new Object[] {"TRUNCATE TABLE", "TRUNCATE t"});
    }

    /** The target has done the DDL, and the capture does not know. */
    @Tag("matrix")
    @ParameterizedTest
    @MethodSource("lostReplies")
    void ddlWhoseReplyIsLostIsFinishedWithoutANewCopy(String word, String statement) throws Exception {
        into(TestTarget.Kind.MYSQL);
        sql("CREATE TABLE u LIKE t", "INSERT INTO u VALUES (7, 7, 7)");
        Proxy proxy = proxyTheTarget();
        capture.start().catchUp();
        proxy.loseReplyTo(word);
        sql(statement, "INSERT INTO u (id) VALUES (9)");

        TestCapture.await(proxy::hasLostReply);
        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(3);
    }

    /** The target has the change, and its checkpoint is still the one from before the statement. */
    @Tag("matrix")
    @OnBothDialects
    void statementThatComesAgainAfterACrashIsNotAppliedTwice(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql("CREATE TABLE u LIKE t", "INSERT INTO u VALUES (7, 7, 7)");
        capture.with("includeDdl=true&onRouteFailure=stop").start().catchUp();
        for (String statement : List.of(
                "RENAME TABLE t TO x, u TO t, x TO u",
                "ALTER TABLE t CHANGE a b INT, CHANGE b a INT",
                "ALTER TABLE u DROP b")) {
            capture.onEvent(event -> {
                throw new IllegalStateException("the crash");
            });
            sql(statement);
            capture.awaitFailure();
            capture.onEvent(event -> {}).restart();
            assertTargetEqualsSource();
        }
        assertThat(capture.events("READ")).hasSize(3);
    }

    @Tag("matrix")
    @Test
    void repairWhoseLastStepLosesItsReplyEndsRight() throws Exception {
        into(TestTarget.Kind.MYSQL);
        Proxy proxy = proxyTheTarget();
        capture.start().catchUp();
        proxy.loseReplyTo("RENAME TABLE");
        sql("ALTER TABLE t DROP PRIMARY KEY, ADD n INT AUTO_INCREMENT PRIMARY KEY");

        TestCapture.await(proxy::hasLostReply);
        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(4);
    }

    @Tag("matrix")
    @OnBothDialects
    void changeThatWasKeptOutOfTheBinlogIsRepaired(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        sql(
                "SET sql_log_bin = 0",
                "ALTER TABLE t ADD c INT DEFAULT 5 AFTER id, DROP b",
                "SET sql_log_bin = 1",
                "INSERT INTO t VALUES (3, 3, 3)");
        assertTargetEqualsSource();
    }

    @Tag("every-server")
    @OnBothDialects
    void cascadesThatTheTargetCannotFollowAreRepaired(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql(
                "CREATE TABLE word (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY)",
                "CREATE TABLE uses (id INT PRIMARY KEY, k VARCHAR(9) COLLATE utf8mb4_general_ci, FOREIGN KEY (k) REFERENCES word (k) ON DELETE CASCADE)",
                "CREATE TABLE hidden (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
                "CREATE TABLE below (id INT PRIMARY KEY, h INT, FOREIGN KEY (h) REFERENCES hidden (id) ON DELETE CASCADE)",
                "CREATE TABLE sums (id INT PRIMARY KEY, t INT, twice INT AS (t * 2), FOREIGN KEY (t) REFERENCES t (id) ON DELETE SET NULL)",
                "INSERT INTO word VALUES ('a'), ('b')",
                "INSERT INTO uses VALUES (1, 'A'), (2, 'a '), (3, 'b')",
                "INSERT INTO hidden VALUES (1, 1), (2, 2)",
                "INSERT INTO below VALUES (1, 1), (2, 2)",
                "INSERT INTO sums (id, t) VALUES (1, 1), (2, 2)");
        capture.with("excludeTables=" + database + ".hidden").start().catchUp();
        sql("DELETE FROM word WHERE k = 'a'", "DELETE FROM t WHERE id = 1");
        capture.catchUp();

        Stream.of("uses", "below", "sums").forEach(table -> target.assertEquals(server, database, table));
    }

    @Tag("matrix")
    @Test
    void repairEndsAlthoughCascadesKeepComing() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql(
                "CREATE TABLE word (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY)",
                "CREATE TABLE uses (id INT PRIMARY KEY, u INT UNIQUE, k VARCHAR(9) COLLATE utf8mb4_general_ci, doubled VARCHAR(18) AS (CONCAT(k, k)),"
                        + " FOREIGN KEY (k) REFERENCES word (k) ON DELETE SET NULL)",
                "INSERT INTO word VALUES ('a'), ('b')",
                "INSERT INTO uses (id, u, k) VALUES (1, 1, 'A'), (2, 2, 'b'), (3, 3, 'b'), (4, 4, 'b')");
        capture.with("pageSize=1&snapshotWorkers=1").start().catchUp();
        // Each row of each new copy sets off another cascade.
        AtomicBoolean busy = new AtomicBoolean(true);
        capture.onEvent(event -> {
            if (busy.get() && event.operation().equals("READ")) {
                sql("INSERT INTO word VALUES ('c')", "DELETE FROM word WHERE k = 'c'");
            }
        });
        sql("DELETE FROM word WHERE k = 'a'");

        TestCapture.await(() -> target.values("SELECT id FROM " + database + ".uses WHERE doubled IS NOT NULL")
                        .size()
                == 3);
        busy.set(false);
        assertTargetEqualsSource();
    }
}
