package io.github.camelcdc.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.key.UuidPart;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table. Each call runs on the caller's connection, inside whatever transaction that has, and a page is one
 * statement. Thread-safe.
 */
public final class TableReader {
    private static final String LOCKING = " LOCK IN SHARE MODE";
    private static final Set<ColumnType> UNBOUNDED =
            Set.of(ColumnType.TEXT, ColumnType.BLOB, ColumnType.JSON, ColumnType.GEOMETRY, ColumnType.VECTOR);

    /** The most rows to ask for while nothing is known about rows that may be of any size. */
    private static final int FIRST_UNBOUNDED_PAGE = 1000;

    private final RowCodec codec;
    private final @Nullable KeyCodec keys;
    private final @Nullable KeyQueries queries;
    private final boolean unbounded;
    private final boolean orderInDoubt;
    private volatile long rowBytes;

    public TableReader(RowCodec codec, Source source) {
        TableDefinition table = codec.table();
        KeyCodec keyCodec = table.key() == null ? null : new KeyCodec(codec, source);
        this.codec = codec;
        this.keys = keyCodec;
        this.queries = keyCodec == null
                ? null
                : new KeyQueries(table, keyCodec, source.server().dialect());
        this.unbounded = table.columns().stream().anyMatch(column -> UNBOUNDED.contains(column.type()));
        // A UUID column keeps the order of the version that created it, which the catalogue does not tell.
        this.orderInDoubt = keyCodec != null && keyCodec.parts().stream().anyMatch(UuidPart.class::isInstance);
    }

    /** Null if the table has no key, and so can only be {@link #scan scanned}. */
    public @Nullable KeyCodec keys() {
        return keys;
    }

    /**
     * The first rows of the range: at most {@code maxRows}, and no more than fit {@code maxBytes}, though always one.
     * Only {@link Rows#exhausted()} says that the range has ended; a short page does not.
     */
    public Rows page(Connection connection, KeyRange range, int maxRows, long maxBytes, boolean locking)
            throws SQLException {
        return page(connection, range, maxRows, maxBytes, locking, bytes -> {});
    }

    /**
     * As above. If the range's next row alone is above {@code maxBytes}, the page is just that row.
     *
     * @param beforeLargeRow is told how much heap such a row needs before any of it is read, while the connection has no
     *     result open. It may block or throw. If the row grows meanwhile it is called again, with the new total.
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
            int limit = limit(maxRows, maxBytes);
            Key after = range.after();
            Fragment query = queries().range(codec.selectList(), range, after == null ? null : after.parts(), walk);
            Fragment end = Fragment.of("LIMIT ?" + (locking ? LOCKING : ""), (long) limit);
            Rows page = read(connection, Fragment.join(" ", List.of(query, end)), limit, maxBytes);
            if (!orderInDoubt && !queries().hasPrefix()) {
                return page;
            }
            List<Key> found = keyCodec().keysOf(page.rows());
            if (ascend(after, found)) {
                return within(range, page, found);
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

    /** Whether the table has a row with this row's key. It reads every column, so that a lock covers the row itself. */
    public boolean exists(Connection connection, @Nullable Object[] row, boolean locking) throws SQLException {
        return queries()
                .run(
                        connection,
                        () -> !queries()
                                .where(codec.selectList(), null, keyCodec().matching(row))
                                .between("", locking ? LOCKING : "")
                                .list(connection, found -> true)
                                .isEmpty());
    }

    /** The whole table in one statement, in no particular order. */
    public Cursor scan(Connection connection) throws SQLException {
        String sql = "SELECT " + codec.selectList() + " FROM " + KeyQueries.from(table().id(), null);
        return new Cursor(Fragment.of(sql).stream(connection), codec);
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

    /** Rows beyond the budget cross the network for nothing, so ask for about as many as fitted last time. */
    private int limit(int maxRows, long maxBytes) {
        long known = rowBytes;
        if (known == 0) {
            return unbounded ? Math.min(maxRows, FIRST_UNBOUNDED_PAGE) : maxRows;
        }
        return (int) Math.max(1, Math.min(maxRows, maxBytes / known));
    }

    private Rows read(Connection connection, Fragment query, int limit, long maxBytes) throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        long bytes = 0;
        try (Cursor cursor = new Cursor(query.stream(connection), codec)) {
            @Nullable Object[] row = cursor.next();
            for (; row != null; row = cursor.next()) {
                int size = RowCodec.sizeOf(row);
                if (bytes + size > maxBytes && !rows.isEmpty()) {
                    break;
                }
                rows.add(row);
                bytes += size;
            }
            if (!rows.isEmpty()) {
                rowBytes = bytes / rows.size();
            }
            return new Rows(rows, bytes, row == null && rows.size() < limit);
        }
    }

    private static boolean ascend(@Nullable Key after, List<Key> found) {
        Key previous = after;
        for (Key key : found) {
            if (previous != null && previous.compareTo(key) >= 0) {
                return false;
            }
            previous = key;
        }
        return true;
    }

    private static Rows within(KeyRange range, Rows page, List<Key> found) {
        int count = (int) found.stream().takeWhile(range::contains).count();
        if (count == found.size()) {
            return page;
        }
        List<@Nullable Object[]> rows = new ArrayList<>(page.rows().subList(0, count));
        return new Rows(rows, rows.stream().mapToLong(RowCodec::sizeOf).sum(), true);
    }
}
