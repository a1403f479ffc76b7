package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.capture.stream.StatementPlanner;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.event.Projection;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The {@link TableUpkeep} of a capture without a target, which has no tables to create or alter. For cascades, the
 * route's sink is assumed to follow the rule in docs/cascades.md: it stores the columns of the events, and computes no
 * generated column.
 */
record RouteTables(LedgerView ledger, TableAccessCache tables) implements TableUpkeep {
    @Override
    public boolean betweenTransactions(boolean definitionsPending) {
        return true;
    }

    @Override
    public void beforeRows(Position transactionEnd) {}

    @Override
    public void onStatement(
            LoggedStatement logged, StatementPlanner.Plan plan, Position transactionEnd, StatementSteps steps) {
        steps.apply(plan.withActions(adapt(plan.actions(), table -> keepsItsRanges(table, plan))));
    }

    @Override
    public List<TableAction> adapt(List<TableAction> actions) {
        return adapt(actions, table -> true);
    }

    /** Turns each new copy that comes with a warning into a {@link TableAction.RecopyWhenDue}, so that a cause which keeps coming does not restart the copy each time. A copy that a user asks for has no warning, and starts at once. */
    private List<TableAction> adapt(List<TableAction> actions, Predicate<TableId> mayGoOn) {
        List<TableAction> adapted = new ArrayList<>(actions);
        for (TableAction action : actions) {
            TableId table = action.table();
            int place = adapted.indexOf(new TableAction.Recopy(table));
            if (action instanceof TableAction.Warn warning
                    && place >= 0
                    && !actions.contains(new TableAction.LookUpDefinition(table))
                    && mayGoOn.test(table)) {
                String cause = warning.message().replace(TablePolicy.COPIED_AGAIN, "");
                adapted.set(
                        place,
                        new TableAction.RecopyWhenDue(table, new Rebuild(cause, System.currentTimeMillis(), false)));
                if (ledger.isBehind(table)) {
                    adapted.remove(warning);
                }
            }
        }
        return adapted;
    }

    /** Whether a statement changes only rows, so that the chunks of a copy still fit the table afterwards. */
    private boolean keepsItsRanges(TableId table, StatementPlanner.Plan plan) {
        return Objects.equals(ledger.definitions().of(table), plan.definitions().of(table))
                && plan.effects().getOrDefault(table, List.of()).stream()
                        .allMatch(effect -> (effect instanceof Effect.Unlogged || effect instanceof Effect.RowsInDoubt)
                                && (plan.written().contains(table)
                                        || !ledger.stateOf(table).byPartition()));
    }

    @Override
    public boolean truncatesBeforeCopy() {
        return true;
    }

    @Override
    public void beginCopies(List<TableDefinition> begun) {}

    @Override
    public void endCopy(TableId table) {}

    @Override
    public void afterCopy() {}

    @Override
    public ColumnPresence presenceOf(TableId table, String column) {
        TableDefinition definition = ledger.definitions().of(table);
        if (definition == null || definition.indexOf(column) < 0) {
            return ColumnPresence.HIDDEN;
        }
        Column stored = definition.columns().get(definition.indexOf(column));
        Projection body = tables.of(definition).view().body();
        for (int place = 0; place < body.size(); place++) {
            if (body.column(place).name().equals(stored.name())) {
                return body.column(place).equals(stored) ? ColumnPresence.WRITTEN : ColumnPresence.MASKED;
            }
        }
        return ColumnPresence.HIDDEN;
    }

    @Override
    public boolean comparesAlike(TableId table, String column) {
        TableDefinition definition = ledger.definitions().of(table);
        return definition == null
                || presenceOf(table, column) != ColumnPresence.MASKED
                || definition.columns().get(definition.indexOf(column)).comparesExactly();
    }

    @Override
    public boolean follows(ColumnReference reference, boolean writes) {
        return writes ? reference.isPlain() : reference.findsUntranslated();
    }

    @Override
    public boolean isOutdated(TableId table) {
        return ledger.owesPass(table) || ledger.isRebuilding(table);
    }
}
