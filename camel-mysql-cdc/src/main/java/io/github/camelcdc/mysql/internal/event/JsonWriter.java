package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import org.jspecify.annotations.Nullable;

/** Writes rows and keys as JSON objects, in one format's encoding of values. Thread-safe. */
final class JsonWriter {
    /** Room for most events, so that their text is not copied as it grows. */
    static final int BODY_CAPACITY = 1024;

    private static final int KEY_CAPACITY = 48;

    interface Encoding {
        void write(JsonBuilder json, Column column, Object value);
    }

    private final Encoding encoding;

    JsonWriter(Encoding encoding) {
        this.encoding = encoding;
    }

    /** Null for an event without a key. */
    @Nullable
    String key(Event event) {
        Projection key = keyOf(event);
        if (key == null || event.row() == null) {
            return null;
        }
        JsonBuilder json = new JsonBuilder(KEY_CAPACITY);
        writeRow(json, key, event.row());
        return json.toString();
    }

    void writeKey(JsonBuilder json, Event event) {
        writeRow(json.raw("\"key\":"), keyOf(event), event.row());
    }

    void writeBeforeAndAfter(JsonBuilder json, Event event) {
        TableView view = event.view();
        Projection body = view == null ? null : view.body();
        writeRow(json.raw("\"before\":"), body, event.beforeRow());
        writeRow(json.raw(",\"after\":"), body, event.afterRow());
    }

    private static @Nullable Projection keyOf(Event event) {
        TableView view = event.view();
        return view == null || view.key().size() == 0 ? null : view.key();
    }

    private void writeRow(JsonBuilder json, @Nullable Projection columns, @Nullable Object @Nullable [] row) {
        if (columns == null || row == null) {
            json.nullValue();
            return;
        }
        json.raw('{');
        for (int place = 0; place < columns.size(); place++) {
            json.raw(columns.jsonName(place));
            Object value = columns.value(row, place);
            if (value == null) {
                json.nullValue();
            } else {
                encoding.write(json, columns.column(place), value);
            }
        }
        json.raw('}');
    }
}
