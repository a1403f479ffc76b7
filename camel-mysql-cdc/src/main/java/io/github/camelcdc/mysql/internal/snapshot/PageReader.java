package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import io.github.camelcdc.mysql.internal.protocol.RawRows;
import io.github.camelcdc.mysql.internal.source.DriverRows;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.internal.value.SizeLimit;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the first rows of a range, within a memory budget. Thread-safe.
 *
 * <p>When the sizes of the coming rows are unknown, the query asks for many rows and puts low caps on the
 * {@link LargeColumns}. The page ends before the first row in which a value was withheld. The sizes of the remaining
 * rows in the result are kept as a <i>forecast</i>. Later queries use the forecast: each asks for only as many rows as
 * fit the budget, with caps that are high enough for those rows. So small values need no extra query, and a large value
 * is measured once and sent once.
 *
 * <p>A forecast affects only a query's LIMIT and caps. If writes have made the forecast wrong, the page is just
 * shorter.
 */
final class PageReader {
    /**
     * A value up to this size is not worth a second query. It is also the most that a column of any other type can
     * hold.
     */
    private static final long SMALL_VALUE = 65_535;

    /** A query without a forecast gets caps with which it sends, at worst, this many times the page's budget. */
    private static final int MAX_BUDGETS_SENT = 4;

    private static final int MIN_FIRST_LIMIT = 128;
    private static final int MAX_FORECASTS = 256;

    private final Source source;
    private final RowCodec codec;
    private final KeyCodec keys;
    private final KeyQueries queries;
    private final LargeColumns largeColumns;

    /** The forecasts, by the key at which a page ended, oldest first. Guarded by {@code this}. */
    private final Map<Place, List<RowSize>> forecasts = new LinkedHashMap<>();

    /** The average row size in the last query that had no forecast, or 0 before the first such query. */
    private volatile long rowBytes;

    /**
     * What to read. {@code walk} says whether to take rows as the index yields them, which {@link KeyQueries} explains.
     */
    record Request(KeyRange range, int maxRows, long maxBytes, boolean locking, boolean walk) {}

    private record Place(
            @Nullable String partition, @Nullable List<String> after) {}

    /**
     * The page that a query gave, and the sizes of the further rows that the query returned but that did not go into
     * the page.
     */
    private record Result(Rows page, List<RowSize> unread) {}

    PageReader(Source source, RowCodec codec, KeyCodec keys, KeyQueries queries, LargeColumns largeColumns) {
        this.source = source;
        this.codec = codec;
        this.keys = keys;
        this.queries = queries;
        this.largeColumns = largeColumns;
    }

    Rows read(Connection connection, Request request, LongConsumer beforeLargeRow) throws SQLException {
        List<RowSize> forecast = takeForecast(new Place(request.range.partition(), request.range.afterParts()));
        if (forecast.isEmpty()) {
            Result result = readWithoutForecast(connection, request);
            if (!result.page.rows().isEmpty() || result.page.exhausted()) {
                keepForecast(request, result.page, result.unread);
                return result.page;
            }
            forecast = result.unread;
        }
        return readByForecast(connection, request, forecast, beforeLargeRow);
    }

    /** The query for a range that is expected to fit one page. The receiver gets that page. */
    QueryChannel.Query wholeRange(Request request, Consumer<Rows> receiver) {
        long[] caps = largeColumns.caps(Math.min(SMALL_VALUE, budget(request) / Math.max(1, largeColumns.count()) / 2));
        Fragment query = queryOf(request, request.maxRows, caps);
        return new QueryChannel.Query(
                query.sql(),
                query.values(),
                results -> receiver.accept(collect(results, request.maxBytes, request.maxRows, caps).page));
    }

    private Result readWithoutForecast(Connection connection, Request request) throws SQLException {
        long budget = budget(request);
        long known = rowBytes;
        long fitting = known > 0
                ? Math.max(1, request.maxBytes / known)
                : largeColumns.count() == 0
                        ? Integer.MAX_VALUE
                        : Math.max(MIN_FIRST_LIMIT, MAX_BUDGETS_SENT * budget / SMALL_VALUE);
        int limit = (int) Math.min(request.maxRows, fitting);

        // Text takes up to twice its length on the heap, and a row within these caps must fit the budget.
        long perColumn = budget / Math.max(1, largeColumns.count());
        long cap = Math.min(perColumn / 2, Math.max(SMALL_VALUE, MAX_BUDGETS_SENT * perColumn / limit));
        Result result = query(connection, request, limit, largeColumns.caps(cap));
        int count = result.page.rows().size() + result.unread.size();
        if (count > 0) {
            long unreadBytes =
                    result.unread.stream().mapToLong(RowSize::heapBytes).sum();
            rowBytes = (result.page.bytes() + unreadBytes) / count;
        }
        return result;
    }

    private Rows readByForecast(
            Connection connection, Request request, List<RowSize> forecast, LongConsumer beforeLargeRow)
            throws SQLException {
        List<RowSize> ahead = forecast;
        long announced = 0;
        while (true) {
            RowSize first = ahead.get(0);
            SizeLimit.check("A row", codec.table().id(), first.storedBytes());
            if (first.heapBytes() > request.maxBytes && first.peakBytes() > announced) {
                announced = first.peakBytes();
                beforeLargeRow.accept(announced);
            }
            int limit = fitting(ahead, request);
            RowSize largest = ahead.subList(0, limit).stream().reduce(first, RowSize::max);
            Result result = query(connection, request, limit, largest.caps());
            List<RowSize> rest = new ArrayList<>(result.unread);
            rest.addAll(ahead.subList(limit, ahead.size()));
            if (!result.page.rows().isEmpty() || result.page.exhausted()) {
                keepForecast(request, result.page, rest);
                return result.page;
            }
            // The first row has grown since the forecast, or another row was inserted before it. Retry with higher
            // caps. The caps never fall, so the retries come to an end.
            rest.set(0, rest.get(0).max(first));
            ahead = rest;
        }
    }

    /** Returns how many of the forecast rows fit in one page, but at least one. */
    private static int fitting(List<RowSize> rows, Request request) {
        long left = budget(request);
        int count = 0;
        while (count < Math.min(rows.size(), request.maxRows) && rows.get(count).heapBytes() <= left) {
            left -= rows.get(count++).heapBytes();
        }
        return Math.max(1, count);
    }

    /**
     * Returns the page's budget. It never exceeds the {@link SizeLimit}, so that a row which must be refused never
     * fits, however many bytes the caller allows.
     */
    private static long budget(Request request) {
        return Math.min(request.maxBytes, SizeLimit.bytes());
    }

    private Result query(Connection connection, Request request, int limit, long[] caps) throws SQLException {
        try (RawRows results = start(connection, queryOf(request, limit, caps))) {
            return collect(results, request.maxBytes, limit, caps);
        }
    }

    private Fragment queryOf(Request request, int limit, long[] caps) {
        return Fragment.join(
                " ",
                List.of(
                        queries.range(
                                largeColumns.selectList(caps), request.range, request.range.afterParts(), request.walk),
                        Fragment.of("LIMIT ?" + (request.locking ? KeyQueries.LOCKING : ""), (long) limit)));
    }

    /**
     * Reads a result into a page. This loop is a method of its own so that the JIT compiles it separately from the work
     * that is done once for each page.
     */
    private Result collect(RawRows results, long maxBytes, int limit, long[] caps) throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        List<RowSize> unread = new ArrayList<>();
        long bytes = 0;
        while (results.next()) {
            @Nullable Object[] row = codec.read(results);
            long[] lengths = caps.length == 0 ? caps : largeColumns.lengths(results);
            long withheld = largeColumns.withheldBytes(lengths, caps);
            long size = RowCodec.sizeOf(row) + withheld;
            if (withheld == 0 && unread.isEmpty() && (rows.isEmpty() || bytes + size <= maxBytes)) {
                rows.add(row);
                bytes += size;
            } else {
                unread.add(new RowSize(lengths, size, withheld > 0));
            }
        }
        return new Result(new Rows(rows, bytes, unread.isEmpty() && rows.size() < limit), unread);
    }

    private RawRows start(Connection connection, Fragment query) throws SQLException {
        QueryChannel channel = source.channelOf(connection);
        return channel != null ? channel.query(query.sql(), query.values()) : new DriverRows(query.stream(connection));
    }

    private synchronized List<RowSize> takeForecast(Place place) {
        List<RowSize> forecast = forecasts.remove(place);
        return forecast == null ? List.of() : forecast;
    }

    /**
     * Stores the sizes of the rows after a page. They are dropped if no row among them is large, because following such
     * a forecast would only make the next page short.
     */
    private synchronized void keepForecast(Request request, Rows page, List<RowSize> ahead) {
        if (!page.exhausted() && ahead.stream().anyMatch(RowSize::large)) {
            List<String> last = keys.partsOf(page.rows().get(page.rows().size() - 1));
            forecasts.put(new Place(request.range.partition(), last), ahead);
            if (forecasts.size() > MAX_FORECASTS) {
                forecasts.remove(forecasts.keySet().iterator().next());
            }
        }
    }
}
