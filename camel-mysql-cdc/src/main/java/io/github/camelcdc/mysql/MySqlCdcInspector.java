package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.Backoff;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.inspect.Inspection;
import io.github.camelcdc.mysql.internal.inspect.SchemaScript;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.verify.Verifier;
import io.github.camelcdc.mysql.model.Finding;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Answers questions about the servers of an endpoint, whose capture need not run. Each call makes its own connections,
 * and changes nothing on either side. Thread-safe.
 */
public final class MySqlCdcInspector {
    private final CaptureSettings settings;
    private final @Nullable TargetSettings target;
    private final MySqlCdcEndpoint endpoint;

    /** Refuses options that a consumer of the endpoint would refuse. */
    public MySqlCdcInspector(MySqlCdcEndpoint endpoint) throws GeneralSecurityException, IOException {
        this.settings = Settings.of(endpoint.getName(), endpoint.getConfiguration(), endpoint.getCamelContext());
        this.target = TargetOptions.settings(endpoint.getConfiguration());
        this.endpoint = endpoint;
    }

    /**
     * Sets those of an endpoint's options that shape rows, such as {@code maskColumns}, to what its capture has stored in the target.
     * An option that has been set is left alone, even if it is empty. With {@code waitForSource}, it waits for the target,
     * and on the way back for both servers.
     *
     * @return by name, the options that it has set
     * @throws IllegalArgumentException if the stored masks need a {@code maskSecret} that is not set
     */
    public static Map<String, String> useStoredOptions(MySqlCdcEndpoint endpoint) throws InterruptedException {
        return useStoredOptions(endpoint, cause -> {});
    }

    /** As {@link #useStoredOptions(MySqlCdcEndpoint)}, and tells {@code waits} the cause each time that it waits. */
    public static Map<String, String> useStoredOptions(MySqlCdcEndpoint endpoint, Consumer<String> waits)
            throws InterruptedException {
        MySqlCdcConfiguration options = endpoint.getConfiguration();
        TargetSettings target = TargetOptions.settings(options);
        Backoff backoff = new Backoff(Duration.ofSeconds(10));
        while (true) {
            try {
                if (options.isReverse() && options.isWaitForSource()) {
                    new Reversal(endpoint.getName(), options, endpoint.getCamelContext()).reachBothServers();
                }
                // The way back reads them by itself.
                Map<String, String> stored = target == null || options.isReverse()
                        ? null
                        : Verifier.storedOptions(endpoint.getName(), target);
                return stored == null ? Map.of() : RowOptions.fillIn(stored, options);
            } catch (UnavailableException e) {
                if (!options.isWaitForSource()) {
                    throw e;
                }
                waits.accept(String.valueOf(e.getMessage()));
                long millis = backoff.next();
                LoggerFactory.getLogger(MySqlCdcInspector.class)
                        .warn("Capture {}: {}. Connecting again in {} ms", endpoint.getName(), e.getMessage(), millis);
                Thread.sleep(millis);
            }
        }
    }

    /**
     * Finds the options that shape rows and that the endpoint sets otherwise than its capture did. A comparison and a cut-over use the
     * stored values in their place.
     *
     * @return by name, the stored values of those options
     */
    public Map<String, String> contradictedOptions() {
        MySqlCdcConfiguration options = endpoint.getConfiguration();
        Map<String, String> given = RowOptions.replacedByStored(options);
        Map<String, String> stored = target == null || options.isReverse() || given.isEmpty()
                ? null
                : Verifier.storedOptions(endpoint.getName(), target);
        return stored == null ? Map.of() : RowOptions.differing(stored, given);
    }

    /** Lists every problem and risk at once, whereas a start would stop at the first problem. */
    public List<Finding> check() {
        return endpoint.getConfiguration().isReverse() ? reversal().check() : Inspection.of(settings, target);
    }

    /** The DDL that a sync into the endpoint's target and its cut-over would run, with comments on what is left to the user. */
    public String schema() {
        if (target == null) {
            throw new IllegalArgumentException("The schema depends on the target. Set targetUrl or targetDataSource");
        } else if (target.reverse()) {
            throw new IllegalArgumentException(
                    "The way back uses the tables that the source has, so there is no schema to print. Remove reverse");
        }
        return SchemaScript.of(settings, target);
    }

    /** Where the source's binlog ends now, as {@code file:offset}. With {@code reverse}, it is the target's. */
    public String binlogEnd() {
        try (Source source =
                new Source(endpoint.getConfiguration().isReverse() ? reversal().newServer() : settings.source())) {
            return Binlog.end(source).toString();
        }
    }

    private Reversal reversal() {
        return new Reversal(endpoint.getName(), endpoint.getConfiguration(), endpoint.getCamelContext());
    }
}
