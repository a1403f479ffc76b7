package io.github.camelcdc.mysql.internal.key;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns one collation's sort weights into bytes that compare as the server does. WEIGHT_STRING alone does not: it knows
 * nothing of the spaces that most collations imagine after the shorter value, at each level on its own. Immutable.
 */
final class Weights {
    private static final int MOST_VALUES = 512;
    private static final int MOST_CHARACTERS = 100_000;

    /** Padding, control characters, expansions, contractions, ignorables, accents and case. */
    private static final List<String> SAMPLES = List.of(
            "", " ", "\t", "\0", "a", "a ", "a  b", "a b", "a\t", "a \t", "a\0", "a\1b", "a!", "a-b", "ab", "A", "A ",
            "Ab", "aB", "á", "á ", "áa", "a\u0301", "aÁ", "aáb", "a\u00a0", "ae", "ä", "æ", "aa", "å", "c", "ch", "Ch",
            "d", "h", "i", "ss", "ß", "st", "z", "1", "_", "~", "я", "Я", "เก", "ก", "ก่", "กา", "あ", "ア", "漢", "字",
            "가", "😀");

    private final List<Level> levels;

    /** A clause that selects the level, and the weight that a space has there; empty if nothing is padded. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Level(String clause, byte[] space) {}

    private Weights(List<Level> levels) {
        this.levels = levels;
    }

    /** Asks what a space weighs at each level; with no levels, in the collation as a whole. */
    static Weights read(Connection connection, int levelCount, boolean pads, Function<String, Fragment> value)
            throws SQLException {
        List<Level> levels = new ArrayList<>();
        for (int level = Math.min(1, levelCount); level <= levelCount; level++) {
            String clause = level == 0 ? "" : " LEVEL " + level;
            byte[] space = new byte[0];
            if (pads) {
                // Between letters, since some collations drop trailing spaces before they weigh.
                List<byte[]> weights = select(
                        connection,
                        Stream.of("a", "a a")
                                .map(text -> weigh(value.apply(text), clause))
                                .toList());
                int letter = weights.get(0).length;
                space = Arrays.copyOfRange(weights.get(1), letter, Math.max(letter, weights.get(1).length - letter));
            }
            levels.add(new Level(clause, space));
        }
        return new Weights(levels);
    }

    /** The sort bytes of each distinct text. */
    Map<String, byte[]> of(Connection connection, List<String> texts, Function<String, Fragment> value)
            throws SQLException {
        Map<String, byte[]> orders = new HashMap<>();
        List<String> batch = new ArrayList<>();
        int characters = 0;
        for (String text : new HashSet<>(texts)) {
            batch.add(text);
            characters += text.length();
            if (batch.size() == MOST_VALUES || characters >= MOST_CHARACTERS) {
                weigh(connection, batch, value, orders);
                batch.clear();
                characters = 0;
            }
        }
        if (!batch.isEmpty()) {
            weigh(connection, batch, value, orders);
        }
        return orders;
    }

    /** Whether the server compares awkward samples as their sort bytes say. */
    boolean agreeWithComparisons(Connection connection, Function<String, Fragment> value) throws SQLException {
        Map<String, byte[]> orders = of(connection, SAMPLES, value);
        Comparator<String> order = Comparator.comparing(orders::get, Arrays::compareUnsigned);
        List<String> sorted = SAMPLES.stream().sorted(order).toList();
        List<Fragment> claims = new ArrayList<>();
        for (int i = 1; i < sorted.size(); i++) {
            String operator = order.compare(sorted.get(i - 1), sorted.get(i)) == 0 ? " = " : " < ";
            claims.add(Fragment.join(operator, List.of(value.apply(sorted.get(i - 1)), value.apply(sorted.get(i)))));
        }
        return Fragment.join(" AND ", claims)
                .between("SELECT ", "")
                .list(connection, row -> row.getBoolean(1))
                .get(0);
    }

    private void weigh(
            Connection connection, List<String> texts, Function<String, Fragment> value, Map<String, byte[]> orders)
            throws SQLException {
        // Filled up to a power of two, so that a few prepared statements serve every batch.
        int slots = Integer.highestOneBit(2 * texts.size() - 1);
        List<Fragment> columns = new ArrayList<>();
        for (int i = 0; i < slots; i++) {
            Fragment each = value.apply(i < texts.size() ? texts.get(i) : "");
            levels.forEach(level -> columns.add(weigh(each, level.clause)));
        }
        Iterator<byte[]> weights = select(connection, columns).iterator();
        for (String text : texts) {
            SortBytes order = new SortBytes();
            for (Level level : levels) {
                if (level.space.length == 0) {
                    order.unpadded(weights.next());
                } else {
                    order.padded(weights.next(), level.space);
                }
            }
            orders.put(text, order.toArray());
        }
    }

    private static Fragment weigh(Fragment value, String level) {
        return value.between("WEIGHT_STRING(", level + ") w");
    }

    private static List<byte[]> select(Connection connection, List<Fragment> columns) throws SQLException {
        Sql.RowMapper<List<byte[]>> all = row -> {
            List<byte[]> weights = new ArrayList<>();
            for (int i = 1; i <= columns.size(); i++) {
                byte[] weight = row.getBytes(i);
                if (weight == null) {
                    throw new CaptureException(
                            "The server gave no sort weight for a key. The key is not valid in"
                                    + " its character set, or max_allowed_packet is too small: correct the one or raise the other");
                }
                weights.add(weight);
            }
            return weights;
        };
        return Fragment.join(", ", columns)
                .between("SELECT ", "")
                .list(connection, all)
                .get(0);
    }
}
