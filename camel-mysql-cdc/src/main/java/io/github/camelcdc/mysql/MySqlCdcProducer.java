package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.model.Action;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import java.util.Collection;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/** Runs the endpoint's {@code action} on the capture of the same name wherever it runs, or on its target. */
final class MySqlCdcProducer extends DefaultProducer {
    private final String name;
    private final Steering actions;
    private final Action action;
    private final Verifying verifying;

    MySqlCdcProducer(MySqlCdcEndpoint endpoint, MySqlCdcComponent component) {
        super(endpoint);
        this.name = endpoint.getName();
        this.actions = new Steering(component, endpoint);
        this.action = endpoint.getConfiguration().getAction();
        this.verifying = new Verifying(component, endpoint.getName(), endpoint);
    }

    @Override
    public void process(Exchange exchange) throws Exception {
        Message message = exchange.getMessage();
        switch (action) {
            case APPLY -> Applying.apply(name, exchange);
            case STATUS -> message.setBody(actions.status());
            case SNAPSHOT -> message.setBody(actions.snapshot(textOf(message, ",")));
            case REFRESH -> message.setBody(actions.refresh(textOf(message, ";")));
            case VERIFY, REPAIR ->
                message.setBody(verifying.compare(action, textOf(message, ","), Verifying.listenerOf(message)));
            case CUTOVER ->
                message.setBody(verifying.cutOver(Verifying.listenerOf(message), Verifying.milestonesOf(message)));
            case SKIP ->
                message.setBody(actions.skip(
                        message.getBody() instanceof FailingEvent event ? event.id() : message.getBody(String.class)));
        }
    }

    @Override
    protected void doStop() throws Exception {
        verifying.stop();
        super.doStop();
    }

    private static @Nullable String textOf(Message message, String separator) {
        return message.getBody() instanceof Collection<?> entries
                ? entries.stream().map(String::valueOf).collect(Collectors.joining(separator))
                : message.getBody(String.class);
    }
}
