package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.SimulatedEvents;
import io.github.camelcdc.mysql.internal.event.TextFormat;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.OutputFormat;
import java.util.List;
import org.apache.camel.Processor;

/**
 * Gives an exchange the headers and the body that a capture would, so that a route can be tested without a database.
 *
 * <pre>{@code
 * template.send("direct:in", MySqlCdcMessages.single(ChangeEvent.builder()
 *         .operation("INSERT").database("shop").table("orders").after(Map.of("id", 1)).build()));
 * }</pre>
 *
 * <p>Each method throws an IllegalArgumentException for an event that no capture could send, such as an INSERT without
 * a row.
 */
public final class MySqlCdcMessages {
    /** The capture's name in Debezium's envelope. */
    private static final String CAPTURE = "test";

    private MySqlCdcMessages() {}

    /** One event, as an endpoint sends it by default. */
    public static Processor single(ChangeEvent event) {
        return single(OutputFormat.MAP, event);
    }

    /** One event, as an endpoint with this {@code outputFormat} sends it. */
    public static Processor single(OutputFormat format, ChangeEvent event) {
        return filling(false, format, List.of(event));
    }

    /** A batch, as an endpoint with a {@code batchSize} sends it. */
    public static Processor batch(ChangeEvent... events) {
        return batch(OutputFormat.MAP, events);
    }

    /** A batch, as an endpoint with a {@code batchSize} and this {@code outputFormat} sends it. */
    public static Processor batch(OutputFormat format, ChangeEvent... events) {
        if (events.length == 0) {
            throw new IllegalArgumentException("A capture sends no empty batch. Give at least one event");
        }
        return filling(true, format, List.of(events));
    }

    private static Processor filling(boolean batches, OutputFormat format, List<ChangeEvent> described) {
        List<Event> events = described.stream().map(SimulatedEvents::of).toList();
        Messages messages = new Messages(batches, TextFormat.of(format, CAPTURE));
        return exchange -> messages.fill(exchange.getIn(), events, true, false);
    }
}
