package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyAction;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.capture.tables.FilterSettings;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts copies and announces their ends, as the ledger asks. It runs on the stream's thread, between transactions. */
public final class CopyCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(CopyCoordinator.class);

    private final String name;
    private final boolean includeMarkers;
    private final FilterSettings filters;
    private final Ledger ledger;
    private final WorkerPool workers;
    private final Delivery delivery;
    private final CopyReport report;
    private final Runnable storeCheckpoint;

    public CopyCoordinator(
            String name,
            boolean includeMarkers,
            FilterSettings filters,
            Ledger ledger,
            WorkerPool workers,
            Delivery delivery,
            CopyReport report,
            Runnable storeCheckpoint) {
        this.name = name;
        this.includeMarkers = includeMarkers;
        this.filters = filters;
        this.ledger = ledger;
        this.workers = workers;
        this.delivery = delivery;
        this.report = report;
        this.storeCheckpoint = storeCheckpoint;
    }

    /** Does all that is due. While definitions are pending, the end of the whole copy is not announced. */
    public void startAndAnnounce(boolean definitionsPending) {
        while (ledger.snapshotOpen()) {
            CopyAction action = ledger.nextCopyAction(definitionsPending);
            if (action instanceof CopyAction.Start start) {
                start(start);
            } else if (action instanceof CopyAction.AnnounceTable table) {
                announceTable(table.progress());
            } else if (action instanceof CopyAction.AnnounceEnd) {
                workers.finish();
                mark(Operation.SNAPSHOT_COMPLETED, null);
                ledger.closeSnapshot();
            } else {
                return;
            }
        }
    }

    private void start(CopyAction.Start start) {
        delivery.drain();
        // Stored first: after a crash, a table must not count as copied when the sink has had its TRUNCATE.
        storeCheckpoint.run();
        // A TRUNCATE concerns the rows that the route has, which it got under the stored filters.
        FilterSettings stored = filters.stored(ledger.rowFilters());
        for (TableCopy copy : start.truncations()) {
            delivery.deliverAlone(
                    Operation.TRUNCATE, copy.table(), details(copy.table(), stored.conditionOf(copy.table())));
            ledger.truncated(copy);
        }
        if (!stored.text().equals(filters.text())) {
            ledger.refiltered(filters.text());
            storeCheckpoint.run();
        }
        if (!start.work().isEmpty()) {
            workers.add(start.work()).forEach((table, size) -> report.started(table, size.rows()));
        }
    }

    private void announceTable(CopyStatus copy) {
        LOG.info("Capture {}: copied {}: {} rows in {} chunks", name, copy.table(), copy.rows(), copy.chunks());
        mark(Operation.TABLE_COPIED, copy.table());
        report.finished(copy);
        ledger.announced(copy.table());
    }

    private void mark(Operation marker, @Nullable TableId table) {
        if (includeMarkers) {
            delivery.deliverAlone(marker, table, table == null ? Event.Details.NONE : details(table, null));
        }
    }

    private Event.Details details(TableId table, @Nullable String rowFilter) {
        TableDefinition definition = ledger.definitions().of(table);
        return new Event.Details(definition == null ? null : PublicDefinitions.of(definition), null, rowFilter);
    }
}
