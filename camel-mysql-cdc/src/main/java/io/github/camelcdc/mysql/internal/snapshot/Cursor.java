package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The rows of a running query, which has its connection to itself until it is closed. For one thread at a time. */
public final class Cursor implements AutoCloseable {
    private final ResultSet results;
    private final Statement statement;
    private final RowCodec codec;
    private boolean onRow;

    /** Waits for the first row, by which time the server has fixed what the query sees. */
    Cursor(ResultSet results, RowCodec codec) throws SQLException {
        this.results = results;
        this.statement = results.getStatement();
        this.codec = codec;
        codec.requireReadable(results);
        this.onRow = results.next();
    }

    /** The next row, or null after the last. */
    public @Nullable Object @Nullable [] next() throws SQLException {
        if (!onRow) {
            return null;
        }
        @Nullable Object[] row = codec.read(results);
        onRow = results.next();
        return row;
    }

    /** Reads and discards the rows that are left. To give up a long scan, abort its connection instead. */
    @Override
    public void close() throws SQLException {
        try (statement) {
            results.close();
        }
    }
}
