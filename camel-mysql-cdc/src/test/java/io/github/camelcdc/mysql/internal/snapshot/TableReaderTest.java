package io.github.camelcdc.mysql.internal.snapshot;

import static io.github.camelcdc.mysql.internal.key.KeyRange.ALL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("every-server")
class TableReaderTest {

    @AutoClose
    private static Tables tables = new Tables();

    @TestFactory
    Stream<DynamicTest> aLatePageReadsNoMoreThanAnEarlyOne() {
        Map<String, String> kinds = new LinkedHashMap<>();
        kinds.put("k INT PRIMARY KEY", "n - 1000");
        kinds.put("k BIGINT UNSIGNED PRIMARY KEY", "18446744073709500000 + n");
        kinds.put("k DECIMAL(30, 10) PRIMARY KEY", "n / 7");
        kinds.put("k FLOAT PRIMARY KEY", "n / 7");
        kinds.put("k BIT(20) PRIMARY KEY", "n * 8");
        kinds.put("k DATE PRIMARY KEY", "'2020-01-01' + INTERVAL n DAY");
        kinds.put("k DATETIME(6) PRIMARY KEY", "'2020-01-01' + INTERVAL n * 1001 MICROSECOND");
        kinds.put("k TIMESTAMP(3) PRIMARY KEY", "'2020-01-01' + INTERVAL n SECOND");
        kinds.put("k TIME PRIMARY KEY", "SEC_TO_TIME(n - 1000)");
        kinds.put("k BINARY(16) PRIMARY KEY", "UNHEX(LEFT(SHA2(n, 256), 32))");
        kinds.put("k VARCHAR(64) PRIMARY KEY", "SHA2(n, 256)");
        kinds.put("k CHAR(64) CHARSET latin1 PRIMARY KEY", "SHA2(n, 256)");
        kinds.put("k VARCHAR(64) COLLATE utf16_unicode_ci NOT NULL UNIQUE", "SHA2(n, 256)");
        kinds.put("k " + Tables.members("SET", 12) + " PRIMARY KEY", "n");
        kinds.put("k " + Tables.members("ENUM", 3) + ", PRIMARY KEY (k, n)", "1 + n % 3");
        kinds.put("k " + Tables.members("ENUM", 3) + ", PRIMARY KEY (k, n DESC)", "3");
        kinds.put("k BIT(1), PRIMARY KEY (k, n)", "1");
        kinds.put("k TINYINT, PRIMARY KEY (k, n)", "127");
        kinds.put("k TINYINT UNSIGNED, PRIMARY KEY (k DESC, n)", "0");
        kinds.put("k YEAR, PRIMARY KEY (k, n)", "2000 + n % 2");
        kinds.put("k INT, PRIMARY KEY (k, n)", "7");
        kinds.put("k INT, PRIMARY KEY (k DESC, n)", "n % 2");
        kinds.put("k INT, r VARCHAR(8), PRIMARY KEY (k, r, n DESC)", "7, ELT(1 + n % 2, 'eu', 'US')");
        kinds.put("k TEXT, PRIMARY KEY (k(10))", "SHA2(n, 256)");
        kinds.put("k TEXT COLLATE utf8mb4_unicode_ci NOT NULL, UNIQUE KEY (k(10))", "SHA2(n, 256)");
        kinds.put("g INT, k BLOB, PRIMARY KEY (g, k(10))", "7, SHA2(n, 256)");
        if (tables.flavour.equals("mariadb")) {
            kinds.put("k UUID PRIMARY KEY", "UUID()");
            kinds.put("k INET6 PRIMARY KEY", "UNHEX(LEFT(SHA2(n, 256), 32))");
        } else if (!tables.flavour.equals("5.7")) {
            kinds.put("j INT NOT NULL, k INT NOT NULL, UNIQUE z (j), UNIQUE a (k) INVISIBLE", "n, -n");
        }
        return kinds.entrySet().stream()
                .map(kind -> dynamicTest(kind.getKey(), () -> {
                    TableReader reader = tables.reader(tables.filled(kind.getKey(), "", kind.getValue(), 3000));
                    List<Key> keys = reader.keys().keysOf(tables.pages(reader, ALL, 1000));
                    assertEquals(3000, keys.size());
                    for (KeyRange range : List.of(
                            ALL,
                            new KeyRange(null, null, keys.get(2000)),
                            new KeyRange(null, keys.get(100), null),
                            new KeyRange(null, keys.get(2800), null),
                            new KeyRange(null, keys.get(2800), keys.get(2990)),
                            new KeyRange(null, keys.get(700), keys.get(705)))) {
                        long read = tables.counted(
                                "Handler_read%",
                                () -> reader.page(tables.connection, range, 20, Long.MAX_VALUE, false, peak -> {}));
                        assertTrue(read <= 30, read + " rows read for " + range);
                    }
                }));
    }

    @Test
    void wideRowsMakeShortPagesAndAreNotFetchedInVainTwice() throws SQLException {
        TableReader reader =
                tables.reader(tables.filled("v MEDIUMBLOB, PRIMARY KEY (n)", "", "REPEAT('x', 100000)", 40));
        Rows first = reader.page(tables.connection, ALL, 10_000, 350_000, false, peak -> {});
        assertEquals(List.of(0, 1, 2), Tables.numbers(first.rows()));
        assertTrue(first.bytes() <= 350_000);
        assertFalse(first.exhausted());

        long sent = tables.counted(
                "Bytes_sent", () -> reader.page(tables.connection, ALL, 10_000, 350_000, false, peak -> {}));
        assertTrue(sent < 500_000, sent + " bytes sent");
        assertEquals(
                1,
                reader.page(tables.connection, ALL, 10_000, 1, false, peak -> {})
                        .rows()
                        .size());
    }

    @Test
    void onlyAPageThatIsNotFullEndsItsRange() throws SQLException {
        TableReader reader = tables.reader(tables.filled("k INT PRIMARY KEY", "", "n", 5));
        assertTrue(reader.page(tables.connection, ALL, 6, Long.MAX_VALUE, true, peak -> {})
                .exhausted());
        assertFalse(reader.page(tables.connection, ALL, 5, Long.MAX_VALUE, true, peak -> {})
                .exhausted());
    }

    @Test
    void aDeletedRowNoLongerExists() throws SQLException {
        TableId table = tables.filled("k INT PRIMARY KEY", "", "n", 2);
        TableReader reader = tables.reader(table);
        Object[] row = tables.scan(reader).get(0);
        tables.execute("DELETE FROM " + table.quoted() + " WHERE k = 0");
        assertFalse(reader.exists(tables.connection, row, false));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k POINT NOT NULL, PRIMARY KEY (k)",
                "k GEOMETRY NOT NULL, UNIQUE KEY (k(20))",
                "k GEOMETRY NOT NULL, PRIMARY KEY (n, k(10))"
            })
    void aSpatialKeyIsNotPagedButItsRowsAreScannedAndFound(String key) throws SQLException {
        assumeTrue(tables.flavour.equals("5.7") || tables.flavour.equals("mariadb"));
        TableId table = tables.filled(key, "", "POINT(n + 0.1, 1)", 3);
        TableReader reader = tables.reader(table);
        assertTrue(reader.keys().whyUnordered().contains("is spatial"));
        List<Object[]> rows = tables.scan(reader);
        tables.execute("DELETE FROM " + table.quoted() + " WHERE n = 1");
        assertEquals(3, rows.size());
        for (Object[] row : rows) {
            assertEquals(!row[0].equals(1), reader.exists(tables.connection, row, true));
        }
    }

    @Test
    void aTableWithoutAKeyIsScannedWhole() throws SQLException {
        TableReader reader = tables.reader(tables.filled("k INT UNIQUE", "", "NULL", 50));
        assertNull(reader.keys());
        assertEquals(50, tables.scan(reader).size());
    }

    @Test
    void awkwardNamesAreQuoted() throws SQLException {
        tables.execute(
                "CREATE TABLE `a.b ``c?` (`it's ?` INT, `order` VARCHAR(5), UNIQUE `k``ey` (`it's ?`, `order`))",
                "ALTER TABLE `a.b ``c?` MODIFY `it's ?` INT NOT NULL, MODIFY `order` VARCHAR(5) NOT NULL",
                "INSERT INTO `a.b ``c?` VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        TableReader reader = tables.reader(new TableId(tables.database, "a.b `c?"));
        assertEquals(List.of(1, 2, 3), Tables.numbers(tables.pages(reader, ALL, 1)));
        assertNotNull(Splitter.plan(tables.connection, reader, ALL, 0, 2, 1).next(tables.connection));
    }

    @Test
    void leafPartitionsAreListedInOrderAndReadSingly() throws SQLException {
        TableId table = tables.filled(
                "k INT PRIMARY KEY",
                "PARTITION BY RANGE (k) SUBPARTITION BY HASH (k) ("
                        + "PARTITION z VALUES LESS THAN (4) (SUBPARTITION y, SUBPARTITION x),"
                        + "PARTITION a VALUES LESS THAN MAXVALUE (SUBPARTITION `c c`, SUBPARTITION b))",
                "n",
                10);
        assertEquals(
                List.of("0 y", "1 x", "2 c c", "3 b"),
                Partition.of(tables.connection, table).stream()
                        .map(each -> each.id() + " " + each.name())
                        .toList());
        assertEquals(
                List.of(4, 6, 8),
                Tables.numbers(tables.pages(tables.reader(table), new KeyRange("c c", null, null), 2)));
        assertEquals(List.of(), Partition.of(tables.connection, new TableId(tables.database, "digit")));
    }

    @Test
    void aPartitionedTableWithAPrefixKeyIsPagedAcrossItsPartitions() throws SQLException {
        TableReader reader = tables.reader(tables.filled(
                "k VARCHAR(20), PRIMARY KEY (k(3), n)",
                "PARTITION BY HASH (n) PARTITIONS 3",
                "CONCAT(n + 100, 'x')",
                9));
        assertEquals(IntStream.range(0, 9).boxed().toList(), Tables.numbers(tables.pages(reader, ALL, 1)));
    }

    @Test
    void aSmallTableCostsOneQueryAndManyDatabasesAreSizedTogether() throws SQLException {
        List<TableId> ids = new ArrayList<>(List.of(tables.create("k CHAR(36) PRIMARY KEY, v TEXT", "")));
        IntStream.range(0, 150).forEach(tenant -> ids.add(new TableId("tenant" + tenant, "gone")));
        Map<TableId, TableSize> sizes = new LinkedHashMap<>();
        long sizing = tables.counted("Com_select", () -> {
            sizes.putAll(TableSize.estimate(tables.connection, ids));
            return null;
        });
        assertTrue(sizing <= 3, sizing + " queries");

        TableReader reader = tables.reader(ids.get(0));
        long copying = tables.counted("Questions", () -> {
            long rows = sizes.get(ids.get(0)).rows();
            assertNull(Splitter.plan(tables.connection, reader, ALL, rows, 0, 4).next(tables.connection));
            return reader.page(tables.connection, ALL, 100, 1_000_000, false, peak -> {});
        });
        assertEquals(1, copying);
    }

    @Test
    void tablesLoadedAMomentAgoAreSizedInOrder() throws SQLException {
        TableId small = tables.filled("k INT PRIMARY KEY", "PARTITION BY HASH (k) PARTITIONS 2", "n", 2000);
        TableId large = tables.create("PRIMARY KEY (n)", "STATS_AUTO_RECALC = 0");
        TableId gone = new TableId(tables.database, "gone");
        tables.execute(
                "SHOW TABLE STATUS", "INSERT INTO " + large.quoted() + " SELECT i * 10 + d FROM thousand, digit");
        Map<TableId, TableSize> sizes = TableSize.estimate(tables.connection, List.of(small, gone, large));
        assertTrue(sizes.get(large).rows() > 2 * sizes.get(small).rows(), sizes.toString());
        assertTrue(sizes.get(large).bytes() > sizes.get(small).bytes(), sizes.toString());
        assertTrue(sizes.get(small).partitioned());
        assertFalse(sizes.get(large).partitioned());
        assertEquals(new TableSize(0, 0, false), sizes.get(gone));
    }
}
