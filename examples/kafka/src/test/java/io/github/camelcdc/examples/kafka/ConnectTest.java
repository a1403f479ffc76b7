package io.github.camelcdc.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.ChildJvm;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.connect.cli.ConnectStandalone;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The route, a broker, and Debezium's JDBC sink on a Connect worker in a JVM of its own. */
@Tag("matrix")
class ConnectTest {
    private static final Path PLUGINS = Path.of("target/plugins").toAbsolutePath();

    private final TestServer source = TestServer.shared();
    private final TestTarget target = TestTarget.shared(TestTarget.Kind.POSTGRESQL);

    @TempDir
    Path directory;

    @Test
    void jdbcSinkKeepsPostgresEqual() throws Exception {
        assertThat(PLUGINS).as("Maven unpacks the sink with -Dgroups=matrix").isDirectory();
        createShop();
        try (ThrowawayBroker broker = new ThrowawayBroker(directory)) {
            try (Application camel = route(broker)) {
                camel.catchUp("kafka");
            }
            try (ChildJvm worker = worker(broker)) {
                awaitEqual(worker);
                change(
                        "UPDATE orders SET quantity = NULL, total = -0.01 WHERE id = 1",
                        "DELETE FROM orders WHERE id = 2");
                try (Application camel = route(broker)) {
                    change(
                            "UPDATE orders SET id = 30 WHERE id = 3",
                            "ALTER TABLE orders ADD gift VARCHAR(9)",
                            "INSERT INTO orders (id, total, gift) VALUES (4, 1, 'wrapped')",
                            "TRUNCATE stock",
                            "INSERT INTO stock VALUES (x'ff', 'é', 1), (x'ff', 'b', 2), (x'02', 'c', 3)",
                            "DELETE FROM stock WHERE shelf = 'b'");
                    camel.catchUp("kafka");
                }
                awaitEqual(worker);
                assertThat(broker.read("shop.orders"))
                        .filteredOn(record -> record.value() == null)
                        .map(record -> record.key().substring(record.key().indexOf("\"payload\"")))
                        .containsExactlyInAnyOrder("\"payload\":{\"id\":2}}", "\"payload\":{\"id\":3}}");
                assertThat(worker.output()).doesNotContain("ERROR");
            }
        }
    }

    private void createShop() {
        target.execute("CREATE SCHEMA shop");
        source.execute("CREATE DATABASE shop CHARACTER SET utf8mb4");
        change(
                """
                CREATE TABLE orders (id BIGINT PRIMARY KEY, quantity INT DEFAULT 7, total DECIMAL(12, 2) NOT NULL DEFAULT 0.5,
                  tiny TINYINT, big INT UNSIGNED, weight DOUBLE, light FLOAT, paid BIT(1), status ENUM('new', 'paid') DEFAULT 'new',
                  note TEXT, picture BLOB, day DATE, created DATETIME(6), seen DATETIME, updated TIMESTAMP(3) NULL, made YEAR)""",
                """
                INSERT INTO orders VALUES (1, 2, 19.90, -128, 4294967295, 0.1, 1.5, 1, 'paid', 'a"\\n😀', x'00ff', '1969-07-20',
                  '2024-02-29 10:00:00.000001', '2024-02-29 10:00:00', '2024-02-29 10:00:00.120', 2024)""",
                "INSERT INTO orders (id, status) VALUES (2, 'new'), (3, NULL)",
                "CREATE TABLE stock (item VARBINARY(4), shelf VARCHAR(4), n INT, PRIMARY KEY (item, shelf))",
                "INSERT INTO stock VALUES (x'00', 'a', 1), (x'01', 'a', 2)");
    }

    private void change(String... statements) {
        source.executeIn("shop", statements);
    }

    private void awaitEqual(ChildJvm worker) throws IOException {
        try {
            await().atMost(Duration.ofMinutes(2))
                    .failFast(() -> worker.output().contains("Task threw an uncaught")
                            || !worker.process().isAlive())
                    .pollInterval(Duration.ofMillis(500))
                    .ignoreExceptions()
                    .untilAsserted(() -> target.assertEquals(source, "shop"));
        } catch (RuntimeException e) {
            throw new AssertionError("The worker's output:\n" + worker.output(), e);
        }
    }

    private Application route(ThrowawayBroker broker) throws Exception {
        return new Application(
                new KafkaRoute(),
                List.of(
                        "source.host=127.0.0.1",
                        "source.port=" + source.port(),
                        "source.username=root",
                        "tables=shop.*",
                        "format=debeziumWithSchema",
                        "kafka.brokers=" + broker.address(),
                        "checkpoint.directory=" + directory));
    }

    private ChildJvm worker(ThrowawayBroker broker) throws IOException {
        Path worker = Files.write(
                directory.resolve("worker.properties"),
                List.of(
                        "bootstrap.servers=" + broker.address(),
                        "listeners=http://127.0.0.1:0",
                        "plugin.path=" + PLUGINS,
                        "plugin.discovery=service_load",
                        "key.converter=org.apache.kafka.connect.json.JsonConverter",
                        "value.converter=org.apache.kafka.connect.json.JsonConverter",
                        "offset.storage.file.filename=" + directory.resolve("offsets")));
        Path sink = Files.writeString(
                directory.resolve("sink.properties"),
                Files.readString(Path.of("jdbc-sink.properties"))
                        .replace("jdbc:postgresql://postgres:5432/postgres", target.url(target.port())));
        return new ChildJvm(ConnectStandalone.class, List.of(worker.toString(), sink.toString()), directory);
    }
}
