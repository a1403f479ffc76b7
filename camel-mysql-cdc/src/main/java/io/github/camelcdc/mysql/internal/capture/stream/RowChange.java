package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccess;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One changed row of a row event. The image before is null for an insert, and the one after for a delete. */
@SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
public record RowChange(
        @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
    /** Decodes the next row of an event. */
    public static RowChange read(Entry.Rows rows, RowDecoder decoder) {
        return switch (rows.kind()) {
            case INSERT -> new RowChange(null, decoder.decode(rows.images()));
            case DELETE -> new RowChange(decoder.decode(rows.images()), null);
            case UPDATE, PARTIAL_UPDATE -> {
                RowDecoder.Update update =
                        decoder.decodeUpdate(rows.images(), rows.kind() == Entry.Kind.PARTIAL_UPDATE);
                yield new RowChange(update.before(), update.after());
            }
        };
    }

    /**
     * Adds the events that the route may get. An update that changes the key is a DELETE and an INSERT, and one that
     * crosses the filter is just one of them. Each takes the counter's next number, whether or not it passes the filter.
     */
    void addEvents(TableAccess table, Origin origin, TransactionProgress.Counter counter, List<Event> events) {
        @Nullable Object[] was = before != null && table.passesFilter(before) ? before : null;
        @Nullable Object[] is = after != null && table.passesFilter(after) ? after : null;
        if (before != null && after != null && table.sameKey(before, after)) {
            add(was, is, counter.next(), table, origin, events);
            return;
        }
        if (before != null) {
            add(was, null, counter.next(), table, origin, events);
        }
        if (after != null) {
            add(null, is, counter.next(), table, origin, events);
        }
    }

    private static void add(
            @Nullable Object @Nullable [] was,
            @Nullable Object @Nullable [] is,
            long number,
            TableAccess table,
            Origin origin,
            List<Event> events) {
        if (was != null || is != null) {
            Operation operation = was == null ? Operation.INSERT : is == null ? Operation.DELETE : Operation.UPDATE;
            events.add(new Event(operation, origin, number, table.view(), was, is, null));
        }
    }
}
