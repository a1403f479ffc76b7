package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/** The whole event as one object, which always has every field of a {@code ChangeEvent}. */
final class JsonFormat implements TextFormat {
    private final JsonWriter writer = new JsonWriter(JsonValues::write);

    @Override
    public String body(Event event) {
        Origin origin = event.origin();
        TableId table = origin.table();
        return writer.object(json -> {
            json.writeStringField("operation", event.operation().name());
            json.writeStringField("database", table == null ? null : table.database());
            json.writeStringField("table", table == null ? null : table.table());
            writer.writeKey(json, event);
            writer.writeBeforeAndAfter(json, event);
            json.writeObjectField("chunk", origin.chunk());
            json.writeStringField("position", origin.position());
            json.writeStringField("gtid", origin.gtid());
            json.writeStringField("eventId", event.id());
            json.writeNumberField("timestamp", origin.timestamp());
            json.writeStringField("statement", event.statement());
        });
    }

    @Override
    public @Nullable String key(Event event) {
        return writer.key(event);
    }
}
