package io.github.camelcdc.mysql.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that change with no row event of their own: the sink ends equal, or someone is told. */
@Tag("every-server")
class SilentChangesTest extends CaptureTestBase {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "MODIFY a INT AFTER b",
                "CHANGE a c INT",
                "MODIFY e ENUM('y', 'x')",
                "MODIFY a INT UNSIGNED",
                "DROP PRIMARY KEY"
            })
    void unloggedDdlThatKeepsTheColumnCountStopsTheCaptureUntilItMayCopyAgain(String change) throws Exception {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, e ENUM('x', 'y'))",
                "INSERT INTO t VALUES (1, 2, 3, 'x')");
        capture.start().catchUp();
        sql("UPDATE t SET b = 4");
        capture.catchUp();
        sql("SET sql_log_bin = 0", "ALTER TABLE t " + change);
        sql("UPDATE t SET b = 5");
        CaptureStatus status = capture.awaitStatus(each -> each.caughtUp() || !each.ready());
        assertThat(status.lastError()).contains(database + ".t", "onUnloggedChange=resnapshot");
        capture.restart();
        assertThat(capture.awaitFailure()).contains(database + ".t", "onUnloggedChange=resnapshot");
        capture.with("onUnloggedChange=resnapshot").restart();
        capture.assertConverges();
    }

    @Test
    void tableThatTheServerMerelyReopensIsNotCopiedAgain() throws Exception {
        create(Shape.INTEGER, 3);
        capture.start().catchUp();
        sql("UPDATE by_integer SET n = 1", "FLUSH TABLES by_integer", "UPDATE by_integer SET n = 2");
        capture.assertExact();
        assertThat(capture.count()).isEqualTo(9);
    }

    @Test
    void mergeTableAndItsMembersAreNamedAtTheStartAndWhenMade() throws Exception {
        create(Shape.MYISAM, 1);
        String merge = " (id INT PRIMARY KEY, n INT NOT NULL) ENGINE = MERGE UNION = (in_myisam)";
        sql("CREATE TABLE merged" + merge);
        capture.start().catchUp();
        assertThat(logs.text())
                .contains(
                        database + ".merged is a MERGE table", database + ".in_myisam is a member of the MERGE table");
        sql("CREATE TABLE later" + merge);
        TestCapture.await(() -> logs.text().contains(database + ".later is a MERGE table"));
    }

    @Test
    void brokenMergeTableOfAnotherDatabaseDoesNotStopTheCapture() throws Exception {
        create(Shape.MYISAM, 1);
        String broken = server.newDatabase() + ".broken";
        sql("CREATE TABLE " + broken + " (id INT) ENGINE = MERGE UNION = (missing)");
        try {
            capture.start().assertExact();
            assertThat(capture.count()).isEqualTo(1);
        } finally {
            sql("DROP TABLE " + broken);
        }
    }

    @Test
    void changedKeyAndRenamedTableAreCopiedAgainAfterATruncate() throws Exception {
        create(Shape.INTEGER, 1);
        capture.start().catchUp();
        sql("ALTER TABLE by_integer DROP PRIMARY KEY, ADD PRIMARY KEY (n, id)");
        capture.catchUp();
        sql("RENAME TABLE by_integer TO renamed");
        capture.assertExact();
        assertThat(capture.events())
                .extracting(event -> event.operation() + ' ' + event.table())
                .containsExactly(
                        "READ by_integer",
                        "TRUNCATE by_integer",
                        "READ by_integer",
                        "TRUNCATE by_integer",
                        "TRUNCATE renamed",
                        "READ renamed");
    }

    @Test
    void alterOfATableThatNeverHadARowDoesNotStopTheCapture() throws Exception {
        create(Shape.INTEGER, 1);
        capture.start().catchUp();
        sql(
                "CREATE TABLE t (a INT)",
                "ALTER TABLE t ADD id INT AUTO_INCREMENT PRIMARY KEY",
                "INSERT INTO t (a) VALUES (5)");
        capture.assertExact();
    }

    @Test
    void withoutCopiesAChangedKeyIsNamedAndTheStreamGoesOn() throws Exception {
        create(Shape.INTEGER, 1);
        capture.with("snapshotMode=noData").start();
        sql("ALTER TABLE by_integer DROP PRIMARY KEY, ADD PRIMARY KEY (n, id)", "INSERT INTO by_integer VALUES (1, 1)");
        capture.catchUp();
        assertThat(capture.operations()).containsExactly("INSERT");
        assertThat(logs.text()).contains("The key of " + database + ".by_integer changed", "action=snapshot");
    }

    @Test
    @Tag("matrix")
    void restartedServerEmptiesMemoryTablesAndMayStopLoggingTheDatabase() throws Exception {
        use(closeLater(TestServer.start()));
        sql("CREATE TABLE cache (id INT PRIMARY KEY) ENGINE = MEMORY", "INSERT INTO cache VALUES (1), (2)");
        capture.start().catchUp();
        server.restart();
        capture.awaitStatus(status -> status.reconnects() > 0 && status.caughtUp());
        assertThat(capture.replica.rows("cache")).isEmpty();
        sql("INSERT INTO cache VALUES (3)");
        capture.assertExact();

        server.restart("--binlog-ignore-db=" + database);
        assertThat(capture.awaitFailure()).contains("binlog-ignore-db=" + database, "action=snapshot");
    }
}
