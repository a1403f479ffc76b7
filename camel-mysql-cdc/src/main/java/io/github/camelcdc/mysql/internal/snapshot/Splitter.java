package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bounds between a table's chunks, one at a time. For one caller at a time, on any connection.
 *
 * <p>Evenly spread integer keys are split by arithmetic. All others are split at keys found by a {@link Survey} that
 * stays twice as far into the index as the bound it gives. So the survey has reached the end by the time half of the
 * rows are given away, and the later chunks make up for whatever the statistics got wrong.
 */
public final class Splitter {
    private static final int MOST_CHUNKS = 256;
    private static final long SMALL_TABLE = 20_000;
    private static final long ROWS_FOR_ALL_WORKERS = 70_000;
    private static final long ROWS_PER_CHUNK = 250_000;
    private static final int STEPS_PER_CHUNK = 4;

    /** So much of an index is read in well under a second, and is surveyed before any statistics are relied on. */
    private static final long SHORT_WALK = 250_000;

    private static final long LONGEST_WALK_TO_MIDDLE = 2_000_000;
    private static final int STEPS_TO_MIDDLE = 8;

    private final TableReader reader;
    private final long estimate;
    private final Deque<List<String>> computed;
    private final @Nullable Survey survey;
    private int chunksLeft;
    private long given;
    private @Nullable Key last;

    private Splitter(
            TableReader reader, long estimate, List<List<String>> computed, @Nullable Survey survey, int chunks) {
        this.reader = reader;
        this.estimate = estimate;
        this.computed = new ArrayDeque<>(computed);
        this.survey = survey;
        this.chunksLeft = chunks;
    }

    /**
     * Decides how to split, in at most three short queries.
     *
     * @param chunks how many to make, or 0 to go by the size
     */
    public static Splitter plan(
            Connection connection,
            TableReader reader,
            @Nullable String partition,
            long estimatedRows,
            int chunks,
            int workers)
            throws SQLException {
        // Nothing at all is what stale statistics say, and a partition's figure comes straight from those.
        boolean knownSmall = chunks == 0 && partition == null && estimatedRows > 0 && estimatedRows < SMALL_TABLE;
        if (reader.keys() == null || chunks == 1 || knownSmall) {
            return new Splitter(reader, estimatedRows, List.of(), null, 1);
        }
        long rows = Statistics.rows(
                connection, List.of(KeyQueries.from(reader.table().id(), partition)))[0];
        int count = chunks == 0 ? chunksFor(rows, workers) : chunks;
        if (count == 1) {
            return new Splitter(reader, rows, List.of(), null, 1);
        }
        KeyRange all = new KeyRange(partition, null, null);
        EvenKeys even = EvenKeys.probe(connection, reader, all);
        // The statistics must agree, or something lies between the probes. Only in sparse keys can that be a cluster.
        if (even != null
                && (chunks == 0 || even.density() > 0.75)
                && rows > even.rows() * 0.75
                && rows < even.rows() * 1.5) {
            return new Splitter(reader, even.rows(), even.bounds(count), null, 1);
        }
        return new Splitter(
                reader, rows, List.of(), new Survey(reader.queries(), all, rows, count * STEPS_PER_CHUNK), count);
    }

    /**
     * A bound that about halves the range, or null if a half would have fewer than {@code minRows} rows. A very long range
     * of uneven keys is cut nearer to its start, to keep the search short.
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
        return (int) Math.min(MOST_CHUNKS, Math.max(busy, rows / ROWS_PER_CHUNK));
    }

    /** The best estimate so far of the rows in all chunks. */
    public long rows() {
        return survey == null ? estimate : survey.ended() ? survey.rows() : Math.max(estimate, survey.covered());
    }

    /** Whether the next bound costs a long walk of the index, so that the caller had better read a page first. */
    public boolean slow() {
        return survey != null
                && chunksLeft > 1
                && !survey.ended()
                && Math.min(rows(), horizon()) - survey.covered() > SMALL_TABLE;
    }

    /** The next bound between two chunks, in ascending order, or null when there are no more. */
    public @Nullable Key next(Connection connection) throws SQLException {
        if (survey == null || chunksLeft <= 1) {
            return computed.isEmpty() ? null : reader.keyCodec().parseOne(computed.remove());
        }
        while (!survey.ended() && survey.covered() <= horizon()) {
            survey.advance(connection);
        }
        long position = survey.nearest(target(), given + 1, rows() - 1);
        if (position == 0) {
            chunksLeft = 1;
            return null;
        }
        Key bound = reader.keyCodec().parseOne(survey.keyAt(position));
        given = position;
        chunksLeft--;
        // A survey that started again may have counted rows that were inserted below the last bound.
        if (last != null && bound.compareTo(last) <= 0) {
            return next(connection);
        }
        last = bound;
        return bound;
    }

    private long target() {
        return given + (rows() - given) / chunksLeft;
    }

    private long horizon() {
        return Math.max(SHORT_WALK, 2 * target());
    }
}
