package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.MySqlCdcComponent;
import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.MySqlCdcMonitor;
import io.github.camelcdc.mysql.MySqlCdcSplitter;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/** One capture's endpoint in a Camel context of its own. */
final class Capture implements AutoCloseable {
    private static final long STOP_SECONDS = 10;

    private final CamelContext context = new DefaultCamelContext();
    private final MySqlCdcEndpoint endpoint;
    private final ProducerTemplate template;

    /** The command's defaults are set first, so that its settings can override them. */
    Capture(CaptureOptions options, @Nullable Address target, Consumer<MySqlCdcConfiguration> defaults)
            throws Exception {
        MySqlCdcComponent component = new MySqlCdcComponent();
        defaults.accept(component.getConfiguration());
        Advice.use(
                target == null
                        ? Advice.Setup.NO_TARGET
                        : component.getConfiguration().isReverse() ? Advice.Setup.WAY_BACK : Advice.Setup.TARGET);
        context.addComponent("mysql-cdc", component);
        context.getShutdownStrategy().setTimeout(STOP_SECONDS);
        context.start();
        endpoint = Endpoints.create(component, options, target);
        // The endpoints of the actions get the same options.
        component.setConfiguration(endpoint.getConfiguration());
        template = context.createProducerTemplate();
    }

    MySqlCdcConfiguration configuration() {
        return endpoint.getConfiguration();
    }

    /** Takes the options that shape rows from the target's records, unless they were given, so that a forgotten one reveals nothing. */
    void useStoredOptions() throws InterruptedException {
        useStoredOptions(cause -> {});
    }

    /** The same, and tells {@code waits} why it waits for a server. */
    void useStoredOptions(Consumer<String> waits) throws InterruptedException {
        MySqlCdcInspector.useStoredOptions(endpoint, waits)
                .forEach((name, value) -> Messages.line("Keeping " + name + '=' + value + " from the last sync"));
    }

    /**
     * Refuses an {@code -o} that a comparison would replace by the sync's stored value. A file only gets a note, because it may have
     * been edited for the sync's next start.
     */
    void refuseContradictions(CaptureOptions options) throws GeneralSecurityException, IOException {
        inspector().contradictedOptions().forEach((name, stored) -> {
            String found = "The target's rows were written "
                    + (stored.isEmpty() ? "without " + name : "with " + name + '=' + stored)
                    + ", and are compared that way";
            if (options.taken(true).stream()
                    .anyMatch(option -> option.place() == null && option.key().equals(Setting.plain(name)))) {
                throw new IllegalArgumentException(found + ". Remove -o " + name + ", or run sync with it first");
            }
            Messages.line(found + ", although the file says otherwise.");
        });
    }

    MySqlCdcInspector inspector() throws GeneralSecurityException, IOException {
        return new MySqlCdcInspector(endpoint);
    }

    MySqlCdcMonitor monitor() throws GeneralSecurityException, IOException {
        return new MySqlCdcMonitor(endpoint);
    }

    MySqlCdcSplitter splitter() throws GeneralSecurityException, IOException {
        return new MySqlCdcSplitter(endpoint);
    }

    String uriOf(String action) {
        return "mysql-cdc:" + endpoint.getName() + "?action=" + action;
    }

    /** Starts the route, and returns once the capture's start position is stored. */
    void start(Consumer<RouteDefinition> steps) throws Exception {
        RouteBuilder.addRoutes(context, routes -> {
            // The capture logs a failed exchange and decides what follows, so Camel's error handler has nothing to add.
            routes.errorHandler(routes.noErrorHandler());
            steps.accept(routes.from(endpoint));
        });
    }

    <T> T ask(String action, @Nullable String body, Class<T> answer) {
        return template.requestBody(uriOf(action), body, answer);
    }

    /** Runs an action that compares the two sides, and shows its progress meanwhile. */
    <T> T compare(String action, Class<T> answer) {
        return compare(action, milestone -> {}, answer);
    }

    <T> T compare(String action, Consumer<CutoverMilestone> milestones, Class<T> answer) {
        try (ComparisonDisplay display = new ComparisonDisplay()) {
            Consumer<CutoverMilestone> belowPanel = milestone -> {
                Messages.showPanel(List.of());
                milestones.accept(milestone);
            };
            return template.requestBodyAndHeaders(
                    uriOf(action),
                    null,
                    Map.of(MySqlCdcConstants.PROGRESS, display, MySqlCdcConstants.MILESTONES, belowPanel),
                    answer);
        }
    }

    /** Makes an action that another thread is running fail. */
    void endActions() {
        template.stop();
    }

    /** The capture's status. Throws if the capture has failed. */
    CaptureStatus status() {
        CaptureStatus status = ask("status", null, CaptureStatus.class);
        if (status.phase() == CaptureStatus.Phase.FAILED) {
            throw new IllegalStateException(status.lastError());
        }
        return status;
    }

    /** Waits for the exchanges under way, and stores the progress. */
    @Override
    public void close() {
        context.stop();
    }
}
