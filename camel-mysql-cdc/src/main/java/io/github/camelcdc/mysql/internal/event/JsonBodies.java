package io.github.camelcdc.mysql.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a body as JSON, with whatever changes a route has made to it. Events and values look as they do in the
 * {@code json} format, and a batch becomes JSON Lines.
 */
public final class JsonBodies {
    private JsonBodies() {}

    /** Whether it is a row, an event or a batch. */
    public static boolean isBody(@Nullable Object value) {
        return value instanceof RowMap
                || value instanceof ChangeEvent
                || value instanceof BatchBody
                || value instanceof WatchedEvents;
    }

    public static String text(Object body) {
        return json(body).toString();
    }

    /** The text in UTF-8. */
    public static byte[] bytes(Object body) {
        return json(body).toBytes();
    }

    private static JsonBuilder json(Object body) {
        JsonBuilder json = new JsonBuilder(JsonWriter.BODY_CAPACITY);
        if (!(body instanceof List<?> batch)) {
            write(json, body);
            return json;
        }
        for (Object element : batch) {
            if (element instanceof String text) {
                json.raw(text.getBytes(UTF_8));
            } else {
                write(json, element);
            }
            json.raw('\n');
        }
        return json;
    }

    private static void write(JsonBuilder json, @Nullable Object value) {
        if (value == null) {
            json.nullValue();
        } else if (value instanceof ChangeEvent event) {
            writeEvent(json, event);
        } else if (value instanceof Map<?, ?> row) {
            writeRow(json, row);
        } else if (value instanceof Collection<?> elements) {
            String separator = "";
            json.raw('[');
            for (Object element : elements) {
                write(json.raw(separator), element);
                separator = ",";
            }
            json.raw(']');
        } else {
            Object typed = InferredColumns.asColumnValue(value);
            JsonValues.write(json, InferredColumns.of("", typed, true), typed);
        }
    }

    private static void writeEvent(JsonBuilder json, ChangeEvent event) {
        json.raw("{\"operation\":").string(event.operation());
        json.raw(",\"database\":").string(event.database());
        json.raw(",\"table\":").string(event.table());
        write(json.raw(",\"key\":"), event.key());
        write(json.raw(",\"before\":"), event.before());
        write(json.raw(",\"after\":"), event.after());
        json.raw(",\"chunk\":").raw(String.valueOf(event.chunk()));
        json.raw(",\"position\":").string(event.position());
        json.raw(",\"gtid\":").string(event.gtid());
        json.raw(",\"eventId\":").string(event.eventId());
        json.raw(",\"timestamp\":").number(event.timestamp());
        json.raw(",\"statement\":").string(event.statement()).raw('}');
    }

    private static void writeRow(JsonBuilder json, Map<?, ?> row) {
        String separator = "";
        json.raw('{');
        for (Map.Entry<?, ?> entry : row.entrySet()) {
            Object value = entry.getValue();
            json.raw(separator).string(String.valueOf(entry.getKey())).raw(':');
            Column column =
                    value != null && row instanceof RowMap captured ? captured.columnOf(entry.getKey(), value) : null;
            if (column == null) {
                write(json, value);
            } else {
                JsonValues.write(json, column, value);
            }
            separator = ",";
        }
        json.raw('}');
    }
}
