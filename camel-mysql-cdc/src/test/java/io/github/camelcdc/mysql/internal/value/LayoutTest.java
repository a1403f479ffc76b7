package io.github.camelcdc.mysql.internal.value;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.testing.Logs;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    INT           | MODIFY amount BIGINT
                    INT           | MODIFY amount FLOAT
                    DECIMAL(8,2)  | MODIFY amount DECIMAL(8,3)
                    VARCHAR(9)    | MODIFY amount VARCHAR(10)
                    VARCHAR(9)    | MODIFY amount VARCHAR(9) CHARACTER SET latin1
                    CHAR(200)     | MODIFY amount CHAR(136)
                    BINARY(4)     | MODIFY amount BINARY(5)
                    BIT(9)        | MODIFY amount BIT(10)
                    TIME(3)       | MODIFY amount TIME(4)
                    ENUM('1')     | MODIFY amount SET('1')
                    ENUM('0','1') | MODIFY amount ENUM('0')
                    """)
    void otherTypeIsRefusedByColumn(String type, String change) throws SQLException {
        assertRefused(TestServer.shared(), type, change, "amount");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADD other INT", "DROP amount"})
    void otherNumberOfColumnsIsRefused(String change) throws SQLException {
        assertRefused(TestServer.shared(), "BIGINT", change, "2 columns");
    }

    /** Later servers do not log these columns, so ordinary ones stand in for them. */
    @Test
    void hiddenColumnsOfFunctionalIndexesAreSkippedOnServersThatLogThem() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run(
                    "CREATE TABLE t (id INT, a VARCHAR(99), b DECIMAL(11,2), c DATETIME(3), d BIT(9), e DOUBLE)",
                    "INSERT INTO t VALUES (1, 'a', 2, NOW(), 4, 5), (2, NULL, 2, NULL, 4, 5), (3, '', 0, NOW(), 0, 0)");
            TableDefinition whole = bench.codec("t").table();
            TableDefinition visible = new TableDefinition(
                    whole.id(),
                    whole.columns().subList(0, 1),
                    List.of(new Index("functional_index", false, false, List.of())),
                    whole.collation(),
                    whole.engine());
            RowEvent event = bench.events("t").get(0);
            RowCodec early = new RowCodec(visible, new Dialect(false, 80016), bench.charsets());
            assertEquals(
                    List.of(1, 2, 3),
                    event.decode(early).stream()
                            .map(change -> change.after()[0])
                            .toList());
            RowCodec current = new RowCodec(visible, bench.dialect(), bench.charsets());
            assertThrows(LayoutMismatchException.class, () -> event.decode(current));
        }
    }

    @Test
    void fullMetadataFitsEveryTypeAndExposesMoreDifferences() throws SQLException {
        Bench.assumeServer("8.0", "8.4", "9", "mariadb");
        try (TestServer server = TestServer.start("--binlog-row-metadata=FULL")) {
            try (Bench bench = new Bench(server)) {
                new RandomValues(4).fill(bench, server.flavour(), 20);
                bench.assertAgree("t");
            }
            for (SqlCase sqlCase : SqlCase.all("value-", server)) {
                try (Bench bench = new Bench(server)) {
                    bench.assertAgree(sqlCase);
                }
            }
            assertRefused(server, "INT", "MODIFY amount INT UNSIGNED", "amount is logged as signed");
            assertRefused(server, "TEXT", "MODIFY amount TEXT CHARACTER SET latin1", "utf8mb4, not latin1");
            assertRefused(server, "BLOB", "MODIFY amount TEXT", "binary, not utf8mb4");
            assertRefused(server, "INT", "CHANGE amount total INT", "total is logged as amount");
            try (Bench bench = new Bench(server)) {
                bench.run("CREATE TABLE t (e ENUM('🧭', 'b'))", "INSERT INTO t VALUES (1)");
                RowCodec codec = bench.codec("t");
                bench.run("DROP TABLE t");
                assertEquals("🧭", bench.events("t").get(0).decode(codec).get(0).after()[0]);
            }
        }
    }

    @Test
    void labelsThatTheCatalogueCannotPrintComeFromTheServer() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run(
                    "CREATE TABLE t (id INT, e ENUM('a', 'b🧭', 'why?', '𝄞'), s SET('a', 'b🧭', 'why?', '𝄞'))",
                    "INSERT INTO t VALUES (1, 1, 3), (2, 2, 6), (3, 3, 15), (4, 4, 9)");
            assertEquals(
                    List.of("a a,b🧭", "b🧭 b🧭,why?", "why? a,b🧭,why?,𝄞", "𝄞 a,𝄞"),
                    inserted(bench, bench.codec("t")));
        }
    }

    @Test
    void labelsSeenInASnapshotOutliveTheirRows() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run(
                    "CREATE TABLE t (id INT, e ENUM('?', 'b🧭'), s SET('a?', '𝄞'))",
                    "INSERT INTO t VALUES (1, 1, 3), (2, 2, 2)");
            RowCodec codec = bench.codec("t");
            bench.snapshot(codec);
            bench.run("DROP TABLE t");
            assertEquals(List.of("? a?,𝄞", "b🧭 𝄞"), inserted(bench, codec));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE t MODIFY e ENUM('a', 'other')", "ALTER TABLE t DROP e", "DROP TABLE t"})
    void labelInDoubtIsDeliveredAsListedWithAWarningOnceTheServerHasLostIt(String change) throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (id INT, e ENUM('a', '🧭'))", "INSERT INTO t VALUES (1, 1)");
            bench.run("INSERT INTO t VALUES (2, 2)", "TRUNCATE t");
            RowCodec codec = bench.codec("t");
            bench.run(change);
            List<RowEvent> events = bench.events("t");
            assertEquals("a", events.get(0).decode(codec).get(0).after()[1]);
            try (Logs logs = new Logs()) {
                assertEquals("?", events.get(1).decode(codec).get(0).after()[1]);
                assertTrue(logs.text().contains("binlog_row_metadata"), logs.text());
            }
        }
    }

    @Test
    void temporalFormatsFromBeforeMySql56AreDecodedUnlessTheyHaveFractions() throws SQLException {
        Bench.assumeServer("mariadb");
        try (TestServer server = TestServer.start("--mysql56-temporal-format=OFF");
                Bench bench = new Bench(server)) {
            bench.run(
                    "CREATE TABLE t (id INT, t TIME, d DATETIME, s TIMESTAMP NULL)",
                    "INSERT INTO t VALUES (1, '-838:59:58', '9999-12-31 23:59:58', '2030-01-02 03:04:05'), (2, 1, 0, 0)",
                    "CREATE TABLE fine (d DATETIME(3))",
                    "INSERT INTO fine VALUES (NOW(3))");
            bench.assertAgree("t");
            Exception e = assertThrows(CaptureException.class, () -> bench.assertAgree("fine"));
            assertTrue(e.getMessage().contains("mysql56_temporal_format"), e.getMessage());
        }
    }

    private static List<String> inserted(Bench bench, RowCodec codec) {
        return bench.events("t").get(0).decode(codec).stream()
                .map(change -> change.after()[1] + " " + change.after()[2])
                .toList();
    }

    private static void assertRefused(TestServer server, String type, String change, String finding)
            throws SQLException {
        try (Bench bench = new Bench(server)) {
            bench.run(
                    "SET sql_mode = ''",
                    "CREATE TABLE bill (id INT, amount " + type + ")",
                    "INSERT INTO bill VALUES (1, '1')",
                    "ALTER TABLE bill " + change);
            RowCodec codec = bench.codec("bill");
            RowEvent event = bench.events("bill").get(0);
            String message = assertThrows(LayoutMismatchException.class, () -> event.decode(codec))
                    .getMessage();
            assertTrue(message.contains(".bill") && message.contains(finding), message);
        }
    }
}
