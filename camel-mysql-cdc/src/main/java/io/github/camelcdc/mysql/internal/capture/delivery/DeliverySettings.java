package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.model.OnRouteFailure;
import java.time.Duration;

/** The options that say how events are grouped into exchanges, and what a failed exchange leads to. */
public record DeliverySettings(
        int streamWorkers, int batchSize, Duration batchTimeout, OnRouteFailure onRouteFailure) {}
