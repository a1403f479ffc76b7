package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Large pages go by LOAD DATA and by binary COPY, and must arrive as small ones do by INSERT and as text. */
class BulkLoadTest extends TargetTestBase {
    private static final int ROWS = 2400;

    static Stream<Object[]> values() {
        return SqlCase.all("value-", TestServer.shared()).stream()
                .flatMap(sql -> Stream.of(TestTarget.Kind.values()).map(kind -> new Object[] {sql, kind}));
    }

    /** Each column gets a table of its own, since one value that needs the slow way takes its whole page there. */
    @Tag("matrix")
    @ParameterizedTest
    @MethodSource("values")
    void everyValueArrivesInALargePage(SqlCase sql, TestTarget.Kind kind) throws Exception {
        into(kind);
        String original = server.newDatabase();
        try (Connection connection = server.connect(original)) {
            SqlCase.run(connection, sql.before());
            List<String[]> columns = Sql.list(
                    connection,
                    "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = ?"
                            + " AND column_name NOT IN ('id', 'rev', 'tail')",
                    row -> new String[] {Names.quote(row.getString(1)), Names.quote(row.getString(2))},
                    original);
            Sql.execute(connection, "SET sql_mode = 'ALLOW_INVALID_DATES'");
            Sql.execute(connection, "CREATE TABLE fifty (n INT)");
            Sql.execute(connection, "INSERT INTO fifty VALUES (0)" + ", (0)".repeat(49));
            for (int i = 0; i < columns.size(); i++) {
                Sql.execute(
                        connection,
                        "CREATE TABLE %s.c%d (id INT AUTO_INCREMENT PRIMARY KEY) SELECT %s AS v FROM %s t, fifty a, fifty b WHERE COALESCE(LENGTH(%3$s), 0) < 2000 LIMIT %d"
                                .formatted(database, i, "t." + columns.get(i)[1], columns.get(i)[0], ROWS));
            }
        }

        capture.with("onUnfitValue=adjust&onRouteFailure=stop&chunksPerTable=1").start();

        assertTargetEqualsSource();
    }

    @Test
    void usualTypesArriveInPostgres() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        fill();

        capture.start();

        assertTargetEqualsSource();
    }

    @Test
    void decimalsOfEverySizeAndScaleArriveInPostgres() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        fill();
        for (int[] type :
                new int[][] {{1, 0}, {4, 4}, {9, 2}, {15, 0}, {15, 1}, {15, 15}, {16, 5}, {19, 3}, {30, 17}}) {
            String column = "d" + type[0] + '_' + type[1];
            sql(
                    "ALTER TABLE t ADD %s DECIMAL(%d, %d)".formatted(column, type[0], type[1]),
                    "UPDATE t SET %s = CAST(CONCAT(IF(id %% 2, '-', ''), LEFT(REPEAT(IF(id %% 3, CRC32(id), 99), 15), id %% %d), '.',"
                                    .formatted(column, type[0] - type[1] + 1)
                            + " LEFT(CONCAT(REPEAT('0', id %% 7), REPEAT(CRC32(-id), 5)), %d), '0') AS DECIMAL(65, 30))"
                                    .formatted(type[1]));
        }

        capture.start();

        assertTargetEqualsSource();
    }

    @Test
    void usualTypesGoToMySqlByLoadData() throws Exception {
        into(TestTarget.Kind.MYSQL);
        fill();
        long loadsBefore = loads();

        capture.start();

        assertTargetEqualsSource();
        assertThat(loads()).isGreaterThan(loadsBefore);
    }

    @Test
    @Tag("every-server")
    void rowThatLoadDataWouldDropWithAWarningIsAnError() throws Exception {
        into(TestTarget.Kind.MYSQL);
        fill();
        long loadsBefore = loads();
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.PAGE_READ);
        capture.start();
        read.awaitArrival();

        target.execute("INSERT INTO " + database + ".t (id) VALUES (1000)");
        read.release();

        awaitError("Duplicate entry");
        assertThat(loads()).isGreaterThan(loadsBefore);
        target.execute("DELETE FROM " + database + ".t WHERE id = 1000");
        assertTargetEqualsSource();
    }

    @Test
    void textForAJsonColumnKeepsItsNumbers() throws Exception {
        into(TestTarget.Kind.MYSQL);
        fill();
        sql("ALTER TABLE t DROP b, DROP y, DROP n, DROP at", "UPDATE t SET s = '[1.50]'");
        target.execute("CREATE DATABASE " + database, "CREATE TABLE " + database + ".t (id INT PRIMARY KEY, s JSON)");

        capture.start().catchUp();

        assertThat(target.values("SELECT DISTINCT CONCAT(s) FROM " + database + ".t"))
                .containsExactly("[1.50]");
    }

    @Test
    @Tag("matrix")
    void nullFromAStepDoesNotBecomeThePresentTime() throws Exception {
        into(closeLater(TestTarget.of("8.4")));
        fill();
        sql("ALTER TABLE t ADD seen TIMESTAMP NOT NULL DEFAULT '2020-01-01 00:00:00'");

        capture.start(route -> route.from(capture.uri())
                .process(exchange -> TestCapture.eventsOf(exchange.getIn()).stream()
                        .filter(event -> event.after().get("id").equals(1000))
                        .forEach(event -> event.after().put("seen", null)))
                .to(TestCapture.APPLY));

        assertThat(awaitError("seen")).contains("cannot be null");
    }

    /** The server gives up the transaction that has written less. */
    @Test
    @Tag("matrix")
    void deadlockInALoadIsTriedAgain() throws Exception {
        into(TestTarget.Kind.MYSQL);
        fill();
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.PAGE_READ);
        capture.with("onRouteFailure=stop").start();
        read.awaitArrival();

        try (Connection rival = target.connect()) {
            rival.setAutoCommit(false);
            String insert = "INSERT INTO " + database + ".t (id) VALUES ";
            Sql.execute(
                    rival,
                    IntStream.range(ROWS, 5 * ROWS)
                            .mapToObj(id -> "(" + id + ')')
                            .collect(Collectors.joining(",", insert + "(1001),", "")));
            read.release();
            TestCapture.await(
                    () -> !target.values("SELECT 1 FROM information_schema.PROCESSLIST WHERE info LIKE 'LOAD DATA%"
                                    + database + "%' AND time > 1")
                            .isEmpty());
            Sql.execute(rival, insert + "(1000)");
            rival.rollback();
        }

        assertTargetEqualsSource();
        assertThat(logs.text()).contains("Deadlock found").doesNotContain("before_load");
    }

    @Test
    void serverThatForbidsLoadDataGetsInserts() throws Exception {
        into(closeLater(new TestTarget(TestTarget.Kind.MYSQL)));
        target.execute("SET GLOBAL local_infile = OFF");
        fill();

        capture.start();

        assertTargetEqualsSource();
    }

    /** The binary format does not say which type it holds, and an integer has as many bytes as a real. */
    @Test
    void columnThatIsRetypedDuringTheCopyGetsItsValuesInTheNewType() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        fill();
        sql("ALTER TABLE t ADD q INT NOT NULL DEFAULT 5");
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.PAGE_READ);
        capture.start();
        read.awaitArrival();

        target.execute("ALTER TABLE " + database + ".t ALTER q TYPE real");
        read.release();

        capture.catchUp();
        assertThat(target.values("SELECT DISTINCT q FROM " + database + ".t")).containsExactly("5");
    }

    private void fill() {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(20), b VARBINARY(4), y YEAR, n DECIMAL(30, 20), at DATETIME(6))",
                IntStream.range(0, ROWS)
                        .mapToObj(id -> "(%d, %s, x'005c09', %d, -%1$d * 1e-12, '1999-12-31 23:59:59.%1$d')"
                                .formatted(id, id % 3 == 0 ? "NULL" : "'\\\\N\\t\\n\u00e9'", id % 2 * 1999))
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
        capture.with("chunksPerTable=1");
    }

    private long loads() throws SQLException {
        try (Connection connection = target.connect()) {
            return Sql.one(connection, "SHOW GLOBAL STATUS LIKE 'Com_load'", row -> row.getLong(2));
        }
    }
}
