package io.github.camelcdc.examples.support;

import io.github.camelcdc.mysql.model.CaptureStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** A started Camel context, whose property placeholders are filled from {@code name=value} settings. */
public final class Application implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final CamelContext context = new DefaultCamelContext();
    private final ProducerTemplate template;

    public Application(RoutesBuilder routes, List<String> settings) throws Exception {
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException("An argument has no '='; each must be name=value");
            }
            context.getPropertiesComponent().addOverrideProperty(parts[0], parts[1]);
        }
        context.addRoutes(routes);
        context.start();
        template = context.createProducerTemplate();
    }

    /** Runs the routes until the JVM is told to end. If they cannot start, it prints why and exits with 1. */
    public static void run(RoutesBuilder routes, String... settings) throws InterruptedException {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(new Application(routes, List.of(settings))::close));
        } catch (Exception e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                System.err.println(cause.getMessage());
            }
            System.exit(1);
        }
        Thread.currentThread().join();
    }

    public ProducerTemplate template() {
        return template;
    }

    /** Throws if the capture has failed. */
    public CaptureStatus status(String capture) {
        CaptureStatus status =
                template.requestBody("mysql-cdc:" + capture + "?action=status", null, CaptureStatus.class);
        if (status.phase() == CaptureStatus.Phase.FAILED) {
            throw new IllegalStateException(status.lastError());
        }
        return status;
    }

    /** Waits until the route has finished everything that is committed. */
    public void catchUp(String capture) throws Exception {
        try {
            await(capture, () -> status(capture).caughtUp());
        } catch (TimeoutException e) {
            throw new IllegalStateException("The capture does not catch up: " + status(capture), e);
        }
    }

    public static void await(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("Waited in vain for " + what);
            }
            Thread.sleep(50);
        }
    }

    @Override
    public void close() {
        context.stop();
    }
}
