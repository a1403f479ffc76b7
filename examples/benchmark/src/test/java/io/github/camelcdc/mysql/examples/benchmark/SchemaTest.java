package io.github.camelcdc.mysql.examples.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.camelcdc.mysql.examples.benchmark.SideBySide.Sent;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Debezium with schemas and {@code outputFormat=debeziumWithSchema} over the same snapshot and changes. Every
 * difference allowed here is listed in docs/from-debezium.md.
 */
@Tag("matrix")
class SchemaTest {
    private static SideBySide both;

    @BeforeAll
    static void runBoth(@TempDir Path directory) throws Exception {
        both = new SideBySide();
        String defaults = SideBySide.resource("defaults.sql");
        both.createAllTypes();
        both.execute(
                defaults.replace("${table}", "copied"),
                "INSERT INTO copied () VALUES ()",
                "CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(80) NOT NULL DEFAULT 'x', mail TEXT, pin INT)",
                "INSERT INTO people VALUES (1, 'Ada', NULL, 1234)");
        both.run(
                directory,
                "outputFormat=debeziumWithSchema&excludeColumns=*.people.pin&maskColumns=*.people.name,*.people.mail&maskSecret=k",
                Map.of(
                        "column.exclude.list", ".*\\.people\\.pin",
                        "column.mask.hash.v2.SHA-256.with.salt.k", ".*\\.people\\.(name|mail)"),
                4,
                () -> {
                    both.insertAllTypes(10);
                    both.execute(
                            "UPDATE t SET id = 21 WHERE id = 11",
                            "UPDATE people SET mail = 'ada@example.com'",
                            "TRUNCATE TABLE people",
                            // Debezium reads a statement in the JVM's default charset, which is not UTF-8 in these
                            // tests.
                            defaults.replace("${table}", "2 made-here").replace('é', 'e'),
                            "INSERT INTO `2 made-here` () VALUES ()",
                            "ALTER TABLE copied DROP yr, MODIFY flag BIGINT DEFAULT 5 FIRST, RENAME COLUMN chr TO letters,"
                                    + " ALTER dec2 SET DEFAULT 3, ALTER vchr DROP DEFAULT, ADD added ENUM('n') DEFAULT 'n'",
                            "DELETE FROM copied",
                            "CREATE TABLE keyless (bool BOOLEAN DEFAULT TRUE, re REAL)",
                            "INSERT INTO keyless VALUES (TRUE, 1)",
                            "CREATE TABLE uniq (code CHAR(2) NOT NULL, day DATE NOT NULL, UNIQUE (day, code))",
                            "INSERT INTO uniq VALUES ('é', '2024-02-29')");
                });
    }

    @Test
    void keysHaveTheSameBytes() {
        assertThat(both.ourRows()).hasSize(14);
        assertThat(both.ourRows().stream().map(sent -> sent.op() + sent.key()))
                .containsExactlyElementsOf(both.theirRows().stream()
                        .map(sent -> sent.op() + sent.key())
                        .toList());
    }

    @Test
    void schemasDifferOnlyAsDocumented() {
        assertThat(differences(sent -> byFieldName(sent.json().get("schema"))).stream()
                        .map(difference -> difference.replaceFirst("/fields/(before|after)/fields", ""))
                        .distinct())
                .containsExactlyElementsOf("""
                /bin/default: "YWI=" -> "YWIAAA=="
                /bin/default: "YWJcMFww" -> "YWIAAA=="
                /bool/default: true -> 1
                /bool/type: "boolean" -> "int8"
                /name/default: "x" -> absent
                /re/type: "float" -> "double"
                /ts/default: "2024-02-29T10:00:00-03:30" -> "2024-02-29T04:15:00Z"
                /ts3/default: "2024-02-29T10:00:00.120-03:30" -> "2024-02-29T04:15:00.120Z"
                /vbin_hex/default: "MDBG" -> "AP8="
                """.lines().toList());
    }

    /** {@link EnvelopeTest} shows how these values differ. The two masks differ in their hash. */
    @Test
    void rowsDifferOnlyAsDocumented() {
        Set<String> differences = differences(sent -> sent.payload().get("after"));
        differences.addAll(differences(sent -> sent.payload().get("before")));

        assertThat(differences)
                .map(difference -> difference.substring(0, difference.indexOf(':')))
                .containsOnly(
                        "/bool",
                        "/doc",
                        "/flt_long",
                        "/mail",
                        "/name",
                        "/ts3",
                        "/ts6",
                        "/with_default",
                        "/yr",
                        "/zero_ts_nn");
    }

    @Test
    void aSchemaChangeHasTheSameSchema() {
        assertThat(both.ourLast().json().get("schema"))
                .hasToString(both.theirLast().json().get("schema").toString());
    }

    @Test
    void kafkasConverterReadsEveryKeyAndValue() {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            for (Sent sent : both.ours) {
                for (String text : sent.key() == null ? List.of(sent.value()) : List.of(sent.key(), sent.value())) {
                    assertThat(converter
                                    .toConnectData("topic", text.getBytes(StandardCharsets.UTF_8))
                                    .value())
                            .isNotNull();
                }
            }
        }
    }

    private static Set<String> differences(Function<Sent, JsonNode> part) {
        Set<String> differences = new TreeSet<>();
        for (int i = 0; i < both.ourRows().size(); i++) {
            SideBySide.compare(
                    "",
                    part.apply(both.theirRows().get(i)),
                    part.apply(both.ourRows().get(i)),
                    differences);
        }
        return differences;
    }

    /** Turns each list of fields into an object, so that a difference has the column in its path. */
    private static JsonNode byFieldName(JsonNode schema) {
        JsonNode fields = schema.get("fields");
        if (fields != null) {
            ObjectNode named = ((ObjectNode) schema).putObject("fields");
            for (JsonNode field : fields) {
                ((ObjectNode) field).put("place", named.size());
                named.set(field.get("field").asText(), byFieldName(field));
            }
        }
        return schema;
    }
}
