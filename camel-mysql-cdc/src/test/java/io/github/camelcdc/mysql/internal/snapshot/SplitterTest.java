package io.github.camelcdc.mysql.internal.snapshot;

import static io.github.camelcdc.mysql.internal.key.KeyRange.ALL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SplitterTest {
    private static final String STALE = "STATS_AUTO_RECALC = 0";

    @AutoClose
    private static Tables tables = new Tables();

    @TestFactory
    Stream<DynamicTest> anyKeySplitsIntoEvenChunks() {
        Map<String, String> kinds = new LinkedHashMap<>();
        kinds.put("k INT PRIMARY KEY", "n - 1000");
        kinds.put("k BIGINT UNSIGNED PRIMARY KEY", "18446744073709551615 - n");
        kinds.put("k BIGINT PRIMARY KEY", "IF(n < 100, n - 9223372036854775807, n * n * n)");
        kinds.put("k MEDIUMINT PRIMARY KEY", "IF(n < 2000, n * 4000, 68001 + n - 2000)");
        kinds.put("k INT, PRIMARY KEY (k DESC)", "n");
        kinds.put("k INT, r VARCHAR(8), PRIMARY KEY (k, r DESC, n)", "IF(n % 100, 7, n), ELT(1 + n % 2, 'eu', 'US')");
        kinds.put("k VARCHAR(20) PRIMARY KEY", "CONCAT(ELT(1 + n % 3, 'é', 'E', 'ß'), n)");
        kinds.put("k BINARY(16) PRIMARY KEY", "UNHEX(LEFT(SHA2(n, 256), 32))");
        kinds.put("k DATETIME PRIMARY KEY", "'2020-01-01' + INTERVAL n * n SECOND");
        kinds.put("k DECIMAL(20, 5) PRIMARY KEY", "n * n / 7");
        kinds.put("k ENUM('z', 'a', 'm'), PRIMARY KEY (k, n)", "IF(n % 50, 2, 3)");
        kinds.put("k TEXT, PRIMARY KEY (k(10))", "SHA2(n, 256)");
        kinds.put("k CHAR(64) NOT NULL UNIQUE", "SHA2(n, 256)");
        if (tables.flavour.equals("mariadb")) {
            kinds.put("k UUID PRIMARY KEY", "UUID()");
        }
        return kinds.entrySet().stream()
                .map(kind -> dynamicTest(kind.getKey(), () -> {
                    TableReader reader = tables.reader(tables.filled(kind.getKey(), STALE, kind.getValue(), 4000));
                    assertEven(reader, null, 4000);

                    Key middle = Splitter.middle(tables.connection, reader, ALL, 100);
                    KeyRange upper = new KeyRange(null, middle, null);
                    assertEquals(2000, size(reader, upper), 500);
                    Key quarter = Splitter.middle(tables.connection, reader, new KeyRange(null, null, middle), 100);
                    assertEquals(1000, size(reader, new KeyRange(null, quarter, middle)), 500);
                    assertNull(Splitter.middle(tables.connection, reader, upper, 1500));
                }));
    }

    @Test
    void chunksAreEvenHoweverWrongTheFirstGuess() throws SQLException {
        TableReader reader = tables.reader(tables.filled("k INT PRIMARY KEY", "", "n", 3000));
        for (long guess : new long[] {0, 100, 10_000, 1_000_000_000}) {
            Survey survey = new Survey(reader.queries(), ALL, guess, 32);
            while (!survey.ended()) {
                survey.advance(tables.connection);
            }
            assertEquals(3000, (double) survey.rows(), 100);
            long position = survey.nearest(375, 1, 3000);
            assertEquals(375, (double) position, 100);
            assertEquals(List.of(Long.toString(position - 1)), survey.keyAt(position));
        }
    }

    @Test
    void denseIntegersAreSplitWithoutWalkingTheIndex() throws SQLException {
        TableReader reader = tables.reader(tables.filled("k INT PRIMARY KEY", STALE, "n", 100_000));
        List<KeyRange> chunks = new ArrayList<>();
        long read = tables.counted("Handler_read%", () -> chunks.addAll(chunks(reader, null, 0, 0, 16)));
        assertEquals(16, chunks.size());
        assertTrue(read < 2000, read + " rows read");
    }

    @Test
    void aLargeTableGivesItsFirstBoundBeforeTheWholeIndexIsRead() throws SQLException {
        TableReader reader = tables.reader(tables.filled("k TINYINT, PRIMARY KEY (k, n)", STALE, "7", 400_000));
        Splitter splitter = Splitter.plan(tables.connection, reader, ALL, 0, 8, 4);
        assertTrue(splitter.slow());
        assertTrue(tables.counted("Handler_read%", () -> splitter.next(tables.connection)) < 300_000);
        assertEven(reader, null, 400_000);
    }

    @Test
    void aPartitionIsSplitByItsOwnRows() throws SQLException {
        TableId table = tables.filled("k INT PRIMARY KEY", "PARTITION BY HASH (k) PARTITIONS 3", "n", 3000);
        assertEven(tables.reader(table), "p1", 1000);
    }

    @Test
    void aSmallTableIsOneChunkAndCostsAtMostOneQuery() throws SQLException {
        TableReader reader = tables.reader(tables.filled("k INT PRIMARY KEY", "", "n", 1000));
        assertEquals(0, tables.counted("Questions", () -> chunks(reader, null, 1000, 0, 4)));
        assertEquals(1, tables.counted("Questions", () -> chunks(reader, null, 0, 0, 4)));
        assertEquals(List.of(ALL), chunks(reader, null, 0, 0, 4));
    }

    @Test
    void thereAreNeverMoreChunksThanRows() throws SQLException {
        for (int rows : new int[] {0, 1, 3, 8, 9}) {
            TableReader reader = tables.reader(tables.filled("k INT PRIMARY KEY", "", "n * 5", rows));
            assertEquals(
                    Math.max(1, Math.min(8, rows)),
                    chunks(reader, null, 0, 8, 4).size());
        }
    }

    @Test
    void theNumberOfChunksFollowsTheSize() {
        assertEquals(1, Splitter.chunksFor(19_000, 16));
        assertEquals(3, Splitter.chunksFor(30_000, 16));
        assertEquals(16, Splitter.chunksFor(90_000, 16));
        assertEquals(40, Splitter.chunksFor(10_000_000, 4));
        assertEquals(256, Splitter.chunksFor(Long.MAX_VALUE, 4));
    }

    private static void assertEven(TableReader reader, String partition, int rows) throws SQLException {
        List<Integer> sizes = new ArrayList<>();
        for (KeyRange chunk : chunks(reader, partition, 0, 8, 4)) {
            sizes.add(size(reader, chunk));
        }
        assertEquals(8, sizes.size(), sizes.toString());
        assertEquals(rows, sizes.stream().mapToInt(Integer::intValue).sum());
        assertTrue(Collections.max(sizes) <= rows / 4 && Collections.min(sizes) > 0, sizes.toString());
    }

    private static int size(TableReader reader, KeyRange range) throws SQLException {
        return tables.pages(reader, range, 10_000).size();
    }

    private static List<KeyRange> chunks(TableReader reader, String partition, long estimate, int count, int workers)
            throws SQLException {
        Splitter splitter =
                Splitter.plan(tables.connection, reader, new KeyRange(partition, null, null), estimate, count, workers);
        List<KeyRange> chunks = new ArrayList<>();
        Key after = null;
        do {
            Key upTo = splitter.next(tables.connection);
            chunks.add(new KeyRange(partition, after, upTo));
            after = upTo;
        } while (after != null);
        return chunks;
    }
}
