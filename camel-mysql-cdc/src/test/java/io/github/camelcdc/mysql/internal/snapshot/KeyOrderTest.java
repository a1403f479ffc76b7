package io.github.camelcdc.mysql.internal.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.key.IntegerKeys;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Keys, pages and bounds against the server's own ORDER BY. {@code -Dcollations='.*'} tries every collation. */
class KeyOrderTest {
    private static final String[] PIECES = {
        " ", " ", "\t", "\0", "\1", "\n", "a", "A", "á", "Á", "a\u0301", "b", "c", "ch", "h", "e", "ae", "ä", "æ", "aa",
        "å", "s", "ss", "ß", "l", "ll", "i", "İ", "ı", "z", "-", "_", "'", "\\", "%", "1", "~", "\u00a0", "\u00ad",
        "\u200b", "€", "ÿ", "ǆ", "ﬃ", "㍿", "\ufdfa", "я", "Я", "ё", "เ", "ก", "\u0e48", "あ", "ア", "ー", "漢", "字", "가",
        "\ufffd", "😀", "😁"
    };
    private static final String USUAL = "utf8mb4_(general_ci|unicode_ci|unicode_520_ci|bin|nopad_bin"
            + "|0900_ai_ci|0900_as_cs|0900_bin|ja_0900_as_cs_ks|czech_ci|thai_520_w2|general_nopad_ci"
            + "|uca1400_(nopad_)?(ai_ci|as_cs|ai_cs))|utf8(mb3)?_(general_ci|bin)|latin1_(swedish_ci|german2_ci|bin)"
            + "|ascii_general_ci|utf16_(bin|unicode_ci)|utf32_general_ci|ucs2_bin|cp1251_general_ci|sjis_japanese_ci"
            + "|gbk_chinese_ci|gb18030_chinese_ci|big5_chinese_ci|euckr_korean_ci|latin2_czech_cs|tis620_thai_ci";
    private static final Pattern MAY_BE_REFUSED = Pattern.compile(
            "(big5|gb18030)_chinese_(nopad_)?ci|tis620_thai_(nopad_)?ci|cp1250_czech_cs|.*_uca1400_.*nopad_ai_cs");

    @AutoClose
    private static Tables tables = new Tables();

    @TestFactory
    Stream<DynamicTest> everyTypeSortsAndPagesAsTheServerDoes() {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("TINYINT", "-128; -1; 0; 1; 127");
        values.put("INT(6) UNSIGNED ZEROFILL", "0; 7; 2147483648; 4294967295");
        values.put(
                "BIGINT",
                "-9223372036854775808; -9223372036854775807; -1; 0; 9223372036854775806; 9223372036854775807");
        values.put(
                "BIGINT UNSIGNED",
                "0; 9223372036854775807; 9223372036854775808; 18446744073709551614; 18446744073709551615");
        String nines = "9".repeat(35) + '.' + "9".repeat(29);
        values.put(
                "DECIMAL(65, 30)",
                "-%s9; -%s8; -0.5; 0; 0.%s1; 10; %s8; %s9".formatted(nines, nines, "0".repeat(29), nines, nines));
        values.put("DECIMAL(6, 2) ZEROFILL", "0; 0.01; 9; 10");
        values.put("FLOAT", "-3.4e38; -0.1; -0e0; 0; 1e-40; 0.1; 1.0000001; 1.0000002; 16777216; 3.4e38");
        values.put("FLOAT(7, 2)", "-0.1; 0; 0.1; 0.11; 99999.99");
        values.put("DOUBLE", "-1.7976931348623157e308; -1; -0e0; 0; 5e-324; 0.3; 0.30000000000000004; 1e23");
        values.put("YEAR", "0; 1901; 1999; 2000; 2155");
        values.put("BIT(1)", "0; 1");
        values.put("BIT(12)", "0; 1; 48; 255; 256; 4095");
        values.put(
                "BIT(64)",
                "0; 1; 9223372036854775807; 9223372036854775808; 18446744073709551614; 18446744073709551615");
        values.put(
                "DATE",
                "'0000-00-00'; '0000-01-01'; '0000-02-29'; '0001-01-01'; '1582-10-10'; '2023-00-00'; '2023-00-31'; '2023-02-00';"
                        + "'2023-02-28'; '2023-02-29'; '2023-02-31'; '2023-03-00'; '2023-03-01'; '2024-02-29'; '9999-12-31'");
        String times =
                "'0000-00-00'; '0000-00-00 00:00:01'; '1000-01-01'; '2023-02-00 01:00:00'; '2023-02-28 23:59:59'; '2023-02-30';"
                        + "'2023-02-30 00:00:00.25'; '2023-02-30 10:00:00'; '2023-03-01'; '2023-03-01 00:00:00.001'; '9999-12-31 23:59:59'";
        values.put("DATETIME", times);
        values.put("DATETIME(3)", times);
        values.put(
                "TIMESTAMP(6) DEFAULT 0",
                "0; '1970-01-01 00:00:01'; '2024-03-31 02:30:00'; '2024-03-31 02:30:00.000001'; '2038-01-19 03:14:07'");
        values.put(
                "TIME", "'-838:59:59'; '-100:00:00'; '-00:00:01'; 0; '09:00:00'; '24:00:00'; '100:00:00'; '838:59:59'");
        values.put("TIME(2)", "'-01:00:00.01'; '-01:00:00'; '-00:00:00.99'; '-00:00:00.01'; 0; '00:00:00.5'");
        values.put(Tables.members("ENUM", 5), "'none'; 1; 2; 4; 5");
        values.put(Tables.members("ENUM", 300), "'none'; 1; 255; 256; 299; 300");
        values.put(Tables.members("SET", 9), "0; 1; 2; 3; 256; 511");
        values.put(
                Tables.members("SET", 64),
                "0; 1; 9223372036854775807; 9223372036854775808; 18446744073709551614; 18446744073709551615");
        values.put("BINARY(3)", "x''; x'0001'; x'20'; x'7F'; x'80'; x'FFFFFF'");
        values.put("VARBINARY(3)", "x''; x'00'; x'0000'; x'0001'; x'01'; x'20'; x'2020'; x'7F'; x'80'; x'FF'; x'FF00'");
        String texts = "''; '\\t'; 'a'; 'A '; 'a\\t'; 'a b'; 'á'; 'ss'; 'ß'; 'Z'";
        values.put("CHAR(5)", texts);
        values.put("CHAR(5) CHARACTER SET latin1", texts + "; x'81'; x'8D'");
        values.put("VARCHAR(5) CHARACTER SET cp932", "x'5C'; x'815F'; x'81E6'; x'879A'; x'FA5B'");
        values.put(
                "VARCHAR(700) COLLATE utf8mb4_unicode_ci",
                "REPEAT('ß', 700); CONCAT(REPEAT('ß', 699), 'a'); CONCAT(REPEAT('ß', 699), 'z'); REPEAT('s', 700)");
        if (tables.flavour.equals("mariadb")) {
            Random random = new Random(1);
            values.put(
                    "UUID",
                    Stream.generate(() -> "'%016x%016x'".formatted(random.nextLong(), random.nextLong()))
                            .limit(40)
                            .collect(Collectors.joining(";", "", "; REPEAT('0', 32); REPEAT('f', 32)")));
            values.put(
                    "INET6",
                    "'::'; '::1'; '::1.2.3.4'; '::ffff:1.2.3.4'; '1::'; '1:0:0:2::3'; '1:2:3:4:5:6:7:8'; 'a::'; '10::'; 'ffff::'");
            values.put("INET4", "'0.0.0.0'; '9.0.0.1'; '10.0.0.1'; '128.0.0.0'; '255.255.255.255'");
        }
        return values.entrySet().stream()
                .flatMap(type -> Stream.of("k", "k, n", "k DESC, n", "g, k DESC, n DESC")
                        .map(key -> dynamicTest(
                                type.getKey().replaceAll("(?<=.{50}).*", "") + " by " + key,
                                () -> checkType(type.getKey(), type.getValue(), key))));
    }

    @TestFactory
    Stream<DynamicTest> collatedTextSortsAndPagesAsTheServerDoes() throws SQLException {
        String query = tables.flavour.equals("mariadb")
                ? "SELECT FULL_COLLATION_NAME FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY"
                : "SELECT COLLATION_NAME FROM information_schema.COLLATIONS";
        return Sql.list(tables.connection, query, row -> row.getString(1)).stream()
                .filter(name -> !name.equals("binary") && name.matches(System.getProperty("collations", USUAL)))
                .map(name -> dynamicTest(name, () -> {
                    TableId table = tables.create("k VARCHAR(40) COLLATE " + name + ", PRIMARY KEY (k, n)", "");
                    insertAwkwardText(table, 4);
                    try {
                        check(table, "k, n", 60);
                    } catch (CaptureException e) {
                        assertTrue(MAY_BE_REFUSED.matcher(name).matches(), e.getMessage());
                        assertTrue(e.getMessage().contains("has the collation " + name), e.getMessage());
                    }
                    tables.execute("DROP TABLE " + table.quoted());
                }));
    }

    @TestFactory
    Stream<DynamicTest> prefixKeysSortByTheirPrefix() {
        List<DynamicTest> tests = new ArrayList<>();
        for (String type : List.of(
                "TEXT",
                "VARCHAR(40) COLLATE utf8mb4_unicode_ci",
                "VARCHAR(40) COLLATE utf8mb4_bin",
                "TEXT CHARSET sjis",
                "BLOB")) {
            Map<String, String> keys = Map.of(
                    "PRIMARY KEY (k(3))) ", "LEFT(k, 3)",
                    "PRIMARY KEY (k(2), n)) ", "LEFT(k, 2), n",
                    "UNIQUE KEY (k(3))) ", "LEFT(k, 3)",
                    "PRIMARY KEY (k(2), n)) ENGINE = MyISAM", "LEFT(k, 2), n",
                    "PRIMARY KEY (k(2) DESC, n)) ", "LEFT(k, 2) DESC, n");
            new TreeMap<>(keys)
                    .forEach((key, order) -> tests.add(dynamicTest(type + ' ' + key, () -> {
                        int end = key.lastIndexOf(')');
                        TableId table = tables.create(
                                "k " + type + " NOT NULL, " + key.substring(0, end), key.substring(end + 1));
                        insertAwkwardText(table, 6);
                        // MySQL 5.7 sorts an expression by one weight for each character, and so needs room for
                        // expansions.
                        String room = type.endsWith("_ci") ? "RPAD($0, 60, ' ')" : "$0";
                        check(table, order.replaceFirst("LEFT\\(.*\\)", room), 25);
                    })));
        }
        return tests.stream();
    }

    @Test
    void plainIntegerKeysEqualThoseOfATable() throws SQLException {
        TableReader reader = tables.reader(tables.filled("k INT PRIMARY KEY", "", "n - 1", 2));
        assertEquals(
                List.of(IntegerKeys.of(-1), IntegerKeys.of(0)), reader.keys().keysOf(tables.scan(reader)));
    }

    @Test
    void aCharKeyThatMariaDbIndexesAgainstItsCollationIsRefusedByName() throws SQLException {
        assumeTrue(tables.flavour.equals("mariadb"));
        TableReader reader =
                tables.reader(tables.filled("k CHAR(5) COLLATE utf8mb4_nopad_bin PRIMARY KEY", "", "n", 1));
        List<Object[]> rows = tables.scan(reader);
        CaptureException refusal =
                assertThrows(CaptureException.class, () -> reader.keys().keysOf(rows));
        assertTrue(refusal.getMessage().contains("utf8mb4_nopad_bin"), refusal.getMessage());
    }

    private static void checkType(String type, String values, String key) throws SQLException {
        TableId table = tables.create("g INT, k " + type + " NOT NULL, PRIMARY KEY (" + key + ')', "");
        String[] each = values.split(";", -1);
        tables.execute(
                "SET sql_mode = 'ALLOW_INVALID_DATES'",
                IntStream.range(0, each.length * 3)
                        .mapToObj(n -> "(" + n + ", " + n / each.length / 2 + ", " + each[n % each.length] + ')')
                        .collect(Collectors.joining(", ", "INSERT IGNORE INTO " + table.quoted() + " VALUES ", "")),
                "SET sql_mode = ''");
        check(table, key, each.length > 20 ? 7 : 1);
    }

    private static void insertAwkwardText(TableId table, int mostPieces) throws SQLException {
        Random random = new Random(7);
        List<String> texts = new ArrayList<>(List.of(PIECES));
        texts.add("");
        while (texts.size() < 400) {
            // Often an earlier text goes on, so that many differ only at their end.
            String start = random.nextBoolean() ? texts.get(random.nextInt(texts.size())) : "";
            String text = start
                    + random.ints(1 + random.nextInt(mostPieces / 2), 0, random.nextBoolean() ? 12 : PIECES.length)
                            .mapToObj(piece -> PIECES[piece])
                            .collect(Collectors.joining());
            if (text.length() < 30) {
                texts.add(text);
            }
        }
        tables.execute(IntStream.range(0, texts.size())
                .mapToObj(n -> "(" + n + ", CONVERT(x'"
                        + HexFormat.of().formatHex(texts.get(n).getBytes(UTF_8)) + "' USING utf8mb4))")
                .collect(Collectors.joining(", ", "INSERT IGNORE INTO " + table.quoted() + " VALUES ", "")));
    }

    private static void check(TableId table, String order, int stride) throws SQLException {
        if (tables.flavour.equals("5.7")) {
            order = order.replace(" DESC", "");
        }
        Connection connection = tables.connection;
        TableReader reader = tables.reader(table);
        List<Object[]> rows = tables.scan(reader);
        List<Key> unsorted = reader.keys().keysOf(rows);
        TreeMap<Key, Object[]> sorted = new TreeMap<>();
        IntStream.range(0, rows.size()).forEach(i -> assertNull(sorted.put(unsorted.get(i), rows.get(i))));
        List<Key> keys = List.copyOf(sorted.keySet());
        List<Object> expected =
                Sql.list(connection, "SELECT n FROM " + table.quoted() + " ORDER BY " + order, row -> row.getInt(1));
        for (int i = 0; i < keys.size(); i++) {
            Key servers = unsorted.get(Tables.numbers(rows).indexOf(expected.get(i)));
            assertEquals(escaped(servers), escaped(keys.get(i)), "the key in place " + i);
        }

        assertEquals(keys, reader.keys().parse(keys.stream().map(Key::parts).toList()));
        KeyRange all = KeyRange.ALL;
        List<Object[]> paged = tables.pages(reader, all, stride);
        Set<Key> missed = new HashSet<>(keys);
        reader.keys().keysOf(paged).forEach(missed::remove);
        assertEquals(List.of(), missed.stream().map(KeyOrderTest::escaped).toList(), "missed");
        assertEquals(expected, Tables.numbers(paged), "pages");
        for (int i = 0; i < keys.size(); i += stride) {
            Key key = keys.get(i);
            int end = Math.min(keys.size() - 1, i + stride + 1);
            List<Object[]> range = tables.pages(reader, new KeyRange(null, key, keys.get(end)), 1000);
            assertEquals(expected.subList(i + 1, end + 1), Tables.numbers(range), "after " + escaped(key));
            range = tables.pages(reader, new KeyRange(null, null, key), 1000);
            assertEquals(expected.subList(0, i + 1), Tables.numbers(range), "up to " + escaped(key));
            assertEquals(key, reader.keys().parseOne(reader.queries().skip(connection, all, null, i + 1)));
            assertTrue(reader.exists(connection, sorted.get(key), true), escaped(key));
        }
    }

    private static String escaped(Key key) {
        return key.toString()
                .chars()
                .mapToObj(each -> each < ' ' || each > '~' ? "<%x>".formatted(each) : Character.toString(each))
                .collect(Collectors.joining());
    }
}
