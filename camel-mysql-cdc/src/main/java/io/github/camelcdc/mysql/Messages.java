package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.event.TextFormat;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Writes events into an exchange. Thread-safe. */
final class Messages {
    private final boolean batches;
    private final @Nullable TextFormat format;

    /** @param format null for maps */
    Messages(boolean batches, @Nullable TextFormat format) {
        this.batches = batches;
        this.format = format;
    }

    void fill(Exchange exchange, List<Event> events) {
        if (batches) {
            fillBatch(exchange.getIn(), events);
            return;
        }
        Event event = events.get(0);
        Message message = new EventMessage(exchange, event, format);
        message.setBody(format == null ? mapBody(event) : format.body(event));
        exchange.setIn(message);
    }

    private void fillBatch(Message message, List<Event> events) {
        Origin last = events.get(events.size() - 1).origin();
        TableId table = last.table();
        if (table != null) {
            message.setHeader(MySqlCdcConstants.DATABASE, table.database());
            message.setHeader(MySqlCdcConstants.TABLE, table.table());
        }
        message.setHeader(MySqlCdcConstants.POSITION, last.position());
        message.setHeader(Exchange.MESSAGE_TIMESTAMP, last.timestamp());
        List<Object> body = new ArrayList<>(events.size());
        events.forEach(event -> body.add(format == null ? event.toChangeEvent() : format.body(event)));
        message.setBody(body);
    }

    private static @Nullable Object mapBody(Event event) {
        return switch (event.operation()) {
            case DDL -> event.statement();
            case DELETE -> event.before();
            default -> event.after();
        };
    }
}
