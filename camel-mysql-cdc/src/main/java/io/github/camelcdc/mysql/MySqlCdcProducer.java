package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.capture.StatusReport;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.Action;
import java.util.Collection;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;

/** Asks the capture of the endpoint's name, in the same Camel context, for what the action says. */
final class MySqlCdcProducer extends DefaultProducer {
    private final MySqlCdcComponent component;
    private final String name;
    private final Action action;

    MySqlCdcProducer(MySqlCdcEndpoint endpoint, MySqlCdcComponent component) {
        super(endpoint);
        this.component = component;
        this.name = endpoint.getName();
        this.action = endpoint.getConfiguration().getAction();
    }

    @Override
    public void process(Exchange exchange) {
        if (action == Action.APPLY) {
            Applying.apply(name, exchange);
            return;
        }
        MySqlCdcConsumer consumer = component.consumer(name);
        Message message = exchange.getMessage();
        if (action == Action.STATUS) {
            message.setBody(consumer == null ? StatusReport.standby(name) : consumer.status());
            return;
        }
        if (consumer == null || !consumer.holdsCapture()) {
            throw new IllegalStateException("No capture named " + name
                    + " runs in this Camel context; start its route, or ask the machine that leads");
        }
        String tables = message.getBody() instanceof Collection<?> names
                ? names.stream().map(String::valueOf).collect(Collectors.joining(","))
                : message.getBody(String.class);
        if (tables == null || tables.isBlank()) {
            throw new IllegalArgumentException(
                    "action=snapshot needs the tables to copy in the body, such as shop.orders");
        }
        message.setBody(consumer.recopy(TableFilter.parse(tables, null)).stream()
                .map(TableId::toString)
                .toList());
    }
}
