package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.event.TextFormat;
import io.github.camelcdc.mysql.internal.source.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Writes events into an exchange's message. Thread-safe. */
final class Messages {
    private final boolean batches;
    private final @Nullable TextFormat format;

    /** @param format null for maps */
    Messages(boolean batches, @Nullable TextFormat format) {
        this.batches = batches;
        this.format = format;
    }

    void fill(Message message, List<Event> events) {
        Event last = events.get(events.size() - 1);
        Origin origin = last.origin();
        Map<String, Object> headers = message.getHeaders();
        TableId table = origin.table();
        if (table != null) {
            headers.put(MySqlCdcConstants.DATABASE, table.database());
            headers.put(MySqlCdcConstants.TABLE, table.table());
        }
        headers.put(MySqlCdcConstants.POSITION, origin.position());
        headers.put(Exchange.MESSAGE_TIMESTAMP, origin.timestamp());
        if (batches) {
            List<Object> body = new ArrayList<>(events.size());
            events.forEach(event -> body.add(format == null ? event.toChangeEvent() : format.body(event)));
            message.setBody(body);
            return;
        }
        headers.put(MySqlCdcConstants.OPERATION, last.operation().name());
        headers.put(MySqlCdcConstants.EVENT_ID, last.id());
        putIfPresent(headers, MySqlCdcConstants.CHUNK, origin.chunk());
        putIfPresent(headers, MySqlCdcConstants.GTID, origin.gtid());
        putIfPresent(headers, MySqlCdcConstants.KEY, format == null ? last.key() : format.key(last));
        putIfPresent(headers, MySqlCdcConstants.BEFORE, last.operation() == Operation.UPDATE ? last.before() : null);
        message.setBody(format == null ? mapBody(last) : format.body(last));
    }

    private static @Nullable Object mapBody(Event event) {
        return switch (event.operation()) {
            case DDL -> event.statement();
            case DELETE -> event.before();
            default -> event.after();
        };
    }

    private static void putIfPresent(Map<String, Object> headers, String name, @Nullable Object value) {
        if (value != null) {
            headers.put(name, value);
        }
    }
}
