package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.copy.CopyReport;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;

/** Reviews each definition that has changed, whether through a statement or through a read of information_schema. */
public final class DefinitionWatch {
    private final LedgerView ledger;
    private final TableSelection selection;
    private final DefinitionWarnings risks;
    private final CopyReport report;
    private Definitions seen;

    public DefinitionWatch(LedgerView ledger, TableSelection selection, DefinitionWarnings risks, CopyReport report) {
        this.report = report;
        this.ledger = ledger;
        this.selection = selection;
        this.risks = risks;
        this.seen = ledger.definitions();
    }

    /**
     * Warns of new risks, and takes the tables that are gone out of the status. Returns false if a table has a new cascading parent, because only a new session can read that
     * parent's row events.
     */
    @SuppressWarnings("ReferenceEquality") // The ledger keeps the instance while nothing changes.
    boolean reviewChanges() {
        Definitions before = seen;
        Definitions now = ledger.definitions();
        if (now == before) {
            return true;
        }
        seen = now;
        boolean parentsTracked = true;
        for (TableId id : now.schema().tablesDifferingFrom(before.schema())) {
            risks.warn(id, before, now);
            TableDefinition table = now.of(id);
            if (table == null) {
                report.forget(id);
            } else {
                parentsTracked &= selection.untrackedParentsOf(table).isEmpty();
            }
        }
        return parentsTracked;
    }
}
