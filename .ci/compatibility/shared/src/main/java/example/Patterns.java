package example;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;

/**
 * Checks that every header survives each way in which Camel copies a message. Each pattern has a capture of its own, so
 * that it is the first step to touch the message.
 */
final class Patterns {
    private static final String PREFIX = "CamelMySqlCdc";

    private Patterns() {}

    static void expectEveryHeader(CamelContext camel) throws Exception {
        Scenario.execute(
                "DROP DATABASE IF EXISTS patterns",
                "CREATE DATABASE patterns",
                "CREATE TABLE patterns.t (id INT PRIMARY KEY, n INT)",
                "INSERT INTO patterns.t VALUES (1, 0)");
        Map<String, BlockingQueue<Map<String, Object>>> arrivals = new LinkedHashMap<>();
        RouteBuilder.addRoutes(camel, routes -> {
            routes.from("direct:other").removeHeaders("*");
            routes.from("seda:end").to("direct:seda");
            patterns().forEach((name, pattern) -> {
                BlockingQueue<Map<String, Object>> queue = new LinkedBlockingQueue<>();
                arrivals.put(name, queue);
                routes.from("direct:" + name)
                        .process(exchange ->
                                queue.add(new HashMap<>(exchange.getMessage().getHeaders())));
            });
        });
        RouteBuilder.addRoutes(
                camel,
                routes -> patterns()
                        .forEach((name, pattern) -> pattern.accept(routes.from(uri(name)), "direct:" + name)));
        for (String name : arrivals.keySet()) {
            expect(name, arrivals.get(name), Map.of("Operation", "READ", "Chunk", 0), List.of());
        }
        Scenario.execute("UPDATE patterns.t SET n = 1");
        for (String name : arrivals.keySet()) {
            Map<String, Object> values = Map.of("Operation", "UPDATE", "Before", Map.of("id", 1, "n", 0));
            expect(name, arrivals.get(name), values, List.of("Gtid"));
        }
    }

    /** By name, what leads from the start of a route to an endpoint. */
    private static Map<String, BiConsumer<RouteDefinition, String>> patterns() {
        return Map.of(
                "multicast", (route, end) -> route.multicast().to("direct:other", end),
                "wireTap", (route, end) -> route.wireTap(end),
                "seda", (route, end) -> route.to("seda:end"),
                "split", (route, end) -> route.split().constant("one piece").to(end),
                "recipientList", (route, end) -> route.recipientList().constant("direct:other," + end),
                "redelivery", Patterns::redeliver,
                "useOriginalMessage", Patterns::useOriginalMessage);
    }

    private static void redeliver(RouteDefinition route, String end) {
        AtomicInteger attempts = new AtomicInteger();
        route.onException(IOException.class).maximumRedeliveries(1).redeliveryDelay(0);
        route.process(exchange -> {
                    if (attempts.incrementAndGet() % 2 == 1) {
                        throw new IOException("the first attempt fails");
                    }
                })
                .to(end);
    }

    private static void useOriginalMessage(RouteDefinition route, String end) {
        route.onException(IOException.class).useOriginalMessage().handled(true).to(end);
        route.removeHeaders("*").throwException(new IOException("always"));
    }

    private static String uri(String name) {
        return "mysql-cdc:" + name + "?host=127.0.0.1&port=" + Scenario.PORT + "&username=cdc&tables=patterns.*"
                + "&password=RAW({{env:MYSQL_PASSWORD}})";
    }

    private static void expect(
            String pattern, BlockingQueue<Map<String, Object>> queue, Map<String, Object> values, List<String> present)
            throws InterruptedException {
        Map<String, Object> headers = queue.poll(Scenario.PATIENCE_SECONDS, TimeUnit.SECONDS);
        Map<String, Object> wanted = new HashMap<>(values);
        wanted.putAll(Map.of("Database", "patterns", "Table", "t", "Key", Map.of("id", 1)));
        boolean complete = headers != null
                && wanted.keySet().stream().allMatch(name -> wanted.get(name).equals(headers.get(PREFIX + name)))
                && present.stream().allMatch(name -> headers.get(PREFIX + name) != null)
                && headers.get(PREFIX + "Position") != null
                && headers.get(PREFIX + "EventId") != null
                && headers.get(Exchange.MESSAGE_TIMESTAMP) != null;
        if (!complete) {
            throw new IllegalStateException(
                    "Behind " + pattern + ", expected every header of " + wanted + ", but got " + headers);
        }
    }
}
