package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/**
 * A JVM whose route waits a millisecond for each row. For each URI that it reads, it copies the tables and answers with
 * the number of rows and the sum of their ids. It ends with its input.
 */
final class SlowPod {
    private SlowPod() {}

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            for (String uri = input.readLine(); uri != null; uri = input.readLine()) {
                copy(context, uri);
            }
        }
    }

    private static void copy(CamelContext context, String uri) throws Exception {
        LongAdder rows = new LongAdder();
        LongAdder ids = new LongAdder();
        RouteBuilder.addRoutes(
                context,
                route -> route.from(uri).process(exchange -> {
                    if (exchange.getMessage().getBody() instanceof Map<?, ?> row && row.get("id") instanceof Long id) {
                        Thread.sleep(1);
                        rows.increment();
                        ids.add(id);
                    } else if ("SNAPSHOT_COMPLETED"
                            .equals(exchange.getMessage().getHeader(MySqlCdcConstants.OPERATION))) {
                        System.out.println(rows.sum() + " " + ids.sum());
                    }
                }));
    }
}
