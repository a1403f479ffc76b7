package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The steps of docs/from-debezium.md, from the offset of a real engine. */
@Tag("matrix")
class HandoverTest {
    private static final Pattern OFFSET = Pattern.compile("\\{[^{}]*\"file\"[^{}]*}");

    private final Map<Object, Object> sink = new ConcurrentHashMap<>();
    private final List<Object> seenByDebezium = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    @ParameterizedTest(name = "GTIDs {0}, from {1}, Debezium stopped after row {2}")
    @CsvSource({"false, file, 4", "false, file, 5", "true, file, 4", "true, gtids, 4", "true, gtids, 5"})
    void nothingIsLostAndAtMostOneTransactionRepeats(boolean gtids, String from, int lastRow) throws Exception {
        TestServer server = gtids ? TestServer.sharedWithGtids() : TestServer.shared();
        assumeFalse(Set.of("5.7", "mariadb").contains(server.flavour()), "Debezium's MySQL connector needs 8.0");
        String database = server.newDatabase();
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 0)");
        try (Engine unused = debezium(Engine.settings(server.port(), database, directory), lastRow)) {
            TestCapture.await(() -> seenByDebezium.contains(1));
            server.executeIn(
                    database,
                    "INSERT INTO t VALUES (2, 0)",
                    "BEGIN",
                    "INSERT INTO t VALUES (3, 0)",
                    "INSERT INTO t VALUES (4, 0), (5, 0)",
                    "COMMIT");
            TestCapture.await(() -> seenByDebezium.contains(lastRow));
        }
        server.executeIn(
                database, "UPDATE t SET v = 1 WHERE id = 1", "FLUSH BINARY LOGS", "DELETE FROM t WHERE id = 2");

        JsonNode offset = storedOffset();
        String start = from.equals("gtids")
                ? offset.get("gtids").asText()
                : offset.get("file").asText() + ':' + offset.get("pos").asLong();
        try (TestCapture capture = new TestCapture(server, database, directory)) {
            capture.with("snapshotMode=noData")
                    .with("startPosition", start)
                    .onEvent(event -> sink.compute(
                            event.key().get("id"),
                            (id, old) ->
                                    event.after() == null ? null : event.after().get("v")));
            capture.start().catchUp();
            server.executeIn(database, "INSERT INTO t VALUES (6, 0)");
            capture.catchUp();

            assertThat(sink).isEqualTo(Map.of(1, 1, 3, 0, 4, 0, 5, 0, 6, 0));
            assertThat(capture.events())
                    .as("from %s", offset)
                    .extracting(event -> event.operation() + ' ' + event.key().get("id"))
                    .containsExactly("INSERT 3", "INSERT 4", "INSERT 5", "UPDATE 1", "DELETE 2", "INSERT 6");
        }
    }

    /** An engine that confirms no row after this one, as if it had been stopped there. */
    private Engine debezium(Properties settings, int lastRow) {
        settings.put("include.schema.changes", "false");
        settings.put("offset.flush.interval.ms", "0");
        return new Engine(DebeziumEngine.create(Connect.class)
                .using(settings)
                .notifying((batch, committer) -> {
                    for (ChangeEvent<SourceRecord, SourceRecord> event : batch) {
                        Struct row = ((Struct) event.value().value()).getStruct("after");
                        if (row.getInt32("id") <= lastRow) {
                            sink.put(row.get("id"), row.get("v"));
                            committer.markProcessed(event);
                            committer.markBatchFinished();
                            seenByDebezium.add(row.get("id"));
                        }
                    }
                })
                .build());
    }

    /** The file is a serialised Java map, in which the offset stands as plain JSON. */
    private JsonNode storedOffset() throws IOException {
        Matcher offset = OFFSET.matcher(Files.readString(Engine.offsetFile(directory), ISO_8859_1));
        assertThat(offset.find()).isTrue();
        return new ObjectMapper().readTree(offset.group());
    }
}
