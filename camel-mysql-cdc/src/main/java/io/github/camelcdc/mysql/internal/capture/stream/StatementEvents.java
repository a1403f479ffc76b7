package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.schema.SchemaTracker;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Delivers the TRUNCATE and DDL events of a statement. */
public final class StatementEvents {
    private final boolean includeDdl;
    private final SchemaTracker tracker;
    private final Ledger ledger;
    private final Delivery delivery;

    public StatementEvents(boolean includeDdl, SchemaTracker tracker, Ledger ledger, Delivery delivery) {
        this.includeDdl = includeDdl;
        this.tracker = tracker;
        this.ledger = ledger;
        this.delivery = delivery;
    }

    void deliver(
            Set<TableId> touched,
            List<TableAction> actions,
            Entry.Statement entry,
            int index,
            OpenTransaction transaction) {
        if (touched.isEmpty()) {
            return;
        }
        // The transaction is finished before the next also because a key may then take another lane.
        transaction.precedePages();
        Set<TableId> truncated = actions.stream()
                .filter(TableAction.DeliverTruncate.class::isInstance)
                .map(TableAction::table)
                .collect(Collectors.toSet());
        Set<TableId> redefined = includeDdl ? tracker.redefines(entry.statement(), touched) : Set.of();
        for (TableId table : touched) {
            if (truncated.contains(table)) {
                deliver(Operation.TRUNCATE, table, entry, index, transaction);
            }
            if (redefined.contains(table)) {
                deliver(Operation.DDL, table, entry, index, transaction);
            }
        }
    }

    private void deliver(
            Operation operation, TableId table, Entry.Statement entry, int index, OpenTransaction transaction) {
        // Counted apart from the table's rows, so that a stop between two events of a statement repeats neither.
        String counted = table.table() + '/' + operation + '/' + index;
        TransactionProgress.Counter counter = ledger.counter(new TableId(table.database(), counted));
        if (!counter.isDone(index)) {
            Origin origin = Origin.inBinlog(table, entry.offset(), transaction.commit(), table + "/" + operation);
            String text = operation == Operation.DDL ? entry.statement().sql() : null;
            delivery.submit(Event.withoutRow(operation, origin, index, text), null, counter);
        }
    }
}
