package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TargetTestBase;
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
    void usualTypesGoToMySqlByLoadData() throws Exception {
        into(TestTarget.Kind.MYSQL);
        fill();
        long loadsBefore = loads();

        capture.start();

        assertTargetEqualsSource();
        assertThat(loads()).isGreaterThan(loadsBefore);
    }

    @Test
    void rowThatLoadDataWouldDropWithAWarningIsAnError() throws Exception {
        into(TestTarget.Kind.MYSQL);
        fill();
        target.execute(
                "CREATE DATABASE " + database,
                "CREATE TABLE " + database
                        + ".t (id INT PRIMARY KEY, s VARCHAR(20) CHARACTER SET utf8mb4, b VARBINARY(4), y YEAR,"
                        + " n DECIMAL(30, 20), at DATETIME(6), own INT NOT NULL DEFAULT 7, CHECK (id <> 1000))");

        capture.start();

        assertThat(awaitError("")).containsIgnoringCase("constraint");
        target.execute("ALTER TABLE " + database + ".t DROP CHECK t_chk_1");
        capture.catchUp();
        assertThat(target.value("SELECT COUNT(*) FROM " + database + ".t")).isEqualTo(String.valueOf(ROWS));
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
