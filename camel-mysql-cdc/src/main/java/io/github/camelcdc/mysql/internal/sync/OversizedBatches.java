package io.github.camelcdc.mysql.internal.sync;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.delivery.BatchLimit;
import io.github.camelcdc.mysql.internal.event.WatchedEvents;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/** Lowers the {@link BatchLimit} when the target refuses a transaction for its size. Thread-safe. */
record OversizedBatches(BatchLimit limit, Supplier<TargetDialect> dialect) {
    /**
     * Runs a part of the transaction that writes some events. A failure for size is thrown with what follows from it.
     * The session then ends, and the next one makes smaller batches of the same changes.
     */
    void guard(List<ChangeEvent> written, Runnable work) {
        try {
            work.run();
        } catch (UnavailableException e) {
            if (written.isEmpty() || !Refusals.isTooLarge(dialect.get(), e)) {
                throw e;
            }
            throw explain(written instanceof WatchedEvents watched ? watched.unwatched() : written, e);
        }
    }

    private UnavailableException explain(List<ChangeEvent> events, UnavailableException fault) {
        SQLException cause = (SQLException) requireNonNull(fault.getCause());
        int tables = (int) events.stream()
                .map(event -> event.database() + '.' + event.table())
                .distinct()
                .count();
        boolean copied = events.get(0).operation().equals("READ");
        long parts = copied
                ? events.size()
                : events.stream().map(ChangeEvent::transactionId).distinct().count();
        if (parts == 1) {
            return new UnavailableException(
                    (copied
                                    ? "One row"
                                    : "One transaction of the source, at "
                                            + events.get(0).position() + ',')
                            + " is too much for the target, and cannot be split. " + fault.getMessage(),
                    cause);
        }
        boolean tooWide = (!copied || tables > 1) && dialect.get().classify(cause) == TargetFault.LOCK_SLOTS;
        if (tooWide) {
            limit.halveTables(tables);
        } else {
            limit.halveEvents(events.size());
        }
        return new UnavailableException(
                "A batch of " + events.size() + " events"
                        + (tooWide
                                ? " in " + tables + " tables needs more locks than the target has room for"
                                : " is too large for the target")
                        + ", so the capture goes on with smaller batches",
                cause);
    }
}
