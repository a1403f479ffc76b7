package io.github.camelcdc.mysql.internal.event;

import org.jspecify.annotations.Nullable;

/**
 * Debezium's key and envelope in the {@code schema} and {@code payload} wrapper of Kafka's JSON converter.
 *
 * <p>The schema is several times as long as a row. So its text is made once for each {@link Projection}, and is copied
 * only once for each event, straight into the resulting string.
 */
final class DebeziumSchemaFormat implements TextFormat {
    /**
     * The cached text before the payloads of one projection. There are two, because a DELETE of which only the key is
     * known uses the same projection for its key and its body.
     */
    static final class Heads {
        private volatile @Nullable String ofKey;
        private volatile @Nullable String ofBody;
    }

    private final JsonWriter writer = new JsonWriter(DebeziumValues::writeForSchema);
    private final DebeziumFormat envelope;
    private final DebeziumSchemas schemas;

    DebeziumSchemaFormat(String capture) {
        this.envelope = new DebeziumFormat(capture, writer);
        this.schemas = new DebeziumSchemas(capture);
    }

    @Override
    public String body(Event event) {
        return headOfBody(event).concat(envelope.write(event).raw('}').toString());
    }

    @Override
    public @Nullable String key(Event event) {
        TableView view = event.view();
        String payload = writer.key(event);
        if (view == null || payload == null) {
            return null;
        }
        String head = view.key().schemaHeads().ofKey;
        if (head == null) {
            head = head(schemas.key(event.origin().table(), view.key()));
            view.key().schemaHeads().ofKey = head;
        }
        return head + payload + '}';
    }

    private String headOfBody(Event event) {
        TableView view = event.view();
        if (view == null) {
            return head(event.operation() == Operation.DDL ? DebeziumSchemas.SCHEMA_CHANGE : envelopeOf(event));
        }
        String head = view.body().schemaHeads().ofBody;
        if (head == null) {
            head = head(envelopeOf(event));
            view.body().schemaHeads().ofBody = head;
        }
        return head;
    }

    private String envelopeOf(Event event) {
        return schemas.envelope(event.origin().table(), event.columns(), DebeziumFormat.isMarker(event));
    }

    /** The text of a message up to its payload. */
    private static String head(String schema) {
        return "{\"schema\":" + schema + ",\"payload\":";
    }
}
