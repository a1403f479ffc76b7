package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.TableDefinition;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.awaitility.Awaitility;

/** A route from a {@code mysql-cdc:} URI into a {@link Replica}, which can be stopped and started again. */
public final class TestCapture implements AutoCloseable {
    public static final String ROUTE = "capture";
    public static final String APPLY = "mysql-cdc:test?action=apply";
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** Runs in the route before an event is applied; it may block or throw. */
    public interface Step {
        void accept(ChangeEvent event) throws Exception;
    }

    public final Replica replica = new Replica();
    public final Pauses pauses = new Pauses();
    public final Path directory;

    private final TestServer server;
    private final String database;
    private final Map<String, String> options = new LinkedHashMap<>();
    private final Map<String, Object> beans = new HashMap<>();
    private final List<ChangeEvent> events = Collections.synchronizedList(new ArrayList<>());
    private volatile Step step = event -> {};
    private String name = "test";
    private boolean applies;
    private CamelContext context;
    private ProducerTemplate template;

    /** Captures all of a database as root, until {@link #with} says otherwise. */
    public TestCapture(TestServer server, String database, Path directory) {
        this.server = server;
        this.database = database;
        this.directory = directory;
        with("host=127.0.0.1&port=" + server.port() + "&username=root&sslMode=DISABLED&tables=" + database + ".*");
        options.put("checkpointDirectory", directory.toString());
    }

    /** Sets options, given as in a URI. */
    public TestCapture with(String query) {
        for (String option : query.isEmpty() ? new String[0] : query.split("&", -1)) {
            String[] parts = option.split("=", 2);
            options.put(parts[0], parts[1]);
        }
        return this;
    }

    /** Sets one option to a text that may hold an ampersand, or removes it for null. */
    public TestCapture with(String name, String value) {
        options.compute(name, (unused, old) -> value);
        return this;
    }

    /** Makes the route end in {@code action=apply}. */
    public TestCapture into(TestTarget target) {
        applies = true;
        return with("checkpointDirectory", null).with(target.options(database));
    }

    public TestCapture bean(String name, Object bean) {
        beans.put(name, bean);
        return this;
    }

    public TestCapture onEvent(Step each) {
        step = each;
        return this;
    }

    public TestCapture named(String captureName) {
        name = captureName;
        return this;
    }

    private String action(String action) {
        return "mysql-cdc:" + name + "?action=" + action;
    }

    public String uri() {
        return options.entrySet().stream()
                .map(Object::toString)
                .collect(Collectors.joining("&", "mysql-cdc:" + name + '?', ""));
    }

    public TestCapture start() throws Exception {
        return start(route -> {
            if (applies) {
                route.from(uri()).routeId(ROUTE).process(this::observe).to(action("apply"));
            } else {
                route.from(uri()).routeId(ROUTE).process(this::receive);
            }
        });
    }

    /** Starts routes of the caller's own, which may end in {@link #receive}. */
    public TestCapture start(LambdaRouteBuilder routes) throws Exception {
        context = new DefaultCamelContext();
        beans.forEach(context.getRegistry()::bind);
        context.getRegistry().bind(PausePoints.BEAN, pauses);
        RouteBuilder.addRoutes(context, routes);
        context.start();
        template = context.createProducerTemplate();
        return this;
    }

    public CamelContext context() {
        return context;
    }

    public void stop() {
        if (context != null) {
            context.stop();
        }
    }

    public void restart() throws Exception {
        stop();
        start();
    }

    public CaptureStatus status() {
        return template.requestBody(action("status"), null, CaptureStatus.class);
    }

    public Object snapshot(Object tables) {
        return template.requestBody(action("snapshot"), tables);
    }

    public Object refresh(Object rows) {
        return template.requestBody(action("refresh"), rows);
    }

    public void skip(String eventId) {
        template.requestBody(action("skip"), eventId);
    }

    public CaptureStatus awaitStatus(Predicate<CaptureStatus> condition) {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .until(this::status, condition);
    }

    /** Waits until the route has all that is committed. */
    public void catchUp() {
        CaptureStatus status = awaitStatus(each -> each.caughtUp() || each.phase() == CaptureStatus.Phase.FAILED);
        assertThat(status.caughtUp()).as(status.lastError()).isTrue();
    }

    /** Waits for the capture to fail, and returns its message. */
    public String awaitFailure() {
        return awaitStatus(status -> status.phase() == CaptureStatus.Phase.FAILED)
                .lastError();
    }

    public static void await(BooleanSupplier condition) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(condition::getAsBoolean);
    }

    /** The sink ends equal to the source. */
    public void assertConverges() {
        catchUp();
        replica.assertEquals(server, database);
    }

    /** The sink ends equal to the source, and every event followed from the one before. */
    public void assertExact() {
        catchUp();
        assertThat(replica.faults()).isEmpty();
        replica.assertEquals(server, database);
    }

    public List<ChangeEvent> events() {
        return List.copyOf(events);
    }

    public List<ChangeEvent> events(String operation) {
        return events().stream()
                .filter(event -> event.operation().equals(operation))
                .toList();
    }

    public List<String> operations() {
        return events().stream().map(ChangeEvent::operation).toList();
    }

    public int count() {
        return events.size();
    }

    /** Runs the step on each event and notes them, without a replica. */
    public void observe(Exchange exchange) throws Exception {
        List<ChangeEvent> batch = eventsOf(exchange.getMessage());
        for (ChangeEvent event : batch) {
            step.accept(event);
        }
        events.addAll(batch);
    }

    public void receive(Exchange exchange) throws Exception {
        List<ChangeEvent> batch = eventsOf(exchange.getMessage());
        for (ChangeEvent event : batch) {
            step.accept(event);
        }
        batch.forEach(replica::apply);
        events.addAll(batch);
    }

    @SuppressWarnings("unchecked")
    public static List<ChangeEvent> eventsOf(Message message) {
        Object body = message.getBody();
        if (body instanceof List<?> batch) {
            return (List<ChangeEvent>) batch;
        }
        String operation = message.getHeader(MySqlCdcConstants.OPERATION, String.class);
        Map<String, Object> row = body instanceof Map<?, ?> map ? (Map<String, Object>) map : null;
        boolean deleted = operation.equals("DELETE");
        return List.of(new ChangeEvent(
                operation,
                (String) message.getHeader(MySqlCdcConstants.DATABASE),
                (String) message.getHeader(MySqlCdcConstants.TABLE),
                (Map<String, Object>) message.getHeader(MySqlCdcConstants.KEY),
                deleted ? row : (Map<String, Object>) message.getHeader(MySqlCdcConstants.BEFORE),
                deleted ? null : row,
                body instanceof String statement ? statement : null,
                (Integer) message.getHeader(MySqlCdcConstants.CHUNK),
                (String) message.getHeader(MySqlCdcConstants.POSITION),
                (String) message.getHeader(MySqlCdcConstants.GTID),
                (String) message.getHeader(MySqlCdcConstants.EVENT_ID),
                message.getMessageTimestamp(),
                (String) message.getHeader(MySqlCdcConstants.TRANSACTION_ID),
                (TableDefinition) message.getHeader(MySqlCdcConstants.DEFINITION)));
    }

    @Override
    public void close() {
        pauses.close();
        stop();
    }
}
