package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A target whose binlog is of no use shows other clients' writes through triggers, and the pause scans no table. */
@Tag("matrix")
class WaitWithoutBinlogTest extends WaitTestBase {
    private static final Map<String, TestTarget> TARGETS = new HashMap<>();

    @AfterAll
    static void stopTargets() throws IOException {
        for (TestTarget own : TARGETS.values()) {
            own.close();
        }
        TARGETS.clear();
    }

    @Test
    void truncateOnAServerThatHidesItIsFoundInThePause() throws Exception {
        start("5.7");
        Waiting cutover = new Waiting().awaitReady();
        assertThat(cutover.milestones.get(0).notes().get(0)).contains("They need MySQL 8 or MariaDB");

        damage("TRUNCATE $.line");
        makeSourceReadOnly();

        assertThat(cutover.refusal()).hasMessageContaining("line");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "8.4", "8.0"})
    void everyKindOfWriteIsRefusedAndThePauseScansNoTable(String version) throws Exception {
        start(version);
        for (String statement : List.of(
                "INSERT INTO $.line VALUES (50, 1)",
                "UPDATE $.line SET orders = 3 WHERE id = 2",
                "DELETE FROM $.line WHERE id = 1",
                "TRUNCATE $.line")) {
            Waiting cutover = new Waiting().awaitReady();
            Pauses.Watch round = cutover.heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
            damage(statement);
            sql("INSERT INTO line (orders) VALUES (4)");
            capture.catchUp();
            round.release();
            assertThat(cutover.refusal())
                    .as(statement)
                    .hasMessageContaining("line was altered on the target, or written");
            assertThat(watchTriggers()).isEmpty();
            repair();
        }

        sql(
                "ALTER TABLE line ADD size ENUM('small')",
                "CREATE TRIGGER noted AFTER INSERT ON customer FOR EACH ROW INSERT INTO visit VALUES (NEW.id)");
        damage("GRANT ALL ON *.* TO w" + database, "REVOKE REPLICATION SLAVE ON *.* FROM w" + database);
        Waiting cutover = new Waiting().awaitReady();
        assertThat(cutover.milestones.get(0).notes()).isEmpty();
        Pauses.Watch round = cutover.heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
        sql("DELETE FROM customer WHERE id = 1", "UPDATE IGNORE line SET size = 'no such label' WHERE id IN (2, 3)");
        capture.catchUp();
        Pauses.Watch pageRead = capture.pauses.watch(PausePoints.Point.SOURCE_READ);
        Pauses.Watch handedOver = capture.pauses.hold(PausePoints.Point.HANDED_OVER);
        makeSourceReadOnly();
        round.release();
        cutover.heldAt(handedOver);
        assertThat(pageRead.hasArrived()).as("a table was scanned").isFalse();

        cutover.close();
        assertThat(watchTriggers()).hasSize(12);
        damage("INSERT INTO $.customer (id) VALUES (77)");
        assertThat(target.values("SELECT n FROM " + database + ".visit WHERE n = 77"))
                .hasSize(1);
        assertThat(new Waiting().result().repeated()).isTrue();
        assertThat(watchTriggers()).isEmpty();
        assertThat(target.tables("cdc_" + database)).noneMatch(name -> name.startsWith("mysql_cdc_watch"));
    }

    @Test
    void syncFollowsSchemaChangesUnderTheTriggers() throws Exception {
        start("mariadb");
        sql("CREATE TABLE item (id INT PRIMARY KEY, n INT)", "INSERT INTO item VALUES (1, 1)");
        capture.catchUp();
        Waiting cutover = new Waiting().awaitReady();
        Pauses.Watch round = cutover.heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
        sql(
                "ALTER TABLE line ADD note INT",
                "RENAME TABLE item TO article",
                "CREATE TABLE item (id INT PRIMARY KEY)",
                "ALTER TABLE article MODIFY n VARCHAR(9)",
                "TRUNCATE visit",
                "INSERT INTO item VALUES (2)");
        assertTargetEqualsSource();
        round.release();
        cutover.awaitRounds();
        assertThat(watchTriggers()).hasSize(18);

        Pauses.Watch proven = capture.pauses.hold(PausePoints.Point.PROVEN_EQUAL);
        makeSourceReadOnly();
        cutover.heldAt(proven);
        damage("TRUNCATE $.item");
        proven.release();
        assertThat(cutover.refusal()).hasMessageContaining("item (1 missing");
    }

    @Test
    void watchedTableMovesIntoAnotherDatabaseWithItsRows() throws Exception {
        String other = database + "_moved";
        sql(
                "CREATE DATABASE " + other,
                "CREATE TABLE " + other + ".first (id INT PRIMARY KEY)",
                "CREATE TABLE item (id INT PRIMARY KEY)");
        capture.with("tables", database + ".*," + other + ".*");
        start("mariadb");

        new Waiting().awaitReady().heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
        damage("INSERT INTO $.item VALUES (1)");

        sql("RENAME TABLE item TO " + other + ".item");
        capture.catchUp();

        assertThat(target.values("SELECT id FROM " + other + ".item"))
                .as("a new copy would lack the row")
                .containsExactly("1");
        sql("DROP DATABASE " + other);
    }

    /** MariaDB writes no binlog, MySQL 8.4 one that the account may not read, and 5.7 one that leaves the tables out. */
    private void start(String version) throws Exception {
        if (!TARGETS.containsKey(version)) {
            TestTarget own = TestTarget.of(version);
            TARGETS.put(version, own);
            if (!version.equals("8.4")) {
                own.server().restart(version.equals("8.0") ? "--binlog-do-db=other" : "--skip-log-bin");
            }
            own.execute("SET GLOBAL log_bin_trust_function_creators = ON");
        }
        createShop();
        if (version.equals("5.7")) {
            capture.with("acceptLosses=checks");
        }
        into(TARGETS.get(version));
        String account = "w" + database;
        damage(
                "CREATE USER " + account + " IDENTIFIED BY 'secret'",
                "GRANT ALL ON $.* TO " + account,
                "GRANT ALL ON " + database + "_moved.* TO " + account,
                "GRANT ALL ON cdc_" + database + ".* TO " + account);
        if (version.equals("8.0")) {
            damage("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + account);
        }
        capture.with("targetUsername=" + account + "&targetPassword=secret")
                .start()
                .catchUp();
    }
}
