package io.github.camelcdc.mysql.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.camelcdc.mysql.MySqlCdcMessages;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.OutputFormat;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.log.LogComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows as records and beans, and single events as ChangeEvents. */
class RecordsTest extends CaptureTestBase {
    enum Status {
        NEW,
        IN_PROGRESS
    }

    record Order(
            long id,
            String customerName,
            boolean paid,
            Status status,
            double total,
            Set<Status> history,
            LocalDate day,
            LocalDateTime placed,
            OffsetDateTime changed,
            LocalTime opens,
            Year built,
            Optional<UUID> token,
            Integer missing) {}

    record Item(int id, String name) {}

    public static class Identified {
        long id;
    }

    public static class OrderBean extends Identified {
        private String customerName;
        transient String notStored = "kept";

        public OrderBean setCustomerName(String name) {
            customerName = name + '!';
            return this;
        }
    }

    public static final class Listener {
        final List<Item> items = Collections.synchronizedList(new ArrayList<>());

        public void on(Item item) {
            items.add(item);
        }
    }

    private final List<Object> seen = Collections.synchronizedList(new ArrayList<>());

    @Test
    void copiedAndChangedRowsBecomeRecordsAndBeansAcrossASchemaChange() throws Exception {
        sql("""
                CREATE TABLE t (ID INT PRIMARY KEY, ignored BLOB, customer_name TEXT, paid TINYINT(1), status ENUM('new', 'in progress'),
                  total DECIMAL(8, 2), history SET('new', 'in progress'), day DATE, placed DATETIME(3), changed TIMESTAMP NULL,
                  opens TIME, built YEAR, token BINARY(16), missing INT)""", """
                INSERT INTO t VALUES (1, 'x', 'Ada', 1, 'in progress', 19.90, 'new,in progress', '2025-01-31', '2025-01-31 12:30:00.5',
                  FROM_UNIXTIME(86400), '09:30', 1999, x'00000000000000010000000000000002', NULL)""");
        run(message -> {
            OrderBean bean = message.getBody(OrderBean.class);
            return List.of(message.getBody(Order.class), bean.id + bean.customerName + bean.notStored);
        });
        sql("ALTER TABLE t DROP ignored, ADD other INT FIRST, ADD last INT", "DELETE FROM t");
        capture.catchUp();

        Order order = new Order(
                1,
                "Ada",
                true,
                Status.IN_PROGRESS,
                19.9,
                Set.of(Status.values()),
                LocalDate.parse("2025-01-31"),
                LocalDateTime.parse("2025-01-31T12:30:00.5"),
                OffsetDateTime.parse("1970-01-02T00:00Z"),
                LocalTime.of(9, 30),
                Year.of(1999),
                Optional.of(new UUID(1, 2)),
                null);
        assertThat(seen).containsExactly(List.of(order, "1Ada!kept"), List.of(order, "1Ada!kept"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "batchSize=9"})
    void beanMethodTakesARecord(String options) throws Exception {
        createItems();
        Listener listener = new Listener();
        capture.with(options)
                .start(routes -> routes.from(capture.uri())
                        .split()
                        .body(ChangeEvent[].class)
                        .bean(listener));
        capture.catchUp();
        assertThat(listener.items).containsExactly(new Item(1, "kettle"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"JSON", "DEBEZIUM_WITH_SCHEMA"})
    void textBodiesBecomeRecordsToo(OutputFormat format) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            Listener listener = new Listener();
            RouteBuilder.addRoutes(context, routes -> {
                routes.from("direct:batch").split(routes.body()).to("direct:one");
                routes.from("direct:one").bean(listener);
            });
            context.start();
            ChangeEvent insert =
                    event("INSERT").after(Map.of("id", 1, "name", "kettle")).build();
            ChangeEvent delete =
                    event("DELETE").before(Map.of("id", 2, "name", "pot")).build();
            context.createProducerTemplate().send("direct:batch", MySqlCdcMessages.batch(format, insert, delete));
            Exchange exchange =
                    context.createProducerTemplate().send("direct:one", MySqlCdcMessages.single(format, insert));
            assertThat(listener.items)
                    .containsExactly(new Item(1, "kettle"), new Item(2, "pot"), new Item(1, "kettle"));

            exchange.getMessage().setBody("a reply");
            assertThat(exchange.getMessage().getBody(Item.class)).isNull();
            MySqlCdcMessages.single(format, delete).process(exchange);
            assertThat(exchange.getMessage().getBody(Item.class)).isEqualTo(new Item(2, "pot"));
        }
    }

    @Test
    void jacksonsConverterStillReadsEventsFromElsewhere() throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.getGlobalOptions().put("CamelJacksonEnableTypeConverter", "true");
            context.start();
            Message message = new DefaultExchange(context).getMessage();
            message.setBody("{\"operation\":\"TRUNCATE\",\"position\":\"p\",\"eventId\":\"e\",\"timestamp\":1}");
            assertThat(message.getMandatoryBody(ChangeEvent.class).operation()).isEqualTo("TRUNCATE");
        }
    }

    /** Has the name by which camel-kafka's component is recognized. */
    private static final class KafkaComponent extends LogComponent {}

    @Test
    void rowIsJsonForAKafkaComponentOfAnyName() throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.addComponent("cluster", new KafkaComponent());
            context.addComponent("kafkaesque", new LogComponent());
            RouteBuilder.addRoutes(context, routes -> {
                routes.from("direct:cluster").to("cluster:t").convertBodyTo(String.class);
                routes.from("direct:other").to("kafkaesque:t").convertBodyTo(String.class);
            });
            context.start();
            Processor insert = MySqlCdcMessages.single(
                    event("INSERT").after(Map.of("id", 1)).build());
            assertThat(Stream.of("direct:cluster", "direct:other")
                            .map(uri -> context.createProducerTemplate()
                                    .send(uri, insert)
                                    .getMessage()
                                    .getBody()))
                    .containsExactly("{\"id\":1}", "{id=1}");
        }
    }

    @Test
    void recordHasAStepsChangesToTheRow() throws Exception {
        createItems();
        Listener listener = new Listener();
        capture.start(routes -> routes.from(capture.uri())
                .process(exchange ->
                        exchange.getMessage().getBody(ChangeEvent.class).after().put("name", "pot"))
                .bean(listener));
        capture.catchUp();
        assertThat(listener.items).containsExactly(new Item(1, "pot"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "outputFormat=map",
                "outputFormat=json",
                "outputFormat=debezium",
                "outputFormat=map&batchSize=9",
                "outputFormat=json&batchSize=9"
            })
    void oneProcessorGetsEveryEventInEachFormatWithAndWithoutBatches(String options) throws Exception {
        createItems();
        boolean batches = options.contains("batchSize");
        capture.with(options + "&includeDdl=true&includeMarkers=true").start(routes -> {
            routes.from(capture.uri()).to(batches ? "direct:split" : "direct:one");
            routes.from("direct:split").split(routes.body()).to("direct:one");
            routes.from("direct:one").process(exchange -> {
                ChangeEvent event = exchange.getMessage().getBody(ChangeEvent.class);
                assertThat(exchange.getMessage().getBody(ChangeEvent[].class)).containsExactly(event);
                seen.add(event.operation()
                        + ' '
                        + event.key()
                        + ' '
                        + event.beforeAs(Item.class)
                        + ' '
                        + event.afterAs(Item.class)
                        + ' '
                        + (event.statement() != null));
            });
        });
        capture.catchUp();
        sql("UPDATE t SET name = 'pot'", "DELETE FROM t", "TRUNCATE t", "ALTER TABLE t ADD n INT");
        capture.catchUp();

        assertThat(seen)
                .containsSubsequence(
                        "READ {id=1} null Item[id=1, name=kettle] false",
                        "SNAPSHOT_COMPLETED null null null false",
                        "UPDATE {id=1} Item[id=1, name=kettle] Item[id=1, name=pot] false",
                        "DELETE {id=1} Item[id=1, name=pot] null false",
                        "TRUNCATE null null null false",
                        "DDL null null null true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAP", "JSON"})
    void simulatedEventsHaveTheHeadersAndBodiesOfRealOnes(OutputFormat format) throws Exception {
        createItems();
        capture.with("includeDdl=true&includeMarkers=true&outputFormat=" + format);
        run(Message::copy);
        List<Message> real = new ArrayList<>();
        sql(
                "INSERT INTO t VALUES (2, NULL)",
                "UPDATE t SET name = 'pot' WHERE id = 1",
                "DELETE FROM t WHERE id = 1",
                "TRUNCATE t",
                "ALTER TABLE t ADD n INT");
        capture.catchUp();
        seen.forEach(message -> real.add((Message) message));

        assertThat(real).hasSizeGreaterThanOrEqualTo(8).allSatisfy(message -> {
            Exchange simulated = new DefaultExchange(capture.context());
            MySqlCdcMessages.single(
                            format,
                            message.getBody(ChangeEvent.class).toBuilder().build())
                    .process(simulated);
            assertThat(simulated.getMessage().getHeaders()).isEqualTo(message.getHeaders());
            assertThat(simulated.getMessage().getBody()).isEqualTo(message.getBody());
        });
    }

    @Test
    void bodiesOfOthersAreLeftAloneAndDoNotSpoilOurs() throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            Exchange exchange = new DefaultExchange(context);
            Message message = exchange.getMessage();
            for (int round = 0; round < 2; round++) {
                message.removeHeaders("*");
                for (Object foreign : List.of(
                        "text",
                        new Object(),
                        new HashMap<>(Map.of("id", 1, "name", "x")),
                        new ArrayList<>(List.of("a")))) {
                    message.setBody(foreign);
                    assertThat(message.getBody(Item.class)).isNull();
                    assertThat(message.getBody(ChangeEvent.class)).isNull();
                    assertThat(message.getBody(String.class)).isEqualTo(foreign.toString());
                }
                ChangeEvent ddl = event("ddl").statement("DROP TABLE t").build();
                MySqlCdcMessages.single(ddl).process(exchange);
                assertThat(message.getMandatoryBody(ChangeEvent.class).statement())
                        .isEqualTo("DROP TABLE t");
                MySqlCdcMessages.batch(OutputFormat.JSON, ddl, ddl).process(exchange);
                assertThat(message.getBody(String.class))
                        .hasLineCount(2)
                        .startsWith("{")
                        .endsWith("}\n");
                exchange.getProperties().clear();
            }
        }
    }

    public static final class EventListener {
        public String on(ChangeEvent event) {
            return event.operation();
        }
    }

    @Test
    void beanMethodTakesAnEventAndJsonPathReadsAMarshalledBatch() throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            RouteBuilder.addRoutes(context, routes -> {
                routes.from("direct:bean").bean(new EventListener());
                routes.from("direct:bodiless")
                        .setBody(routes.bodyAs(ChangeEvent.class))
                        .to("direct:bean");
                routes.from("direct:ids").marshal().json().setBody().jsonpath("$[*].after.id");
            });
            context.start();
            BiFunction<String, Processor, Object> reply = (uri, sent) -> context.createProducerTemplate()
                    .send(uri, sent)
                    .getMessage()
                    .getBody();
            ChangeEvent insert = event("INSERT")
                    .after(Map.of("id", 1, "day", LocalDate.EPOCH))
                    .build();

            for (OutputFormat format : OutputFormat.values()) {
                assertThat(reply.apply("direct:bean", MySqlCdcMessages.single(format, insert)))
                        .isEqualTo("INSERT");
                assertThat(reply.apply(
                                "direct:bodiless",
                                MySqlCdcMessages.single(
                                        format, event("TRUNCATE").build())))
                        .isEqualTo("TRUNCATE");
            }
            for (OutputFormat format : List.of(OutputFormat.MAP, OutputFormat.JSON, OutputFormat.DEBEZIUM)) {
                assertThat(reply.apply("direct:ids", MySqlCdcMessages.batch(format, insert, insert)))
                        .isEqualTo(List.of(1, 1));
            }
            assertThat(reply.apply(
                            "direct:ids", exchange -> exchange.getMessage().setBody(List.of(insert))))
                    .isEqualTo(List.of(1));
        }
    }

    @Test
    void eventThatNoCaptureCouldSendIsRefused() {
        assertThatThrownBy(() -> event("UPSERT")).hasMessageContaining("Use one of [READ, INSERT");
        assertThatThrownBy(() -> MySqlCdcMessages.single(
                        event("UPDATE").after(Map.of("id", 1)).build()))
                .hasMessageContaining("Call before()");
    }

    record AnInt(int itemCount) {}

    record ALong(long itemCount) {}

    record ABoolean(boolean itemCount) {}

    record AFloat(float itemCount) {}

    record ADouble(double itemCount) {}

    record ADecimal(BigDecimal itemCount) {}

    record AStatus(Status itemCount) {}

    record ADate(LocalDate itemCount) {}

    record ATime(LocalTime itemCount) {}

    record AList(List<String> itemCount) {}

    record AnInstant(Instant itemCount) {}

    static Stream<Arguments> fitting() {
        return Stream.of(
                arguments(7L, new AnInt(7)),
                arguments(new BigDecimal("7.00"), new AnInt(7)),
                arguments(BigInteger.valueOf(Long.MAX_VALUE), new ALong(Long.MAX_VALUE)),
                arguments(true, new AnInt(1)),
                arguments(true, new ABoolean(true)),
                arguments(0, new ABoolean(false)),
                arguments(0.5, new AFloat(0.5f)),
                arguments(1.1f, new ADouble(1.1f)),
                arguments(1L << 53, new ADouble(0x1p53)),
                arguments(0.1, new ADecimal(new BigDecimal("0.1"))),
                arguments("In-Progress", new AStatus(Status.IN_PROGRESS)));
    }

    @ParameterizedTest
    @MethodSource("fitting")
    void valueConvertsWhereNothingIsLost(Object value, Object expected) {
        assertThat(event("READ").after(Map.of("item_count", value)).build().afterAs(expected.getClass()))
                .isEqualTo(expected);
    }

    static Stream<Arguments> unfit() {
        return Stream.of(
                arguments(null, AnInt.class),
                arguments(1L << 31, AnInt.class),
                arguments(new BigDecimal("7.01"), AnInt.class),
                arguments("secret", AnInt.class),
                arguments(BigInteger.ONE.shiftLeft(63), ALong.class),
                arguments(5, ABoolean.class),
                arguments(0.1, AFloat.class),
                arguments((1L << 53) + 1, ADouble.class),
                arguments(new BigDecimal("0.12345678901234567891"), ADouble.class),
                arguments("secret", AStatus.class),
                arguments("[\"secret\", \"b\"]", AList.class),
                arguments("0000-00-00", ADate.class),
                arguments(LocalDateTime.parse("2025-01-31T12:30"), ADate.class),
                arguments(LocalDateTime.parse("2025-01-31T12:30"), AnInstant.class),
                arguments(Duration.ofHours(24), ATime.class));
    }

    @ParameterizedTest
    @MethodSource("unfit")
    void valueThatDoesNotFitIsAnErrorThatNamesColumnAndComponent(Object value, Class<?> type) {
        ChangeEvent event = event("READ")
                .after(Collections.singletonMap("item_count", value))
                .build();
        assertThatThrownBy(() -> event.afterAs(type))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("item_count", "itemCount", type.getName(), event.eventId())
                .hasMessageNotContaining("secret");
    }

    @Test
    void componentNeedsExactlyOneColumn() {
        assertThatThrownBy(() -> event("READ").after(Map.of("id", 1)).build().afterAs(Item.class))
                .hasMessageContainingAll("no column for \"String name\"", "[id]");
        assertThatThrownBy(() -> event("READ")
                        .after(Map.of("item_count", 1, "itemcount", 2))
                        .build()
                        .afterAs(AnInt.class))
                .hasMessageContaining("exact name");
    }

    private static ChangeEvent.Builder event(String operation) {
        return ChangeEvent.builder().operation(operation).database("shop").table("t");
    }

    private void createItems() {
        sql("CREATE TABLE t (id INT PRIMARY KEY, name TEXT)", "INSERT INTO t VALUES (1, 'kettle')");
    }

    private void run(Function<Message, Object> step) throws Exception {
        capture.with("onRouteFailure=stop")
                .start(routes ->
                        routes.from(capture.uri()).process(exchange -> seen.add(step.apply(exchange.getMessage()))));
        capture.catchUp();
    }
}
