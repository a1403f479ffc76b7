package io.github.camelcdc.mysql.examples.benchmark;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import io.debezium.engine.format.SerializationFormat;
import io.github.camelcdc.mysql.testing.TestCapture;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;

/** Debezium's embedded engine, tuned for throughput, without Camel. Only the JSON runs convert its records. */
record DebeziumContender(int port, String database, Path state) implements Contender {

    @Override
    public void markPosition() throws Exception {
        Properties settings = settings(false);
        // The offset is stored with a record, and heartbeats are the only ones. Other tables are being loaded.
        settings.put("heartbeat.interval.ms", "50");
        settings.put("snapshot.locking.mode", "none");
        AtomicInteger heartbeats = new AtomicInteger();
        try (Engine unused = start(Connect.class, settings, record -> heartbeats.incrementAndGet())) {
            TestCapture.await(() -> heartbeats.get() > 1);
        }
    }

    @Override
    public void start(Run run, Tally tally) {
        Properties settings = settings(run.work.copies());
        if (run == Run.SNAPSHOT_JSON_DEBEZIUM || run == Run.SNAPSHOT_SCHEMA_DEBEZIUM) {
            String schemas = String.valueOf(run == Run.SNAPSHOT_SCHEMA_DEBEZIUM);
            settings.put("key.converter.schemas.enable", schemas);
            settings.put("value.converter.schemas.enable", schemas);
            start(Json.class, settings, tally::json);
        } else {
            start(Connect.class, settings, record -> consume((Struct) record.value(), tally));
        }
    }

    private static void consume(Struct envelope, Tally tally) {
        Struct before = envelope.getStruct("before");
        Struct after = envelope.getStruct("after");
        Struct row = after == null ? before : after;
        boolean update = before != null && after != null;
        tally.row(update, row.getInt64("id"), row.getFloat64("weight"), digest(row) + (update ? digest(before) : 0));
    }

    private Properties settings(boolean copy) {
        Properties settings = Engine.settings(port, database, state);
        settings.put("snapshot.mode", copy ? "initial" : "no_data");
        settings.put("include.schema.changes", "false");
        settings.put("tombstones.on.delete", "false");
        settings.put("snapshot.max.threads", "4");
        settings.put("max.batch.size", "8192");
        settings.put("max.queue.size", "32768");
        settings.put("statistics.metrics.enabled", "false");
        settings.put("extended.headers.enabled", "false");
        return settings;
    }

    private static <T> Engine start(
            Class<? extends SerializationFormat<T>> format, Properties settings, Consumer<T> consumer) {
        return new Engine(DebeziumEngine.create(format)
                .using(settings)
                .notifying((batch, committer) -> {
                    for (ChangeEvent<T, T> event : batch) {
                        consumer.accept(event.value());
                    }
                    if (!batch.isEmpty()) {
                        committer.markProcessed(batch.get(batch.size() - 1));
                    }
                    committer.markBatchFinished();
                })
                .build());
    }

    private static int digest(Struct row) {
        int digest = 0;
        for (Field field : row.schema().fields()) {
            digest += Tally.digest(row.get(field));
        }
        return digest;
    }
}
