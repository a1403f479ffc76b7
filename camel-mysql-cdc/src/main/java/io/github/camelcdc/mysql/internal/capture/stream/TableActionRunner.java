package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the actions that the {@link TablePolicy} has decided on. {@link StatementEvents} delivers a statement's
 * events.
 */
public final class TableActionRunner {
    private static final Logger LOG = LoggerFactory.getLogger(TableActionRunner.class);

    private static final long REBUILD_WARNING_NANOS = Duration.ofMinutes(5).toNanos();

    /** When each cause of a rebuild was last logged, by its table and its text without numbers. */
    private final Map<String, Long> rebuildWarnedAt = new HashMap<>();

    private final String name;
    private final StreamSide ledger;
    private final StreamControl control;
    private final UnknownTables unknownTables;
    private final TableUpkeep upkeep;
    private String lastWarning = "";

    public TableActionRunner(
            String name, StreamSide ledger, StreamControl control, UnknownTables unknownTables, TableUpkeep upkeep) {
        this.upkeep = upkeep;
        this.name = name;
        this.ledger = ledger;
        this.control = control;
        this.unknownTables = unknownTables;
    }

    void runInTransaction(List<TableAction> decided, Position transactionEnd) {
        run(decided, transactionEnd, Runnable::run);
    }

    private void run(List<TableAction> decided, Position transactionEnd, Executor ledgerChange) {
        List<TableAction> actions = upkeep.adapt(decided);
        prepare(actions);
        noteLostDefinitions(actions, ledger.definitions());
        ledgerChange.execute(() -> ledger.apply(actions, transactionEnd));
    }

    void noteLostDefinitions(List<TableAction> actions, Definitions before) {
        actions.stream()
                .filter(TableAction.LookUpDefinition.class::isInstance)
                .forEach(action -> unknownTables.noteLost(before.of(action.table())));
    }

    void runBetweenTransactions(List<TableAction> actions) {
        runBetweenTransactions(actions, Runnable::run);
    }

    /** @param ledgerChange runs the one step that changes the ledger, on this thread */
    void runBetweenTransactions(List<TableAction> actions, Executor ledgerChange) {
        control.withPagesHeld(() -> run(actions, ledger.position(), ledgerChange));
    }

    /**
     * Prepares for the ledger to apply the actions: logs warnings, requests look-ups and waits for the tables' released
     * pages. It throws, before anything has changed, if an action stops the capture. The caller must block the release
     * of pages, or new pages would be released during the wait.
     */
    void prepare(List<TableAction> actions) {
        for (TableAction action : actions) {
            if (action instanceof TableAction.Stop stop) {
                throw new CaptureException(stop.message());
            }
        }
        for (TableAction action : actions) {
            if (action instanceof TableAction.Warn warning && !repeatsCauseOfRebuild(warning, actions)) {
                warn(warning.message());
            }
            // A warning changes no copy and no rebuild, but it does restart a refresh.
            if (action instanceof TableAction.Refresh
                    || action instanceof TableAction.RebuildInPlace
                    || action instanceof TableAction.RecopyWhenDue
                    || (action instanceof TableAction.Warn
                            && (!ledger.isRefreshing(action.table()) || ledger.isBehind(action.table())))) {
                continue;
            }
            if (action instanceof TableAction.LookUpDefinition) {
                unknownTables.lookUp(action.table());
            }
            control.awaitPages(action.table());
        }
    }

    /** Waits until a cascade into a table can follow the pages that are being delivered. */
    void awaitReleasedPages(TableId table) {
        control.awaitPagesBeforeChange(table);
    }

    /** A steady cause rebuilds a table every second, at another position each time. It is logged only every few minutes. */
    private boolean repeatsCauseOfRebuild(TableAction.Warn warning, List<TableAction> actions) {
        if (actions.stream()
                .noneMatch(action -> action instanceof TableAction.RebuildInPlace
                        && action.table().equals(warning.table()))) {
            return false;
        }
        long now = System.nanoTime();
        rebuildWarnedAt.values().removeIf(at -> now - at > REBUILD_WARNING_NANOS);
        return rebuildWarnedAt.putIfAbsent(warning.table() + warning.message().replaceAll("\\d+", ""), now) != null;
    }

    /** Logs a warning unless it repeats the last one, because one transaction may cause the same warning many times. */
    private void warn(String message) {
        if (!message.equals(lastWarning)) {
            LOG.warn("Capture {}: {}", name, message);
            lastWarning = message;
        }
    }
}
