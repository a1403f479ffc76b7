package io.github.camelcdc.mysql.internal.event;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.github.camelcdc.mysql.internal.schema.Column;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes objects, rows and keys as JSON text, in one format's encoding of values. Thread-safe. */
final class JsonWriter {
    // The JDK's spelling of some floats changed in Java 19, and a key's text must not change with the JVM.
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    interface Encoding {
        void write(JsonGenerator json, Column column, Object value) throws IOException;
    }

    interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private final Encoding encoding;

    JsonWriter(Encoding encoding) {
        this.encoding = encoding;
    }

    String object(Fields fields) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    @Nullable
    String key(Event event) {
        TableView view = event.view();
        @Nullable Object[] row = event.row();
        return view == null || row == null || view.key().size() == 0
                ? null
                : object(json -> writeColumns(json, view.key(), row));
    }

    void writeKey(JsonGenerator json, Event event) throws IOException {
        TableView view = event.view();
        writeRow(json, "key", view == null || view.key().size() == 0 ? null : view.key(), event.row());
    }

    void writeBeforeAndAfter(JsonGenerator json, Event event) throws IOException {
        TableView view = event.view();
        Projection body = view == null ? null : view.body();
        writeRow(json, "before", body, event.beforeRow());
        writeRow(json, "after", body, event.afterRow());
    }

    private void writeRow(
            JsonGenerator json, String name, @Nullable Projection columns, @Nullable Object @Nullable [] row)
            throws IOException {
        if (columns == null || row == null) {
            json.writeNullField(name);
            return;
        }
        json.writeObjectFieldStart(name);
        writeColumns(json, columns, row);
        json.writeEndObject();
    }

    private void writeColumns(JsonGenerator json, Projection columns, @Nullable Object[] row) throws IOException {
        for (int place = 0; place < columns.size(); place++) {
            Column column = columns.column(place);
            Object value = columns.value(row, place);
            json.writeFieldName(column.name());
            if (value == null) {
                json.writeNull();
            } else {
                encoding.write(json, column, value);
            }
        }
    }
}
