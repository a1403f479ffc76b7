package io.github.camelcdc.mysql.internal.event;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The envelope of Debezium's MySQL connector, as Kafka's JSON converter writes it with schemas off. */
final class DebeziumFormat implements TextFormat {
    /** The release whose output this follows, and is tested against. */
    private static final String VERSION = "3.7.1.Final";

    private final JsonWriter writer = new JsonWriter(DebeziumValues::write);
    private final String capture;

    DebeziumFormat(String capture) {
        this.capture = capture;
    }

    @Override
    public String body(Event event) {
        return writer.object(json -> {
            switch (event.operation()) {
                case READ -> writeEnvelope(json, event, "r");
                case INSERT -> writeEnvelope(json, event, "c");
                case UPDATE -> writeEnvelope(json, event, "u");
                case DELETE -> writeEnvelope(json, event, "d");
                case TRUNCATE -> writeEnvelope(json, event, "t");
                case DDL -> writeSchemaChange(json, event);
                case TABLE_COPIED, SNAPSHOT_COMPLETED, CASCADE -> {
                    writeEnvelope(json, event, "m");
                    json.writeStringField("marker", event.operation().name());
                }
            }
        });
    }

    @Override
    public @Nullable String key(Event event) {
        return writer.key(event);
    }

    private void writeEnvelope(JsonGenerator json, Event event, String op) throws IOException {
        writer.writeBeforeAndAfter(json, event);
        writeSource(json, event);
        json.writeNullField("transaction");
        json.writeStringField("op", op);
        writeTime(json, System.currentTimeMillis());
    }

    private void writeSchemaChange(JsonGenerator json, Event event) throws IOException {
        TableId table = event.origin().table();
        writeSource(json, event);
        json.writeNumberField("ts_ms", System.currentTimeMillis());
        json.writeStringField("databaseName", table == null ? null : table.database());
        json.writeNullField("schemaName");
        json.writeStringField("ddl", event.statement());
        json.writeArrayFieldStart("tableChanges");
        json.writeEndArray();
    }

    private void writeSource(JsonGenerator json, Event event) throws IOException {
        Origin origin = event.origin();
        TableId table = origin.table();
        boolean read = event.operation() == Operation.READ;
        json.writeObjectFieldStart("source");
        json.writeStringField("version", VERSION);
        json.writeStringField("connector", "mysql");
        json.writeStringField("name", capture);
        writeTime(json, origin.timestamp());
        json.writeStringField("snapshot", String.valueOf(read));
        json.writeStringField("db", table == null ? "" : table.database());
        json.writeNullField("sequence");
        json.writeStringField("table", table == null ? null : table.table());
        json.writeNumberField("server_id", 0);
        json.writeStringField("gtid", origin.gtid());
        json.writeStringField("file", origin.offset().file());
        json.writeNumberField("pos", origin.offset().offset());
        json.writeNumberField("row", read || event.row() == null ? 0 : event.number());
        json.writeNullField("thread");
        json.writeNullField("query");
        json.writeEndObject();
    }

    private static void writeTime(JsonGenerator json, long millis) throws IOException {
        json.writeNumberField("ts_ms", millis);
        json.writeNumberField("ts_us", millis * 1_000);
        json.writeNumberField("ts_ns", millis * 1_000_000);
    }
}
