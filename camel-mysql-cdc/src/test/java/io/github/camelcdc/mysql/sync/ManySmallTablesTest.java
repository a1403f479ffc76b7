package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.testing.Logs;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** Small tables share their round trips to both servers, and lose no guarantee by that. */
@Tag("matrix")
class ManySmallTablesTest extends TargetTestBase {

    private static final int TABLES = Integer.getInteger("many.tables", 200);

    @ParameterizedTest
    @EnumSource
    void firstCopyRestartAndDdlTakeFewRoundTrips(TestTarget.Kind kind) throws Exception {
        // A new table costs a query for each table of records on the target, and a shared server has those of all
        // earlier tests.
        into(closeLater(TestTarget.of(
                kind == TestTarget.Kind.MYSQL ? "8.4" : kind.name().toLowerCase(Locale.ROOT))));
        createTables(TABLES);
        Proxy toSource = closeLater(new Proxy(server.port()));
        Proxy toTarget = proxyTheTarget();
        capture.with("port=" + toSource.port());

        capture.start().catchUp();
        long copySource = toSource.roundTrips();
        long copyTarget = toTarget.roundTrips();
        capture.stop();
        long stopped = toSource.roundTrips() + toTarget.roundTrips();
        capture.start().catchUp();
        long restart = toSource.roundTrips() + toTarget.roundTrips() - stopped;
        long ddl = costOf("extra", i -> "ALTER TABLE t" + i + " ADD extra INT", toTarget::roundTrips);
        long creation = costOf(
                "later",
                i -> "CREATE TABLE later" + i + " (id INT PRIMARY KEY, later VARCHAR(20))",
                () -> toSource.roundTrips() + toTarget.roundTrips());
        LoggerFactory.getLogger(getClass())
                .warn(
                        "Round trips into {}: copy {} to the source and {} to the target, restart {}, ALTER {}, CREATE {}",
                        kind,
                        copySource,
                        copyTarget,
                        restart,
                        ddl,
                        creation);
        // On a busy machine the groups are smaller, and the status is asked for more often.
        assertThat(copySource).isLessThan(500 + TABLES / 2);
        assertThat(copyTarget).isLessThan(500 + TABLES / 2);
        assertThat(restart).isLessThan(400);
        assertThat(ddl).isLessThan(22);
        assertThat(creation).isLessThan(44);
        assertThat(capture.events("READ")).hasSize(3 * TABLES);
        assertTargetEqualsSource();
    }

    @OnBothDialects
    void tablesThatExistTakeFewRoundTripsAndOneWithRowsIsRefused(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(TABLES);
        target.execute("CREATE SCHEMA IF NOT EXISTS " + database);
        target.execute(IntStream.range(0, TABLES)
                .mapToObj(i -> "CREATE TABLE " + database + ".t" + i + " (id INT PRIMARY KEY, name VARCHAR(20), note "
                        + (target.isPostgres() ? "TEXT)" : "MEDIUMTEXT)"))
                .toArray(String[]::new));
        target.execute("INSERT INTO " + database + ".t77 (id) VALUES (1)");
        Proxy proxy = proxyTheTarget();
        assertThatThrownBy(capture::start).hasStackTraceContaining(".t77 already has rows");
        target.execute("DELETE FROM " + database + ".t77");
        long before = proxy.roundTrips();

        capture.start().catchUp();

        assertThat(proxy.roundTrips() - before).isLessThan(500 + TABLES / 2);
        assertTargetEqualsSource();
    }

    @OnBothDialects
    void changesAndOddTablesAmongThemArrive(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(40);
        sql(
                "CREATE TABLE `odd;?'` (k VARCHAR(9) PRIMARY KEY, d DOUBLE, f FLOAT, b BLOB, j JSON, e ENUM('a'), z BIT(9))",
                "INSERT INTO `odd;?'` VALUES ('\\\\'';?', -0e0, 0.1, x'00275cff', '[1.50, \"\\\\n\"]', 'a', 257), ('é', 1e-300, 3e38, '', NULL, NULL, 0)",
                "CREATE TABLE keyless (n INT)",
                "INSERT INTO keyless VALUES (1), (1)",
                "CREATE TABLE empty_one (id INT PRIMARY KEY)",
                "UPDATE t7 SET note = REPEAT('x', 500000)");
        Pauses.Watch opened = capture.pauses.hold(PausePoints.Point.PAGE_OPENED);
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.PAGE_READ);
        capture.with("snapshotWorkers=1").start();
        opened.awaitArrival();
        sql("DROP TABLE t39");
        opened.release();
        read.awaitArrival();
        each(39, i -> "UPDATE t" + i + " SET id = id + 10 WHERE id = 2");
        read.release();

        assertTargetEqualsSource();
    }

    @OnBothDialects
    void tablesAreFoundAgainAfterALostReply(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(20);
        Proxy proxy = proxyTheTarget();
        proxy.loseReplyTo(target.isPostgres() ? "\"T15\" (" : "@MYSQL_CDC_CREATED = 5");

        assertThatThrownBy(capture::start).hasStackTraceContaining("Cannot create tables");
        capture.start();

        assertTargetEqualsSource();
        assertThat(proxy.hasLostReply()).isTrue();
        sql("DROP TABLE t15");
        capture.catchUp();
        assertThat(target.tables(database))
                .as("the table is known as the capture's own")
                .hasSize(19);
    }

    @OnBothDialects
    void refusedRowIsNamedAndAllArriveOnceItFits(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(20);
        Pauses.Watch opened = capture.pauses.hold(PausePoints.Point.PAGE_OPENED);
        capture.with("snapshotWorkers=1").start();
        opened.awaitArrival();
        target.execute("INSERT INTO " + database + ".t9 (id) VALUES (2)");
        Logs logs = closeLater(new Logs());
        opened.release();

        awaitError(".t9 on the target");
        TestCapture.await(() -> logs.text().contains("events of 20 tables at"));
        target.execute("DELETE FROM " + database + ".t9");

        assertTargetEqualsSource();
    }

    @OnBothDialects
    void lostRepliesUnderWritesLoseAndRepeatNothing(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(TABLES);
        Proxy proxy = proxyTheTarget();
        capture.with("batchSize=30");
        Pauses.Watch opened = capture.pauses.hold(PausePoints.Point.PAGE_OPENED);
        capture.start();
        opened.awaitArrival();
        try (SteadyWriter unused = new SteadyWriter(
                server, database, 300, count -> "INSERT INTO t" + count * 7 % TABLES + " (name) VALUES ('w')")) {
            opened.release();
            for (String statement : List.of("\"CHECKSUM\"", "SAVEPOINT", "\"CHECKSUM\"")) {
                proxy.loseReplyTo(statement);
                Awaitility.await()
                        .atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(5))
                        .until(proxy::hasLostReply);
            }
        }

        assertTargetEqualsSource();
    }

    @OnBothDialects
    void tableWithARefusedFeatureIsCreatedWithoutIt(TestTarget.Kind kind) throws Exception {
        into(kind == TestTarget.Kind.MYSQL ? TestTarget.Kind.MARIADB : kind);
        createTables(6);
        sql(
                "CREATE TABLE t3a (id INT PRIMARY KEY, body TEXT, FULLTEXT KEY (body) WITH PARSER ngram)",
                "INSERT INTO t3a VALUES (1, 'x')");

        capture.start();

        assertTargetEqualsSource();
    }

    /**
     * The round trips of a statement that adds a column. It is the lower quartile of several, because the capture's periodic queries add to
     * some. The wait asks the target itself, since the capture's status takes round trips too.
     */
    private long costOf(String column, IntFunction<String> statement, LongSupplier roundTrips) {
        String query = "SELECT table_name FROM information_schema.columns WHERE table_schema = ? AND column_name = '"
                + column + "'";
        long[] costs = IntStream.range(0, 12)
                .mapToLong(i -> {
                    long before = roundTrips.getAsLong();
                    sql(statement.apply(i));
                    TestCapture.await(() -> target.values(query, database).size() > i);
                    return roundTrips.getAsLong() - before;
                })
                .sorted()
                .toArray();
        return costs[costs.length / 4];
    }

    private void createTables(int count) {
        each(
                count,
                i -> "CREATE TABLE t" + i
                        + " (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20), note MEDIUMTEXT, KEY (name))");
        each(count, i -> "INSERT INTO t" + i + " (name) VALUES ('a'), ('b'), ('" + i + "')");
    }

    private void each(int count, IntFunction<String> statement) {
        sql(IntStream.range(0, count).mapToObj(statement).toArray(String[]::new));
    }
}
