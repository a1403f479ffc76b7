package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.target.sql.TargetSettings;
import io.github.camelcdc.mysql.internal.verify.Verifier;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.Verification;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Runs {@code action=verify}, {@code repair} and {@code cutover} for one producer, on the thread of each exchange. Thread-safe. */
final class Verifying {
    private final MySqlCdcEndpoint endpoint;
    private final Set<Verifier> running = ConcurrentHashMap.newKeySet();

    Verifying(MySqlCdcEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Compares the tables in a list, or all if it is empty. */
    Verification verify(@Nullable String tables, boolean repair, Message request) throws Exception {
        TableFilter wanted = tables == null || tables.isBlank() ? null : TableFilter.parse(tables, null);
        return run(verifier -> verifier.verify(wanted, repair, listenerOf(request)));
    }

    Cutover cutOver(Message request) throws Exception {
        return run(verifier -> verifier.cutOver(listenerOf(request)));
    }

    /** Ends the requests that are under way. */
    void stop() {
        running.forEach(Verifier::close);
    }

    private <T> T run(Function<Verifier, T> request) throws Exception {
        String name = endpoint.getName();
        CamelContext context = endpoint.getCamelContext();
        MySqlCdcConfiguration options = options();
        TargetSettings target = TargetOptions.settings(options);
        if (target == null || !Settings.isSet(options.getTables())) {
            throw new IllegalArgumentException(
                    "action=" + options.getAction().name().toLowerCase(Locale.ROOT)
                            + " needs a capture with a target, and this Camel context has none named " + name
                            + ". Give this URI or the component the capture's options, such as host, tables and targetUrl");
        }
        CaptureSettings settings = Settings.of(name, options, context);
        PausePoints pausePoints = Objects.requireNonNullElse(
                context.getRegistry().lookupByNameAndType(PausePoints.BEAN, PausePoints.class), PausePoints.NONE);
        ExecutorService threads =
                context.getExecutorServiceManager().newCachedThreadPool(this, "MySqlCdc[" + name + "]-verify");
        Verifier verifier = new Verifier(settings, target, threads, pausePoints);
        running.add(verifier);
        try {
            return request.apply(verifier);
        } finally {
            running.remove(verifier);
            context.getExecutorServiceManager().shutdown(threads);
        }
    }

    /** The options of the consumer with this name, whether or not its route has ever started, under those that the producer's URI gives. */
    private MySqlCdcConfiguration options() throws Exception {
        MySqlCdcComponent component = (MySqlCdcComponent) endpoint.getComponent();
        MySqlCdcConsumer started = component.consumer(endpoint.getName());
        Optional<MySqlCdcEndpoint> consumed = Stream.concat(
                        Stream.ofNullable(started).map(MySqlCdcConsumer::getEndpoint),
                        endpoint.getCamelContext().getEndpoints().stream())
                .filter(MySqlCdcEndpoint.class::isInstance)
                .map(MySqlCdcEndpoint.class::cast)
                .filter(other -> other.getName().equals(endpoint.getName())
                        && other.getComponent().equals(component)
                        && !other.hasAction()
                        && Settings.isSet(other.getConfiguration().getTables()))
                .findFirst();
        return consumed.isEmpty()
                ? endpoint.getConfiguration()
                : component.withUriOptions(endpoint, consumed.get().getConfiguration());
    }

    @SuppressWarnings(
            "unchecked") // The header's type is documented, and another fails the exchange at the first report.
    private static Consumer<Verification.Progress> listenerOf(Message request) {
        Object listener = request.getHeader(MySqlCdcConstants.PROGRESS);
        if (listener != null && !(listener instanceof Consumer)) {
            throw new IllegalArgumentException("The header " + MySqlCdcConstants.PROGRESS
                    + " must be a java.util.function.Consumer of Verification.Progress, not a "
                    + listener.getClass().getName());
        }
        return listener == null ? progress -> {} : (Consumer<Verification.Progress>) listener;
    }
}
