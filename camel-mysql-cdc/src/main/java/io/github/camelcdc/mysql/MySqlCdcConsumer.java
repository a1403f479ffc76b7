package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.capture.CaptureListener;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.RouteDestination;
import io.github.camelcdc.mysql.internal.capture.StatusReport;
import io.github.camelcdc.mysql.internal.capture.Threads;
import io.github.camelcdc.mysql.internal.event.TextFormat;
import io.github.camelcdc.mysql.internal.monitoring.CaptureHealthCheck;
import io.github.camelcdc.mysql.internal.sync.RequestServer;
import io.github.camelcdc.mysql.internal.sync.Target;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.Suspendable;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.spi.ExecutorServiceManager;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a capture for as long as its route is started, on pools from Camel, and makes exchanges of its events. */
public final class MySqlCdcConsumer extends DefaultConsumer implements Suspendable {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlCdcConsumer.class);

    private final MySqlCdcComponent component;
    private final MySqlCdcConfiguration options;
    private final CaptureSettings settings;
    private final Messages messages;
    private final CaptureHealthCheck health;
    private final List<ExecutorService> pools = new ArrayList<>();
    private volatile @Nullable Capture capture;
    private volatile @Nullable RequestServer requestServer;

    MySqlCdcConsumer(
            MySqlCdcEndpoint endpoint, Processor processor, MySqlCdcComponent component, CaptureSettings settings) {
        super(endpoint, processor);
        this.component = component;
        this.options = endpoint.getConfiguration();
        this.settings = settings;
        this.messages =
                new Messages(settings.delivery().batches(), TextFormat.of(options.getOutputFormat(), settings.name()));
        this.health = new CaptureHealthCheck(settings.name(), () -> capture);
        setHealthCheck(health);
    }

    /** The capture's status. This queries the source for the end of its binlog. */
    public CaptureStatus status() {
        Capture current = capture;
        return current == null ? StatusReport.standby(settings.name()) : current.status();
    }

    boolean holdsCapture() {
        return capture != null;
    }

    @Nullable
    Capture capture() {
        return capture;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        MySqlCdcConsumer last = component.consumer(settings.name());
        Capture stopped = last == null ? null : last.capture;
        component.register(settings.name(), this);
        ServiceHelper.startService(options.getCheckpointRepository());
        CamelContext context = getEndpoint().getCamelContext();
        MySqlCdcConfiguration inEffect =
                options.isReverse() ? new Reversal(settings.name(), options, context).begin(pausePoints()) : options;
        CaptureSettings running = options.isReverse() ? Settings.of(settings.name(), inEffect, context) : settings;
        ExecutorServiceManager manager = getEndpoint().getCamelContext().getExecutorServiceManager();
        String prefix = "MySqlCdc[" + settings.name() + "]-";
        Threads threads = new Threads(
                pooled(manager.newFixedThreadPool(
                        this, prefix + "snapshot", settings.copy().workers())),
                pooled(manager.newFixedThreadPool(
                        this, prefix + "route", settings.delivery().streamWorkers())),
                pooled(manager.newCachedThreadPool(this, prefix + "stream")));
        capture = null;
        try {
            Destination destination = destination(inEffect);
            Capture starting = new Capture(
                    running, new RouteSink(this, messages, settings.name()), destination, threads, pausePoints());
            if (stopped != null) {
                starting.takeOverSkips(stopped);
            }
            capture = starting;
            if (destination instanceof Target target) {
                RequestServer server =
                        new RequestServer(starting, target, running.waitForSource(), threads.service(), pausePoints());
                requestServer = server;
                threads.service().execute(server);
            }
            starting.start(new EndListener());
        } catch (RuntimeException e) {
            capture = null;
            shutDownPools();
            throw e;
        }
        withHealthRegistry(registry -> registry.register(health));
    }

    @Override
    protected void doSuspend() {
        Optional.ofNullable(capture).ifPresent(Capture::suspend);
    }

    @Override
    protected void doResume() {
        Optional.ofNullable(capture).ifPresent(Capture::resume);
    }

    @Override
    protected void doStop() throws Exception {
        Optional.ofNullable(capture).ifPresent(Capture::stop);
        shutDownPools();
        withHealthRegistry(registry -> registry.unregister(health));
        super.doStop();
    }

    /**
     * Runs an action on the health registry if this consumer must register its own check. Camel checks a route's
     * consumer by itself, but not one that is wrapped by another, such as master:.
     */
    private void withHealthRegistry(Consumer<HealthCheckRegistry> action) {
        HealthCheckRegistry registry = HealthCheckRegistry.get(getEndpoint().getCamelContext());
        if (registry != null && (getRoute() == null || !equals(getRoute().getConsumer()))) {
            action.accept(registry);
        }
    }

    private Destination destination(MySqlCdcConfiguration inEffect) {
        TargetSettings target = TargetOptions.settings(inEffect);
        return target == null
                ? new RouteDestination(Settings.store(settings.name(), inEffect))
                : new Target(settings.name(), target, RowOptions.of(inEffect));
    }

    private ExecutorService pooled(ExecutorService pool) {
        pools.add(pool);
        return pool;
    }

    private void shutDownPools() {
        Optional.ofNullable(requestServer).ifPresent(RequestServer::stop);
        requestServer = null;
        pools.forEach(getEndpoint().getCamelContext().getExecutorServiceManager()::shutdown);
        pools.clear();
    }

    private PausePoints pausePoints() {
        return Objects.requireNonNullElse(
                getEndpoint().getCamelContext().getRegistry().lookupByNameAndType(PausePoints.BEAN, PausePoints.class),
                PausePoints.NONE);
    }

    private final class EndListener implements CaptureListener {
        @Override
        public void failed(Throwable cause) {
            LOG.error(
                    "Capture {} has stopped: {}",
                    settings.name(),
                    cause.getMessage(),
                    cause instanceof CaptureException ? null : cause);
            getExceptionHandler().handleException("Capture " + settings.name() + " has stopped", cause);
        }

        @Override
        public void finished() {
            CamelContext context = getEndpoint().getCamelContext();
            String id = getRouteId();
            if (id == null) {
                return;
            }
            // Stop the route from a new thread, because the stop shuts down the capture's pools.
            context.getExecutorServiceManager()
                    .newThread("MySqlCdc[" + settings.name() + "]-stop", () -> {
                        try {
                            context.getRouteController().stopRoute(id);
                        } catch (Exception e) {
                            LOG.warn(
                                    "Capture {} has ended, but its route {} could not be stopped",
                                    settings.name(),
                                    id,
                                    e);
                        }
                    })
                    .start();
        }
    }
}
