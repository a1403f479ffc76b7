package io.github.camelcdc.mysql.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns one collation's sort weights into bytes that compare as the server compares the texts. The result of
 * WEIGHT_STRING is not enough for that: most collations pad the shorter text with spaces before comparing, separately
 * at each level, and WEIGHT_STRING leaves that padding out. Thread-safe.
 */
final class WeightOrder {
    /**
     * Texts for checking that weights agree with comparisons. They cover padding, control characters, expansions,
     * contractions, ignorable characters, accents and case.
     */
    private static final List<String> SAMPLES = List.of(
            "", " ", "\t", "\0", "a", "a ", "a  b", "a b", "a\t", "a \t", "a\0", "a\1b", "a!", "a-b", "ab", "A", "A ",
            "Ab", "aB", "á", "á ", "áa", "a\u0301", "aÁ", "aáb", "a\u00a0", "ae", "ä", "æ", "aa", "å", "c", "ch", "Ch",
            "d", "h", "i", "ss", "ß", "st", "z", "1", "_", "~", "я", "Я", "เก", "ก", "ก่", "กา", "あ", "ア", "漢", "字",
            "가", "😀");

    private static final TextEncoding UNICODE = new TextEncoding.Unicode();

    private final WeightQueries queries;

    /**
     * Null if every text has to be weighed by the server. That is so if a text's weights are not simply its characters'
     * weights in sequence, and for a user-defined collation, which may have any contraction.
     */
    private final @Nullable WeightComposer composer;

    /** The weight of a space at each level, or an empty array for a level that is not padded. */
    private final byte[][] spaces;

    private final boolean reliable;

    private volatile @Nullable PlainSpellings plain;

    /**
     * Asks the server for the weight of a space, and checks on the {@link #SAMPLES} that its comparisons agree with its
     * weights.
     */
    WeightOrder(Connection connection, CollationName collation, TextEncoding encoding, Dialect dialect)
            throws SQLException {
        this.queries = new WeightQueries(collation, encoding, dialect);

        // Weigh the space between two letters, because some collations drop trailing spaces before weighing.
        List<String> texts = new ArrayList<>(SAMPLES);
        texts.add("a a");
        List<Weights> weights = new WeightQueries(collation, UNICODE, dialect).weigh(connection, texts, 0);
        this.spaces = new byte[queries.levelCount()][0];
        for (int level = 0; collation.pads() && level < spaces.length; level++) {
            int letter = weights.get(texts.indexOf("a")).level(level).length;
            byte[] spaced = weights.get(texts.size() - 1).level(level);
            spaces[level] = Arrays.copyOfRange(spaced, letter, Math.max(letter, spaced.length - letter));
        }
        this.reliable = agreesWithComparisons(connection, collation, weights);

        boolean emptyWeighsNothing = weights.get(texts.indexOf("")).sameAs(new Weights(spaces.length, 0));
        this.composer = emptyWeighsNothing && !isUserDefined(connection, collation)
                ? new WeightComposer(collation, encoding, queries)
                : null;
    }

    /** Whether the server's weights agree with its comparisons. In a few collations they do not. */
    boolean isReliable() {
        return reliable;
    }

    /**
     * Appends the sort bytes of each text to the builder with the same index. Texts whose weights cannot be computed
     * locally are sent to the server together.
     */
    void order(Source source, List<String> texts, int prefix, List<SortBytes> builders) {
        List<Weights> weights = weigh(source, texts, prefix);
        for (int i = 0; i < texts.size(); i++) {
            write(weights.get(i), builders.get(i));
        }
    }

    /** As {@link Collation#plainSpellings}. */
    @Nullable
    Set<String> plainSpellings(Source source, CollationName collation, String text) {
        UnaryOperator<List<String>> firstLevel = texts -> weigh(source, texts, 0).stream()
                .map(weights -> new String(weights.level(0), ISO_8859_1))
                .toList();
        PlainSpellings known = plain;
        if (known == null) {
            known = new PlainSpellings(collation, firstLevel);
            plain = known;
        }
        return known.withWeights(firstLevel.apply(List.of(text)).get(0));
    }

    private List<Weights> weigh(Source source, List<String> texts, int prefix) {
        List<Weights> weights = new ArrayList<>(texts.size());
        Map<String, List<Integer>> waiting = new LinkedHashMap<>();
        for (String text : texts) {
            Weights composed = compose(source, text, prefix);
            if (composed == null) {
                waiting.computeIfAbsent(text, unused -> new ArrayList<>()).add(weights.size());
            }
            weights.add(composed == null ? new Weights(0, 0) : composed);
        }
        if (!waiting.isEmpty()) {
            List<String> asked = List.copyOf(waiting.keySet());
            List<Weights> answers = source.query(connection -> queries.weigh(connection, asked, prefix));
            for (int i = 0; i < asked.size(); i++) {
                for (int place : requireNonNull(waiting.get(asked.get(i)))) {
                    weights.set(place, answers.get(i));
                }
            }
        }
        return weights;
    }

    /** Returns the text's weights, or null if only the server can compute them. */
    @Nullable
    Weights compose(Source source, String text, int prefix) {
        return composer == null ? null : composer.compose(source, text, prefix);
    }

    private void write(Weights weights, SortBytes builder) {
        for (int level = 0; level < weights.levelCount(); level++) {
            if (spaces[level].length == 0) {
                builder.unpadded(weights.level(level));
            } else {
                builder.padded(weights.level(level), spaces[level]);
            }
        }
    }

    private boolean agreesWithComparisons(Connection connection, CollationName collation, List<Weights> weights)
            throws SQLException {
        Map<String, byte[]> sortBytes = new HashMap<>();
        for (int i = 0; i < SAMPLES.size(); i++) {
            SortBytes builder = new SortBytes();
            write(weights.get(i), builder);
            sortBytes.put(SAMPLES.get(i), builder.toArray());
        }
        Comparator<String> order = Comparator.comparing(sortBytes::get, Arrays::compareUnsigned);
        List<String> sorted = SAMPLES.stream().sorted(order).toList();
        List<Fragment> claims = new ArrayList<>();
        for (int i = 1; i < sorted.size(); i++) {
            String operator = order.compare(sorted.get(i - 1), sorted.get(i)) == 0 ? " = " : " < ";
            claims.add(Fragment.join(
                    operator,
                    sorted.subList(i - 1, i + 1).stream()
                            .map(text -> collation.collate(UNICODE.value(text)))
                            .toList()));
        }
        return Fragment.join(" AND ", claims)
                .between("SELECT ", "")
                .list(connection, row -> row.getBoolean(1))
                .get(0);
    }

    private static boolean isUserDefined(Connection connection, CollationName collation) throws SQLException {
        String sql = "SELECT IS_COMPILED FROM information_schema.COLLATIONS WHERE COLLATION_NAME = ?";
        return collation.isTailored()
                && Sql.list(connection, sql, row -> "Yes".equals(row.getString(1)), collation.name())
                        .contains(false);
    }
}
