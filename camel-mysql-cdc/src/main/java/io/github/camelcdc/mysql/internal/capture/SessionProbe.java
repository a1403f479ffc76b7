package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.delivery.LagClock;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.filter.RowSelection;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers other threads' questions about a running session. Thread-safe. */
final class SessionProbe {
    private static final long SOURCE_MILLIS = 2000;
    private static final long CATCH_UP_MILLIS = 50;

    /** An end of the binlog, and when it was seen in epoch milliseconds. */
    private record Sighting(Offset end, long at) {}

    private final AtomicReference<@Nullable Sighting> oldestUnread = new AtomicReference<>();
    private final Source source;
    private final Supplier<Offset> binlogEnd;
    private final TableSelection selection;
    private final TableAccessCache tables;
    private final LedgerView ledger;
    private final Delivery delivery;
    private final List<Supplier<BooleanSupplier>> pendingDefinitionWork;
    private final Executor threads;
    private final StopSignal stop;

    /**
     * @param pendingDefinitionWork one supplier for each background reader of information_schema. It gives a condition that
     *     becomes true once the reads that are pending at that moment are done
     */
    SessionProbe(
            Source source,
            Supplier<Offset> binlogEnd,
            TableSelection selection,
            TableAccessCache tables,
            LedgerView ledger,
            Delivery delivery,
            List<Supplier<BooleanSupplier>> pendingDefinitionWork,
            Executor threads,
            StopSignal stop) {
        this.source = source;
        this.tables = tables;
        this.binlogEnd = binlogEnd;
        this.selection = selection;
        this.ledger = ledger;
        this.delivery = delivery;
        this.pendingDefinitionWork = pendingDefinitionWork;
        this.threads = threads;
        this.stop = stop;
    }

    LedgerView.Current current() {
        return ledger.current();
    }

    boolean isCopying() {
        return ledger.isCopying();
    }

    boolean hasRowsToRead() {
        return ledger.snapshotOpen();
    }

    Map<TableId, Rebuild> rebuilds() {
        return ledger.rebuilds();
    }

    List<CopyStatus> copies() {
        return ledger.copyProgress();
    }

    /** The captured tables that match a list, each entry of which must match one. */
    List<TableId> capturedAmong(TableFilter wanted, String capture) {
        TableFilter filter = wanted.ignoringCase(source.server().lowerCaseTableNames() != 0);
        List<TableId> captured = selection.captured(ledger.definitions());
        filter.requireCaptured(captured, capture);
        return captured.stream().filter(filter::matches).toList();
    }

    /**
     * Turns a refresh request into one action for each matching table. Throws if any of the tables cannot be refreshed.
     */
    List<TableAction> refreshesOf(List<RowSelection> wanted, String capture) {
        List<TableAction> refreshes = new ArrayList<>();
        for (RowSelection rows : wanted) {
            String condition = rows.condition() == null ? "" : rows.condition().text();
            for (TableId table : capturedAmong(rows.tables(), capture)) {
                TableDefinition definition = ledger.definitions().of(table);
                if (definition != null) {
                    tables.of(definition).requireRefreshable(condition);
                    refreshes.add(new TableAction.Refresh(table, condition));
                }
            }
        }
        return refreshes;
    }

    /** Where the binlog ends, or null if the source does not say so in time. */
    @Nullable
    Offset binlogEnd() {
        return ask(binlogEnd);
    }

    /** Samples the binlog for the {@link Headroom}, or returns null if the source does not answer in time. */
    Headroom.@Nullable Sample sampleBinlog(Offset checkpoint) {
        return ask(() -> Headroom.Sample.of(source, checkpoint));
    }

    /**
     * Since when the binlog is known to hold a transaction that the stream has not finished, as a {@link LagClock}
     * time. The replication lag needs this, because the stream looks idle while its connection is silent or a large
     * transaction is still arriving.
     */
    long oldestUnread() {
        Sighting seen = oldestUnread.get();
        return seen != null && !ledger.hasReached(seen.end()) ? seen.at() : LagClock.NOTHING_WAITING;
    }

    /** Whether the route has finished every change up to an offset. It waits briefly for that. */
    boolean reaches(Offset end) {
        Sighting now = new Sighting(end, System.currentTimeMillis());
        oldestUnread.updateAndGet(seen -> seen == null || ledger.hasReached(seen.end()) ? now : seen);
        try {
            if (!within(CATCH_UP_MILLIS, () -> !ledger.position().offset().isBefore(end))) {
                return false;
            }
            long submitted = delivery.submitted();
            return within(CATCH_UP_MILLIS, () -> delivery.hasFinished(submitted)) && !stop.requested();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /**
     * Queries the source, and returns null on a timeout or a failure. A failure needs no handling here, because the
     * stream notices it too and ends the session.
     */
    private <T> @Nullable T ask(Supplier<T> question) {
        try {
            return CompletableFuture.supplyAsync(question, threads).get(SOURCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        } catch (ExecutionException | CancellationException | TimeoutException | RejectedExecutionException e) {
            return null;
        }
    }

    /**
     * Whether the pending checks and look-ups of table definitions finish within a short wait. Until they do, events
     * may have been decoded with a wrong definition.
     */
    boolean areDefinitionsSettled() {
        try {
            for (Supplier<BooleanSupplier> work : pendingDefinitionWork) {
                if (!within(SOURCE_MILLIS, work.get())) {
                    return false;
                }
            }
            return !stop.requested();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean within(long millis, BooleanSupplier condition) throws InterruptedException {
        for (int waited = 0; waited < millis && !condition.getAsBoolean() && !stop.requested(); waited++) {
            Thread.sleep(1);
        }
        return condition.getAsBoolean();
    }
}
