package io.github.camelcdc.cli.http;

import io.github.camelcdc.cli.http.ReadOnlyServer.Response;
import io.github.camelcdc.mysql.MySqlCdcMeters;
import io.github.camelcdc.mysql.MySqlCdcMonitor;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves one sync's status. Until it is given the first one, it reports a sync that is connecting. Thread-safe. */
public final class StatusServer implements AutoCloseable {
    /** A sync that hands over no status for this long hangs, and so is not ready. */
    private static final Duration STALE = Duration.ofSeconds(30);

    private record Sample(CaptureStatus status, long time, long nanos) {}

    private final History history = new History();
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final LongSupplier nanoTime;
    private final Page page;
    private final Overview overview;
    // Micrometer refers only weakly to a meter's source, so this field keeps it from being garbage collected.
    private final Supplier<CaptureStatus> latestStatus = this::status;
    private final ReadOnlyServer server;
    private volatile Sample sample;
    private volatile @Nullable TargetSurvey survey;

    /** Starts to listen. */
    public StatusServer(ListenAddress address, SyncDescription sync) throws IOException, GeneralSecurityException {
        this(address, sync, System::nanoTime);
    }

    StatusServer(ListenAddress address, SyncDescription sync, LongSupplier nanoTime)
            throws IOException, GeneralSecurityException {
        this.nanoTime = nanoTime;
        this.sample = sampleOf(connecting(sync.name(), null));
        this.page = Page.load();
        this.overview = new Overview(sync, history);
        MySqlCdcMeters.register(registry, "mysql-cdc", sync.name(), latestStatus);
        this.server = new ReadOnlyServer(address, page.contentSecurityPolicy(), this::responseTo);
    }

    public String url() {
        return server.url();
    }

    /** Begins to look at the target of a sync that has started. This server closes the monitor. */
    public void watch(Callable<MySqlCdcMonitor> monitor) {
        survey = new TargetSurvey(monitor, latestStatus);
    }

    /** Takes the reason why a sync that has no status yet is still waiting. */
    public void showWait(String cause) {
        sample = sampleOf(connecting(status().name(), cause));
    }

    /** Takes the sync's latest status. Call it at least once a second. */
    public void show(CaptureStatus status) {
        Sample taken = sampleOf(status);
        long rows = Stream.of("READ", "INSERT", "UPDATE", "DELETE")
                .mapToLong(operation -> status.counts().getOrDefault(operation, 0L))
                .sum();
        history.add(taken.time(), status.lagMillis(), rows);
        sample = taken;
    }

    @Override
    public void close() {
        server.close();
        TargetSurvey running = survey;
        if (running != null) {
            running.close();
        }
    }

    private CaptureStatus status() {
        Sample latest = sample;
        return isStale(latest) ? notReady(latest.status()) : latest.status();
    }

    private Sample sampleOf(CaptureStatus status) {
        return new Sample(status, System.currentTimeMillis(), nanoTime.getAsLong());
    }

    private boolean isStale(Sample taken) {
        return survey != null && nanoTime.getAsLong() - taken.nanos() > STALE.toNanos();
    }

    private Response responseTo(URI uri) {
        Sample latest = sample;
        CaptureStatus status = status();
        return switch (String.valueOf(uri.getPath())) {
            case "/" -> new Response(200, "text/html", page.html());
            case "/status" ->
                new Response(
                        200,
                        "application/json",
                        "view=page".equals(uri.getQuery())
                                ? overview.toJson(status, latest.time(), isStale(latest), survey)
                                : status.toJson());
            case "/metrics" -> new Response(200, "text/plain; version=0.0.4", registry.scrape());
            case "/health" -> status.ready() ? Response.text(200, "ready") : Response.text(503, "not ready");
            default -> Response.text(404, "Not found. The paths are /, /status, /metrics and /health.");
        };
    }

    private static CaptureStatus notReady(CaptureStatus last) {
        return new CaptureStatus(
                last.name(),
                last.phase(),
                false,
                false,
                last.currentPosition(),
                last.currentTime(),
                last.checkpointPosition(),
                last.checkpointTime(),
                last.gtidSet(),
                last.lagMillis(),
                last.tables(),
                last.counts(),
                last.retries(),
                last.skipped(),
                last.reconnects(),
                "The sync has stopped reporting its status. Read its log",
                last.binlogHeadroomMillis(),
                last.failingEvents(),
                last.needsRepair(),
                last.adjusted(),
                last.behind());
    }

    private static CaptureStatus connecting(String name, @Nullable String error) {
        return new CaptureStatus(
                name,
                Phase.RECONNECTING,
                false,
                false,
                null,
                0,
                null,
                0,
                null,
                0,
                List.of(),
                Map.of(),
                0,
                0,
                0,
                error,
                -1,
                List.of(),
                List.of(),
                0);
    }
}
