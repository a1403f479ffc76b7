package io.github.camelcdc.mysql.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Composed weights against the server's WEIGHT_STRING and ORDER BY. The two sweeps take one collation in ten, unless
 * {@code -Dcollations=regex} chooses them.
 */
@Tag("every-server")
class CollationTest {
    private static final String SAMPLE =
            "utf8mb4_(ja_0900_as_cs_ks|hu_0900_ai_ci)|utf16_uca1400_hungarian_as_cs|ucs2_danish_ci|sjis_japanese_ci";

    /** Each text draws on one group, so that the pieces of a contraction often meet. */
    private static final List<String> GROUPS = List.of(
            "c c d d z z s s g y l n t h a a C S Z D H A Y",
            "a A e o u l L j n d D z ž Ž ä å æ ß · ŀ \u00a0 \u00ad \0 \t - '",
            "a A e o u z \u0301 \u0302 \u0306 \u0308 \u030a \u030c \u031b \u0323 \u0327 â ư \u200d",
            "и И й е ё і г к у я Я \u0306 \u0308 \u0301",
            "เ แ โ ก ข า ำ \u0e4d \u0e48 \u0e31 ເ ກ \u0ecd າ",
            "あ ア か カ が ァ っ ー ゝ ゞ ヽ ヾ \u3099 ｶ ｰ ﾞ 々 漢 a",
            "重 庆 沈 阳 藏 文 漢 字 中 가 각 \u1100 \u1161 \u11a8 ㄅ a 1",
            "\u0cc6 \u0cc2 \u0cd5 \u0dd9 \u0dcf \u0dca \u0fb2 \u0f71 \u0f80 \u0f72",
            "ا و ي ل \u0653 \u0654 \u0655 \u064e \ufdfa ﬃ",
            "က င လ သ \u103a \u1039 \u102c \u1031 \u102d \u1036 \u103b",
            "a 😀 😁 𠀀 \ufffd ㍿ €");

    private static TestServer server;
    private static Source source;
    private static Connection connection;

    @BeforeAll
    static void open() throws SQLException {
        server = TestServer.shared();
        source = new Source(server.settings());
        connection = source.connect();
        Sql.execute(connection, "USE " + server.newDatabase());
        Sql.execute(connection, "SET sql_log_bin = 0");
    }

    @AfterAll
    static void close() throws SQLException {
        connection.close();
        source.close();
    }

    @TestFactory
    Stream<DynamicTest> composedWeightsAreTheServersInTypicalCollations() throws SQLException {
        return collations(SAMPLE).map(name -> dynamicTest(name, () -> check(name, 25)));
    }

    @Tag("matrix")
    @TestFactory
    Stream<DynamicTest> composedWeightsAreTheServersAcrossCollations() throws SQLException {
        return collations(".*").filter(CollationTest::isSwept).map(name -> dynamicTest(name, () -> check(name, 100)));
    }

    /** A contraction of three letters could hide from the search for joined pairs. */
    @Tag("matrix")
    @TestFactory
    Stream<DynamicTest> everyThreeLettersAreComposedAsTheServerWeighsThem() throws SQLException {
        List<String> texts = IntStream.range(0, 26 * 26 * 26)
                .mapToObj(n -> new String(new int[] {'a' + n / 676, 'a' + n / 26 % 26, 'a' + n % 26}, 0, 3))
                .toList();
        return collations("utf8mb4_(?!.*(nopad|_ai_cs|_as_ci)).*")
                .filter(name -> isSwept(name) && new CollationName(name).isTailored())
                .map(name -> dynamicTest(name, () -> {
                    try (Source own = new Source(server.settings())) {
                        assertEquals(texts, assertComposedRightly(own, name, texts, 0));
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> moreKeysCostNoMoreQueries() throws SQLException {
        return collations("utf8mb4_(0900_ai_ci|general_ci|danish_ci|uca1400_as_cs)")
                .map(name -> dynamicTest(name, () -> {
                    Random random = new Random(1);
                    long before = selects();
                    for (int i = 0; i < 5000; i++) {
                        // Each table has a Collation of its own.
                        Collation collation = Collation.named(source, name);
                        collation.sortKey(new UUID(random.nextLong(), random.nextLong()).toString());
                        collation.sortKey(letters(random, 'a', 'z') + "@example.com");
                        collation.sortKey(letters(random, 'А', 'я') + ' ' + letters(random, 'а', 'я'));
                        collation.sortKey(letters(random, 0x4E00, 0x9FA5) + letters(random, 0xAC00, 0xD7A3));
                    }
                    long queries = selects() - before;
                    assertTrue(queries < 40, queries + " queries for 20,000 keys");
                }));
    }

    @Test
    void ordinaryStringsCompareInACollationOutsideUnicode() {
        Collation swedish = Collation.named(source, "latin1_swedish_ci");
        assertEquals(swedish.sortKey("Müller "), swedish.sortKey("myller"));
        assertTrue(swedish.sortKey("z").compareTo(swedish.sortKey("å")) < 0);

        // The euro sign is byte 0x80 there, although its code point is the higher.
        Collation binary = Collation.named(source, "latin1_bin");
        assertTrue(binary.sortKey("€").compareTo(binary.sortKey("é")) < 0);
    }

    private static boolean isSwept(String name) {
        String chosen = System.getProperty("collations");
        return chosen == null ? name.hashCode() % 10 == 0 : name.matches(chosen);
    }

    private static void check(String name, int textsPerGroup) throws SQLException {
        // A source of its own, so that a sweep does not keep what it learns of every collation.
        try (Source own = new Source(server.settings())) {
            Collation collation = Collation.ofKeys(own, name);
            if (!collation.isOrdered()) {
                assertTrue(
                        name.matches("(big5|gb18030)_chinese_.*|tis620_thai_.*|cp1250_czech_cs|.*nopad_ai_cs"), name);
                return;
            }
            Random random = new Random(name.hashCode());
            List<String> uuids = Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()).toString())
                    .limit(textsPerGroup)
                    .toList();
            List<String> texts = new ArrayList<>(uuids);
            // The other encodings of Unicode have the same rules as utf8mb4, and hundreds of collations.
            boolean repeatsRules = collation.name().isTailored() && !name.startsWith("utf8mb4");
            for (String group : repeatsRules ? GROUPS.subList(0, 1) : GROUPS) {
                List<String> pieces = new ArrayList<>(List.of(group.split(" ", -1)));
                pieces.add(" ");
                for (int i = 0; i < textsPerGroup; i++) {
                    texts.add(random.ints(random.nextInt(7), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(joining()));
                }
            }
            List<String> sorted = sortOnServer(name, texts, collation.takesUnicode());
            List<String> composed = assertComposedRightly(own, name, sorted, 0, 3);
            // That collation weighs word by word, so that nothing can be composed.
            assertTrue(composed.containsAll(uuids) || name.equals("latin2_czech_cs"), "Some UUIDs need the server");
            List<SortBytes> builders =
                    Stream.generate(SortBytes::new).limit(sorted.size()).toList();
            collation.order(sorted, 0, builders);
            for (int i = 1; i < sorted.size(); i++) {
                Key previous = new Key(List.of(), builders.get(i - 1).toArray());
                assertTrue(
                        previous.compareTo(new Key(List.of(), builders.get(i).toArray())) < 0,
                        escaped(sorted.get(i - 1)) + " before " + escaped(sorted.get(i)));
            }
        }
    }

    /** Returns the texts that could be composed. */
    private static List<String> assertComposedRightly(Source own, String name, List<String> texts, int... prefixes)
            throws SQLException {
        CollationName collation = new CollationName(name);
        TextEncoding encoding =
                collation.isUnicode() ? new TextEncoding.Unicode() : new TextEncoding.StoredBytes(collation.charset());
        WeightQueries queries =
                new WeightQueries(collation, encoding, own.server().dialect());
        WeightOrder order = Collation.ofKeys(own, name).weightOrder();
        List<String> composed = new ArrayList<>();
        for (int prefix : prefixes) {
            List<Weights> expected = queries.weigh(connection, texts, prefix);
            for (int i = 0; i < texts.size(); i++) {
                String text = texts.get(i);
                Weights weights = order.compose(own, text, prefix);
                if (weights != null) {
                    assertEquals(hex(expected.get(i)), hex(weights), () -> escaped(text) + ", prefix " + prefix);
                }
                if (weights != null && prefix == 0) {
                    composed.add(text);
                }
            }
        }
        return composed;
    }

    /** The texts as a key holds them, in the order of an index, and without those that it takes for equal. */
    private static List<String> sortOnServer(String name, List<String> texts, boolean unicode) throws SQLException {
        Sql.execute(connection, "DROP TEMPORARY TABLE IF EXISTS t");
        Sql.execute(connection, "CREATE TEMPORARY TABLE t (k VARCHAR(40) COLLATE " + name + " PRIMARY KEY)");
        Sql.execute(
                connection,
                texts.stream()
                        .map(text ->
                                "(CONVERT(x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "' USING utf8mb4))")
                        .collect(joining(", ", "INSERT IGNORE INTO t VALUES ", "")));
        return Sql.list(
                connection,
                "SELECT " + (unicode ? "k" : "CAST(k AS BINARY)") + " FROM t ORDER BY t.k",
                row -> new String(row.getBytes(1), unicode ? UTF_8 : ISO_8859_1));
    }

    private static Stream<String> collations(String regex) throws SQLException {
        return Sql.list(connection, source.server().dialect().collationNamesQuery(), row -> row.getString(2)).stream()
                .map(name -> name.replace("utf8_", "utf8mb3_"))
                .filter(name -> !name.equals("binary") && name.matches(regex));
    }

    private static long selects() throws SQLException {
        return Sql.one(connection, "SHOW GLOBAL STATUS LIKE 'Com_select'", row -> row.getLong(2));
    }

    private static String letters(Random random, int first, int last) {
        return new String(random.ints(4, first, last + 1).toArray(), 0, 4);
    }

    private static String hex(Weights weights) {
        return IntStream.range(0, weights.levelCount())
                .mapToObj(level -> HexFormat.of().formatHex(weights.level(level)))
                .collect(joining("|"));
    }

    private static String escaped(String text) {
        return text.codePoints().mapToObj(Integer::toHexString).collect(joining(" ", "<", ">"));
    }
}
