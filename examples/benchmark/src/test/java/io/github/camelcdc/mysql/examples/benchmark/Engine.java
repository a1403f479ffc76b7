package io.github.camelcdc.mysql.examples.benchmark;

import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;

/** A running Debezium engine. */
final class Engine implements AutoCloseable {
    private final DebeziumEngine<?> engine;
    private final Thread thread;

    Engine(DebeziumEngine<?> engine) {
        this.engine = engine;
        this.thread = new Thread(engine, "debezium");
        thread.start();
    }

    /** What Debezium needs to capture one database as root, with its offset and history in files. */
    static Properties settings(int port, String database, Path state) {
        Properties settings = new Properties();
        settings.put("name", "test");
        settings.put("topic.prefix", "test");
        settings.put("connector.class", "io.debezium.connector.mysql.MySqlConnector");
        settings.put("database.hostname", "127.0.0.1");
        settings.put("database.port", String.valueOf(port));
        settings.put("database.user", "root");
        settings.put("database.password", "");
        settings.put("database.ssl.mode", "disabled");
        settings.put(
                "database.server.id", String.valueOf(ThreadLocalRandom.current().nextInt(100_000, 1 << 30)));
        settings.put("database.include.list", database);
        settings.put("offset.storage.file.filename", offsetFile(state).toString());
        settings.put("schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
        settings.put(
                "schema.history.internal.file.filename",
                state.resolve("history").toString());
        settings.put("schema.history.internal.store.only.captured.databases.ddl", "true");
        settings.put("poll.interval.ms", "5");
        return settings;
    }

    static Path offsetFile(Path state) {
        return state.resolve("offsets");
    }

    /** Stops in an orderly way, which stores the offset. */
    @Override
    public void close() throws IOException {
        engine.close();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
