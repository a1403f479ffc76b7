package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.ledger.Definitions;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;

/**
 * Acts on a statement in the binlog. It first decides everything, which may stop the capture; then submits the
 * statement's events; then changes the ledger in one step.
 */
public final class StatementHandler {
    private final String name;
    private final StatementPlanner planner;
    private final TableActionRunner actions;
    private final StatementEvents events;
    private final Ledger ledger;
    private final TableAccessCache tables;
    private final UnknownTables unknownTables;
    private final DefinitionAudit audit;

    public StatementHandler(
            String name,
            StatementPlanner planner,
            TableActionRunner actions,
            StatementEvents events,
            Ledger ledger,
            TableAccessCache tables,
            UnknownTables unknownTables,
            DefinitionAudit audit) {
        this.name = name;
        this.planner = planner;
        this.actions = actions;
        this.events = events;
        this.ledger = ledger;
        this.tables = tables;
        this.unknownTables = unknownTables;
        this.audit = audit;
    }

    /** The index is the place of the statement among those of its transaction. */
    void handle(Entry.Statement entry, int index, OpenTransaction open) {
        Transaction transaction = open.logged();
        Definitions before = ledger.definitions();
        StatementPlanner.Plan plan = planner.plan(entry.statement(), transaction.start());
        unknownTables.onStatement(entry.statement());
        actions.prepare(plan.actions());
        events.deliver(plan.touched(), plan.actions(), entry, index, open);
        ledger.applyStatement(plan.definitions(), plan.actions(), transaction.end());
        audit.onStatement(entry.statement(), plan.touched(), before, ledger.definitions());
        for (TableId table : plan.touched()) {
            tables.forget(table);
            TableDefinition was = before.of(table);
            TableDefinition is = plan.definitions().of(table);
            if (is != null && (was == null || !was.engine().equals(is.engine()))) {
                EngineRisks.warn(name, is);
            }
        }
    }
}
