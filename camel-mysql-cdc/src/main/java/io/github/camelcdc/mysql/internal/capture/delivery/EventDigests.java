package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Digests that identify events and rows. They stay the same from one session to the next, and reveal no column values.
 */
final class EventDigests {
    private EventDigests() {}

    /**
     * The digest of an event. A change is identified by its id and its commit time, because a reset binlog reuses
     * offsets. A READ gets a new id in each session, so it is identified by its values: once the row has been
     * corrected, its READ counts as another event.
     */
    static String ofEvent(Event event) {
        Origin origin = event.origin();
        return event.operation() == Operation.READ ? ofRead(event) : digest(event.id() + '@' + origin.timestamp());
    }

    /** The digest that a READ of the row would have after this event. */
    static String ofRead(Event event) {
        return digest("read " + event.origin().table() + ' ' + describe(event.after()));
    }

    /** The digest of an event's row, from its key or, if the event has no key, from all its values. */
    static String ofRow(Event event) {
        Map<String, Object> row = event.after() != null ? event.after() : event.before();
        return digest("row " + event.origin().table() + ' ' + describe(event.key() != null ? event.key() : row));
    }

    /** Formats column values, such as {@code region=eu, id=7}. */
    static String describe(@Nullable Map<String, Object> values) {
        return values == null
                ? ""
                : values.entrySet().stream()
                        .map(column -> column.getKey() + '=' + text(column.getValue()))
                        .collect(Collectors.joining(", "));
    }

    private static String text(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof float[] vector ? Arrays.toString(vector) : String.valueOf(value);
    }

    private static String digest(String text) {
        return Digests.sha256(text, 16);
    }
}
