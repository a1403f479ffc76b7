package io.github.camelcdc.mysql.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.mysql.cj.jdbc.MysqlDataSource;
import com.sun.net.httpserver.HttpServer;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.Oracle;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Camel's usual endpoints take our bodies as they are, or the capture stops and says what to set. */
class UsualEndpointsTest extends CaptureTestBase {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String TEXT = "a\"é\n😀";

    private static final String COLUMNS = """
            id INT PRIMARY KEY, parent INT, tiny TINYINT(1), big BIGINT UNSIGNED, total DECIMAL(30, 2), flt FLOAT, dbl DOUBLE,
            bit1 BIT(1), bit9 BIT(9), yr YEAR, day DATE, took TIME(3), placed DATETIME(6), paid TIMESTAMP NULL,
            txt TEXT CHARACTER SET utf8mb4, bin VARBINARY(4), enm ENUM('a'), st SET('x', 'y'), doc JSON, pnt POINT, nothing INT""";

    private static final String VALUES = """
            1, 5, 18446744073709551615, 19.90, 1.5, 0.1, 1, 258, 2155, '2025-01-31', '30:00:00', '2025-01-31 12:30:00.000001',
            FROM_UNIXTIME(86400), 'a"é\\n😀', x'00ff', 'a', 'x,y', '{"a": 1}', POINT(1, 2), NULL""";

    private final List<String> posted = Collections.synchronizedList(new ArrayList<>());
    private final List<String> marshalled = Collections.synchronizedList(new ArrayList<>());
    private final List<Object> found = Collections.synchronizedList(new ArrayList<>());

    record Narrow(byte yr) {}

    record Whole(int id) {}

    @BeforeEach
    void createTables() {
        sql(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "INSERT INTO p VALUES (1)",
                "CREATE TABLE t (" + COLUMNS
                        + ", FOREIGN KEY (parent) REFERENCES p (id) ON UPDATE CASCADE ON DELETE CASCADE)",
                "CREATE TABLE sink (" + COLUMNS + ")",
                "INSERT INTO t VALUES (1, " + VALUES + "), (2, " + VALUES + ")");
        MysqlDataSource sink = new MysqlDataSource();
        sink.setUrl(server.jdbcUrl(database));
        capture.bean("sink", sink).with("tables=" + database + ".t&includeDdl=true");
    }

    @ParameterizedTest
    @CsvSource({"map, 1", "map, 9", "json, 1", "json, 9", "debezium, 1", "debezium, 9", "debeziumWithSchema, 9"})
    void fileHttpLogAndJacksonTakeEveryEvent(String format, int batchSize) throws Exception {
        boolean bareRows = format.equals("map") && batchSize == 1;
        String http = "http://127.0.0.1:" + startHttpServer() + "/events";
        String file = "file:" + directory + "?fileName=out.jsonl&fileExist=Append&charset=UTF-8"
                + (batchSize == 1 ? "&appendChars=\\n" : "");
        capture.with("onRouteFailure=stop&outputFormat=" + format + "&batchSize=" + batchSize)
                .start(routes -> {
                    routes.from(capture.uri())
                            .multicast()
                            .stopOnException()
                            .to("log:events?showAll=true&level=WARN", "direct:file", http, "direct:marshal");
                    routes.from("direct:file").filter(routes.body().isNotNull()).to(file);
                    routes.from("direct:marshal")
                            .marshal()
                            .json()
                            .process(exchange ->
                                    marshalled.add(exchange.getMessage().getBody(String.class)));
                });
        capture.catchUp();
        sql(
                "DELETE FROM t WHERE id = 2",
                "UPDATE p SET id = 2",
                "DELETE FROM p",
                "TRUNCATE t",
                "ALTER TABLE t ADD n INT");
        capture.catchUp();

        List<String> lines = Files.readAllLines(directory.resolve("out.jsonl"));
        assertThat(posted.stream().flatMap(String::lines)).containsExactlyElementsOf(lines);
        assertThat(lines.get(lines.size() - 1)).contains("ALTER TABLE t");
        JsonNode first = JSON.readTree(lines.get(0));
        JsonNode row = bareRows ? first : first.at(first.has("payload") ? "/payload/after" : "/after");
        assertThat(row.get("txt").asText()).isEqualTo(TEXT);
        assertThat(row).hasSize(21);
        if (!format.startsWith("debezium")) {
            assertThat(row.toString())
                    .contains(
                            "\"big\":18446744073709551615,\"total\":\"19.90\"",
                            "\"bin\":\"AP8=\"",
                            "\"took\":\"30:00:00.000\",\"placed\":\"2025-01-31T12:30:00.000001\",\"paid\":\"1970-01-02T00:00:00Z\"");
        }
        if (!bareRows) {
            assertThat(lines)
                    .hasSize(Math.toIntExact(capture.status().counts().values().stream()
                            .mapToLong(n -> n)
                            .sum()));
        }
        if (format.equals("map")) {
            assertThat(marshalled.get(0))
                    .contains(
                            "\"total\":19.90",
                            "\"day\":\"2025-01-31\",\"took\":\"PT30H\",\"placed\":\"2025-01-31T12:30:00.000001\",\"paid\":\"1970-01-02T00:00:00Z\"");
        } else if (batchSize > 1) {
            assertThat(JSON.readTree(marshalled.get(0)).get(0)).isEqualTo(JSON.readTree(lines.get(0)));
        }
        assertThat(logs.text()).contains("Exchange[", "ALTER TABLE t");
    }

    @ParameterizedTest
    @CsvSource({
        "map, 1, $.txt",
        "map, 9, $.after.txt",
        "json, 1, $.after.txt",
        "json, 9, $.after.txt",
        "debezium, 1, $.after.txt",
        "debeziumWithSchema, 9, $.payload.after.txt"
    })
    void jsonPathReadsAnEvent(String format, int batchSize, String path) throws Exception {
        capture.with("outputFormat=" + format + "&batchSize=" + batchSize).start(routes -> {
            routes.from(capture.uri()).to(batchSize == 1 ? "direct:one" : "direct:split");
            routes.from("direct:split").split(routes.body()).to("direct:one");
            routes.from("direct:one")
                    .setBody()
                    .jsonpath(path)
                    .process(exchange -> found.add(exchange.getMessage().getBody()));
        });
        capture.catchUp();
        assertThat(found).containsExactly(TEXT, TEXT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sqlWritesEveryTypeFromNamedParameters(boolean batches) throws Exception {
        List<Map<String, Object>> rows = Oracle.rows(server, database, "t");
        String parameters =
                rows.get(0).keySet().stream().map(name -> ":#" + name).collect(Collectors.joining(", "));
        MysqlDataSource sink = new MysqlDataSource();
        sink.setUrl(server.jdbcUrl(database) + "&connectionTimeZone=UTC&forceConnectionTimeZoneToSession=true");
        capture.bean("sink", sink)
                .with("onRouteFailure=stop&batchSize=" + (batches ? 9 : 1))
                .start(routes -> routes.from(capture.uri())
                        .to("sql:REPLACE INTO sink VALUES (" + parameters + ")?dataSource=#sink&batch=" + batches));
        capture.catchUp();
        assertThat(Oracle.rows(server, database, "sink"))
                .usingRecursiveComparison()
                .isEqualTo(rows);
    }

    static Stream<Arguments> unsuitable() {
        String sql = "sql:DELETE FROM sink WHERE id = :#id?dataSource=#sink";
        return Stream.of(
                step("", "TRUNCATE t", route -> route.to("file:{{directory}}"), "Set outputFormat=json"),
                step("outputFormat=json", "DO 0", route -> route.to(sql), "Set outputFormat=map"),
                step("batchSize=9", "DO 0", route -> route.to(sql), "set batch=true"),
                step("", "TRUNCATE t", route -> route.to(sql), "A TRUNCATE event has no whole row"),
                step("batchSize=9", "DO 0", route -> route.setBody().jsonpath("$.after.id"), "split(body())"),
                step("", "TRUNCATE t", route -> route.setBody().jsonpath("$.id"), "A TRUNCATE event has no whole row"),
                step("outputFormat=json", "DO 0", route -> route.convertBodyTo(Narrow.class), "does not fit"),
                step("batchSize=9", "DO 0", route -> route.convertBodyTo(Whole.class), "ask for ChangeEvent[]"),
                step(
                        "",
                        "ALTER TABLE t ADD n INT",
                        route -> route.convertBodyTo(Whole.class),
                        "A DDL event has no whole row"),
                step(
                        "",
                        "DO 0",
                        route -> route.convertBodyTo(Narrow.class),
                        "column yr has a value of type Integer, which does not fit \"byte yr\""));
    }

    private static Arguments step(String options, String statement, Consumer<RouteDefinition> step, String advice) {
        return arguments(options, statement, step, advice);
    }

    @ParameterizedTest
    @MethodSource("unsuitable")
    void stepThatCanNeverTakeTheBodyStopsTheCaptureAndNamesTheFix(
            String options, String statement, Consumer<RouteDefinition> step, String advice) throws Exception {
        capture.with(options).start(routes -> {
            routes.getContext().getPropertiesComponent().addInitialProperty("directory", directory.toString());
            step.accept(routes.from(capture.uri()));
        });
        capture.awaitStatus(status -> status.caughtUp() || status.lastError() != null);
        sql(statement);

        assertThat(capture.awaitFailure())
                .contains(advice, "no retry can succeed")
                .doesNotContain("19.90");
        assertThat(capture.status().failingEvents()).isNotEmpty();
    }

    @Test
    void failedConversionOfAStepsOwnBodyIsRetried() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        capture.start(routes -> routes.from(capture.uri())
                .setBody(exchange -> attempts.incrementAndGet() == 1 ? "a reply" : new Whole(1))
                .convertBodyTo(Whole.class));
        capture.catchUp();
        assertThat(attempts).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"onException", "jsonpath", "sql"})
    void failureThatFollowsFromASinkBeingDownIsRetried(String where) throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        capture.start(routes -> {
            routes.onException(IOException.class).convertBodyTo(Narrow.class);
            RouteDefinition route = routes.from(capture.uri()).process(exchange -> {
                if (attempts.incrementAndGet() > 1) {
                    exchange.getMessage().setHeader("reply", "{\"id\":1}");
                } else if (where.equals("onException")) {
                    throw new IOException("Connection refused");
                } else if (where.equals("jsonpath")) {
                    exchange.getMessage().setHeader("reply", "{}");
                }
            });
            if (where.equals("sql")) {
                route.to("sql:DELETE FROM sink WHERE txt = :#reply?dataSource=#sink");
            } else {
                route.setBody(routes.expression()
                        .jsonpath("$.id")
                        .source("header:reply")
                        .end());
            }
        });
        capture.catchUp();
        assertThat(attempts).hasValue(3);
    }

    private int startHttpServer() throws IOException {
        HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/events", request -> {
            posted.add(new String(request.getRequestBody().readAllBytes(), UTF_8));
            request.sendResponseHeaders(204, -1);
            request.close();
        });
        http.start();
        closeLater((AutoCloseable) () -> http.stop(0));
        return http.getAddress().getPort();
    }
}
