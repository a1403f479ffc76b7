package io.github.camelcdc.mysql.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Damage is found even if a cascade or a rename takes it to a place that the scan has passed. */
class VerifyMovedRowsTest extends VerifyTestBase {

    @OnBothDialects
    void damageThatACascadeMovesBehindTheScanIsFound(TestTarget.Kind kind) throws Exception {
        startWithDamagedFamily(kind);
        Pauses.Watch pageRead = capture.pauses.hold(PausePoints.Point.SOURCE_READ);
        CompletableFuture<Verification> repair = inBackground(() -> ask("repair", database + ".c", Verification.class));

        pageRead.awaitArrival();
        Pauses.Watch secondLook = capture.pauses.hold(PausePoints.Point.TARGET_READ);
        sql("UPDATE p SET id = -1 WHERE id = 20");
        capture.catchUp();
        pageRead.release();
        secondLook.awaitArrival();
        sql("UPDATE p SET id = -2 WHERE id = -1");
        secondLook.release();

        assertFound(repair.get(), 1, 1, 1);
        assertTargetEqualsSource();
    }

    @Tag("matrix")
    @OnBothDialects
    void keysThatCascadesKeepChangingAreNoDifference(TestTarget.Kind kind) throws Exception {
        startWithDamagedFamily(kind);
        assertFound(repair(), 1, 1, 1);
        try (SteadyWriter unused = new SteadyWriter(
                server, database, 40, count -> "UPDATE p SET id = -id WHERE ABS(id) = " + (count % 20 + 1))) {
            for (int i = 0; i < 3; i++) {
                assertFound(verify(), 0, 0, 0);
            }
        }
    }

    @Test
    void parentWithoutChildrenMayChangeItsKeyWithoutRest() throws Exception {
        startWithDamagedFamily(TestTarget.Kind.POSTGRESQL);
        sql("INSERT INTO p VALUES (50)");
        try (SteadyWriter unused =
                new SteadyWriter(server, database, 500, count -> "UPDATE p SET id = id + 1 WHERE id >= 50")) {
            assertFound(ask("verify", database + ".c", Verification.class), 1, 1, 1);
        }
    }

    @Test
    void swapInALaterSessionReopensATableThatAnEarlierOneFinished() throws Exception {
        into(TestTarget.Kind.MYSQL);
        sql("CREATE TABLE a (id INT PRIMARY KEY, v INT)", "CREATE TABLE b LIKE a", "CREATE TABLE c LIKE a");
        sql("INSERT INTO a VALUES (1, 0)", "INSERT INTO b VALUES (1, 0)", "INSERT INTO c VALUES (1, 0)");
        capture.with("snapshotWorkers=1").start().catchUp();
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.SOURCE_READ);
        CompletableFuture<Verification> verify = inBackground(this::verify);

        read = advance(advance(read));
        read.awaitArrival();
        sql("RENAME TABLE a TO passing, b TO a, passing TO b");
        capture.catchUp();
        advance(read).awaitArrival();
        damage("UPDATE $.a SET v = 9");
        sql("RENAME TABLE a TO passing, c TO a, passing TO c");
        capture.catchUp();
        capture.pauses.close();

        assertThat(tableOf(verify.get(), "c").different()).isEqualTo(1);
    }

    @Test
    void damageThatASwapOfTablesMovesIsFound() throws Exception {
        into(TestTarget.Kind.MYSQL);
        sql(
                "CREATE TABLE a (id INT PRIMARY KEY, v INT)",
                "CREATE TABLE b LIKE a",
                "INSERT INTO a VALUES (1, 0), (2, 0), (3, 0), (4, 0)",
                "INSERT INTO b SELECT * FROM a");
        capture.with("snapshotWorkers=1&pageSize=2").start().catchUp();
        damage("UPDATE $.b SET v = 9 WHERE id = 1");
        Pauses.Watch firstPage = capture.pauses.hold(PausePoints.Point.SOURCE_READ);
        CompletableFuture<Verification> verify = inBackground(() -> ask("verify", database + ".a", Verification.class));

        Pauses.Watch secondPage = advance(firstPage);
        secondPage.awaitArrival();
        sql("RENAME TABLE a TO passing, b TO a, passing TO b");
        capture.catchUp();
        secondPage.release();

        assertFound(verify.get(), 0, 0, 1);
    }

    @Test
    void swapOfLikeTablesIsStoredThoughNothingFollowsIt() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql("CREATE TABLE a (id INT PRIMARY KEY)", "CREATE TABLE b LIKE a", "INSERT INTO a VALUES (1)");
        capture.start().catchUp();
        for (int i = 0; i < 3; i++) {
            sql("RENAME TABLE a TO passing, b TO a, passing TO b");

            Verification result = verify();

            assertFound(result, 0, 0, 0);
            assertThat(result.behind()).isFalse();
        }
    }

    /** Lets a held read go on, and holds the next. */
    private Pauses.Watch advance(Pauses.Watch read) {
        read.awaitArrival();
        Pauses.Watch next = capture.pauses.hold(PausePoints.Point.SOURCE_READ);
        read.release();
        return next;
    }

    /** The last parent's children are one different, one missing and one extra. */
    @Test
    void extraRowThatACascadeBetweenUnlikeColumnsMovesIsNotTakenForEqual() throws Exception {
        into(TestTarget.Kind.MYSQL);
        sql(
                "CREATE TABLE p (code VARCHAR(4) PRIMARY KEY)",
                "CREATE TABLE c (code CHAR(4), n INT, PRIMARY KEY (code, n), FOREIGN KEY (code) REFERENCES p (code) ON UPDATE CASCADE)",
                "INSERT INTO p VALUES ('a'), ('m')",
                "INSERT INTO c VALUES ('a', 1), ('m', 1), ('m', 2), ('m', 3)");
        capture.with("snapshotWorkers=1&pageSize=2&chunksPerTable=1").start().catchUp();
        damage("INSERT INTO $.c VALUES ('a', 9)");
        Pauses.Watch pageRead = capture.pauses.hold(PausePoints.Point.SOURCE_READ);
        CompletableFuture<Verification> verify = inBackground(() -> ask("verify", database + ".c", Verification.class));

        pageRead.awaitArrival();
        sql("UPDATE p SET code = 'b' WHERE code = 'a'");
        capture.catchUp();
        pageRead.release();

        assertThat(verify.get().tables())
                .singleElement()
                .satisfies(table -> assertThat(table.reason()).contains("cannot be followed"));
    }

    private void startWithDamagedFamily(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "CREATE TABLE c (p INT, n INT, v INT, PRIMARY KEY (p, n), FOREIGN KEY (p) REFERENCES p (id) ON UPDATE CASCADE)");
        IntStream.rangeClosed(1, 20).forEach(id -> sql("INSERT INTO p VALUES (" + id + ")"));
        sql("INSERT INTO c SELECT id, n, 0 FROM p, (SELECT 1 n UNION SELECT 2 UNION SELECT 3) three");
        capture.with("snapshotWorkers=1&pageSize=6&chunksPerTable=1").start().catchUp();
        damage(
                "UPDATE $.c SET v = 9 WHERE p = 20 AND n = 1",
                "DELETE FROM $.c WHERE p = 20 AND n = 2",
                "INSERT INTO $.c VALUES (20, 4, 0)");
    }
}
