package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.model.OutputFormat;
import org.jspecify.annotations.Nullable;

/** An output format whose bodies are JSON text. Thread-safe. */
public interface TextFormat {
    String body(Event event);

    /** The same text for the same key, always; null for an event without a key. */
    @Nullable
    String key(Event event);

    /** Null for the format that is not text. */
    static @Nullable TextFormat of(OutputFormat format, String capture) {
        return switch (format) {
            case MAP -> null;
            case JSON -> new JsonFormat();
            case DEBEZIUM -> new DebeziumFormat(capture, new JsonWriter(DebeziumValues::write));
            case DEBEZIUM_WITH_SCHEMA -> new DebeziumSchemaFormat(capture);
        };
    }
}
