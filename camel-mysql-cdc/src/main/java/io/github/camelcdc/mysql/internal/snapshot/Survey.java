package io.github.camelcdc.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Steps through a range's index, many rows at a time, and records the key after each step. So the number of rows before
 * each recorded key is counted and not estimated. The steps grow with the distance covered, which keeps their number
 * small however wrong the first estimate was.
 */
final class Survey {
    /** The most rows that one step covers, so that no single query runs for long. */
    private static final long LONGEST_STEP = 1_000_000;

    private final KeyQueries queries;
    private final KeyRange range;
    private final int steps;

    /** The recorded keys, by their position: the number of rows up to and including each key. */
    private final TreeMap<Long, List<String>> notedKeys = new TreeMap<>();

    private long step;
    private boolean ended;

    /** Sizes the first step so that a range of {@code expectedRows} rows would take {@code steps} steps. */
    Survey(KeyQueries queries, KeyRange range, long expectedRows, int steps) {
        this.queries = queries;
        this.range = range;
        this.steps = steps;
        this.step = stepFor(expectedRows);
    }

    /** Takes one more step. */
    void advance(Connection connection) throws SQLException {
        long covered = covered();

        List<String> from = covered > 0 ? notedKeys.get(covered) : range.afterParts();
        List<String> key = queries.skip(connection, range, from, step);
        if (key != null) {
            notedKeys.put(covered + step, key);
            step = Math.max(step, stepFor(covered + step));
        } else if (step > 1 && notedKeys.size() < steps / 2) {
            // There are far fewer rows than expected, and too few keys to split at. Start again with shorter steps.
            step = Math.min(step - 1, stepFor(covered + step / 2));
            notedKeys.clear();
        } else {
            ended = true;
        }
    }

    boolean ended() {
        return ended;
    }

    /** The rows stepped over so far. */
    long covered() {
        return notedKeys.isEmpty() ? 0 : notedKeys.lastKey();
    }

    /** The number of rows in the range, accurate to half a step. It is valid once the survey has ended. */
    long rows() {
        return covered() + step / 2;
    }

    /**
     * Returns the position of the recorded key that is nearest to {@code target}, among positions from {@code first} to
     * {@code last}. Returns 0 if there is none.
     */
    long nearest(long target, long first, long last) {
        return first > last
                ? 0
                : notedKeys.subMap(first, true, last, true).keySet().stream()
                        .min(Comparator.comparingLong(position -> Math.abs(position - target)))
                        .orElse(0L);
    }

    /** Whether no key of the range can follow this one. */
    boolean isEndOfRange(Key key) {
        return key.equals(range.upTo());
    }

    Map<Long, List<String>> notedKeys() {
        return new TreeMap<>(notedKeys);
    }

    List<String> keyAt(long position) {
        return requireNonNull(notedKeys.get(position));
    }

    private long stepFor(long rows) {
        return Math.max(1, Math.min(LONGEST_STEP, rows / steps));
    }
}
