package io.github.camelcdc.mysql.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** Small tables share their round trips in {@code verify}, {@code check} and {@code schema}, and no difference is missed by that. */
@Tag("matrix")
class VerifySmallTablesTest extends VerifyTestBase {
    private static final int TABLES = 150;

    private Proxy toSource;
    private Proxy toTarget;

    @ParameterizedTest
    @EnumSource
    void commandsTakeFewRoundTrips(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(TABLES);
        if (target.isPostgres()) {
            capture.with("targetTypes", "RAW(datetime AS timestamptz)").with("datetimeZone=UTC");
        }
        capture.start().catchUp();
        toSource = closeLater(new Proxy(server.port()));
        toTarget = proxyTheTarget();
        capture.with("port=" + toSource.port());
        CamelContext context = closeLater(new DefaultCamelContext());
        MySqlCdcInspector inspector = new MySqlCdcInspector(context.getEndpoint(capture.uri(), MySqlCdcEndpoint.class));

        long verify = roundTripsOf(() -> assertThat(askElsewhere("verify", Verification.class))
                .returns(true, Verification::equal)
                .returns(3L * TABLES, Verification::rows));
        long check = roundTripsOf(inspector::check);
        long schema = roundTripsOf(inspector::schema);

        LoggerFactory.getLogger(getClass())
                .warn("Round trips into {}: verify {}, check {}, schema {}", kind, verify, check, schema);
        // Most of these are logins and other fixed costs. One more for each table would exceed each limit.
        assertThat(verify).isLessThan(280);
        assertThat(check).isLessThan(300);
        assertThat(schema).isLessThan(180);
    }

    @OnBothDialects
    void eachKindOfDifferenceIsFoundAndRepaired(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(20);
        sql(
                "CREATE TABLE odd (k VARCHAR(9) PRIMARY KEY, d DOUBLE, f FLOAT, b BLOB, j JSON, z BIT(9))",
                "INSERT INTO odd VALUES ('a', 0.1, 0.1, x'00ff', '[1.50]', 257), ('b', 1e-300, 3e38, '', NULL, 0), ('c', 1, 1, '', NULL, 0)",
                "CREATE TABLE close_by (id INT PRIMARY KEY, f FLOAT)",
                "INSERT INTO close_by VALUES (1, 0.1)",
                "CREATE TABLE keyless (n INT)",
                "INSERT INTO keyless VALUES (1), (1)",
                "CREATE TABLE none_yet (id INT PRIMARY KEY)");
        capture.start().catchUp();
        assertFound(verify(), 0, 0, 0);

        damage(
                "DELETE FROM $.t1 WHERE id = 2",
                "INSERT INTO $.t2 (id) VALUES (9), (10)",
                "UPDATE $.t3 SET name = 'A' WHERE id = 1",
                "UPDATE $.t4 SET id = 7 WHERE id = 3",
                "UPDATE $.odd SET k = 'C' WHERE k = 'c'",
                "UPDATE $.close_by SET f = 0.10000001",
                "INSERT INTO $.keyless (n) VALUES (1)",
                "INSERT INTO $.none_yet VALUES (1)");

        assertFoundAndRepaired(3, 6, 2);
    }

    /** A group reads a MySQL target's values as text, which must hide nothing. */
    @ParameterizedTest
    @EnumSource
    void theLeastDifferenceOfAValueIsFound(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(20);
        String[][] typeValueAndDamage = {
            {"DOUBLE", "0.3", "0.30000000000000004"},
            {"DOUBLE", "-1.2345678901234566e-300", "-1.2345678901234568e-300"},
            {"DOUBLE", "0.00001234567890123457", "0.000012345678901234568"},
            {"FLOAT", "16777215", "16777214"},
            {"BIGINT UNSIGNED", "18446744073709551615", "18446744073709551614"},
            {"DECIMAL(65, 30)", "1", "1.000000000000000000000000000001"},
            {"DATETIME(6)", "'2020-01-01'", "'2020-01-01 00:00:00.000001'"},
            {"VARCHAR(9)", "'a'", "'a '"},
            {"VARCHAR(9)", "''", "NULL"},
            {"TEXT", "REPEAT('a', 60000)", "CONCAT(REPEAT('a', 59999), 'b')"}
        };
        for (int i = 0; i < typeValueAndDamage.length; i++) {
            sql(
                    "CREATE TABLE v%d (id INT PRIMARY KEY, v %s)".formatted(i, typeValueAndDamage[i][0]),
                    "INSERT INTO v%d VALUES (1, %s)".formatted(i, typeValueAndDamage[i][1]));
        }
        capture.start().catchUp();
        for (int i = 0; i < typeValueAndDamage.length; i++) {
            damage("UPDATE $.v%d SET v = %s".formatted(i, typeValueAndDamage[i][2]));
        }

        assertFoundAndRepaired(0, 0, typeValueAndDamage.length);
    }

    @OnBothDialects
    void filtersAndMasksHideNoDifference(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(20);
        capture.with("rowFilters", "$.t1 WHERE id < 3; $.t2 WHERE id > 9; $.t3 WHERE id = 1".replace("$", database))
                .with("maskSecret=k&maskColumns=" + database + ".t4.name")
                .start()
                .catchUp();
        assertFound(verify(), 0, 0, 0);

        damage(
                "INSERT INTO $.t1 (id, name) VALUES (3, '1')",
                "INSERT INTO $.t2 (id, name) VALUES (2, 'b')",
                "DELETE FROM $.t3",
                "UPDATE $.t4 SET name = 'b' WHERE id = 2");

        assertFound(verify(), 1, 2, 1);
    }

    /** The target has exactly the rows that a group's query of the grown table returns. */
    @Test
    void aTableThatHasOutgrownItsEstimateIsComparedInFull() throws Exception {
        into(TestTarget.Kind.MYSQL);
        createTables(20);
        sql("ALTER TABLE t1 STATS_PERSISTENT = 1, STATS_AUTO_RECALC = 0", "ANALYZE TABLE t1");
        sql(IntStream.rangeClosed(4, 600)
                .mapToObj(id -> "(" + id + ')')
                .collect(Collectors.joining(", ", "INSERT INTO t1 (id) VALUES ", "")));
        sql(
                "UPDATE mysql.innodb_table_stats SET n_rows = 3 WHERE table_name = 't1' AND database_name = DATABASE()",
                "FLUSH TABLE t1");
        capture.start().catchUp();
        damage("DELETE FROM $.t1 WHERE id > 512");

        assertFoundAndRepaired(88, 0, 0);
    }

    @OnBothDialects
    void changesAndDdlBetweenTheTwoReadsAreNoDifference(TestTarget.Kind kind) throws Exception {
        into(kind);
        createTables(20);
        capture.start().catchUp();
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.SOURCE_READ);
        CompletableFuture<Verification> result = inBackground(this::verify);
        read.awaitArrival();
        sql("UPDATE t1 SET name = 'x'", "DELETE FROM t2", "ALTER TABLE t3 DROP name", "DROP TABLE t4");
        capture.catchUp();
        read.release();

        assertFound(result.join(), 0, 0, 0);
    }

    @Test
    void checkNamesAValueThatDoesNotFitInOneOfThem() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        createTables(20);
        sql("UPDATE t7 SET id = 70000 WHERE id = 2");
        capture.with("targetTypes", "RAW(int AS smallint)");
        CamelContext context = closeLater(new DefaultCamelContext());

        assertThat(new MySqlCdcInspector(context.getEndpoint(capture.uri(), MySqlCdcEndpoint.class))
                        .check()
                        .toString())
                .contains(".t7.id", "id=70000");
    }

    private long roundTripsOf(Callable<?> command) throws Exception {
        long before = toSource.roundTrips() + toTarget.roundTrips();
        command.call();
        return toSource.roundTrips() + toTarget.roundTrips() - before;
    }

    private void createTables(int count) {
        sql(IntStream.range(0, count)
                .boxed()
                .flatMap(i -> Stream.of(
                        "CREATE TABLE t" + i + " (id INT PRIMARY KEY, name VARCHAR(20), made DATETIME, KEY (name))",
                        "INSERT INTO t" + i + " VALUES (1, 'a', NOW()), (2, 'b', NULL), (3, '" + i + "', NULL)"))
                .toArray(String[]::new));
    }
}
