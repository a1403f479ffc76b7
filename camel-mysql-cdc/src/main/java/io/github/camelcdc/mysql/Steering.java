package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.monitoring.CaptureActions;
import io.github.camelcdc.mysql.internal.sync.RemoteCapture;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.camel.RuntimeCamelException;
import org.jspecify.annotations.Nullable;

/**
 * A producer's actions. They go to the capture in this Camel context if it runs here, and otherwise through its target to the process
 * that runs it. Thread-safe.
 */
record Steering(MySqlCdcComponent component, MySqlCdcEndpoint endpoint) implements CaptureActions {
    /** A capture that has failed here keeps saying why. One that is defined here and runs nowhere is an ordinary standby. */
    @Override
    public CaptureStatus status() {
        Capture capture = localCapture();
        TargetSettings target =
                capture != null && (!capture.hasEnded() || capture.phase() == Phase.FAILED) ? null : target();
        if (target == null) {
            return local().status();
        }
        boolean standby = component
                .consumedEndpoint(endpoint.getName())
                .filter(this::hasTargetOf)
                .isPresent();
        try (RemoteCapture remote = new RemoteCapture(endpoint.getName(), target)) {
            CaptureStatus status = standby ? remote.statusIfRunning() : remote.status();
            return status == null ? local().status() : status;
        } catch (CaptureException e) {
            if (standby) {
                return local().status();
            }
            throw e;
        }
    }

    @Override
    public List<String> snapshot(@Nullable String tables) {
        return run(() -> local().snapshot(tables), remote -> remote.snapshot(Actions.tablesIn(tables)));
    }

    @Override
    public List<String> refresh(@Nullable String rows) {
        return run(() -> local().refresh(rows), remote -> remote.refresh(Actions.rowsIn(rows)));
    }

    @Override
    public FailingEvent skip(@Nullable String eventId) {
        return run(() -> local().skip(eventId), remote -> remote.skip(Actions.idIn(eventId)));
    }

    private <T> T run(Supplier<T> here, Function<RemoteCapture, T> elsewhere) {
        Capture capture = localCapture();
        // A capture that a failing event has stopped takes a skip for its next start.
        boolean isHere = capture != null
                && (!capture.hasEnded()
                        || (capture.phase() == Phase.FAILED
                                && !capture.lastKnownStatus().failingEvents().isEmpty()));
        TargetSettings target = isHere ? null : target();
        if (target == null) {
            return here.get();
        }
        try (RemoteCapture remote = new RemoteCapture(endpoint.getName(), target)) {
            return elsewhere.apply(remote);
        }
    }

    private Actions local() {
        return component.actions(endpoint.getName());
    }

    private @Nullable Capture localCapture() {
        MySqlCdcConsumer consumer = component.consumer(endpoint.getName());
        return consumer != null && hasTargetOf((MySqlCdcEndpoint) consumer.getEndpoint()) ? consumer.capture() : null;
    }

    /** False if the producer's URI names another target, where a capture of the same name may run. */
    private boolean hasTargetOf(MySqlCdcEndpoint consumed) {
        return !endpoint.uriOptions().containsKey("targetUrl")
                || Objects.equals(
                        endpoint.getConfiguration().getTargetUrl(),
                        consumed.getConfiguration().getTargetUrl());
    }

    /** Where the capture keeps its records, or null if it has no target. On the way back that is the old server. */
    private @Nullable TargetSettings target() {
        try {
            MySqlCdcConfiguration options = component.optionsOf(endpoint.getName(), endpoint);
            return TargetOptions.settings(
                    options.isReverse()
                            ? ExchangedServers.toSource(Settings.source(options, component.getCamelContext()), options)
                            : options);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }
}
