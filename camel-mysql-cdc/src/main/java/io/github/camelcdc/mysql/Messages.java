package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.Headers.Name;
import io.github.camelcdc.mysql.internal.event.BatchBody;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.event.TextFormat;
import io.github.camelcdc.mysql.internal.event.WatchedEvents;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * Writes events into an exchange. Thread-safe.
 *
 * <p>The headers are set eagerly, on the exchange's own message. A Message subclass that filled them lazily would lose
 * them behind multicast, seda: or a redelivery, because Camel copies a message without triggering that.
 */
final class Messages {
    private final boolean batches;
    private final @Nullable TextFormat format;

    /**
     * @param format null for {@code outputFormat=map}
     */
    Messages(boolean batches, @Nullable TextFormat format) {
        this.batches = batches;
        this.format = format;
    }

    void fill(Message message, List<Event> events, boolean endsTransaction, boolean forTarget) {
        Event lastEvent = events.get(events.size() - 1);
        Origin last = lastEvent.origin();
        TableId table = last.table();
        Headers headers = new Headers();
        if (table != null && (events.size() == 1 || areAllOf(table, events))) {
            headers.add(Name.DATABASE, table.database());
            headers.add(Name.TABLE, table.table());
            headers.add(Name.DEFINITION, lastEvent.definition());
            headers.add(Name.ROW_FILTER, events.get(0).rowFilter());
        }
        headers.add(Name.POSITION, last.position());
        headers.add(Name.TIMESTAMP, last.timestamp());
        if (last.commit() != null) {
            headers.add(Name.TRANSACTION_ID, last.transactionId());
            headers.add(Name.TRANSACTION_END, endsTransaction);
        }
        if (!batches) {
            addHeadersOfSingle(headers, lastEvent);
        }
        if (forTarget && batches) {
            message.setBody(new WatchedEvents(events));
        } else if (format != null) {
            message.setBody(batches ? textsBody(message, events, format) : textBody(message, lastEvent, format));
        } else {
            message.setBody(batches ? batchBody(events) : mapBody(lastEvent));
        }
        message.setHeaders(headers);
    }

    private void addHeadersOfSingle(Headers headers, Event event) {
        headers.add(Name.OPERATION, event.operation().name());
        headers.add(Name.EVENT_ID, event.id());
        headers.add(Name.CHUNK, event.origin().chunk());
        headers.add(Name.GTID, event.origin().gtid());
        headers.add(Name.KEY, format == null ? event.key() : format.key(event));
        if (event.operation() == Operation.UPDATE || event.operation() == Operation.CASCADE) {
            headers.add(Name.BEFORE, event.before());
        }
    }

    private static String textBody(Message message, Event event, TextFormat text) {
        String body = text.body(event);
        message.getExchange().setProperty(SentTexts.PROPERTY, new SentTexts.Single(body, event));
        return body;
    }

    private static List<String> textsBody(Message message, List<Event> events, TextFormat text) {
        List<String> texts = new ArrayList<>(events.size());
        for (Event event : events) {
            texts.add(text.body(event));
        }
        message.getExchange().setProperty(SentTexts.PROPERTY, new SentTexts.Batch(texts, List.copyOf(events)));
        return new BatchBody.Texts(texts);
    }

    private static List<ChangeEvent> batchBody(List<Event> events) {
        List<ChangeEvent> body = new ArrayList<>(events.size());
        for (Event event : events) {
            body.add(event.toChangeEvent());
        }
        return new BatchBody<>(body);
    }

    private static boolean areAllOf(TableId table, List<Event> events) {
        for (int i = 0; i < events.size(); i++) {
            if (!table.equals(events.get(i).origin().table())) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Object mapBody(Event event) {
        return switch (event.operation()) {
            case DDL -> event.statement();
            case DELETE -> event.before();
            default -> event.after();
        };
    }
}
