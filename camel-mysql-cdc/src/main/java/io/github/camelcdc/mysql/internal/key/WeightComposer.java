package io.github.camelcdc.mysql.internal.key;

import static io.github.camelcdc.mysql.internal.key.LearnedWeights.BLOCK_SIZE;

import io.github.camelcdc.mysql.internal.key.LearnedWeights.Cluster;
import io.github.camelcdc.mysql.internal.key.LearnedWeights.Joins;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts a text's weights together from those of its characters, so that the server need not be asked. Thread-safe.
 *
 * <p>A collation may weigh several characters as one, which is called a contraction. So every two neighbours in the text
 * are looked up among the pairs that the server has been seen to join. Joined characters form a <i>cluster</i>, which the
 * server weighs as a whole, once. A cluster also takes in each neighbour that the server joins to it: in Hungarian "cc" is
 * two letters, but "ccs" is not "c" followed by "cs".
 *
 * <p>Not every sequence can be tried, so two properties of the servers' built-in collations are relied on:
 *
 * <ul>
 *   <li>Every contraction can be reached in that way from a joined pair, except those that a language's rules make with
 *       combining marks. Text with such a mark is not composed in a language's collation.
 *   <li>Ideographs are in no contraction, except for three words in the order by pinyin.
 * </ul>
 *
 * <p>In the Japanese collations a kana that repeats or prolongs a sound takes its weight from the kana before it. If none
 * is there, the server may take the last character of the text for it, so such a text is not composed either.
 */
final class WeightComposer {
    private static final int LONGEST_CLUSTER = 16;
    private static final Set<String> PINYIN_WORDS = Set.of("重庆", "沈阳", "藏文");
    private static final String REPEATING_KANA = "ーｰゝゞヽヾ";

    private final LearnedWeights learned;
    private final TextEncoding encoding;
    private final int levelCount;
    private final boolean tailored;
    private final boolean pinyin;
    private final boolean japanese;

    WeightComposer(CollationName collation, TextEncoding encoding, WeightQueries queries) {
        this.learned = new LearnedWeights(queries, encoding);
        this.encoding = encoding;
        this.levelCount = queries.levelCount();
        this.tailored = collation.isTailored();
        this.pinyin = collation.sortsByPinyin();
        this.japanese = collation.isJapanese();
    }

    /** The weights of the text's first {@code prefix} characters, or of all if that is 0. Null if they are not certain. */
    @Nullable
    Weights compose(Source source, String text, int prefix) {
        int[] codes = encoding.codes(text, prefix == 0 ? Integer.MAX_VALUE : prefix);
        WeightTable[] tables = tablesOf(source, codes);
        BitSet joinedToNext = tables == null ? null : joinedPairs(source, codes);
        if (tables == null || joinedToNext == null || !widenClusters(source, codes, joinedToNext)) {
            return null;
        }
        Weights weights = new Weights(levelCount, 2 * codes.length);
        int start = 0;
        while (start < codes.length) {
            if (repeatsKana(codes[start])) {
                return null;
            }
            int end = joinedToNext.nextClearBit(start) + 1;
            if (end - start == 1) {
                tables[start].appendTo(weights, codes[start]);
            } else {
                Cluster cluster = learned.cluster(source, Arrays.copyOfRange(codes, start, end), codes[start]);
                if (cluster == null) {
                    return null;
                }
                weights.append(cluster.weights());
            }
            start = end;
        }
        return weights;
    }

    private boolean repeatsKana(int code) {
        return japanese && REPEATING_KANA.indexOf(code) >= 0;
    }

    /** The table of each character, or null if one of the characters cannot be composed. */
    private WeightTable @Nullable [] tablesOf(Source source, int[] codes) {
        WeightTable[] tables = new WeightTable[codes.length];
        for (int i = 0; i < codes.length; i++) {
            boolean asBefore = i > 0 && codes[i] / WeightTable.SIZE == codes[i - 1] / WeightTable.SIZE;
            WeightTable table = asBefore ? tables[i - 1] : learned.table(source, codes[i]);
            if (table == null || !table.has(codes[i]) || (tailored && encoding.isMark(codes[i]))) {
                return null;
            }
            tables[i] = table;
        }
        return tables;
    }

    /** The places of the characters that are joined to the next one, or null if that is not known for all. */
    private @Nullable BitSet joinedPairs(Source source, int[] codes) {
        BitSet joinedToNext = new BitSet(0);
        Joins joins = null;
        for (int i = 0; i + 1 < codes.length; i++) {
            int first = codes[i];
            int second = codes[i + 1];
            if (encoding.isIdeograph(first) || encoding.isIdeograph(second)) {
                joinedToNext.set(i, pinyin && PINYIN_WORDS.contains(new String(codes, i, 2)));
                joins = null;
                continue;
            }
            // This pair shares a character with the last one, so it has the same blocks if the other two share theirs.
            if (joins == null || codes[i - 1] / BLOCK_SIZE != second / BLOCK_SIZE) {
                joins = learned.joins(source, first, second);
                if (joins == null || !joins.complete()) {
                    return null;
                }
            }
            // A repeating kana only seems joined to the next one, because in a pair that is the last character.
            if (joins.contains(first, second) && (!repeatsKana(first) || repeatsKana(second))) {
                joinedToNext.set(i);
            }
        }
        return joinedToNext;
    }

    /** Adds to each cluster the neighbours that join it. Returns false if that is not known for all. */
    private boolean widenClusters(Source source, int[] codes, BitSet joinedToNext) {
        int start = joinedToNext.nextSetBit(0);
        while (start >= 0) {
            int last = joinedToNext.nextClearBit(start);
            if (last - start >= LONGEST_CLUSTER) {
                return false;
            }
            int[] members = Arrays.copyOfRange(codes, start, last + 1);
            int widenAt = -1;
            for (int neighbour : new int[] {start - 1, last + 1}) {
                if (neighbour < 0 || neighbour == codes.length || encoding.isIdeograph(codes[neighbour])) {
                    continue;
                }
                Cluster cluster = learned.cluster(source, members, codes[neighbour]);
                if (cluster == null) {
                    return false;
                }
                if (neighbour < start ? cluster.joinsPrevious(codes[neighbour]) : cluster.joinsNext(codes[neighbour])) {
                    widenAt = Math.min(neighbour, last);
                }
            }
            if (widenAt >= 0) {
                joinedToNext.set(widenAt);
                start = joinedToNext.previousClearBit(widenAt) + 1;
            } else {
                start = joinedToNext.nextSetBit(last + 1);
            }
        }
        return true;
    }
}
