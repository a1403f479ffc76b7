package io.github.camelcdc.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.DriverRows;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.internal.value.SizeLimit;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table's rows. Each call runs on the caller's connection, inside any transaction that is open on it. All
 * rows of a page come from a single statement. Thread-safe.
 */
public final class TableReader {
    private final RowCodec codec;
    private final LargeColumns largeColumns;

    // These three are null if the table has no key.
    private final @Nullable KeyCodec keys;
    private final @Nullable KeyQueries queries;
    private final @Nullable PageReader pages;

    public TableReader(RowCodec codec, Source source) {
        this(codec, source, List.of());
    }

    /** Makes a reader whose pages hold only the rows that match one of the patterns, if any are given. */
    public TableReader(RowCodec codec, Source source, List<KeyPattern> only) {
        Dialect dialect = source.server().dialect();
        this.codec = codec;
        this.largeColumns = new LargeColumns(codec, dialect);
        if (codec.table().key() == null) {
            this.keys = null;
            this.queries = null;
            this.pages = null;
        } else {
            this.keys = new KeyCodec(codec, source);
            this.queries = new KeyQueries(codec.table(), keys, dialect, only.isEmpty() ? null : keys.matchingAny(only));
            this.pages = new PageReader(source, codec, keys, queries, largeColumns);
        }
    }

    /** Null if the table has no key, and so can only be {@link #scan scanned}. */
    public @Nullable KeyCodec keys() {
        return keys;
    }

    /**
     * Reads the first rows of a range: at most {@code maxRows}, and no more than fit in {@code maxBytes}. If the first
     * row alone is larger than {@code maxBytes}, the page is just that row. A row above the {@link SizeLimit} is
     * refused. A short page does not mean that the range has ended; only {@link Rows#exhausted()} does.
     *
     * @param beforeLargeRow is called before a row larger than {@code maxBytes} is read, with the heap that the row
     *     needs. No result is open on the connection then, and the callback may block or throw. If the row grows
     *     meanwhile, it is called again with the new total
     */
    public Rows page(
            Connection connection,
            KeyRange range,
            int maxRows,
            long maxBytes,
            boolean locking,
            LongConsumer beforeLargeRow)
            throws SQLException {
        return queries().run(connection, () -> {
            boolean walk = queries().walks(connection, range.partition());
            Rows page = requireNonNull(pages, "key")
                    .read(connection, new PageReader.Request(range, maxRows, maxBytes, locking, walk), beforeLargeRow);
            if (!keyCodec().isOrderInDoubt() && !queries().hasPrefix()) {
                return page;
            }
            List<Key> found = keyCodec().keysOf(page.rows());
            if (areAscending(range.after(), found)) {
                return cutToRange(range, page, found);
            }
            if (!walk) {
                throw new CaptureException("The server returned rows of " + table().id() + " out of their key's order."
                        + " If the key has a UUID made before MariaDB 10.11.5, run: ALTER TABLE "
                        + table().id().quoted()
                        + " FORCE. Otherwise give it another key, or exclude it");
            }
            queries().stopWalking();
            return page(connection, range, maxRows, maxBytes, locking, beforeLargeRow);
        });
    }

    /** Whether {@link #wholeRange} can read the table: it has a key, and the order of its rows needs no check. */
    public boolean readsWholeRanges() {
        return keys != null && !keys.isOrderInDoubt() && !queries().hasPrefix();
    }

    /** The query for a range that is expected to fit one page. The receiver gets that page, which is not exhausted if the range was larger. */
    public QueryChannel.Query wholeRange(KeyRange range, int maxRows, long maxBytes, Consumer<Rows> receiver) {
        return requireNonNull(pages, "key")
                .wholeRange(new PageReader.Request(range, maxRows, maxBytes, false, false), receiver);
    }

    /**
     * Whether the table has a row with the same key as the given row. The query selects every column, so that a locking
     * read locks the row itself and not only its index entry. No large value is transferred.
     */
    public boolean exists(Connection connection, @Nullable Object[] row, boolean locking) throws SQLException {
        Fragment columns = largeColumns.selectList(largeColumns.caps(0));
        return queries()
                .run(
                        connection,
                        () -> !queries()
                                .where(columns, null, keyCodec().matching(row))
                                .between("", locking ? KeyQueries.LOCKING : "")
                                .list(connection, found -> true)
                                .isEmpty());
    }

    /**
     * Returns the last key before those that start with {@code leadingParts}, or null if there is none.
     *
     * @param inclusive whether a key that starts with {@code leadingParts} may be returned too
     */
    public @Nullable Key lastKeyBefore(
            Connection connection, @Nullable String partition, List<String> leadingParts, boolean inclusive)
            throws SQLException {
        List<String> found =
                queries().outermost(connection, partition, keyCodec().before(leadingParts, inclusive), true);
        return found == null ? null : keyCodec().parseOne(found);
    }

    /**
     * Returns the first key after those that start with {@code leadingParts}, or null if there is none.
     *
     * @param inclusive whether a key that starts with {@code leadingParts} may be returned too
     */
    public @Nullable Key firstKeyAfter(
            Connection connection, @Nullable String partition, List<String> leadingParts, boolean inclusive)
            throws SQLException {
        List<String> found =
                queries().outermost(connection, partition, keyCodec().after(leadingParts, inclusive), false);
        return found == null ? null : keyCodec().parseOne(found);
    }

    /**
     * Reads the whole table with one statement, in no particular order. This goes through the JDBC driver and not a
     * {@code QueryChannel}: the result stays open while the caller does other things, and only the driver can then
     * refuse another command on the connection.
     */
    public Cursor scan(Connection connection) throws SQLException {
        Fragment query = largeColumns
                .selectList(largeColumns.caps(SizeLimit.bytes()))
                .between("SELECT ", " FROM " + KeyQueries.from(table().id(), null));
        return new Cursor(new DriverRows(query.stream(connection)), codec, largeColumns);
    }

    TableDefinition table() {
        return codec.table();
    }

    KeyCodec keyCodec() {
        return requireNonNull(keys, "key");
    }

    KeyQueries queries() {
        return requireNonNull(queries, "key");
    }

    private static boolean areAscending(@Nullable Key after, List<Key> found) {
        Key previous = after;
        for (Key key : found) {
            if (previous != null && previous.compareTo(key) >= 0) {
                return false;
            }
            previous = key;
        }
        return true;
    }

    private static Rows cutToRange(KeyRange range, Rows page, List<Key> found) {
        int count = (int) found.stream().takeWhile(range::contains).count();
        if (count == found.size()) {
            return page;
        }
        List<@Nullable Object[]> rows = new ArrayList<>(page.rows().subList(0, count));
        return new Rows(rows, rows.stream().mapToLong(RowCodec::sizeOf).sum(), true);
    }
}
