package io.github.camelcdc.mysql.internal.value;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.DriverRows;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.Oracle;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("every-server")
class RowCodecTest {

    static Stream<SqlCase> cases() {
        return Stream.of("value-", "txn-partial-json")
                .flatMap(prefix -> SqlCase.all(prefix, TestServer.shared()).stream());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void snapshotAndBinlogEqualTheServersOwnSelect(SqlCase sqlCase) throws SQLException {
        try (Bench bench = new Bench()) {
            bench.assertAgree(sqlCase);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomRowsOfEveryTypeAgree(long seed) throws SQLException {
        try (Bench bench = new Bench()) {
            new RandomValues(seed).fill(bench, TestServer.shared().flavour(), 150);
            bench.assertAgree("t");
        }
    }

    @Test
    void keyValuesTellWhatIsStored() throws SQLException {
        try (Bench bench = new Bench()) {
            String members =
                    IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(joining(","));
            bench.run(
                    "CREATE TABLE t (i INT, e ENUM('z', 'a'), s SET(" + members + "), b BIT(64), f BIT(1),"
                            + " j CHAR(4) CHARACTER SET cp932, u VARCHAR(4), PRIMARY KEY (e, s, b, f, j, u, i))",
                    "INSERT INTO t VALUES (7, 'a', 'm0,m63', ~1, 1, x'879020', 'é')");
            bench.assertAgree("t");
            RowCodec codec = bench.codec("t");
            Object[] row = bench.snapshot(codec).get(0);
            assertEquals(
                    Oracle.comparable(
                            List.of(2, Long.MIN_VALUE + 1, -2L, 1L, new byte[] {(byte) 0x87, (byte) 0x90}, "é", 7)),
                    Oracle.comparable(IntStream.range(0, 7)
                            .mapToObj(part -> codec.keyValue(row, part))
                            .toList()));
        }
    }

    @Test
    void twoDigitYearsKeepTheirCentury() throws SQLException {
        Bench.assumeServer("mariadb");
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (y YEAR(2))", "INSERT INTO t VALUES (1905)");
            RowCodec codec = bench.codec("t");
            assertEquals(1905, bench.snapshot(codec).get(0)[0]);
            assertEquals(1905, bench.events("t").get(0).decode(codec).get(0).after()[0]);
        }
    }

    @Test
    void rowsShareTheirEnumLabels() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (e ENUM('new', 'paid', 'shipped'))", "INSERT INTO t VALUES ('paid'), ('paid')");
            List<Object[]> rows = bench.snapshot(bench.codec("t"));
            assertSame(rows.get(0)[0], rows.get(1)[0]);
        }
    }

    @Test
    void resultInTheTextProtocolIsRefused() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (i INT)", "INSERT INTO t VALUES (1234)");
            CaptureException e = assertThrows(
                    CaptureException.class, () -> Sql.list(bench.writer(), "SELECT i FROM t", DriverRows::new));
            assertTrue(e.getMessage().contains("useServerPrepStmts"), e.getMessage());
        }
    }

    @Test
    void resultOfAnotherTypeNamesItsColumn() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (amount INT)", "INSERT INTO t VALUES (1234)");
            RowCodec codec = bench.codec("t");
            bench.run("ALTER TABLE t MODIFY amount BIGINT");
            Exception e = assertThrows(LayoutMismatchException.class, () -> bench.snapshot(codec));
            assertTrue(e.getMessage().contains("amount"), e.getMessage());
        }
    }

    @Test
    void sizeGrowsWithTheValues() {
        int size = RowCodec.sizeOf(new Object[] {1, null, "x".repeat(1000), new byte[1000], new float[250]});
        assertTrue(size >= 3000 && size < 5000, "size " + size);
    }
}
