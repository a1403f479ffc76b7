package io.github.camelcdc.mysql.examples.benchmark;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.github.camelcdc.mysql.testing.TestCapture;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's embedded engine, tuned for throughput, without Camel and without conversion of its records. */
record DebeziumContender(int port, String database, Path state) implements Contender {

    @Override
    public void markPosition() throws Exception {
        Properties settings = settings(false);
        // The offset is stored with a record, and heartbeats are the only ones. Other tables are being loaded.
        settings.put("heartbeat.interval.ms", "50");
        settings.put("snapshot.locking.mode", "none");
        AtomicInteger heartbeats = new AtomicInteger();
        try (Engine unused = start(settings, record -> heartbeats.incrementAndGet())) {
            TestCapture.await(() -> heartbeats.get() > 1);
        }
    }

    @Override
    public void start(Run run, Tally tally) {
        start(settings(run.work.copies()), record -> {
            Struct envelope = (Struct) record.value();
            Struct before = envelope.getStruct("before");
            Struct after = envelope.getStruct("after");
            int digest = digest(after) + (before == null ? 0 : digest(before));
            tally.row(before != null, after.getInt64("id"), after.getFloat64("weight"), digest);
        });
    }

    private Properties settings(boolean copy) {
        Properties settings = Engine.settings(port, database, state);
        settings.put("snapshot.mode", copy ? "initial" : "no_data");
        settings.put("include.schema.changes", "false");
        settings.put("snapshot.max.threads", "4");
        settings.put("max.batch.size", "8192");
        settings.put("max.queue.size", "32768");
        settings.put("statistics.metrics.enabled", "false");
        settings.put("extended.headers.enabled", "false");
        return settings;
    }

    private static Engine start(Properties settings, Consumer<SourceRecord> consumer) {
        return new Engine(DebeziumEngine.create(Connect.class)
                .using(settings)
                .notifying((batch, committer) -> {
                    for (ChangeEvent<SourceRecord, SourceRecord> event : batch) {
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
