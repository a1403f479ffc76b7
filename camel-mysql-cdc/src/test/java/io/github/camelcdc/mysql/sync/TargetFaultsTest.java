package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.Gate;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing is lost or applied twice, which a table without a key would show. */
class TargetFaultsTest extends TargetTestBase {
    @BeforeEach
    void createTable() {
        sql("CREATE TABLE log (n INT)", "INSERT INTO log VALUES (0)");
    }

    @OnBothDialects
    void lostReplyToCommitRepeatsNothing(TestTarget.Kind kind) throws Exception {
        into(kind);
        Proxy proxy = proxyTheTarget();
        // The driver must send the word each time, and the only commit must be that of the rows.
        capture.with(
                "targetUrl", "RAW(" + target.url(proxy.port()) + (target.isPostgres() ? "?prepareThreshold=0)" : ")"));
        capture.with("checkpointInterval=1h").start().catchUp();
        String heartbeat = "SELECT content FROM cdc_" + database + ".progress_tables WHERE id = 'heartbeat'";
        TestCapture.await(() -> target.values(heartbeat).toString().contains("STREAMING"));
        proxy.loseReplyTo("COMMIT");
        sql("INSERT INTO log VALUES (1)");
        capture.awaitStatus(status -> status.reconnects() == 1 && status.caughtUp());
        assertThat(capture.events("INSERT")).as("the commit had got through").hasSize(1);
        assertTargetEqualsSource();
    }

    @OnBothDialects
    void copyResumesAfterTheLastCommittedRowOfAPage(TestTarget.Kind kind) throws Exception {
        into(kind);
        create(Shape.INTEGER, 100);
        capture.with("tables=" + database
                + ".by_integer&batchSize=10&snapshotWorkers=1&chunksPerTable=1&onRouteFailure=stop");
        capture.start(route -> route.from(capture.uri())
                .routeId(TestCapture.ROUTE)
                .to(TestCapture.APPLY)
                .process(exchange -> {
                    if (TestCapture.eventsOf(exchange.getIn())
                            .get(0)
                            .after()
                            .get("id")
                            .equals(40)) {
                        throw new IllegalStateException("a step after the commit");
                    }
                }));
        capture.awaitFailure();
        capture.restart();
        capture.catchUp();
        assertThat(capture.events("READ")).hasSize(70);
        target.assertEquals(server, database, "by_integer");
    }

    @OnBothDialects
    void secondInstanceTakesOverFromOneThatHangsWithLocks(TestTarget.Kind kind) throws Exception {
        into(kind);
        create(Shape.INTEGER, 400);
        sql("CREATE TABLE t (id INT PRIMARY KEY, body LONGBLOB)");
        Gate lastPart = hold(new Gate(
                event -> event.table().equals("log") && event.after().get("n").equals(1)));
        capture.start().catchUp();
        sql(
                "BEGIN",
                "INSERT INTO t SELECT id, REPEAT('x', 50000) FROM by_integer",
                "INSERT INTO log VALUES (1)",
                "COMMIT");
        lastPart.awaitArrival();
        TestCapture second = closeLater(new TestCapture(server, database, directory))
                .into(target)
                .start();
        second.catchUp();
        assertThat(second.status().reconnects()).isZero();
        lastPart.open();
        assertThat(capture.awaitFailure()).contains("Another instance has taken over");
        sql("INSERT INTO log VALUES (2)");
        second.catchUp();
        target.assertEquals(server, database, "log");
        assertThat(target.value("SELECT COUNT(*) FROM " + database + ".t")).isEqualTo("400");
    }

    @Test
    void largeRowArrivesOnceTheTargetAllowsItsPacket() throws Exception {
        into(TestTarget.Kind.MYSQL);
        String restore = "SET GLOBAL max_allowed_packet = " + target.value("SELECT @@global.max_allowed_packet");
        closeLater(() -> target.execute(restore));
        target.execute("SET GLOBAL max_allowed_packet = 1048576");
        sql("CREATE TABLE large (id INT PRIMARY KEY, b LONGBLOB)");
        capture.start().catchUp();
        sql("INSERT INTO large VALUES (1, REPEAT('x', 1100000))");
        assertThat(awaitError("Raise max_allowed_packet")).contains(database + ".large");
        target.execute(restore);
        assertTargetEqualsSource();
    }

    @OnBothDialects
    void missingGrantNamesTheTableAndLosesNothing(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        capture.stop();
        String user = "w" + database;
        String rights = "GRANT SELECT, INSERT, UPDATE, DELETE ON ";
        if (target.isPostgres()) {
            target.execute(
                    "CREATE USER " + user,
                    "GRANT USAGE ON SCHEMA cdc_" + database + ", " + database + " TO " + user,
                    rights + "ALL TABLES IN SCHEMA cdc_" + database + " TO " + user,
                    "GRANT SELECT ON " + database + ".log TO " + user);
        } else {
            target.execute(
                    "CREATE USER " + user,
                    rights + "cdc_" + database + ".* TO " + user,
                    "GRANT SELECT ON " + database + ".log TO " + user);
        }
        capture.with("targetUsername", user).start();
        sql("INSERT INTO log VALUES (1)");
        assertThat(awaitError("Grant")).contains(database + ".log");
        target.execute(rights + database + ".log TO " + user);
        assertTargetEqualsSource();
    }

    @Tag("matrix")
    @ParameterizedTest
    @EnumSource
    void readOnlyAndRestartedTargetIsWaitedFor(TestTarget.Kind kind) throws Exception {
        into(closeLater(new TestTarget(kind)));
        String writer = target.isPostgres() ? "writer" : "writer@'127.0.0.1'";
        target.execute("CREATE USER " + writer + (target.isPostgres() ? " SUPERUSER" : ""));
        if (!target.isPostgres()) {
            target.execute(
                    "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, TRIGGER ON *.* TO " + writer);
        }
        capture.with("targetUsername=writer&onRouteFailure=stop").start().catchUp();
        setReadOnly(true);
        sql("INSERT INTO log VALUES (1)");
        awaitError("The target is read-only");
        setReadOnly(false);
        assertTargetEqualsSource();
        target.restart();
        sql("INSERT INTO log VALUES (2)");
        assertTargetEqualsSource();
    }

    @OnBothDialects
    void targetThatHasLostCommitsGetsThemAgain(TestTarget.Kind kind) throws Exception {
        into(kind);
        String progress = "cdc_" + database + ".progress";
        capture.with("checkpointInterval=1h").start().catchUp();
        sql("INSERT INTO log VALUES (3)");
        capture.catchUp();
        target.execute("CREATE TABLE " + progress + "_backup AS SELECT * FROM " + progress);
        sql("INSERT INTO log VALUES (1)");
        capture.catchUp();
        target.execute(
                "DELETE FROM " + database + ".log WHERE n = 1",
                "DELETE FROM " + progress,
                "INSERT INTO " + progress + " SELECT * FROM " + progress + "_backup");
        sql("INSERT INTO log VALUES (2)");
        capture.awaitStatus(status -> status.reconnects() == 1 && status.caughtUp());
        assertTargetEqualsSource();
    }

    @Test
    void targetOnTheSourcesOwnServerComesToRest() throws Exception {
        capture.with("targetUrl", "RAW(" + server.jdbcUrl("") + ")")
                .with("checkpointInterval=20&checkpointTable=copy_" + database + ".progress&targetNames=" + database
                        + ".* AS copy_" + database + ".*");
        capture.start(
                route -> route.from(capture.uri()).routeId(TestCapture.ROUTE).to(TestCapture.APPLY));
        sql("INSERT INTO log VALUES (1)");
        capture.catchUp();
        assertThat(server.value("SELECT COUNT(*) FROM copy_" + database + ".log"))
                .isEqualTo("2");
        String revision = "SELECT revision FROM copy_" + database + ".progress WHERE capture = 'test'";
        AtomicReference<String> last = new AtomicReference<>();
        Awaitility.await()
                .pollInterval(Duration.ofMillis(300))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    String now = server.value(revision);
                    return now.equals(last.getAndSet(now));
                });
    }

    private void setReadOnly(boolean on) {
        if (target.isPostgres()) {
            target.execute(
                    "SET default_transaction_read_only = off",
                    "ALTER USER writer SET default_transaction_read_only = " + on,
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'writer'");
        } else {
            target.execute("SET GLOBAL read_only = " + on);
        }
    }
}
