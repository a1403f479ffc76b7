package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.copy.CopyCoordinator;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * The stream's work between two transactions: users' requests, the starts and ends of copies, and the results of
 * reading information_schema.
 */
public final class BetweenTransactions {
    private final LedgerView ledger;
    private final SnapshotRequests requests;
    private final TableActionRunner actions;
    private final CopyCoordinator copies;
    private final UnknownTables unknownTables;
    private final DefinitionAudit audit;
    private final ForeignKeySweep sweep;
    private final CascadeHandler cascades;
    private final TableUpkeep upkeep;

    public BetweenTransactions(
            LedgerView ledger,
            SnapshotRequests requests,
            TableActionRunner actions,
            CopyCoordinator copies,
            UnknownTables unknownTables,
            DefinitionAudit audit,
            ForeignKeySweep sweep,
            CascadeHandler cascades,
            TableUpkeep upkeep) {
        this.ledger = ledger;
        this.requests = requests;
        this.actions = actions;
        this.copies = copies;
        this.unknownTables = unknownTables;
        this.audit = audit;
        this.sweep = sweep;
        this.cascades = cascades;
        this.upkeep = upkeep;
    }

    /** Does all that is due, and returns whether more is expected soon. */
    boolean work() {
        if (!upkeep.betweenTransactions(unknownTables.isBusy())) {
            return true;
        }
        if (!requests.isEmpty()) {
            requests.serve(this::serve);
        }
        sweep.run(audit);
        if (audit.isBusy()) {
            audit.runChecks();
            // The target must get any corrected foreign keys before a copy begins.
            upkeep.betweenTransactions(unknownTables.isBusy());
        }
        // Start copies before the look-ups run. A look-up cancels the copy of a table that is gone, and that copy's
        // TRUNCATE must still be delivered.
        copies.startAndAnnounce(unknownTables.isBusy());
        if (unknownTables.isBusy()) {
            unknownTables.runLookUps();
            upkeep.betweenTransactions(unknownTables.isBusy());
        }
        unknownTables
                .takeFoundWithCascades()
                .forEach(table -> actions.runBetweenTransactions(cascades.afterFinding(table)));
        return ledger.snapshotOpen() || unknownTables.isBusy() || audit.isBusy();
    }

    private void serve(List<TableAction> requested, Executor ledgerChange) {
        actions.runBetweenTransactions(
                requested.stream()
                        .filter(action -> ledger.definitions().of(action.table()) != null)
                        .toList(),
                ledgerChange);
        copies.startAndAnnounce(unknownTables.isBusy());
        // Store the request here: starting a copy stores a checkpoint, but a refresh that is queued behind another copy
        // has not started.
        copies.storeProgress();
    }
}
