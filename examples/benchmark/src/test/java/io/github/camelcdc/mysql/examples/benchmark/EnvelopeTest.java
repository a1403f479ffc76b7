package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Debezium and {@code outputFormat=debezium} over the same snapshot and changes. Every difference allowed here
 * is listed in docs/from-debezium.md.
 */
@Tag("matrix")
class EnvelopeTest {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final List<Sent> THEIRS = new CopyOnWriteArrayList<>();
    private static final List<Sent> OURS = new CopyOnWriteArrayList<>();

    /** A tombstone has no value. */
    private record Sent(String key, String value) {
        JsonNode json() {
            try {
                return MAPPER.readTree(String.valueOf(value));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        String op() {
            return json().path("op").asText();
        }

        boolean isLastDdl() {
            return json().path("ddl").asText().contains("the_end");
        }
    }

    @BeforeAll
    static void runBoth(@TempDir Path directory) throws Exception {
        TestServer server = TestServer.sharedWithGtids();
        assumeFalse(Set.of("5.7", "mariadb").contains(server.flavour()), "Debezium's MySQL connector needs 8.0");
        String database = server.newDatabase();
        List<String> script = script();
        server.executeIn(database, "SET sql_mode = ''", script.get(0));
        insert(server, database, script, 0);

        Properties settings = Engine.settings(server.port(), database, directory);
        settings.put("key.converter.schemas.enable", "false");
        settings.put("value.converter.schemas.enable", "false");
        settings.put("skipped.operations", "none");
        try (TestCapture capture =
                        new TestCapture(server, database, directory).with("outputFormat=debezium&includeDdl=true");
                Engine unused = new Engine(DebeziumEngine.create(Json.class)
                        .using(settings)
                        .notifying(event -> THEIRS.add(new Sent(event.key(), event.value())))
                        .build())) {
            capture.start(route -> route.from(capture.uri())
                    .process(exchange -> OURS.add(new Sent(
                            exchange.getMessage().getHeader(MySqlCdcConstants.KEY, String.class),
                            exchange.getMessage().getBody(String.class)))));
            TestCapture.await(() -> withOp(THEIRS).size() == 2 && OURS.size() == 2);
            insert(server, database, script, 10);
            server.executeIn(
                    database,
                    "SET sql_mode = ''",
                    "UPDATE t SET txt = 'changed' WHERE id > 10 ORDER BY id",
                    "UPDATE t SET id = 21 WHERE id = 11",
                    "DELETE FROM t WHERE id = 12",
                    "TRUNCATE TABLE t",
                    "CREATE TABLE later (id SERIAL PRIMARY KEY, bool BOOLEAN, flt FLOAT(7, 2), re REAL)",
                    "INSERT INTO later VALUES (1, TRUE, 1.1, 1.1)",
                    "ALTER TABLE t ADD the_end INT");
            TestCapture.await(() ->
                    THEIRS.stream().anyMatch(Sent::isLastDdl) && OURS.stream().anyMatch(Sent::isLastDdl));
        }
    }

    @Test
    void theSameEventsComeWithTheSameKeys() {
        assertThat(withOp(OURS))
                .extracting(Sent::op)
                .containsExactly("r", "r", "c", "c", "u", "u", "d", "c", "d", "t", "c");
        assertThat(withOp(OURS).stream().map(sent -> sent.op() + sent.key()))
                .containsExactlyElementsOf(withOp(THEIRS).stream()
                        .map(sent -> sent.op() + sent.key())
                        .toList());
    }

    @Test
    void onlyDebeziumSendsTombstones() {
        assertThat(THEIRS).filteredOn(sent -> sent.value() == null).hasSize(2);
        assertThat(OURS).noneMatch(sent -> sent.value() == null);
    }

    @Test
    void snapshotRowsDifferOnlyAsDocumented() {
        assertThat(valueDifferences(0, 2)).containsExactlyElementsOf("""
                /flt_long: 1.23457 -> 1.2345678
                /geo/extensions: null -> absent
                /geo/x: absent -> 3.0
                /geo/y: absent -> 4.0
                /ts3: "2023-12-31T18:15:00Z" -> "2023-12-31T18:15:00.000Z"
                /ts3: "2024-02-29T04:15:00.12Z" -> "2024-02-29T04:15:00.120Z"
                /ts6: "2023-12-31T18:15:00.1Z" -> "2023-12-31T18:15:00.100000Z"
                /with_default: 7 -> null
                /yr: 2000 -> 0
                /zero_ts_nn: "2023-12-31T18:15:00Z" -> "2023-12-31T18:15:00.000Z"
                """.lines().toList());
    }

    @Test
    void changedRowsDifferOnlyAsDocumented() {
        assertThat(valueDifferences(2, 10))
                .containsExactlyElementsOf("""
                /doc: "{\\"a\\":[1,2.5,\\"é\\"],\\"b\\":null}" -> "{\\"a\\": [1, 2.5, \\"é\\"], \\"b\\": null}"
                /geo/extensions: null -> absent
                /geo/x: absent -> 3.0
                /geo/y: absent -> 4.0
                /with_default: 7 -> null
                /yr: 1900 -> 0
                """.lines().toList());
    }

    @Test
    void aTableCreatedInTheStreamDiffersOnlyAsDocumented() {
        assertThat(valueDifferences(10, 11)).containsExactly("/bool: true -> 1", "/flt: 1.100000023841858 -> 1.1");
    }

    @Test
    void theEnvelopeDiffersOnlyAsDocumented() {
        Set<String> differences = new TreeSet<>();
        for (int i = 0; i < withOp(OURS).size(); i++) {
            compare("", withOp(THEIRS).get(i).json(), withOp(OURS).get(i).json(), differences);
        }
        differences.removeIf(difference -> difference.matches("/(before|after)/.*"));
        assertThat(differences)
                .allMatch(
                        difference -> difference.matches(
                                "(/source)?/ts_[mun]s: \\d+ -> \\d+|/source/(server_id|thread|row): .*|/source/snapshot: .(first|last). -> .true."));
    }

    @Test
    void aSchemaChangeLacksOnlyItsParsedForm() {
        Set<String> differences = new TreeSet<>();
        compare(
                "",
                THEIRS.get(THEIRS.size() - 1).json(),
                OURS.get(OURS.size() - 1).json(),
                differences);

        assertThat(differences)
                .allMatch(difference -> difference.matches(
                        "(/source)?/ts_[mun]s: \\d+ -> \\d+|/source/(server_id|thread): .*|/tableChanges: .* -> \\[]"));
    }

    private static Set<String> valueDifferences(int from, int to) {
        Set<String> differences = new TreeSet<>();
        for (int i = from; i < to; i++) {
            for (String image : List.of("before", "after")) {
                compare(
                        "",
                        withOp(THEIRS).get(i).json().get(image),
                        withOp(OURS).get(i).json().get(image),
                        differences);
            }
        }
        return differences;
    }

    /** Adds each difference as {@code /path: theirs -> ours}. */
    private static void compare(String path, JsonNode theirs, JsonNode ours, Set<String> differences) {
        if (theirs != null && ours != null && theirs.isObject() && ours.isObject()) {
            Set<String> names = new TreeSet<>();
            theirs.fieldNames().forEachRemaining(names::add);
            ours.fieldNames().forEachRemaining(names::add);
            names.forEach(name -> compare(path + '/' + name, theirs.get(name), ours.get(name), differences));
        } else if (!Objects.equals(theirs, ours)) {
            differences.add(
                    path + ": " + Objects.toString(theirs, "absent") + " -> " + Objects.toString(ours, "absent"));
        }
    }

    private static List<Sent> withOp(List<Sent> all) {
        return all.stream().filter(sent -> !sent.op().isEmpty()).toList();
    }

    private static void insert(TestServer server, String database, List<String> script, int idsAfter) {
        for (String insert : script.subList(1, script.size())) {
            server.executeIn(database, "SET sql_mode = ''", insert.replace("${id}", String.valueOf(idsAfter)));
        }
    }

    /** The CREATE TABLE, and then the INSERTs. */
    private static List<String> script() throws IOException {
        try (InputStream in = EnvelopeTest.class.getResourceAsStream("/all-types.sql")) {
            return List.of(new String(in.readAllBytes(), UTF_8).strip().split(";\n", -1));
        }
    }
}
