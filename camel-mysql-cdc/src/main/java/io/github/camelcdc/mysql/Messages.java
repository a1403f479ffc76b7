package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.event.TextFormat;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * Writes events into an exchange. Thread-safe.
 *
 * <p>The headers are set at once, on the exchange's own message. Camel copies a message without asking a subclass for
 * headers that it has yet to fill, so late ones are lost behind multicast, seda: or a redelivery.
 */
final class Messages {
    private final boolean batches;
    private final @Nullable TextFormat format;

    /** The format is null for maps. */
    Messages(boolean batches, @Nullable TextFormat format) {
        this.batches = batches;
        this.format = format;
    }

    void fill(Message message, List<Event> events, boolean endsTransaction) {
        Event lastEvent = events.get(events.size() - 1);
        Origin last = lastEvent.origin();
        TableId table = last.table();
        if (table != null
                && (events.size() == 1
                        || events.stream()
                                .allMatch(event -> table.equals(event.origin().table())))) {
            message.setHeader(MySqlCdcConstants.DATABASE, table.database());
            message.setHeader(MySqlCdcConstants.TABLE, table.table());
            setIfPresent(message, MySqlCdcConstants.DEFINITION, lastEvent.definition());
            setIfPresent(message, MySqlCdcConstants.ROW_FILTER, events.get(0).rowFilter());
        }
        message.setHeader(MySqlCdcConstants.POSITION, last.position());
        message.setHeader(Exchange.MESSAGE_TIMESTAMP, last.timestamp());
        if (last.commit() != null) {
            message.setHeader(MySqlCdcConstants.TRANSACTION_ID, last.transactionId());
            message.setHeader(MySqlCdcConstants.TRANSACTION_END, endsTransaction);
        }
        if (batches) {
            List<Object> body = new ArrayList<>(events.size());
            events.forEach(event -> body.add(format == null ? event.toChangeEvent() : format.body(event)));
            message.setBody(body);
        } else {
            fillSingle(message, events.get(0));
        }
    }

    private void fillSingle(Message message, Event event) {
        message.setHeader(MySqlCdcConstants.OPERATION, event.operation().name());
        message.setHeader(MySqlCdcConstants.EVENT_ID, event.id());
        setIfPresent(message, MySqlCdcConstants.CHUNK, event.origin().chunk());
        setIfPresent(message, MySqlCdcConstants.GTID, event.origin().gtid());
        setIfPresent(message, MySqlCdcConstants.KEY, format == null ? event.key() : format.key(event));
        if (event.operation() == Operation.UPDATE || event.operation() == Operation.CASCADE) {
            message.setHeader(MySqlCdcConstants.BEFORE, event.before());
        }
        message.setBody(format == null ? mapBody(event) : format.body(event));
    }

    private static void setIfPresent(Message message, String header, @Nullable Object value) {
        if (value != null) {
            message.setHeader(header, value);
        }
    }

    private static @Nullable Object mapBody(Event event) {
        return switch (event.operation()) {
            case DDL -> event.statement();
            case DELETE -> event.before();
            default -> event.after();
        };
    }
}
