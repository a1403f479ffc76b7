package io.github.camelcdc.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.camelcdc.examples.support.Application;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A capture that goes straight to {@code kafka:}, with Camel's default serializers. */
@Tag("matrix")
class PlainKafkaEndpointTest extends BrokerTestBase {

    @BeforeEach
    void createTables() throws Exception {
        server.execute(
                "DROP DATABASE IF EXISTS shop",
                "CREATE DATABASE shop",
                "CREATE TABLE shop.p (id INT PRIMARY KEY)",
                "INSERT INTO shop.p VALUES (1)",
                """
                CREATE TABLE shop.t (id INT PRIMARY KEY, parent INT, big BIGINT UNSIGNED, total DECIMAL(8, 2), flt FLOAT, dbl DOUBLE,
                  bit1 BIT(1), bit9 BIT(9), yr YEAR, day DATE, took TIME, placed DATETIME, paid TIMESTAMP NULL, txt TEXT, bin BLOB,
                  enm ENUM('a'), st SET('x'), doc JSON, pnt POINT, FOREIGN KEY (parent) REFERENCES shop.p (id) ON DELETE CASCADE)""",
                """
                INSERT INTO shop.t VALUES (1, 1, 1, 19.90, 1.5, 0.1, 1, 258, 2155, '2025-01-31', '30:00', '2025-01-31 12:30',
                  '2025-01-31 12:30', 'café', x'00ff', 'a', 'x', '{}', POINT(1, 2))""");
    }

    @ParameterizedTest
    @CsvSource({
        "map, 1, false",
        "map, 9, true",
        "json, 1, false",
        "json, 9, false",
        "debezium, 1, false",
        "debezium, 9, false"
    })
    void everyEventBecomesARecordAndRowsAreJson(String format, int batchSize, boolean splits) throws Exception {
        String topic = format + batchSize;
        long events;
        try (Application camel = start(topic, "outputFormat=" + format + "&batchSize=" + batchSize, splits)) {
            camel.catchUp("plain");
            server.execute(
                    "INSERT INTO shop.t (id) VALUES (2)",
                    "DELETE FROM shop.t WHERE id = 2",
                    "DELETE FROM shop.p",
                    "TRUNCATE shop.t",
                    "ALTER TABLE shop.t ADD n INT");
            camel.catchUp("plain");
            events = camel.status("plain").counts().values().stream()
                    .mapToLong(count -> count)
                    .sum();
        }

        List<ConsumerRecord<String, String>> records = broker.read(topic);
        assertThat(records).hasSize((int) events).hasSizeGreaterThanOrEqualTo(5);
        JsonNode first = JSON.readTree(records.get(0).value());
        JsonNode row = topic.equals("map1") ? first : first.get("after");
        assertThat(row).hasSize(19);
        assertThat(row.get("bin").asText() + row.get("txt").asText()).isEqualTo("AP8=café");
        assertThat(records.get(records.size() - 1).value()).contains("ALTER TABLE shop.t");
    }

    @Test
    void batchOfChangeEventsStopsTheCaptureAndNamesTheOption() throws Exception {
        try (Application camel = start("refused", "batchSize=9", false)) {
            assertThatThrownBy(() -> camel.catchUp("plain"))
                    .hasMessageContainingAll("outputFormat=json", "no retry can succeed");
        }
    }

    private Application start(String topic, String options, boolean splits) throws Exception {
        RouteBuilder routes = new RouteBuilder() {
            @Override
            public void configure() {
                String kafka = "kafka:" + topic + "?brokers=" + broker.address();
                from("mysql-cdc:plain?host=127.0.0.1&port=" + server.port()
                                + "&username=root&tables=shop.t&includeDdl=true" + "&checkpointDirectory=" + directory
                                + '&' + options)
                        .to(splits ? "direct:split" : kafka);
                from("direct:split").split(body()).to(kafka);
            }
        };
        return new Application(routes, List.of());
    }
}
