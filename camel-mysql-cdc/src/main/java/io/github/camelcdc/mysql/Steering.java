package io.github.camelcdc.mysql;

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
    /** A Camel context that has the capture's route reports its own instance, also a standby, unless the producer names the target. */
    @Override
    public CaptureStatus status() {
        Capture capture = localCapture();
        boolean isHere = (capture != null && (!capture.hasEnded() || capture.phase() == Phase.FAILED))
                || (!namesTarget()
                        && component.consumedEndpoint(endpoint.getName()).isPresent());
        return run(isHere, local()::status, RemoteCapture::status);
    }

    @Override
    public List<String> snapshot(@Nullable String tables) {
        return run(
                takesRequestsHere(),
                () -> local().snapshot(tables),
                remote -> remote.snapshot(Actions.tablesIn(tables)));
    }

    @Override
    public List<String> refresh(@Nullable String rows) {
        return run(takesRequestsHere(), () -> local().refresh(rows), remote -> remote.refresh(Actions.rowsIn(rows)));
    }

    @Override
    public FailingEvent skip(@Nullable String eventId) {
        return run(takesRequestsHere(), () -> local().skip(eventId), remote -> remote.skip(Actions.idIn(eventId)));
    }

    /** A capture that a failing event has stopped takes a skip for its next start. */
    private boolean takesRequestsHere() {
        Capture capture = localCapture();
        return capture != null
                && (!capture.hasEnded()
                        || (capture.phase() == Phase.FAILED
                                && !capture.lastKnownStatus().failingEvents().isEmpty()));
    }

    private boolean namesTarget() {
        return endpoint.uriOptions().containsKey("targetUrl")
                || endpoint.uriOptions().containsKey("targetDataSource");
    }

    private <T> T run(boolean isHere, Supplier<T> here, Function<RemoteCapture, T> elsewhere) {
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
