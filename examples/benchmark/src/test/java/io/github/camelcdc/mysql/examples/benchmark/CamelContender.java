package io.github.camelcdc.mysql.examples.benchmark;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.testing.TestCapture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** This component, in a Camel route. */
record CamelContender(int port, String database, Path state) implements Contender {

    @Override
    public void markPosition() throws Exception {
        try (CamelContext context = route("&snapshotMode=noData", exchange -> {});
                ProducerTemplate template = context.createProducerTemplate()) {
            TestCapture.await(() -> template.requestBody("mysql-cdc:benchmark?action=status", null, CaptureStatus.class)
                    .caughtUp());
        }
    }

    @Override
    public void start(Run run, Tally tally) throws Exception {
        String options =
                (run.work.copies() ? "" : "&snapshotMode=noData") + (run.option.isEmpty() ? "" : "&" + run.option);
        if (run == Run.SNAPSHOT_RECORDS) {
            route(options, exchange -> {
                OrderRecord order = exchange.getMessage().getBody(OrderRecord.class);
                tally.row(false, order.id(), order.weight(), order.digest());
            });
        } else {
            route(options, exchange -> consume(exchange.getMessage(), tally));
        }
    }

    private CamelContext route(String options, Processor consumer) throws Exception {
        String uri = "mysql-cdc:benchmark?host=127.0.0.1&port=" + port + "&username=root&tables=" + database
                + ".*&checkpointDirectory=" + state + options
                + (options.contains("sslMode") ? "" : "&sslMode=DISABLED");
        CamelContext context = new DefaultCamelContext();
        RouteBuilder.addRoutes(context, routes -> routes.from(uri).process(consumer));
        context.start();
        return context;
    }

    private static void consume(Message message, Tally tally) {
        Object body = message.getBody();
        if (body instanceof String json) {
            tally.json(json);
        } else if (body instanceof List<?> batch) {
            for (Object element : batch) {
                ChangeEvent event = (ChangeEvent) element;
                consume(event.before(), event.after(), tally);
            }
        } else {
            consume((Map<?, ?>) message.getHeader(MySqlCdcConstants.BEFORE), (Map<?, ?>) body, tally);
        }
    }

    private static void consume(Map<?, ?> before, Map<?, ?> after, Tally tally) {
        int digest = digest(after) + (before == null ? 0 : digest(before));
        tally.row(before != null, (Long) after.get("id"), (Double) after.get("weight"), digest);
    }

    private static int digest(Map<?, ?> row) {
        int digest = 0;
        for (Object value : row.values()) {
            digest += Tally.digest(value);
        }
        return digest;
    }
}
