package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.copy.CopyUpkeep;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import java.util.List;

/** Keeps a destination's tables in step with the source's definitions, for one session. The stream's thread calls it. */
public interface TableUpkeep extends CopyUpkeep, CascadeSink {
    /** The stream's own work for a statement. */
    interface StatementSteps {
        /** Waits until no page of the actions' tables is being delivered. Throws if an action stops the capture. */
        void prepare(List<TableAction> actions);

        /** Delivers the statement's events, and gives it to the ledger. */
        void apply(StatementPlanner.Plan plan);
    }

    /** Runs between transactions. Returns false while no copy may start, because a statement must be replayed first. */
    boolean betweenTransactions(boolean definitionsPending);

    /** Runs before a row event's changes are delivered. Their table's definition may only just have been found. */
    void beforeRows(Position transactionEnd);

    /**
     * Applies a statement through {@code steps}, with this plan or a changed one, and does the destination's own work
     * before and after.
     */
    void onStatement(LoggedStatement logged, StatementPlanner.Plan plan, Position transactionEnd, StatementSteps steps);

    /** The actions to carry out in place of those that the policy has decided on. For example, a target rebuilds a table in place instead of copying it again. */
    default List<TableAction> adapt(List<TableAction> actions) {
        return actions;
    }
}
