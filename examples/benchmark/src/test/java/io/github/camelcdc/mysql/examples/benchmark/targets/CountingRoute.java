package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.builder.RouteBuilder;

/** The route that {@link WideRuns} starts under Camel Main and Spring Boot. It prints the sum of the ids after the last row. */
public final class CountingRoute extends RouteBuilder {
    private final long expected = Long.getLong("benchmark.rows");
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong ids = new AtomicLong();

    @Override
    public void configure() {
        from(System.getProperty("benchmark.from")).process(exchange -> {
            ids.addAndGet((Long) exchange.getMessage().getBody(Map.class).get("id"));
            if (rows.incrementAndGet() == expected) {
                System.out.println(ids);
            }
        });
    }
}
