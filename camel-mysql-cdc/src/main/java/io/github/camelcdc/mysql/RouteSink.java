package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.capture.delivery.EventSink;
import io.github.camelcdc.mysql.internal.capture.delivery.Receipt;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.WatchedEvents;
import java.util.List;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.spi.AsyncProcessorAwaitManager;
import org.apache.camel.spi.ReactiveExecutor;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.PluginHelper;
import org.jspecify.annotations.Nullable;

/** Puts events into an exchange, and runs the consumer's route on it synchronously. Thread-safe. */
final class RouteSink implements EventSink {
    private final Consumer consumer;
    private final AsyncProcessor route;
    private final Messages messages;
    private final String capture;
    private final CamelContext context;

    /** Cached, because the route's synchronous {@code process} would look it up for each exchange. */
    private final AsyncProcessorAwaitManager awaits;

    RouteSink(DefaultConsumer consumer, Messages messages, String capture) {
        this.capture = capture;
        this.consumer = consumer;
        this.route = consumer.getAsyncProcessor();
        this.messages = messages;
        this.context = consumer.getEndpoint().getCamelContext();
        this.awaits = PluginHelper.getAsyncProcessorAwaitManager(context);
    }

    @Override
    public @Nullable Throwable process(List<Event> events, boolean endsTransaction, @Nullable Receipt receipt) {
        // Not released automatically, which would erase a pooled exchange's exception.
        Exchange exchange = consumer.createExchange(false);
        try {
            messages.fill(exchange.getIn(), events, endsTransaction, receipt != null);
            if (receipt != null) {
                WatchedEvents made = exchange.getIn().getBody(WatchedEvents.class);
                exchange.setProperty(Applying.PROPERTY, new Applying(capture, exchange.getExchangeId(), made, receipt));
            }
            run(exchange);
            Throwable failure = failureOf(exchange);
            return failure == null ? null : BodyFailures.explain(failure, exchange, events);
        } catch (RuntimeException e) {
            return e;
        } finally {
            consumer.releaseExchange(exchange, false);
        }
    }

    private void run(Exchange exchange) {
        try {
            awaits.process(route, exchange);
        } catch (Error e) {
            // Camel does not catch an Error, and leaves the remaining steps queued on this thread. Run them now with
            // the exchange failed, or they would run during the next exchange as if this one had succeeded.
            exchange.setException(e);
            ReactiveExecutor steps = context.getCamelContextExtension().getReactiveExecutor();
            boolean queued;
            do {
                queued = steps.executeFromQueue();
            } while (queued);
            // Set the error again: those steps may have replaced it with the result of a copy of the exchange that
            // never saw it.
            exchange.setException(e);
        }
    }

    private static @Nullable Throwable failureOf(Exchange exchange) {
        Exception failure = exchange.getException();
        if (failure == null) {
            return exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()
                    ? new RollbackExchangeException("The exchange is marked rollback-only", exchange)
                    : null;
        }
        // Camel wraps an Error in a CamelExecutionException.
        if (failure instanceof CamelExecutionException && failure.getCause() instanceof Error error) {
            requireHealthyJvm(error);
            return error;
        }
        return failure;
    }

    /**
     * Rethrows a VirtualMachineError, after which nothing can be trusted. A stack overflow is an ordinary failure of
     * the route, and leaves the JVM intact.
     */
    private static void requireHealthyJvm(Error error) {
        if (error instanceof VirtualMachineError && !(error instanceof StackOverflowError)) {
            throw error;
        }
    }
}
