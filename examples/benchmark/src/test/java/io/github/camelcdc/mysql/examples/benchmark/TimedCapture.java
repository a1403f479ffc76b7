package io.github.camelcdc.mysql.examples.benchmark;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** A capture of one database with the default options, which runs until it has delivered a number of events. */
record TimedCapture(int port, String database, Path state) {
    private static final int PATIENCE_MINUTES = 3;

    /** The time from the route's start to the last event. Events of other operations are not counted. */
    double secondsFor(int events, List<String> operations) throws Exception {
        String uri = "mysql-cdc:benchmark?host=127.0.0.1&port=" + port + "&username=root&sslMode=DISABLED&tables="
                + database + ".*&checkpointDirectory=" + state;
        CountDownLatch left = new CountDownLatch(events);
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            long start = System.nanoTime();
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from(uri).process(exchange -> {
                        if (operations.contains(
                                exchange.getMessage().getHeader(MySqlCdcConstants.OPERATION, String.class))) {
                            left.countDown();
                        }
                    }));
            if (!left.await(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
                throw new IllegalStateException(left.getCount() + " of " + events + " events are missing after "
                        + PATIENCE_MINUTES + " minutes");
            }
            return (System.nanoTime() - start) / 1e9;
        }
    }
}
