package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.protocol.RawRows;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.internal.value.SizeLimit;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a running query, which has its connection to itself until it is closed. Only the first row is fetched
 * before it is asked for. For one thread at a time.
 */
public final class Cursor implements AutoCloseable {
    private final RawRows results;
    private final RowCodec codec;
    private final LargeColumns largeColumns;
    private boolean onRow;
    private boolean rowTaken;

    /**
     * Waits for the first row, by which time the server has fixed what the query sees.
     *
     * @param results of a query whose caps are the {@link SizeLimit}
     */
    Cursor(RawRows results, RowCodec codec, LargeColumns largeColumns) throws SQLException {
        this.results = results;
        this.codec = codec;
        this.largeColumns = largeColumns;
        this.onRow = results.next();
    }

    /** The next row, or null after the last. A row above the {@link SizeLimit} is refused. */
    public @Nullable Object @Nullable [] next() throws SQLException {
        if (onRow && rowTaken) {
            onRow = results.next();
        }
        if (!onRow) {
            return null;
        }
        rowTaken = true;
        if (largeColumns.count() > 0) {
            // This also refuses every row from which the server has withheld a value.
            long storedBytes = Arrays.stream(largeColumns.lengths(results)).sum();
            SizeLimit.check("A row", codec.table().id(), storedBytes);
        }
        return codec.read(results);
    }

    /** Reads and discards the rows that are left. To give up a long scan, abort its connection instead. */
    @Override
    public void close() throws SQLException {
        results.close();
    }
}
