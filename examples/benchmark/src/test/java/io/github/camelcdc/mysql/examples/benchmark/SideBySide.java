package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Runs Debezium and this component over one new database, and keeps what each of them sends. */
final class SideBySide {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** A tombstone has no value. */
    record Sent(String key, String value) {
        JsonNode json() {
            try {
                return MAPPER.readTree(String.valueOf(value));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        JsonNode payload() {
            JsonNode json = json();
            return json.has("payload") ? json.get("payload") : json;
        }

        String op() {
            return payload().path("op").asText();
        }

        boolean isLastDdl() {
            return value != null && value.contains("ADD the_end");
        }
    }

    final List<Sent> theirs = new CopyOnWriteArrayList<>();
    final List<Sent> ours = new CopyOnWriteArrayList<>();

    private final TestServer server = TestServer.sharedWithGtids();
    private final String database = server.newDatabase();

    /** The CREATE TABLE of {@code t}, and then the INSERTs. */
    private final List<String> allTypes = List.of(resource("all-types.sql").split(";\n", -1));

    SideBySide() {
        assumeFalse(Set.of("5.7", "mariadb").contains(server.flavour()), "Debezium's MySQL connector needs 8.0");
    }

    /** Makes the table {@code t}, with two rows. */
    void createAllTypes() {
        execute(allTypes.get(0));
        insertAllTypes(0);
    }

    void insertAllTypes(int idsAfter) {
        allTypes.stream().skip(1).forEach(insert -> execute(insert.replace("${id}", String.valueOf(idsAfter))));
    }

    void execute(String... statements) {
        server.executeIn(
                database,
                Stream.concat(Stream.of("SET sql_mode = ''"), Stream.of(statements))
                        .toArray(String[]::new));
    }

    /** Lets both copy so many rows and then follow the changes, after which comes one ALTER TABLE. */
    void run(Path directory, String ourOptions, Map<String, String> theirOptions, int rows, Runnable changes)
            throws Exception {
        Properties settings = Engine.settings(server.port(), database, directory);
        settings.put("skipped.operations", "none");
        settings.putAll(theirOptions);
        try (TestCapture capture = new TestCapture(server, database, directory).with(ourOptions + "&includeDdl=true");
                Engine unused = new Engine(DebeziumEngine.create(Json.class)
                        .using(settings)
                        .notifying(event -> theirs.add(new Sent(event.key(), event.value())))
                        .build())) {
            capture.start(route -> route.from(capture.uri())
                    .process(exchange -> ours.add(new Sent(
                            exchange.getMessage().getHeader(MySqlCdcConstants.KEY, String.class),
                            exchange.getMessage().getBody(String.class)))));
            TestCapture.await(() -> theirRows().size() == rows && ours.size() == rows);
            changes.run();
            execute("ALTER TABLE t ADD the_end INT");
            TestCapture.await(() ->
                    theirs.stream().anyMatch(Sent::isLastDdl) && ours.stream().anyMatch(Sent::isLastDdl));
        }
    }

    List<Sent> theirRows() {
        return withOp(theirs);
    }

    List<Sent> ourRows() {
        return withOp(ours);
    }

    Sent theirLast() {
        return theirs.get(theirs.size() - 1);
    }

    Sent ourLast() {
        return ours.get(ours.size() - 1);
    }

    /** The events that are neither DDL nor tombstones. Copied rows come first, by table. */
    private static List<Sent> withOp(List<Sent> all) {
        return all.stream()
                .filter(sent -> !sent.op().isEmpty())
                .sorted(Comparator.comparing(
                        sent -> sent.op().equals("r")
                                ? sent.payload().at("/source/table").asText()
                                : null,
                        Comparator.nullsLast(Comparator.<String>naturalOrder())))
                .toList();
    }

    /** Adds each difference as {@code /path: theirs -> ours}. */
    static void compare(String path, JsonNode theirs, JsonNode ours, Set<String> differences) {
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

    static String resource(String name) {
        try (InputStream in = SideBySide.class.getResourceAsStream('/' + name)) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
