package io.github.camelcdc.mysql.route;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Message;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The text formats. The benchmark module compares the {@code debezium} one with Debezium's own output. */
class OutputFormatTest {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final String EXTREMES = """
            INSERT INTO t VALUES (%d, 18446744073709551615, -12345678901234567890.0000000010, 1.2345678, 0.1e0 + 0.2e0,
              b'1', b'100000010', '1000-01-01', '2024-02-29 10:00:00.000001', '2024-02-29 10:00:00', '2038-01-19 03:14:07.12',
              '-838:59:58.000001', '0000-00-00', 'a"\\n\uD83D\uDE00', x'00ff', NULL)""";

    private final TestServer server = TestServer.sharedWithGtids();
    private final String database = server.newDatabase();
    private final List<Message> messages = new CopyOnWriteArrayList<>();
    private TestCapture capture;

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        capture.close();
    }

    @Test
    void jsonKeepsEveryDigitInTheCopyAndInTheStream() throws Exception {
        assertThat(extremesIn("json"))
                .hasSize(2)
                .allSatisfy(body -> assertThat(body).contains("""
                "big":18446744073709551615,"exact":"-12345678901234567890.0000000010","f":1.2345678,\
                "d":0.30000000000000004,"flag":true,"bits":"AQI=","day":"1000-01-01",\
                "micro":"2024-02-29T10:00:00.000001","whole":"2024-02-29T10:00:00","stamp":"2038-01-19T03:14:07.120Z",\
                "span":"-838:59:58.000001","zero":"0000-00-00","words":"a\\"\\n\uD83D\uDE00","bytes":"AP8=","nothing":null}"""));
    }

    @Test
    void debeziumEncodesValuesAsDebeziumDoes() throws Exception {
        assertThat(extremesIn("debezium"))
                .hasSize(2)
                .allSatisfy(body -> assertThat(body)
                        .contains("\"big\":-1,", "\"bits\":\"AgE=\",\"day\":-354285,\"micro\":1709200800000001,")
                        .contains("\"whole\":1709200800000,", "\"span\":-3020398000001,\"zero\":null,"));
    }

    @Test
    void aJsonEventSaysAllThatItsHeadersSay() throws Exception {
        everyOperationIn("json");

        assertThat(messages)
                .extracting(message -> parse(message).get("operation").asText())
                .containsExactly(
                        "READ", "TABLE_COPIED", "SNAPSHOT_COMPLETED", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "DDL");
        for (Message message : messages) {
            JsonNode event = parse(message);
            assertThat(event).hasSize(12);
            assertThat(event.get("database").textValue()).isEqualTo(message.getHeader(MySqlCdcConstants.DATABASE));
            assertThat(event.get("table").textValue()).isEqualTo(message.getHeader(MySqlCdcConstants.TABLE));
            assertThat(event.get("chunk").numberValue()).isEqualTo(message.getHeader(MySqlCdcConstants.CHUNK));
            assertThat(event.get("position").textValue()).isEqualTo(message.getHeader(MySqlCdcConstants.POSITION));
            assertThat(event.get("gtid").textValue()).isEqualTo(message.getHeader(MySqlCdcConstants.GTID));
            assertThat(event.get("eventId").textValue()).isEqualTo(message.getHeader(MySqlCdcConstants.EVENT_ID));
            assertThat(event.get("timestamp").longValue()).isEqualTo(message.getMessageTimestamp());
            assertThat(event.get("key").toString()).isEqualTo(String.valueOf(message.getHeader(MySqlCdcConstants.KEY)));
        }
        assertThat(messages.get(4).getBody(String.class))
                .contains("\"key\":{\"id\":2},\"before\":{\"id\":2,\"v\":20},\"after\":{\"id\":2,\"v\":21}");
        assertThat(messages.get(5).getBody(String.class)).contains("\"before\":{\"id\":2,\"v\":21},\"after\":null");
        assertThat(parse(messages.get(7)).get("statement").asText()).isEqualTo("ALTER TABLE t ADD w INT");
    }

    @Test
    void debeziumHasAFormForEveryOperation() throws Exception {
        everyOperationIn("debezium");

        assertThat(messages)
                .extracting(message -> parse(message).path("op").asText())
                .containsExactly("r", "m", "m", "c", "u", "d", "t", "");
        assertThat(parse(messages.get(2)).get("marker").asText()).isEqualTo("SNAPSHOT_COMPLETED");
        assertThat(parse(messages.get(7)).get("ddl").asText()).isEqualTo("ALTER TABLE t ADD w INT");
    }

    @Test
    void debeziumWithSchemaDescribesEachFieldOfEveryOperation() throws Exception {
        everyOperationIn("debeziumWithSchema");

        assertThat(messages)
                .extracting(message -> parse(message).at("/payload/op").asText())
                .containsExactly("r", "m", "m", "c", "u", "d", "t", "");
        assertThat(messages)
                .map(OutputFormatTest::parse)
                .allSatisfy(body -> assertThat(body.at("/schema/fields"))
                        .map(field -> field.get("field").asText())
                        .containsExactlyElementsOf(body.get("payload")::fieldNames));
        assertThat(parse(messages.get(6)).get("schema"))
                .isEqualTo(parse(messages.get(0)).get("schema"));
        assertThat(messages.get(5).getHeader(MySqlCdcConstants.KEY))
                .isEqualTo(
                        "{'schema':{'type':'struct','fields':[{'type':'int32','optional':false,'field':'id'}],'optional':false,'name':'test.%s.t.Key'},'payload':{'id':2}}"
                                .replace('\'', '"')
                                .formatted(database));
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "debezium"})
    void aBinaryKeyHasOneTextAndExcludedColumnsStayOut(String format) throws Exception {
        sql(
                "CREATE TABLE t (a INT, b BINARY(2), secret TEXT, PRIMARY KEY (b, a))",
                "INSERT INTO t VALUES (1, x'ff', 'hidden')");
        start("outputFormat=" + format + "&excludeColumns=" + database + ".t.secret");
        sql("UPDATE t SET secret = 'hidden too'", "DELETE FROM t");
        capture.catchUp();

        assertThat(messages).hasSize(3).allSatisfy(message -> {
            assertThat(message.getHeader(MySqlCdcConstants.KEY)).isEqualTo("{\"b\":\"/wA=\",\"a\":1}");
            assertThat(message.getBody(String.class)).doesNotContain("secret", "hidden");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "debezium", "debeziumWithSchema"})
    void aBatchIsAListOfTexts(String format) throws Exception {
        sql("CREATE TABLE t (id INT PRIMARY KEY, day DATE NOT NULL)");
        start("outputFormat=" + format + "&batchSize=2&batchTimeout=5s&invalidDates=null");
        sql("INSERT INTO t VALUES (1, '0000-00-00'), (2, '2023-00-01')");
        TestCapture.await(() -> !messages.isEmpty());

        List<?> batch = messages.get(0).getBody(List.class);
        assertThat(batch).hasSize(2);
        assertThat((String) batch.get(1)).contains("\"after\":{\"id\":2,\"day\":null}");
    }

    private List<String> extremesIn(String format) throws Exception {
        sql("""
                CREATE TABLE t (id INT PRIMARY KEY, big BIGINT UNSIGNED, exact DECIMAL(30, 10), f FLOAT, d DOUBLE,
                  flag BIT(1), bits BIT(9), day DATE, micro DATETIME(6), whole DATETIME, stamp TIMESTAMP(3) NULL,
                  span TIME(6), zero DATE, words TEXT, bytes BLOB, nothing INT)""", EXTREMES.formatted(1));
        start("outputFormat=" + format);
        sql(EXTREMES.formatted(2));
        capture.catchUp();
        return messages.stream().map(message -> message.getBody(String.class)).toList();
    }

    private void everyOperationIn(String format) throws Exception {
        sql("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 10)");
        start("outputFormat=" + format + "&includeDdl=true&includeMarkers=true");
        TestCapture.await(() -> messages.size() == 3);
        sql(
                "INSERT INTO t VALUES (2, 20)",
                "UPDATE t SET v = 21 WHERE id = 2",
                "DELETE FROM t WHERE id = 2",
                "TRUNCATE TABLE t",
                "ALTER TABLE t ADD w INT");
        capture.catchUp();
    }

    private void start(String options) throws Exception {
        capture = new TestCapture(server, database, directory).with(options);
        capture.start(route -> route.from(capture.uri())
                .process(exchange -> messages.add(exchange.copy().getMessage())));
        capture.catchUp();
    }

    private void sql(String... statements) {
        String[] all = new String[statements.length + 1];
        all[0] = "SET sql_mode = '', time_zone = '+00:00'";
        System.arraycopy(statements, 0, all, 1, statements.length);
        server.executeIn(database, all);
    }

    private static JsonNode parse(Message message) {
        try {
            return MAPPER.readTree(message.getBody(String.class));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
