package io.github.camelcdc.examples.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.testing.Oracle;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.camel.component.jackson.JacksonDataFormat;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Camel users do with any exchange works on ours. Each test sees a READ and then an INSERT. */
class ExchangeTest {
    private static final String ROW_AS_JSON = "{\"id\":1,\"email\":\"ada@example.com\",\"total\":19.90,"
            + "\"day\":\"2025-01-31\",\"placed\":\"2025-01-31T12:30:00\",\"paid\":\"2025-01-31T06:45:00Z\",\"took\":\"PT1H30M\"}";

    private final TestServer server = TestServer.shared();
    private final String database = server.newDatabase();
    private TestCapture capture;

    @TempDir
    Path directory;

    @BeforeEach
    void makeTable() {
        server.executeIn(database, """
                CREATE TABLE orders (id INT PRIMARY KEY, email VARCHAR(80), total DECIMAL(8, 2),
                  day DATE, placed DATETIME, paid TIMESTAMP NULL, took TIME)""");
        insert(1);
        capture = new TestCapture(server, database, directory).with("tables", database + ".orders");
    }

    @AfterEach
    void stop() {
        capture.close();
    }

    @Test
    void simpleLanguageReadsColumnsAndTheKey() throws Exception {
        assertThat(bodies(route -> route.setBody()
                        .simple("Order ${body[id]} of ${body[email]}, key ${header.CamelMySqlCdcKey[id]}")))
                .containsExactly("Order 1 of ada@example.com, key 1", "Order 2 of ada@example.com, key 2");
    }

    @Test
    @SuppressWarnings("unchecked")
    void bodyMapCanBeChanged() throws Exception {
        assertThat(bodies(route -> route.process(exchange -> {
                    Map<String, Object> row = exchange.getMessage().getBody(Map.class);
                    row.remove("email");
                    row.put("currency", "EUR");
                })))
                .hasSize(2)
                .allSatisfy(body ->
                        assertThat(body).contains("total=19.90", "currency=EUR").doesNotContain("email"));
    }

    @Test
    void sqlComponentTakesNamedParametersFromTheBody() throws Exception {
        server.executeIn(database, "CREATE TABLE report (id INT PRIMARY KEY, total DECIMAL(8, 2), placed DATETIME)");
        MysqlDataSource reports = new MysqlDataSource();
        reports.setUrl(server.jdbcUrl(database));
        capture.bean("reports", reports);

        bodies(route -> route.to(
                "sql:REPLACE INTO report (id, total, placed) VALUES (:#id, :#total, :#placed)?dataSource=#reports"));

        assertThat(Oracle.rows(server, database, "report"))
                .map(Object::toString)
                .containsExactlyInAnyOrder(
                        "{id=1, total=19.90, placed=2025-01-31T12:30}", "{id=2, total=19.90, placed=2025-01-31T12:30}");
    }

    @Test
    void idempotentConsumerDropsChangesThatComeAgain() throws Exception {
        IdempotentRepository seen = new MemoryIdempotentRepository() {
            @Override
            protected void doStop() {} // Keeps its content, as a durable repository does.
        };
        UnaryOperator<ProcessorDefinition<?>> once = route ->
                route.idempotentConsumer().header(MySqlCdcConstants.EVENT_ID).idempotentRepository(seen);
        Path checkpoint = directory.resolve("test.json");
        assertThat(run(once)).hasSize(1);
        capture.stop();
        String beforeTheInsert = Files.readString(checkpoint);
        insert(2);
        assertThat(run(once)).hasSize(1);
        capture.stop();

        Files.writeString(checkpoint, beforeTheInsert);
        insert(3);

        assertThat(run(once)).singleElement().asString().contains("id=3");
        assertThat(capture.status().counts()).containsEntry("INSERT", 2L);
    }

    @Test
    void jacksonMarshalsRowsWithDatesAndTimes() throws Exception {
        assertThat(bodies(route -> route.marshal().json())).hasSize(2).startsWith(ROW_AS_JSON);
    }

    @Test
    void jacksonWithItsOwnTimeModuleWritesTheSame() throws Exception {
        assertThat(bodies(route -> route.marshal(json()))).hasSize(2).startsWith(ROW_AS_JSON);
    }

    @Test
    void jacksonMarshalsBatches() throws Exception {
        capture.with("batchSize=100");
        assertThat(bodies(route -> route.marshal().json()).get(0))
                .startsWith("[{\"operation\":\"READ\"")
                .contains("\"key\":{\"id\":1}", "\"after\":" + ROW_AS_JSON);
    }

    private static JacksonDataFormat json() {
        JacksonDataFormat json = new JacksonDataFormat();
        json.setModuleClassNames("com.fasterxml.jackson.datatype.jsr310.JavaTimeModule");
        json.setDisableFeatures("WRITE_DATES_AS_TIMESTAMPS,WRITE_DURATIONS_AS_TIMESTAMPS");
        return json;
    }

    private void insert(int id) {
        server.executeIn(
                database,
                "INSERT INTO orders VALUES (" + id
                        + ", 'ada@example.com', 19.90, '2025-01-31', '2025-01-31 12:30', '2025-01-31 12:30', '01:30')");
    }

    private List<String> bodies(UnaryOperator<ProcessorDefinition<?>> steps) throws Exception {
        run(steps);
        insert(2);
        return received();
    }

    private List<String> run(UnaryOperator<ProcessorDefinition<?>> steps) throws Exception {
        capture.with("onRouteFailure=stop")
                .start(routes -> steps.apply(routes.from(capture.uri()))
                        .convertBodyTo(String.class)
                        .to("mock:end"));
        return received();
    }

    private List<String> received() {
        capture.catchUp();
        return capture.context().getEndpoint("mock:end", MockEndpoint.class).getExchanges().stream()
                .map(exchange -> exchange.getMessage().getBody(String.class))
                .toList();
    }
}
