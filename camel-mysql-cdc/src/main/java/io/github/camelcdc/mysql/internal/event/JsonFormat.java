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
        JsonBuilder json = new JsonBuilder(JsonWriter.BODY_CAPACITY);
        json.raw("{\"operation\":").string(event.operation().name());
        json.raw(",\"database\":").string(table == null ? null : table.database());
        json.raw(",\"table\":").string(table == null ? null : table.table());
        writer.writeKey(json.raw(','), event);
        writer.writeBeforeAndAfter(json.raw(','), event);
        json.raw(",\"chunk\":").raw(String.valueOf(origin.chunk()));
        json.raw(",\"position\":").string(origin.position());
        json.raw(",\"gtid\":").string(origin.gtid());
        json.raw(",\"eventId\":").string(event.id());
        json.raw(",\"timestamp\":").number(origin.timestamp());
        json.raw(",\"statement\":").string(event.statement());
        return json.raw('}').toString();
    }

    @Override
    public @Nullable String key(Event event) {
        return writer.key(event);
    }
}
