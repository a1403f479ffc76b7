package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.Key;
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
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the first rows of a range within a budget of bytes. Thread-safe.
 *
 * <p>Where nothing is known of the rows ahead, the query asks for many and has low caps on the {@link LargeColumns}. The
 * page ends before the first row that had a value withheld, and the rest of the result is kept as a <i>forecast</i> of
 * sizes. The next queries follow it: each asks for just the rows that fit, with caps that admit them. So small values
 * cost no further query, and a large one is measured once and sent once.
 *
 * <p>A forecast decides only a query's limit and caps. If writes have made it wrong, the page is merely shorter.
 */
final class PageReader {
    /** A value of up to this size is never worth a second query. It is also the most that other columns can hold. */
    private static final long SMALL_VALUE = 65_535;

    /** A query without a forecast has caps that let it send so many times the page's budget at worst. */
    private static final int MOST_BUDGETS_SENT = 4;

    private static final int LEAST_FIRST_LIMIT = 128;
    private static final int MOST_FORECASTS = 256;

    private final Source source;
    private final RowCodec codec;
    private final KeyCodec keys;
    private final KeyQueries queries;
    private final LargeColumns largeColumns;

    /** The sizes of the rows that follow where a page has ended, oldest first. Guarded by this. */
    private final Map<Place, List<RowSize>> forecasts = new LinkedHashMap<>();

    /** The average of the last query without a forecast, or 0 before the first. */
    private volatile long rowBytes;

    /** @param walk whether to take rows as the index yields them, which {@link KeyQueries} explains */
    record Request(KeyRange range, int maxRows, long maxBytes, boolean locking, boolean walk) {
        @Nullable
        List<String> after() {
            Key after = range.after();
            return after == null ? null : after.parts();
        }
    }

    private record Place(
            @Nullable String partition, @Nullable List<String> after) {}

    /** A query's page, and the sizes of the rows that it returned beyond the page. */
    private record Result(Rows page, List<RowSize> unread) {}

    PageReader(Source source, RowCodec codec, KeyCodec keys, KeyQueries queries, LargeColumns largeColumns) {
        this.source = source;
        this.codec = codec;
        this.keys = keys;
        this.queries = queries;
        this.largeColumns = largeColumns;
    }

    Rows read(Connection connection, Request request, LongConsumer beforeLargeRow) throws SQLException {
        List<RowSize> forecast = takeForecast(new Place(request.range.partition(), request.after()));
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

    private Result readWithoutForecast(Connection connection, Request request) throws SQLException {
        long budget = budget(request);
        long known = rowBytes;
        long fitting = known > 0
                ? Math.max(1, request.maxBytes / known)
                : largeColumns.count() == 0
                        ? Integer.MAX_VALUE
                        : Math.max(LEAST_FIRST_LIMIT, MOST_BUDGETS_SENT * budget / SMALL_VALUE);
        int limit = (int) Math.min(request.maxRows, fitting);

        // Text takes up to twice its length on the heap, and a row within these caps must fit the budget.
        long perColumn = budget / Math.max(1, largeColumns.count());
        long cap = Math.min(perColumn / 2, Math.max(SMALL_VALUE, MOST_BUDGETS_SENT * perColumn / limit));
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
            // The row has grown, or another has come before it. The caps only rise, so these attempts come to an end.
            rest.set(0, rest.get(0).max(first));
            ahead = rest;
        }
    }

    /** How many of the rows make a page. It is at least one. */
    private static int fitting(List<RowSize> rows, Request request) {
        long left = budget(request);
        int count = 0;
        while (count < Math.min(rows.size(), request.maxRows) && rows.get(count).heapBytes() <= left) {
            left -= rows.get(count++).heapBytes();
        }
        return Math.max(1, count);
    }

    /** A row that has to be refused never fits, however many bytes the caller allows. */
    private static long budget(Request request) {
        return Math.min(request.maxBytes, SizeLimit.bytes());
    }

    private Result query(Connection connection, Request request, int limit, long[] caps) throws SQLException {
        Fragment query = Fragment.join(
                " ",
                List.of(
                        queries.range(largeColumns.selectList(caps), request.range, request.after(), request.walk),
                        Fragment.of("LIMIT ?" + (request.locking ? KeyQueries.LOCKING : ""), (long) limit)));
        try (RawRows results = start(connection, query)) {
            return collect(results, request.maxBytes, limit, caps);
        }
    }

    /** The loop over a page's rows is a method of its own, so that the JIT compiles it without the work for each page. */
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

    /** A forecast of only small rows is dropped, because following it would just make the next page short. */
    private synchronized void keepForecast(Request request, Rows page, List<RowSize> ahead) {
        if (!page.exhausted() && ahead.stream().anyMatch(RowSize::large)) {
            List<String> last = keys.partsOf(page.rows().get(page.rows().size() - 1));
            forecasts.put(new Place(request.range.partition(), last), ahead);
            if (forecasts.size() > MOST_FORECASTS) {
                forecasts.remove(forecasts.keySet().iterator().next());
            }
        }
    }
}
