package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bounds between a table's chunks, one bound at a time. For one caller at a time, on any connection.
 *
 * <p>Evenly spread integer keys are split by arithmetic. All other keys are split at keys that a {@link Survey} finds
 * by stepping through the index. The survey always runs twice as far into the index as the bound that is being chosen.
 * So it has counted the whole table by the time half of the rows are assigned to chunks, and the later chunks make up
 * for any error in the statistics.
 */
public final class Splitter {
    private static final int MAX_CHUNKS = 256;
    private static final long SMALL_TABLE = 20_000;
    private static final long ROWS_FOR_ALL_WORKERS = 70_000;
    private static final long ROWS_PER_CHUNK = 250_000;
    private static final int STEPS_PER_CHUNK = 4;

    /**
     * This many index entries take well under a second to read, so the survey covers them before statistics are
     * trusted.
     */
    private static final long SHORT_WALK = 250_000;

    private static final long LONGEST_WALK_TO_MIDDLE = 2_000_000;
    private static final int STEPS_TO_MIDDLE = 8;

    private final TableReader reader;
    private final long estimate;
    private final Deque<List<String>> calculatedBounds;
    private final @Nullable Survey survey;
    private int chunksLeft;
    private long rowsAssigned;
    private @Nullable Key lastBound;

    private Splitter(
            TableReader reader,
            long estimate,
            List<List<String>> calculatedBounds,
            @Nullable Survey survey,
            int chunks) {
        this.reader = reader;
        this.estimate = estimate;
        this.calculatedBounds = new ArrayDeque<>(calculatedBounds);
        this.survey = survey;
        this.chunksLeft = chunks;
    }

    /**
     * Plans how to split a key range, in at most three short queries. Every bound lies strictly inside the range, and {@link #rows} counts only the
     * range's rows.
     *
     * @param estimatedRows the estimate for the whole table or partition; ignored if the range has a bound
     * @param chunks how many chunks to make, or 0 to choose by the range's size
     */
    public static Splitter plan(
            Connection connection, TableReader reader, KeyRange range, long estimatedRows, int chunks, int workers)
            throws SQLException {
        if (range.after() != null || range.upTo() != null) {
            return planFor(
                    connection, reader, range, reader.queries().estimateRows(connection, range), chunks, workers);
        }
        String partition = range.partition();
        // An estimate of 0 means that nothing is known, and a partition's estimate may be stale.
        boolean knownSmall = chunks == 0 && partition == null && estimatedRows > 0 && estimatedRows < SMALL_TABLE;
        if (reader.keys() == null || chunks == 1 || knownSmall) {
            return new Splitter(reader, estimatedRows, List.of(), null, 1);
        }
        long rows = Statistics.rows(
                connection, List.of(KeyQueries.from(reader.table().id(), partition)))[0];
        return planFor(connection, reader, range, rows, chunks, workers);
    }

    /**
     * Plans how to split the key range of a row filter without scanning its index, so that several captures which share
     * a table read it only once between them. It makes at most one chunk for each worker. Workers that run out of work
     * split the chunks further with {@link #middleUnread}.
     */
    public static Splitter planUnread(Connection connection, TableReader reader, KeyRange range, int workers)
            throws SQLException {
        long rows = reader.queries().estimateRows(connection, range);
        List<Key> bounds = new ArrayList<>();
        Deque<KeyRange> largestFirst = new ArrayDeque<>(List.of(range));
        while (bounds.size() + 1 < Math.min(workers, chunksFor(rows, workers)) && !largestFirst.isEmpty()) {
            KeyRange next = largestFirst.remove();
            Key bound = new Bisector(connection, reader).middle(next);
            if (bound != null) {
                bounds.add(bound);
                largestFirst.add(new KeyRange(next.partition(), next.after(), bound));
                largestFirst.add(new KeyRange(next.partition(), bound, next.upTo()));
            }
        }
        return new Splitter(
                reader, rows, bounds.stream().sorted().map(Key::parts).toList(), null, 1);
    }

    /** Like {@link #middle}, but guesses the bound first, and scans the index only if guessing fails. */
    public static @Nullable Key middleUnread(Connection connection, TableReader reader, KeyRange range, long minRows)
            throws SQLException {
        if (reader.queries().estimateRows(connection, range) < 2 * minRows) {
            return null;
        }
        Key guessed = new Bisector(connection, reader).middle(range);
        return guessed != null ? guessed : middle(connection, reader, range, minRows);
    }

    private static Splitter planFor(
            Connection connection, TableReader reader, KeyRange range, long rows, int chunks, int workers)
            throws SQLException {
        int count = chunks == 0 ? chunksFor(rows, workers) : chunks;
        if (count == 1) {
            return new Splitter(reader, rows, List.of(), null, 1);
        }
        EvenKeys even = EvenKeys.probe(connection, reader, range);
        // If the statistics disagree with the samples, the samples have missed a gap or a cluster of keys. Sparse keys
        // can hide a cluster even when the two agree, so survey those if the caller asked for a specific number of
        // chunks.
        if (even != null
                && (chunks == 0 || even.density() > 0.75)
                && rows > even.rows() * 0.75
                && rows < even.rows() * 1.5) {
            return new Splitter(reader, even.rows(), even.bounds(count), null, 1);
        }
        return new Splitter(
                reader, rows, List.of(), new Survey(reader.queries(), range, rows, count * STEPS_PER_CHUNK), count);
    }

    /**
     * Returns a bound that roughly halves the range, or null if a half would have fewer than {@code minRows} rows. A
     * very long range of unevenly spread keys is cut nearer to its start, to keep the search short.
     */
    public static @Nullable Key middle(Connection connection, TableReader reader, KeyRange range, long minRows)
            throws SQLException {
        if (reader.keys() == null) {
            return null;
        }
        long least = Math.max(1, minRows);
        EvenKeys even = EvenKeys.probe(connection, reader, range);
        if (even != null && even.rows() / 8 >= least) {
            return reader.keyCodec().parseOne(even.bounds(2).get(0));
        }
        Survey survey = new Survey(reader.queries(), range, 2 * least, STEPS_TO_MIDDLE);
        while (!survey.ended() && survey.covered() < Math.max(LONGEST_WALK_TO_MIDDLE, 3 * least)) {
            survey.advance(connection);
        }
        long target = survey.ended() ? survey.rows() / 2 : survey.covered();
        long position = survey.nearest(target, least, survey.covered() - least);
        return position == 0 ? null : reader.keyCodec().parseOne(survey.keyAt(position));
    }

    static int chunksFor(long rows, int workers) {
        if (rows < SMALL_TABLE) {
            return 1;
        }
        long busy = rows >= ROWS_FOR_ALL_WORKERS ? workers : Math.min(workers, 2 * rows / SMALL_TABLE);
        return (int) Math.min(MAX_CHUNKS, Math.max(busy, rows / ROWS_PER_CHUNK));
    }

    /** The best estimate so far of the rows in all chunks. */
    public long rows() {
        return survey == null ? estimate : survey.ended() ? survey.rows() : Math.max(estimate, survey.covered());
    }

    /**
     * Whether finding the next bound needs a long scan of the index, in which case the caller should read a page first.
     */
    public boolean slow() {
        return survey != null
                && chunksLeft > 1
                && !survey.ended()
                && Math.min(rows(), horizon()) - survey.covered() > SMALL_TABLE;
    }

    /** The next bound between two chunks, in ascending order, or null when there are no more. */
    public @Nullable Key next(Connection connection) throws SQLException {
        if (survey == null || chunksLeft <= 1) {
            return calculatedBounds.isEmpty() ? null : reader.keyCodec().parseOne(calculatedBounds.remove());
        }
        while (!survey.ended() && survey.covered() <= horizon()) {
            survey.advance(connection);
        }
        long position = survey.nearest(target(), rowsAssigned + 1, rows() - 1);
        if (position == 0) {
            chunksLeft = 1;
            return null;
        }
        Key bound = reader.keyCodec().parseOne(survey.keyAt(position));
        if (survey.isEndOfRange(bound)) {
            chunksLeft = 1;
            return null;
        }
        rowsAssigned = position;
        chunksLeft--;
        // If the survey restarted, it may have counted rows that were inserted below the last bound. Bounds must
        // ascend, so skip this one.
        if (lastBound != null && bound.compareTo(lastBound) <= 0) {
            return next(connection);
        }
        lastBound = bound;
        return bound;
    }

    /** How many rows should lie before the next bound. */
    private long target() {
        return rowsAssigned + (rows() - rowsAssigned) / chunksLeft;
    }

    /** How many rows the survey must have covered before the next bound is chosen. */
    private long horizon() {
        return Math.max(SHORT_WALK, 2 * target());
    }
}
