package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.TableDefinition;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Reads back the events that {@link Messages} wrote into a message, with a route's changes to the row and headers. */
final class ExchangeEvents {
    private ExchangeEvents() {}

    /** Null for a batch, and for a message that is not a capture's or whose body a step has replaced. */
    static @Nullable ChangeEvent single(Message message) {
        Object body = message.getBody();
        if (body instanceof ChangeEvent event) {
            return event;
        }
        Exchange exchange = message.getExchange();
        return SentTexts.of(exchange) == null ? fromHeaders(message, body) : ofText(exchange, body);
    }

    /** The event that a capture wrote as this text. Null for any other value. */
    static @Nullable ChangeEvent ofText(Exchange exchange, @Nullable Object text) {
        SentTexts sent = SentTexts.of(exchange);
        Event event =
                sent == null ? null : sent.eventOf(text, exchange.getProperty(Exchange.SPLIT_INDEX, 0, Integer.class));
        return event == null ? null : event.toChangeEvent();
    }

    /** The events of a batch, or the single event. Null if the body is anything else. */
    static ChangeEvent @Nullable [] all(Message message) {
        if (!(message.getBody() instanceof List<?> batch)) {
            ChangeEvent event = single(message);
            return event == null ? null : new ChangeEvent[] {event};
        }
        SentTexts sent = SentTexts.of(message.getExchange());
        ChangeEvent[] events = new ChangeEvent[batch.size()];
        int index = 0;
        for (Object element : batch) {
            Event event = sent == null ? null : sent.eventOf(element, index);
            if (event != null) {
                events[index++] = event.toChangeEvent();
            } else if (element instanceof ChangeEvent ready) {
                events[index++] = ready;
            } else {
                return null;
            }
        }
        return events;
    }

    private static @Nullable ChangeEvent fromHeaders(Message message, @Nullable Object body) {
        String operation = message.getHeader(MySqlCdcConstants.OPERATION, String.class);
        String position = message.getHeader(MySqlCdcConstants.POSITION, String.class);
        String id = message.getHeader(MySqlCdcConstants.EVENT_ID, String.class);
        if (operation == null || position == null || id == null || !isBodyOf(operation, body)) {
            return null;
        }
        boolean deleted = operation.equals("DELETE");
        return new ChangeEvent(
                operation,
                message.getHeader(MySqlCdcConstants.DATABASE, String.class),
                message.getHeader(MySqlCdcConstants.TABLE, String.class),
                asRow(message.getHeader(MySqlCdcConstants.KEY)),
                asRow(deleted ? body : message.getHeader(MySqlCdcConstants.BEFORE)),
                deleted ? null : asRow(body),
                body instanceof String statement ? statement : null,
                message.getHeader(MySqlCdcConstants.CHUNK, Integer.class),
                position,
                message.getHeader(MySqlCdcConstants.GTID, String.class),
                id,
                message.getMessageTimestamp(),
                message.getHeader(MySqlCdcConstants.TRANSACTION_ID, String.class),
                message.getHeader(MySqlCdcConstants.DEFINITION, TableDefinition.class));
    }

    private static boolean isBodyOf(String operation, @Nullable Object body) {
        return switch (operation) {
            case "READ", "INSERT", "UPDATE", "DELETE" -> body instanceof Map;
            case "CASCADE" -> body == null || body instanceof Map;
            case "DDL" -> body instanceof String;
            default -> body == null;
        };
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Map<String, Object> asRow(@Nullable Object value) {
        return value instanceof Map ? (Map<String, Object>) value : null;
    }
}
