package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A cut-over that starts while the application runs proves as much as one that starts when it has stopped. */
class WaitTest extends WaitTestBase {
    @BeforeEach
    void create() {
        createShop();
    }

    @OnBothDialects
    void handsOverOnceTheSourceIsReadOnly(TestTarget.Kind kind) throws Exception {
        Waiting cutover = ready(kind);
        sql(
                "DELETE FROM customer WHERE id = 1",
                "INSERT INTO visit VALUES (2)",
                "INSERT INTO customer (id) VALUES (70)",
                "DELETE FROM customer WHERE id = 70");
        Pauses.Watch handedOver = capture.pauses.hold(PausePoints.Point.HANDED_OVER);
        makeSourceReadOnly();
        cutover.heldAt(handedOver);

        target.assertEquals(server, database);
        assertThat(cutover.milestones)
                .last()
                .extracting(CutoverMilestone::stage)
                .isEqualTo(CutoverMilestone.Stage.CUT_OVER);
        assertThatThrownBy(() -> damage("INSERT INTO $.line VALUES (50, 404)")).hasMessageContaining("part");
        damage("INSERT INTO $.customer (name) VALUES ('new')");
        assertThat(target.values("SELECT id FROM " + database + ".customer WHERE name = 'new'"))
                .containsExactly("71");
        handedOver.release();
        assertThat(cutover.result().verification().equal()).isTrue();
        assertThat(cutover.result().foreignKeys()).hasSize(3);
        assertThat(watchTriggers()).isEmpty();
    }

    @Tag("matrix")
    @ParameterizedTest
    @EnumSource
    void writeByAnotherClientIsRefusedDuringTheWait(TestTarget.Kind kind) throws Exception {
        Waiting cutover = ready(kind);
        damage("UPDATE $.customer SET age = 5 WHERE id = 2");

        assertThat(cutover.refusal())
                .hasMessageContaining("1 different")
                .hasMessageContaining("written by another client");
        assertThat(watchTriggers()).isEmpty();
        repair();
        sql("INSERT INTO visit VALUES (3)");
        assertTargetEqualsSource();
    }

    @Tag("matrix")
    @ParameterizedTest
    @CsvSource({
        "MYSQL, TRUNCATE $.visit",
        "MARIADB, SET binlog_format = STATEMENT; DELETE FROM $.visit",
        "POSTGRESQL, TRUNCATE $.visit",
        "POSTGRESQL, ALTER TABLE $.visit DISABLE TRIGGER USER; DELETE FROM $.visit; ALTER TABLE $.visit ENABLE TRIGGER USER"
    })
    void writeAtTheLastMomentIsRefused(TestTarget.Kind kind, String statements) throws Exception {
        Waiting cutover = ready(kind);
        Pauses.Watch proven = capture.pauses.hold(PausePoints.Point.PROVEN_EQUAL);
        makeSourceReadOnly();
        cutover.heldAt(proven);
        damage(statements.split("; ", -1));
        proven.release();

        assertThat(cutover.refusal()).hasMessageContaining("visit (2 missing");
    }

    /** The test's write comes after the sync's, so it leaves what a faulty sync would. */
    @Tag("matrix")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL      | UPDATE customer SET age = 1 WHERE id = 2 | UPDATE $.customer SET age = 2 WHERE id = 2   | customer (0 missing, 0 extra, 1 different
            POSTGRESQL | DELETE FROM customer WHERE id = 2        | INSERT INTO $.line VALUES (2, 2)             | line (0 missing, 1 extra
            MYSQL      | DELETE FROM customer WHERE id = 2        | UPDATE $.orders SET seller = 2 WHERE id = 7  | orders (0 missing, 0 extra, 1 different
            MYSQL      | UPDATE orders SET customer = 3 WHERE id = 2; DELETE FROM customer WHERE id = 3 | INSERT INTO $.line VALUES (2, 2) | line (0 missing, 1 extra
            POSTGRESQL | INSERT INTO visit VALUES (5)             | DELETE FROM $.visit WHERE n = 5              | visit (1 missing
            POSTGRESQL | ALTER TABLE line ADD note INT            | DELETE FROM $.line WHERE id = 8              | line (1 missing
            """)
    void changedRowsAreComparedAgain(TestTarget.Kind kind, String change, String fault, String found) throws Exception {
        Waiting cutover = ready(kind);
        Pauses.Watch round = cutover.heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
        sql(change.split("; ", -1));
        capture.catchUp();
        damageUnseen(fault);
        makeSourceReadOnly();
        round.release();

        assertThat(cutover.refusal()).hasMessageContaining(found);
    }

    @Tag("matrix")
    @Test
    void rowThatCameDuringTheWaitIsComparedAgainAfterACascade() throws Exception {
        Waiting cutover = ready(TestTarget.Kind.MYSQL);
        sql("INSERT INTO line VALUES (50, 2)");
        capture.catchUp();
        cutover.awaitRounds();
        Pauses.Watch round = cutover.heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
        sql("DELETE FROM orders WHERE id = 2");
        capture.catchUp();
        damageUnseen("INSERT INTO $.line VALUES (50, 2)");
        makeSourceReadOnly();
        round.release();

        assertThat(cutover.refusal()).hasMessageContaining("line (0 missing, 1 extra");
    }

    @Tag("matrix")
    @Test
    void checkThatTheSourceHasJustDroppedIsNotAdded() throws Exception {
        into(TestTarget.Kind.MYSQL);
        sql("CREATE TABLE stock (id INT PRIMARY KEY, n INT, CONSTRAINT held CHECK (n >= 0))");
        capture.start().catchUp();
        Pauses.Watch first = capture.pauses.hold(PausePoints.Point.EARLY_STEP);
        Waiting cutover = new Waiting();
        cutover.heldAt(first);
        sql("ALTER TABLE customer DROP CONSTRAINT adult", "ALTER TABLE stock DROP CONSTRAINT held");
        capture.catchUp();
        first.release();
        cutover.awaitReady();

        sql("UPDATE customer SET age = -1", "INSERT INTO stock VALUES (1, -1)");
        assertTargetEqualsSource();
    }

    @Tag("matrix")
    @Test
    void lossIsRefusedBeforeReadyOrAsSoonAsItArises() throws Exception {
        Waiting cutover = ready(TestTarget.Kind.POSTGRESQL);
        sql("CREATE TRIGGER shout BEFORE INSERT ON customer FOR EACH ROW SET NEW.name = UPPER(NEW.name)");
        assertThat(cutover.refusal().reason()).isEqualTo(CutoverRefusedException.Reason.LOSSES);

        Waiting next = new Waiting();
        assertThat(next.refusal()).hasMessageEndingWith("acceptLosses=triggers");
        assertThat(next.milestones).isEmpty();
    }

    @Tag("matrix")
    @ParameterizedTest
    @EnumSource
    void syncGoesOnAfterAnAbandonedWait(TestTarget.Kind kind) throws Exception {
        Waiting cutover = ready(kind);
        assertThat(cutover.milestones.get(0).notes())
                .as("the check is added beforehand, or reads no row")
                .isEmpty();
        cutover.close();

        assertThat(watchTriggers()).isEmpty();
        sql(
                "ALTER TABLE customer DROP CONSTRAINT adult",
                "UPDATE customer SET age = -1",
                "ALTER TABLE customer CHANGE age years INT");
        assertTargetEqualsSource();
    }

    @Tag("matrix")
    @Test
    void collationOutsideTheKeyIsChangedBeforeThePause() throws Exception {
        assumeTrue(List.of("8.0", "8.4", "9").contains(server.flavour()));
        String text = " VARCHAR(20) COLLATE utf8mb4_0900_ai_ci";
        sql(
                "CREATE TABLE member (id INT PRIMARY KEY, mail" + text + " UNIQUE)",
                "CREATE TABLE post (id INT PRIMARY KEY, mail" + text
                        + ", FOREIGN KEY (mail) REFERENCES member (mail) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE nick (id INT PRIMARY KEY, name" + text + " UNIQUE)",
                "CREATE TABLE tag (name" + text + " PRIMARY KEY)",
                "INSERT INTO member VALUES (1, 'jose'), (2, 'ann'), (3, 'ann ')",
                "INSERT INTO post VALUES (1, 'JOSÉ'), (2, 'jose'), (3, 'Ann'), (4, 'ann ')",
                "INSERT INTO nick VALUES (1, 'a')");
        Waiting abandoned = ready(TestTarget.Kind.MARIADB);
        assertThat(abandoned.milestones.get(0).notes())
                .singleElement()
                .asString()
                .contains("rewrites " + database + ".tag in full");
        abandoned.close();

        sql(
                "UPDATE member SET mail = 'Joe' WHERE id = 1",
                "DELETE FROM member WHERE id = 2",
                "ALTER TABLE nick MODIFY name VARCHAR(30) COLLATE utf8mb4_0900_bin",
                "INSERT INTO nick VALUES (2, 'A')",
                "DROP TABLE tag");
        assertTargetEqualsSource();
        capture.restart();
        capture.catchUp();

        Waiting cutover = new Waiting().awaitReady();
        assertThat(cutover.milestones.get(0).notes()).isEmpty();
        makeSourceReadOnly();
        assertThat(cutover.result().foreignKeys()).hasSize(4);
        assertThatThrownBy(() -> damage("INSERT INTO $.member VALUES (9, 'JOE')"))
                .hasMessageContaining("Duplicate");
    }

    @Tag("matrix")
    @Test
    void validationBlocksNoWriterAndIsResumed() throws Exception {
        Waiting cutover = ready(TestTarget.Kind.POSTGRESQL);
        Pauses.Watch handedOver = capture.pauses.hold(PausePoints.Point.HANDED_OVER);
        makeSourceReadOnly();
        cutover.heldAt(handedOver);
        cutover.close();
        String invalid =
                "SELECT conname FROM pg_constraint WHERE contype = 'f' AND NOT convalidated AND connamespace = '"
                        + database + "'::regnamespace";
        assertThat(target.values(invalid)).hasSize(3);

        try (Connection application = target.connect()) {
            application.setAutoCommit(false);
            Sql.execute(application, "INSERT INTO " + database + ".line (orders) VALUES (1)");
            assertThat(new Waiting().result().repeated()).isTrue();
        }
        assertThat(target.values(invalid)).isEmpty();
    }

    @Tag("matrix")
    @Test
    void accountThatMayUseNeitherBinlogNorTriggersComparesInThePause() throws Exception {
        into(TestTarget.Kind.MYSQL);
        String account = "w" + database;
        damage(
                "CREATE USER " + account + " IDENTIFIED BY 'secret'",
                "GRANT ALL ON $.* TO " + account,
                "GRANT ALL ON cdc_" + database + ".* TO " + account);
        capture.with("targetUsername=" + account + "&targetPassword=secret")
                .start()
                .catchUp();
        Waiting cutover = new Waiting().awaitReady();
        assertThat(cutover.milestones.get(0).notes()).singleElement().asString().contains("GRANT REPLICATION SLAVE");
        damage("DELETE FROM $.line WHERE id = 1");
        makeSourceReadOnly();

        assertThat(cutover.refusal()).hasMessageContaining("line (1 missing");
    }

    @Tag("matrix")
    @Test
    void usersOwnForeignKeyIsProvenForTheLastRows() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        capture.start().catchUp();
        damage("ALTER TABLE $.visit ADD CONSTRAINT visitor FOREIGN KEY (n) REFERENCES $.customer (id)");
        Waiting cutover = new Waiting().awaitReady();
        sql("INSERT INTO visit VALUES (404)");
        makeSourceReadOnly();

        assertThat(cutover.refusal()).hasMessageContaining("breaks its foreign key visitor");
    }

    private Waiting ready(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        return new Waiting().awaitReady();
    }
}
