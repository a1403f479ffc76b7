package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.monitoring.CaptureMeters;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.function.Supplier;

/** A capture's meters for a program that polls the status itself, and so has them before the route starts. It needs Micrometer. */
public final class MySqlCdcMeters {
    private MySqlCdcMeters() {}

    /** Adds the meters, and returns what removes them. Keep the result or the supplier, since Micrometer refers to it only weakly. */
    public static AutoCloseable register(
            MeterRegistry registry, String contextName, String captureName, Supplier<CaptureStatus> status) {
        return CaptureMeters.register(List.of(registry), contextName, captureName, status);
    }
}
