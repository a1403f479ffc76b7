package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.LayoutMismatchException;
import java.util.List;

/** Applies {@code onUnloggedChange} to a transaction whose row events are missing, incomplete or unreadable. */
public final class UnloggedRows {
    private final TablePolicy policy;
    private final TableSelection selection;
    private final LedgerView ledger;
    private final TableActionRunner actions;

    public UnloggedRows(TablePolicy policy, TableSelection selection, LedgerView ledger, TableActionRunner actions) {
        this.policy = policy;
        this.selection = selection;
        this.ledger = ledger;
        this.actions = actions;
    }

    /**
     * Handles a transaction whose row events are missing. Their tables are unknown, so every captured table is
     * affected.
     */
    void missing(Transaction transaction) {
        for (TableId table : selection.captured(ledger.definitions())) {
            run(table, transaction, "the binlog lacks the rows of an XA transaction or notes an incident");
        }
    }

    void partialImage(TableId table, Transaction transaction) {
        run(table, transaction, "a session logged a partial row image (binlog_row_image is not FULL there)");
    }

    /** Handles rows that do not fit the tracked definition, as after DDL that was run with {@code sql_log_bin} off. */
    void otherLayout(TableId table, Transaction transaction, LayoutMismatchException cause) {
        actions.runInTransaction(
                selection.isUncapturedParent(table)
                        ? List.of(new TableAction.LookUpDefinition(table))
                        : policy.onLostDefinition(table, transaction.start(), String.valueOf(cause.getMessage())),
                transaction.end());
    }

    private void run(TableId table, Transaction transaction, String reason) {
        actions.runInTransaction(policy.onUnloggedRows(table, transaction.start(), reason), transaction.end());
    }
}
