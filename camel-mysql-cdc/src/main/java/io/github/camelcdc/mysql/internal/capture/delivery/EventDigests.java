package io.github.camelcdc.mysql.internal.capture.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names for events and rows that stay the same from one session to the next, and that give no values away. */
final class EventDigests {
    private EventDigests() {}

    /**
     * A change is known by its id, and by its time because a reset binlog uses offsets again. A READ gets a new id in each
     * session, so it is known by its values: once the row has been corrected, its READ is another event.
     */
    static String ofEvent(Event event) {
        Origin origin = event.origin();
        return event.operation() == Operation.READ ? ofRead(event) : digest(event.id() + '@' + origin.timestamp());
    }

    /** The READ of the row as an event leaves it. */
    static String ofRead(Event event) {
        return digest("read " + event.origin().table() + ' ' + describe(event.after()));
    }

    /** A row is known by its key or, where the event has none, by its values. */
    static String ofRow(Event event) {
        Map<String, Object> row = event.after() != null ? event.after() : event.before();
        return digest("row " + event.origin().table() + ' ' + describe(event.key() != null ? event.key() : row));
    }

    /** Such as {@code region=eu, id=7}. */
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
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
