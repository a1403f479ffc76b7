package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/** The envelope of Debezium's MySQL connector, as Kafka's JSON converter writes it with schemas off. */
final class DebeziumFormat implements TextFormat {
    /** The release whose output this follows, and is tested against. */
    private static final String VERSION = "3.7.1.Final";

    /** The {@code op} value for markers and CASCADE events, which Debezium does not have. */
    private static final char MARKER = 'm';

    private final JsonWriter writer;
    private final String capture;
    private volatile Time latest = Time.of(0);

    DebeziumFormat(String capture, JsonWriter writer) {
        this.capture = capture;
        this.writer = writer;
    }

    static boolean isMarker(Event event) {
        return opOf(event) == MARKER;
    }

    @Override
    public String body(Event event) {
        return write(event).toString();
    }

    JsonBuilder write(Event event) {
        JsonBuilder json = new JsonBuilder(JsonWriter.BODY_CAPACITY).raw('{');
        if (event.operation() == Operation.DDL) {
            writeSchemaChange(json, event);
        } else {
            writeEnvelope(json, event);
        }
        return json.raw('}');
    }

    @Override
    public @Nullable String key(Event event) {
        return writer.key(event);
    }

    private static char opOf(Event event) {
        return switch (event.operation()) {
            case READ -> 'r';
            case INSERT -> 'c';
            case UPDATE -> 'u';
            case DELETE -> 'd';
            case TRUNCATE -> 't';
            case DDL, TABLE_COPIED, SNAPSHOT_COMPLETED, CASCADE -> MARKER;
        };
    }

    private void writeEnvelope(JsonBuilder json, Event event) {
        char op = opOf(event);
        writer.writeBeforeAndAfter(json, event);
        json.raw(',');
        if (event.operation() == Operation.READ) {
            json.raw(sourceOfRead(event));
        } else {
            writeSource(json, event);
        }
        json.raw(",\"transaction\":null,\"op\":\"").raw(op).raw('"');
        json.raw(timeNow());
        if (op == MARKER) {
            json.raw(",\"marker\":").string(event.operation().name());
        }
    }

    private void writeSchemaChange(JsonBuilder json, Event event) {
        TableId table = event.origin().table();
        writeSource(json, event);
        json.raw(",\"ts_ms\":").number(System.currentTimeMillis());
        json.raw(",\"databaseName\":").string(table == null ? null : table.database());
        json.raw(",\"schemaName\":null,\"ddl\":").string(event.statement());
        json.raw(",\"tableChanges\":[]");
    }

    /**
     * The {@code source} field of a READ. It is cached, because all rows of a page share it and it is half of a short
     * row's text.
     */
    private byte[] sourceOfRead(Event read) {
        byte[] source = read.origin().sourceOfReads();
        if (source == null) {
            JsonBuilder json = new JsonBuilder(JsonWriter.BODY_CAPACITY);
            writeSource(json, read);
            source = json.toBytes();
            read.origin().keepSourceOfReads(source);
        }
        return source;
    }

    private void writeSource(JsonBuilder json, Event event) {
        Origin origin = event.origin();
        TableId table = origin.table();
        boolean read = event.operation() == Operation.READ;
        json.raw("\"source\":{\"version\":\"" + VERSION + "\",\"connector\":\"mysql\",\"name\":")
                .string(capture);
        json.raw(Time.of(origin.timestamp()).json);
        json.raw(read ? ",\"snapshot\":\"true\"" : ",\"snapshot\":\"false\"");
        json.raw(",\"db\":").string(table == null ? "" : table.database());
        json.raw(",\"sequence\":null,\"table\":").string(table == null ? null : table.table());
        json.raw(",\"server_id\":0,\"gtid\":").string(origin.gtid());
        json.raw(",\"file\":").string(origin.offset().file());
        json.raw(",\"pos\":").number(origin.offset().offset());
        json.raw(",\"row\":").number(read || event.row() == null ? 0 : event.number());
        json.raw(",\"thread\":null,\"query\":null}");
    }

    /**
     * The timestamp fields for now. They are cached, because hundreds of events are written in the same millisecond.
     */
    private String timeNow() {
        long millis = System.currentTimeMillis();
        Time time = latest;
        if (time.millis != millis) {
            time = Time.of(millis);
            latest = time;
        }
        return time.json;
    }

    /** A time, and the fields that give it in three units. */
    private record Time(long millis, String json) {
        static Time of(long millis) {
            return new Time(
                    millis,
                    ",\"ts_ms\":" + millis + ",\"ts_us\":" + millis * 1_000 + ",\"ts_ns\":" + millis * 1_000_000);
        }
    }
}
