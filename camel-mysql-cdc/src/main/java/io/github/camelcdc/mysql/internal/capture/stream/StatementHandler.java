package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/**
 * Acts on a statement in the binlog. It first decides everything, which may stop the capture; then submits the
 * statement's events; then changes the ledger in one step.
 */
public final class StatementHandler {

    private final StatementPlanner planner;
    private final TableActionRunner actions;
    private final StatementEvents events;
    private final StreamSide ledger;
    private final TableAccessCache tables;
    private final UnknownTables unknownTables;
    private final DefinitionAudit audit;
    private final CascadeHandler cascades;
    private final TableUpkeep upkeep;
    private final CaptureCounters counters;

    public StatementHandler(
            StatementPlanner planner,
            TableActionRunner actions,
            StatementEvents events,
            StreamSide ledger,
            TableAccessCache tables,
            UnknownTables unknownTables,
            DefinitionAudit audit,
            CascadeHandler cascades,
            TableUpkeep upkeep,
            CaptureCounters counters) {

        this.planner = planner;
        this.actions = actions;
        this.events = events;
        this.ledger = ledger;
        this.tables = tables;
        this.unknownTables = unknownTables;
        this.audit = audit;
        this.cascades = cascades;
        this.upkeep = upkeep;
        this.counters = counters;
    }

    /** The index is the place of the statement among those of its transaction. */
    void handle(Entry.Statement entry, int index, OpenTransaction open) {
        Transaction transaction = open.logged();
        Definitions before = ledger.definitions();
        StatementPlanner.Plan plan = planner.plan(entry.statement(), transaction.start());
        for (TableId table : plan.touched()) {
            tables.requireUsable(plan.definitions(), table);
        }
        unknownTables.onStatement(entry.statement());
        upkeep.onStatement(entry.statement(), plan, transaction.end(), new TableUpkeep.StatementSteps() {
            @Override
            public void prepare(List<TableAction> due) {
                actions.prepare(due);
            }

            @Override
            public void apply(StatementPlanner.Plan settled) {
                actions.prepare(settled.actions());
                events.deliver(settled, entry, index, open);
                ledger.applyStatement(settled.definitions(), settled.actions(), transaction.end());
                actions.noteLostDefinitions(settled.actions(), before);
            }
        });
        audit.onStatement(entry.statement(), plan.touched(), before, ledger.definitions());
        plan.touched().forEach(tables::forget);
        plan.written().forEach(table -> cascades.onUnloggedParentRows(table, transaction));
        counters.countStatement();
    }
}
