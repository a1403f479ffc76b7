package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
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
            Transaction transaction,
            TransactionProgress progress) {
        if (touched.isEmpty()) {
            return;
        }
        // After the statement, a key may take another lane.
        delivery.drain();
        Set<TableId> truncated = actions.stream()
                .filter(TableAction.DeliverTruncate.class::isInstance)
                .map(TableAction::table)
                .collect(Collectors.toSet());
        Set<TableId> redefined = includeDdl ? tracker.redefines(entry.statement(), touched) : Set.of();
        for (TableId table : touched) {
            if (truncated.contains(table)) {
                deliver(Operation.TRUNCATE, table, entry, transaction, progress);
            }
            if (redefined.contains(table)) {
                deliver(Operation.DDL, table, entry, transaction, progress);
            }
        }
    }

    private void deliver(
            Operation operation,
            TableId table,
            Entry.Statement entry,
            Transaction transaction,
            TransactionProgress progress) {
        // Counted apart from the table's rows, so that a stop between two events of a statement repeats neither.
        String counted = table.table() + '/' + operation + '/' + progress.statements();
        TransactionProgress.Counter counter = ledger.counter(new TableId(table.database(), counted));
        if (!counter.isDone(0)) {
            Origin origin = new Origin(
                    table,
                    entry.offset(),
                    transaction.gtid(),
                    transaction.timestamp(),
                    progress.name(),
                    table + "/" + operation,
                    null);
            String text = operation == Operation.DDL ? entry.statement().sql() : null;
            delivery.deliverAlone(Event.withoutRow(operation, origin, progress.statements(), text));
            counter.markDone(0);
        }
    }
}
