package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.model.BatchBy;
import io.github.camelcdc.mysql.model.OnRouteFailure;
import java.time.Duration;

/** The options that say how events are grouped into exchanges, and what a failed exchange leads to. */
public record DeliverySettings(
        BatchBy batchBy, int streamWorkers, int batchSize, Duration batchTimeout, OnRouteFailure onRouteFailure) {
    public boolean wholeTransactions() {
        return batchBy == BatchBy.TRANSACTION;
    }

    /** Whether bodies are lists. */
    public boolean batches() {
        return batchSize > 1 || wholeTransactions();
    }
}
