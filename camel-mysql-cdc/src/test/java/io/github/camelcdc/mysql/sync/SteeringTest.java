package io.github.camelcdc.mysql.sync;

import static io.github.camelcdc.mysql.testing.TestCapture.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.testing.ChildCapture;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.PgBouncer;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.TestTarget.Kind;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.impl.DefaultCamelContext;
import org.assertj.core.api.AbstractThrowableAssert;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A producer in a Camel context of its own, which knows only the target. */
class SteeringTest extends TargetTestBase {
    private ProducerTemplate other;
    private String table;

    @ParameterizedTest
    @EnumSource(names = "POSTGRESQL")
    void stuckCaptureShowsItsEventAndTakesRequests(Kind kind) throws Exception {
        prepare(kind);
        capture.start().catchUp();
        assertThat(status().caughtUp()).isTrue();
        assertThat(status().tables())
                .singleElement()
                .satisfies(copy -> assertThat(copy.rows()).isEqualTo(3));

        FailingEvent failing = getStuck();
        assertThat(failing.key()).isEqualTo("id=4");
        assertThat(status().ready()).isFalse();
        assertThat(status().toJson()).doesNotContain("private");
        refusal("skip", "nothing").hasMessageContaining("no failing event with the id nothing");
        assertThat(ask("refresh", table + " WHERE id = 1")).isEqualTo(List.of(table));
        assertThat(ask("skip", failing)).isEqualTo(failing);

        awaitRemote(CaptureStatus::caughtUp);
        assertThat(status().skipped()).isEqualTo(1);
        assertThat(status().needsRepair()).containsExactly(table);
        assertThat(mailbox()).containsExactly("heartbeat");

        target.execute("ALTER TABLE " + table
                + (target.isPostgres() ? " DROP CONSTRAINT wanted" : " MODIFY note VARCHAR(20)"));
        Verification repair = other.requestBody(capture.uri() + "&action=repair", null, Verification.class);
        assertThat(repair.equal()).isTrue();
        assertThat(capture.status().needsRepair()).isEmpty();

        capture.stop();
        assertThat(status().phase()).isEqualTo(Phase.STANDBY);
        assertThat(status().ready()).isFalse();
        assertThat(status().lastError()).contains("is running", "last seen at 20", "It was stopped");
        refusal("refresh", table).hasMessageContainingAll("No capture named test is running", "Nothing was done");
        assertThat(mailbox()).containsExactly("heartbeat");
    }

    @Tag("matrix")
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void stuckCaptureTakesRequestsOnMySqlToo(Kind kind) throws Exception {
        stuckCaptureShowsItsEventAndTakesRequests(kind);
    }

    @Test
    void requestsAtOnceAreEachCarriedOutOrRefused() throws Exception {
        prepare(Kind.MYSQL);
        sql("CREATE TABLE keyless (n INT)");
        capture.start().catchUp();
        target.execute("DELETE FROM " + table);

        List<Runnable> requests = List.of(
                () -> ask("refresh", table + " WHERE id = 1"),
                () -> ask("refresh", table + " WHERE id = 3"),
                () -> refusal("refresh", table + " WHERE missing = 1").hasMessageContaining("missing"),
                () -> refusal("refresh", database + ".keyless").hasMessageContaining("key"),
                () -> refusal("snapshot", database + ".other").hasMessageContaining(database + ".other"),
                () -> assertThat(status().ready()).isTrue());
        requests.stream()
                .map(request -> CompletableFuture.runAsync(request, work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
        awaitRemote(CaptureStatus::caughtUp);

        assertThat(target.values("SELECT id FROM " + table + " ORDER BY id")).containsExactly("1", "3");
        assertThat(capture.events("READ")).hasSize(3 + 2);
        assertThat(ask("snapshot", table)).isEqualTo(List.of(table));
        assertTargetEqualsSource();
    }

    @OnBothDialects
    void statusCreatesNothingAndNamesTheCapturesThatHaveRun(Kind kind) throws Exception {
        prepare(kind);
        assertThat(status().lastError()).startsWith("No capture named test has run on the target");
        assertThat(target.tables("cdc_" + database)).isEmpty();

        capture.named("a" + database).start();
        assertThat(status().lastError()).contains("Give the name of one that has");
        assertThat(other.requestBody(uri("a" + database, "status"), null, CaptureStatus.class)
                        .ready())
                .isTrue();
    }

    @Tag("matrix")
    @OnBothDialects
    void acceptedRefreshRunsOnceAcrossKills(Kind kind) throws Exception {
        prepare(kind);
        ChildCapture child = closeLater(new ChildCapture(capture.uri(), directory));
        child.start();
        child.catchUp();
        try (Connection holder = target.connect();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("SELECT * FROM " + table + " FOR UPDATE");
            sql("UPDATE t SET note = 'waits' WHERE id = 2");
            awaitRemote(status -> status.lagMillis() > 500);
            assertThat(ask("refresh", table + " WHERE id = 1")).isEqualTo(List.of(table));
            child.kill();
        }
        awaitRemote(status -> String.valueOf(status.lastError()).contains("It was killed"));
        refusal("refresh", table + " WHERE id = 3").hasMessageContaining("Nothing was done");

        for (int start = 0; start < 2; start++) {
            child.start();
            child.catchUp();
            child.kill();
            assertThat(child.count("READ")).isEqualTo(3 + 1);
            assertThat(mailbox()).containsExactly("heartbeat");
        }
    }

    @Tag("matrix")
    @Test
    void requestThatGetsNoAnswerIsWithdrawn() throws Exception {
        prepare(Kind.POSTGRESQL);
        capture.start().catchUp();
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.REQUEST_READ);

        refusal("refresh", table).hasMessageContainingAll("has not answered", "Nothing was done");
        read.awaitArrival();
        read.release();

        awaitRemote(CaptureStatus::caughtUp);
        assertThat(capture.events("READ")).hasSize(3);
    }

    @Tag("matrix")
    @Test
    void requestGoesToTheInstanceThatTakesOver() throws Exception {
        prepare(Kind.POSTGRESQL);
        capture.start().catchUp();
        TestCapture second = closeLater(new TestCapture(server, database, directory).into(target));
        second.start().catchUp();
        assertThat(capture.awaitFailure()).contains("taken over");

        assertThat(capture.refresh(table + " WHERE id = 2")).isEqualTo(List.of(table));
        capture.stop();

        awaitRemote(CaptureStatus::caughtUp);
        assertThat(second.events("READ")).hasSize(1);
    }

    @Tag("matrix")
    @OnBothDialects
    void captureThatWaitsForItsSourceAnswers(Kind kind) throws Exception {
        prepare(kind);
        Proxy source = closeLater(new Proxy(server.port()));
        capture.with("waitForSource=true&port=" + source.port());
        for (int start = 0; start < 2; start++) {
            source.refuse(1040, "Too many connections");
            capture.start();
            assertThat(awaitRemote(status -> status.phase() == Phase.RECONNECTING)
                            .lastError())
                    .contains("Too many connections");
            refusal("refresh", table).hasMessageContaining("RECONNECTING");

            source.admit();
            awaitRemote(CaptureStatus::caughtUp);
            capture.stop();
        }
    }

    @Tag("matrix")
    @Test
    void captureWhoseSourceIsSilentAtItsStartAnswers() throws Exception {
        prepare(Kind.POSTGRESQL);
        Proxy source = closeLater(new Proxy(server.port()));
        source.freeze();
        capture.with("waitForSource=true&port=" + source.port());
        FutureTask<TestCapture> start = new FutureTask<>(capture::start);
        new Thread(start).start();

        assertThat(awaitRemote(status -> status.phase() == Phase.RECONNECTING).ready())
                .isFalse();
        source.thaw();
        start.get();
        awaitRemote(CaptureStatus::caughtUp);
    }

    @Tag("matrix")
    @Test
    void documentedGrantsAreEnoughAndReadingGivesTheHeartbeat() throws Exception {
        prepare(Kind.MYSQL);
        String account = "s" + database;
        target.execute(
                "CREATE USER " + account,
                "CREATE USER r" + account,
                "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES, TRIGGER ON " + database
                        + ".* TO " + account,
                "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE ON cdc_" + database + ".* TO " + account,
                "GRANT SELECT ON cdc_" + database + ".* TO r" + account);
        capture.with("targetUsername=" + account).start().catchUp();
        String asWriter = uri("test", "status").replace("=root", '=' + account);
        String asReader = uri("test", "status").replace("=root", "=r" + account);

        assertThat(other.requestBody(asWriter, null, CaptureStatus.class).caughtUp())
                .isTrue();
        await(() -> other.requestBody(asReader, null, CaptureStatus.class).ready());
        await(() -> {
            // Without its first digit, the heartbeat's time is decades ago.
            target.execute("UPDATE " + records()
                    + " SET content = REPLACE(content, '\"at\":\"1', '\"at\":\"') WHERE id = 'heartbeat'");
            CaptureStatus status = other.requestBody(asReader, null, CaptureStatus.class);
            return !status.ready() && String.valueOf(status.lastError()).contains("has not answered");
        });
        target.execute("SET GLOBAL read_only = ON");
        try {
            CaptureStatus status = other.requestBody(asWriter, null, CaptureStatus.class);
            assertThat(status.ready()).isFalse();
            assertThat(status.lastError()).contains("The target is read-only");
        } finally {
            target.execute("SET GLOBAL read_only = OFF");
        }
        awaitRemote(CaptureStatus::caughtUp);
    }

    @Tag("matrix")
    @Test
    void longStatusAndRequestPassThroughASessionPooler() throws Exception {
        prepare(Kind.POSTGRESQL);
        sql(IntStream.range(0, 150)
                .mapToObj(i -> "CREATE TABLE many" + i + " (id INT PRIMARY KEY)")
                .toArray(String[]::new));
        capture.with("targetUrl="
                + target.url(closeLater(new PgBouncer(target.port(), "session")).port()));
        capture.start().catchUp();

        assertThat(status().tables()).hasSize(151);
        assertThat((List<?>) ask("refresh", database + ".*")).hasSize(151);
        awaitRemote(CaptureStatus::caughtUp);
        assertThat(capture.events("READ")).hasSize(3 + 3);
    }

    @Tag("matrix")
    @Test
    void captureAnswersWithThePoolsLastConnection() throws Exception {
        prepare(Kind.POSTGRESQL);
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(target.url(target.port()));
        pool.setUsername(target.superuser());
        pool.setMaximumPoolSize(3);
        capture.bean("pool", pool)
                .with("targetUrl", null)
                .with("targetUsername", null)
                .with("targetDataSource=#pool&snapshotWorkers=1");
        capture.start().catchUp();

        awaitRemote(CaptureStatus::caughtUp);
        FailingEvent failing = getStuck();
        try (Connection one = pool.getConnection();
                Connection two = pool.getConnection()) {
            assertThat(one).isNotSameAs(two);
            assertThat(ask("skip", failing.id())).isEqualTo(failing);
        }
        assertThat(ask("snapshot", table)).isEqualTo(List.of(table));
        awaitRemote(status -> status.skipped() > 0);
    }

    @Tag("matrix")
    @Test
    void refreshThatWaitsForTheSourceDelaysNoOtherRequest() throws Exception {
        prepare(Kind.POSTGRESQL);
        Proxy source = closeLater(new Proxy(server.port()));
        capture.with("port=" + source.port()).start().catchUp();
        awaitRemote(CaptureStatus::ready);
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.REQUEST_READ);
        // The source is asked how it compares the text.
        FutureTask<Object> refresh = new FutureTask<>(() -> ask("refresh", table + " WHERE note = 'a'"));
        new Thread(refresh).start();
        read.awaitArrival();
        source.freeze();
        read.release();

        refusal("snapshot", database + ".other").hasMessageContaining(database + ".other");
        assertThat(refresh).isNotDone();
        source.thaw();
        assertThat(refresh.get()).isEqualTo(List.of(table));
    }

    @Tag("matrix")
    @Test
    void sessionsThatTheServerKeepsDoNotSilenceTheCapture() throws Exception {
        prepare(Kind.MYSQL);
        capture.start().catchUp();
        awaitRemote(CaptureStatus::ready);
        String ofHeartbeat = " FROM " + records() + " WHERE id = 'heartbeat'";
        String mark = "'mysql-cdc:" + target.value("SELECT content ->> '$.instance'" + ofHeartbeat) + ":0'";

        // As after a break of the network, the capture has lost a session whose mark is still held.
        try (Connection lost = target.connect();
                Statement statement = lost.createStatement()) {
            statement.execute("KILL " + target.value("SELECT IS_USED_LOCK(" + mark + ')'));
            statement.execute("DO GET_LOCK(" + mark + ", 60)");
            Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> !lost.isValid(60));
        }
        awaitRemote(CaptureStatus::ready);

        // The former instance froze while it wrote a heartbeat.
        capture.stop();
        try (Connection frozen = target.connect();
                Statement statement = frozen.createStatement()) {
            frozen.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            statement.execute("BEGIN");
            statement.execute("DO GET_LOCK(" + mark + ", 60)");
            statement.execute("SELECT 1" + ofHeartbeat + " FOR UPDATE");
            capture.start();
            awaitRemote(CaptureStatus::ready);
        }
    }

    @Tag("matrix")
    @Test
    void idleHeartbeatOnTheSourcesOwnServerDoesNotFeedItself() throws Exception {
        TestTarget both = closeLater(new TestTarget(Kind.MYSQL));
        use(both.server());
        into(both);
        sql("CREATE TABLE t (id INT PRIMARY KEY)");
        capture.with("targetNames", database + ".* AS copy.*").start().catchUp();
        String commits =
                "SELECT VARIABLE_VALUE FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Binlog_cache_use'";
        String heartbeat = "SELECT content FROM cdc_" + database + ".progress_tables WHERE id = 'heartbeat'";
        await(() -> both.values(heartbeat).toString().contains("STREAMING"));
        String last = both.value(heartbeat);
        long before = Long.parseLong(both.value(commits));

        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> !both.value(heartbeat).equals(last));

        // The next heartbeat, and at most the checkpoints that pass this one and the start's transactions.
        assertThat(Long.parseLong(both.value(commits)) - before).isBetween(1L, 4L);
    }

    private void prepare(Kind kind) {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(20))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        table = database + ".t";
        into(kind);
        CamelContext context = closeLater(new DefaultCamelContext());
        context.start();
        other = context.createProducerTemplate();
    }

    private FailingEvent getStuck() {
        target.execute("ALTER TABLE " + table
                + (target.isPostgres() ? " ADD CONSTRAINT wanted CHECK (id <> 4)" : " MODIFY note VARCHAR(3)"));
        sql("INSERT INTO t VALUES (4, 'private')");
        return awaitRemote(status -> !status.failingEvents().isEmpty())
                .failingEvents()
                .get(0);
    }

    private String uri(String name, String action) {
        return "mysql-cdc:" + name + "?action=" + action + '&' + target.options(database);
    }

    private Object ask(String action, Object body) {
        return other.requestBody(uri("test", action), body);
    }

    private AbstractThrowableAssert<?, ?> refusal(String action, String body) {
        return assertThatThrownBy(() -> ask(action, body)).cause();
    }

    private CaptureStatus status() {
        return (CaptureStatus) ask("status", null);
    }

    private CaptureStatus awaitRemote(Predicate<CaptureStatus> condition) {
        return Awaitility.await().atMost(Duration.ofMinutes(2)).until(this::status, condition);
    }

    private String records() {
        return "cdc_" + database + ".progress_tables";
    }

    private List<String> mailbox() {
        return target.values("SELECT id FROM " + records() + " WHERE capture <> 'test'");
    }
}
