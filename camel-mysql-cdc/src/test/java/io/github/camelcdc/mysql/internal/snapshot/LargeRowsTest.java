package io.github.camelcdc.mysql.internal.snapshot;

import static io.github.camelcdc.mysql.internal.key.KeyRange.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.SizeLimit;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("every-server")
class LargeRowsTest {
    private static final long BUDGET = 500_000;

    @AutoClose
    private static Tables tables = new Tables();

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "LONGBLOB; REPEAT('x', %s)",
                "LONGTEXT CHARSET latin1; REPEAT('x', %s)",
                "JSON; JSON_ARRAY(REPEAT('x', %s))",
                "GEOMETRY; ST_GeomFromText(CONCAT('LINESTRING(0 0', REPEAT(',1 1', 1 + %s DIV 16), ')'))"
            })
    void smallAndLargeRowsInAnyMixStayWithinTheBudgetAndAreSentAboutOnce(String type, String value)
            throws SQLException {
        String length = "IF(n % 100 IN (0, 41, 42), 600000, IF(n % 50 = 7, 150000, 10))";
        TableId table = tables.filled(
                "`v``1` " + type + ", w TEXT, PRIMARY KEY (n)",
                "",
                value.formatted(length) + ", IF(n % 2, n, NULL)",
                200);
        TableReader reader = tables.reader(table);
        List<Object[]> rows = new ArrayList<>();
        List<Object> announced = new ArrayList<>();
        long sent = tables.counted("Bytes_sent", () -> {
            KeyRange range = ALL;
            while (true) {
                List<Long> peaks = new ArrayList<>();
                Rows page = reader.page(tables.connection, range, 1000, BUDGET, false, peaks::add);
                if (peaks.isEmpty()) {
                    assertTrue(page.bytes() <= BUDGET, page.bytes() + " bytes");
                } else {
                    assertEquals(1, peaks.size());
                    assertTrue(peaks.get(0) > page.bytes() && peaks.get(0) < 4 * page.bytes(), peaks.toString());
                    announced.addAll(Tables.numbers(page.rows()));
                }
                rows.addAll(page.rows());
                if (page.exhausted()) {
                    return null;
                }
                range = new KeyRange(null, Tables.last(reader, page.rows()), null);
            }
        });
        assertEquals(List.of(0, 41, 42, 100, 141, 142), announced);
        assertTrue(Arrays.deepEquals(tables.scan(reader).toArray(), rows.toArray()));
        assertTrue(rows.stream().allMatch(row -> row[1] != null));
        assertTrue(sent < 1.1 * (6 * 600_000 + 4 * 150_000), sent + " bytes sent");
    }

    @Test
    void smallValuesCostOneQueryForAPage() throws SQLException {
        TableReader reader = tables.reader(tables.filled("v LONGTEXT, PRIMARY KEY (n)", "", "REPEAT('x', n)", 100));
        long queries = tables.counted("Com_select", () -> {
            assertTrue(reader.page(tables.connection, ALL, 1000, BUDGET, false, peak -> {})
                    .exhausted());
            return null;
        });
        assertEquals(1, queries);
    }

    @Test
    void eachRowOfATableOfLargeRowsIsVisitedOnlyAFewTimes() throws SQLException {
        TableReader reader = tables.reader(tables.filled("v BLOB, PRIMARY KEY (n)", "", "REPEAT('x', 5000)", 300));
        List<Object[]> rows = new ArrayList<>();
        long visits = tables.counted("Handler_read%", () -> rows.addAll(tables.pages(reader, ALL, 1000, 1000)));
        assertEquals(IntStream.range(0, 300).boxed().toList(), Tables.numbers(rows));
        assertTrue(visits < 3 * 300, visits + " visits");
    }

    @Test
    void aRowThatGrowsAfterItWasMeasuredIsAnnouncedAgain() throws SQLException {
        TableId table = tables.filled("v LONGBLOB, PRIMARY KEY (n)", "", "REPEAT('x', 600000)", 2);
        List<Long> peaks = new ArrayList<>();
        Rows page = tables.reader(table).page(tables.connection, ALL, 1000, BUDGET, false, peak -> {
            peaks.add(peak);
            try {
                // This also shows that the connection is free.
                tables.execute("UPDATE " + table.quoted() + " SET v = REPEAT('y', 2000000) WHERE n = 0");
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        assertEquals(2, peaks.size());
        assertTrue(peaks.get(1) > 3 * peaks.get(0));
        assertEquals(List.of(0), Tables.numbers(page.rows()));
        assertEquals(2_000_000, ((byte[]) page.rows().get(0)[1]).length);
    }

    @Test
    void neitherARefusedRowNorOneThatIsLookedUpIsSent() throws SQLException {
        TableReader reader = tables.reader(tables.filled("v LONGBLOB, PRIMARY KEY (n)", "", "REPEAT('x', 600000)", 2));
        Object[] row = tables.scan(reader).get(0);
        long sent = tables.counted("Bytes_sent", () -> {
            assertThrows(
                    IllegalStateException.class,
                    () -> reader.page(tables.connection, ALL, 1000, BUDGET, false, peak -> {
                        throw new IllegalStateException("Stopping");
                    }));
            assertTrue(reader.exists(tables.connection, row, true));
            return null;
        });
        assertTrue(sent < 5000, sent + " bytes sent");
    }

    @Test
    @Tag("matrix")
    void aSmallHeapReadsRowsUpToTheSizeLimitAndRefusesLargerOnes() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-Dproject.root=" + TestServer.ROOT,
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeap.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, child.waitFor(), output);
    }

    static final class SmallHeap {
        private SmallHeap() {}

        public static void main(String[] arguments) throws SQLException {
            TestServer.shared().execute("SET GLOBAL max_allowed_packet = 200000000");
            try (Tables own = new Tables()) {
                TableId table = own.filled("v LONGBLOB, PRIMARY KEY (n)", "", "REPEAT('x', 8000000)", 12);
                TableReader reader = own.reader(table);
                KeyRange range = ALL;
                for (int n = 0; n < 12; n++) {
                    Rows page = reader.page(own.connection, range, 1000, BUDGET, false, peak -> {});
                    assertEquals(List.of(n), Tables.numbers(page.rows()));
                    range = new KeyRange(null, Tables.last(reader, page.rows()), null);
                }
                own.execute(
                        "DELETE FROM " + table.quoted() + " WHERE n > 0",
                        "UPDATE " + table.quoted() + " SET v = REPEAT('x', " + (SizeLimit.bytes() + 1) + ')');
                for (Executable read : List.<Executable>of(
                        () -> reader.page(own.connection, ALL, 1000, Long.MAX_VALUE, false, peak -> {}),
                        () -> own.scan(reader))) {
                    String refusal = assertThrows(CaptureException.class, read).getMessage();
                    assertTrue(refusal.startsWith("A row of " + table), refusal);
                }
            }
        }
    }
}
