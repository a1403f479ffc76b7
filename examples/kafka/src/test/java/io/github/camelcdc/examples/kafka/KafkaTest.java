package io.github.camelcdc.examples.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.ChildJvm;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("matrix")
class KafkaTest extends BrokerTestBase {

    @Test
    void historyOfARowWithABinaryKeyStaysInOnePartitionAcrossARestart() throws Exception {
        server.execute(
                "CREATE TABLE shop.keyed (id VARBINARY(8), part INT, n INT, PRIMARY KEY (id, part))",
                IntStream.range(0, 60)
                        .mapToObj(i -> "(x'FF%02X', 1, 0)".formatted(0x80 + i))
                        .collect(joining(", ", "INSERT INTO shop.keyed VALUES ", "")));
        try (Application camel = start("shop.keyed")) {
            camel.catchUp("kafka");
            server.execute("UPDATE shop.keyed SET n = 1");
            camel.catchUp("kafka");
        }
        server.execute("DELETE FROM shop.keyed");
        try (Application camel = start("shop.keyed")) {
            camel.catchUp("kafka");
        }

        List<ConsumerRecord<String, String>> records = broker.read("shop.keyed");
        assertThat(records.stream().collect(groupingBy(ConsumerRecord::key)).values())
                .hasSize(60)
                .allSatisfy(row -> {
                    assertThat(row)
                            .extracting(ConsumerRecord::partition)
                            .containsOnly(row.get(0).partition());
                    assertThat(row)
                            .map(record -> record.value() == null ? "tombstone" : field(record, "operation"))
                            .containsExactly("READ", "UPDATE", "DELETE", "tombstone");
                });
        records = records.stream().filter(record -> record.value() != null).toList();
        assertThat(records.stream().map(ConsumerRecord::partition).distinct()).hasSize(6);
        assertThat(records).map(KafkaTest::eventId).doesNotHaveDuplicates();
        assertThat(records).allSatisfy(record -> assertThat(eventId(record)).isEqualTo(field(record, "eventId")));
    }

    @Test
    void truncateReachesEveryPartitionBetweenTheRowsBeforeAndAfterIt() throws Exception {
        server.execute("CREATE TABLE shop.`odd name` (id INT PRIMARY KEY)", "INSERT INTO shop.`odd name` VALUES (1)");
        try (Application camel = start("shop.odd*")) {
            camel.catchUp("kafka");
            server.execute("TRUNCATE shop.`odd name`", "INSERT INTO shop.`odd name` VALUES (1)");
            camel.catchUp("kafka");
        }

        assertThat(broker.read(Topics.nameFor("shop", "odd name")).stream()
                        .collect(groupingBy(ConsumerRecord::partition))
                        .values())
                .map(partition -> partition.stream()
                        .map(record -> field(record, "operation"))
                        .collect(joining(" ")))
                .hasSize(6)
                .containsOnly("TRUNCATE", "READ TRUNCATE INSERT");
    }

    @Test
    void cascadesAndTheirDdlReachEveryPartitionUnderKeysOfTheirOwn() throws Exception {
        assumeFalse(
                server.value("SELECT VERSION()").startsWith("9"),
                "This server logs the rows that a foreign key changes");
        server.execute(
                "CREATE TABLE shop.shelves (id INT PRIMARY KEY)",
                "CREATE TABLE shop.books (id INT PRIMARY KEY, shelf INT)",
                "INSERT INTO shop.shelves VALUES (1), (2)",
                "INSERT INTO shop.books VALUES (1, 1)");
        try (Application camel = start("shop.books")) {
            camel.catchUp("kafka");
            server.execute(
                    "ALTER TABLE shop.books ADD FOREIGN KEY (shelf) REFERENCES shop.shelves (id) ON DELETE CASCADE",
                    "DELETE FROM shop.shelves");
            camel.catchUp("kafka");
        }

        Collection<List<ConsumerRecord<String, String>>> partitions = broker.read("shop.books").stream()
                .collect(groupingBy(ConsumerRecord::partition))
                .values();
        assertThat(partitions)
                .map(partition -> partition.stream()
                        .map(record -> field(record, "operation"))
                        .collect(joining(" ")))
                .hasSize(6)
                .containsOnly("DDL CASCADE CASCADE", "READ DDL CASCADE CASCADE");
        assertThat(partitions)
                .allSatisfy(partition ->
                        assertThat(partition).map(ConsumerRecord::key).doesNotHaveDuplicates());
    }

    @Test
    void tourShowsTheChangesInTheirTopics() throws Exception {
        try (ChildJvm tour = new ChildJvm(Main.class, List.of(), directory)) {
            assertThat(tour.process().waitFor()).as(tour.output()).isZero();
            assertThat(tour.output()).containsSubsequence("shop.customers has 101 records", "ada@example.com");
        }
    }

    private Application start(String tables) throws Exception {
        return new Application(
                new KafkaRoute(),
                server.asSource(
                        "tables=" + tables, "kafka.brokers=" + broker.address(), "checkpoint.directory=" + directory));
    }

    private static String eventId(ConsumerRecord<String, String> record) {
        return new String(record.headers().lastHeader("eventId").value(), UTF_8);
    }

    private static String field(ConsumerRecord<String, String> record, String name) {
        try {
            return JSON.readTree(record.value()).required(name).asText();
        } catch (JsonProcessingException e) {
            throw new AssertionError(record.value(), e);
        }
    }
}
