package io.github.camelcdc.mysql.internal.monitoring;

import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.apache.camel.CamelContext;

/**
 * A capture's meters in one Micrometer registry. Only this class uses Micrometer, and it is loaded only if Micrometer
 * is on the class path. No meter has a tag for the table, since a capture may have thousands of tables.
 */
public final class CaptureMeters {
    private static final String PREFIX = "camel.mysql.cdc.";

    private final MeterRegistry registry;
    private final Tags tags;
    // Micrometer refers to this only weakly, so this field keeps it from being garbage collected.
    private final Supplier<CaptureStatus> source;
    private final List<Meter> meters = new ArrayList<>();

    private CaptureMeters(MeterRegistry registry, Tags tags, Supplier<CaptureStatus> source) {
        this.registry = registry;
        this.tags = tags;
        this.source = source;
    }

    /** Adds the meters to every MeterRegistry in Camel's registry. Closing the result removes them. */
    static AutoCloseable register(CamelContext context, String name, Supplier<CaptureStatus> source) {
        return register(context.getRegistry().findByType(MeterRegistry.class), context.getName(), name, source);
    }

    /** Adds the meters to these registries. The caller must keep the result, or the meters lose their source. */
    public static AutoCloseable register(
            Collection<MeterRegistry> registries, String contextName, String name, Supplier<CaptureStatus> source) {
        Tags tags = Tags.of("camelContext", contextName, "capture", name);
        List<CaptureMeters> all = outermost(registries).stream()
                .map(registry -> new CaptureMeters(registry, tags, source))
                .toList();
        all.forEach(CaptureMeters::add);
        return () -> all.forEach(CaptureMeters::remove);
    }

    /**
     * Leaves out each registry that is a member of a composite, because the composite passes meters on to it. Spring
     * Boot offers both the composite and its members as beans.
     */
    private static List<MeterRegistry> outermost(Collection<MeterRegistry> found) {
        List<MeterRegistry> outermost = new ArrayList<>(found);
        for (MeterRegistry registry : found) {
            if (registry instanceof CompositeMeterRegistry composite) {
                outermost.removeAll(composite.getRegistries());
            }
        }
        return outermost;
    }

    private void add() {
        for (Phase phase : Phase.values()) {
            gauge(
                    "phase",
                    "1 for the capture's phase",
                    status -> status.phase() == phase ? 1 : 0,
                    "phase",
                    phase.name());
        }
        gauge("ready", "0 while disconnected, failed or stuck", status -> status.ready() ? 1 : 0);
        gauge("caught.up", "1 when the route has finished all that is committed", status -> status.caughtUp() ? 1 : 0);
        meters.add(TimeGauge.builder(PREFIX + "lag", source, TimeUnit.MILLISECONDS, read(CaptureStatus::lagMillis))
                .description("For how long the capture has been behind the source")
                .tags(tags)
                .register(registry));

        meters.add(TimeGauge.builder(PREFIX + "binlog.headroom", source, TimeUnit.MILLISECONDS, CaptureMeters::headroom)
                .description("How long until the server may purge the binlog that the checkpoint needs")
                .tags(tags)
                .register(registry));
        gauge(
                "failing.events",
                "Events on which the route is stuck",
                status -> status.failingEvents().size());
        gauge(
                "tables.needing.repair",
                "Tables whose rows in the target may differ from the source's",
                status -> status.needsRepair().size());
        gauge("snapshot.tables.remaining", "Tables whose copy has not ended", sum(table -> table.done() ? 0 : 1));
        gauge("snapshot.rows.copied", "Rows that the copy has delivered", sum(TableProgress::rows));
        gauge(
                "snapshot.rows.remaining",
                "An estimate of the rows left to copy",
                sum(table -> table.done() ? 0 : Math.max(0, table.estimatedRows() - table.rows())));

        for (Operation operation : Operation.values()) {
            counter(
                    "events",
                    "Events that the route has finished",
                    status -> status.counts().getOrDefault(operation.name(), 0L),
                    "operation",
                    operation.name());
        }
        counter("retries", "Exchanges tried again", CaptureStatus::retries);
        counter("skipped", "Events passed over by onRouteFailure=skip or action=skip", CaptureStatus::skipped);
        counter("adjusted", "Values changed by onUnfitValue=adjust", CaptureStatus::adjusted);
        counter("reconnects", "Times that the source was lost", CaptureStatus::reconnects);
    }

    private void remove() {
        meters.forEach(registry::remove);
    }

    private void gauge(String name, String description, ToLongFunction<CaptureStatus> value, String... moreTags) {
        meters.add(Gauge.builder(PREFIX + name, source, read(value))
                .description(description)
                .tags(tags.and(moreTags))
                .register(registry));
    }

    private void counter(String name, String description, ToLongFunction<CaptureStatus> value, String... moreTags) {
        meters.add(FunctionCounter.builder(PREFIX + name, source, read(value))
                .description(description)
                .tags(tags.and(moreTags))
                .register(registry));
    }

    private static ToDoubleFunction<Supplier<CaptureStatus>> read(ToLongFunction<CaptureStatus> value) {
        return status -> (double) value.applyAsLong(status.get());
    }

    private static ToLongFunction<CaptureStatus> sum(ToLongFunction<TableProgress> value) {
        return status -> status.tables().stream().mapToLong(value).sum();
    }

    /**
     * Reports an unknown headroom as NaN and an unlimited one as infinity, so that neither triggers an alert for a low
     * value.
     */
    private static double headroom(Supplier<CaptureStatus> status) {
        long millis = status.get().binlogHeadroomMillis();
        return millis < 0 ? Double.NaN : millis == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : (double) millis;
    }
}
