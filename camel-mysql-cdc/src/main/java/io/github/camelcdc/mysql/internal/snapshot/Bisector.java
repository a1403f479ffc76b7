package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a key that roughly halves a range, without scanning the range. It guesses a value between the range's ends,
 * looks up the keys next to that value, and asks the optimizer how many rows lie on each side. That is less exact than
 * a {@link Survey}, but reads only a few rows. The index must hold whole columns, not prefixes.
 */
final class Bisector {
    private static final int MAX_GUESSES = 40;

    /**
     * The search stops once the smaller side has this share of the rows. It fails if the smaller side never has more
     * than {@link #MIN_SHARE}.
     */
    private static final double GOOD_SHARE = 0.42;

    private static final double MIN_SHARE = 0.2;

    private final Connection connection;
    private final TableReader reader;
    private final KeyCodec keys;
    private final KeyQueries queries;

    Bisector(Connection connection, TableReader reader) {
        this.connection = connection;
        this.reader = reader;
        this.keys = reader.keyCodec();
        this.queries = reader.queries();
    }

    /** A key of the range that has a fair share of its rows on each side, or null if none is found. */
    @Nullable
    Key middle(KeyRange range) throws SQLException {
        Key after = range.after();
        Key upTo = range.upTo();
        Fragment inRange = keys.within(range);
        Key low = outermost(range, inRange, false);
        Key high = outermost(range, inRange, true);
        Key best = null;
        double bestShare = MIN_SHARE;
        for (int guesses = 0; guesses < MAX_GUESSES && bestShare < GOOD_SHARE; guesses++) {
            if (low == null || high == null || low.compareTo(high) >= 0) {
                break;
            }
            List<String> guess = guessBetween(low, high);
            Key bound = reader.lastKeyBefore(connection, range.partition(), guess, true);
            if (bound == null || !range.contains(bound) || bound.compareTo(high) >= 0) {
                break;
            }
            long below = queries.estimateRows(connection, new KeyRange(range.partition(), after, bound));
            long above = queries.estimateRows(connection, new KeyRange(range.partition(), bound, upTo));
            double share = (double) Math.min(below, above) / Math.max(1, below + above);
            if (share > bestShare) {
                best = bound;
                bestShare = share;
            }
            if (below < above) {
                low = reader.firstKeyAfter(connection, range.partition(), guess, false);
            } else {
                high = bound;
            }
        }
        return best;
    }

    private @Nullable Key outermost(KeyRange range, Fragment condition, boolean last) throws SQLException {
        List<String> parts = queries.outermost(connection, range.partition(), condition, last);
        return parts == null ? null : keys.parseOne(parts);
    }

    /**
     * Guesses the leading parts of a key between two keys: the column values that both keys share, and then one value
     * that is at least the lower key's and less than the higher key's.
     */
    private List<String> guessBetween(Key low, Key high) {
        List<String> guess = new ArrayList<>();
        while (true) {
            int place = guess.size();
            Key from = keys.parsePart(place, low.parts().get(place));
            Key to = keys.parsePart(place, high.parts().get(place));
            if (!from.equals(to)) {
                int slot = reader.table().keyColumns()[place];
                guess.add(new Midpoints(reader.table().columns().get(slot), text -> keys.parsePart(place, text))
                        .between(from, to));
                return guess;
            }
            guess.add(low.parts().get(place));
        }
    }
}
