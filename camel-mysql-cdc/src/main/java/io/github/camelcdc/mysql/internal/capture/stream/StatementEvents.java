package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Delivers the TRUNCATE and DDL events of a statement. */
public final class StatementEvents {
    private final boolean includeDdl;
    private final SelectionSettings options;
    private final SchemaTracker tracker;
    private final StreamSide ledger;
    private final Delivery delivery;

    public StatementEvents(
            boolean includeDdl,
            SelectionSettings options,
            SchemaTracker tracker,
            StreamSide ledger,
            Delivery delivery) {
        this.includeDdl = includeDdl;
        this.options = options;
        this.tracker = tracker;
        this.ledger = ledger;
        this.delivery = delivery;
    }

    void deliver(StatementPlanner.Plan plan, Entry.Statement entry, int index, OpenTransaction transaction) {
        Set<TableId> touched = plan.touched();
        if (touched.isEmpty()) {
            return;
        }
        // Have the route finish this transaction before any later page. The next transaction must wait too, because
        // after DDL a key may map to another lane.
        transaction.precedePages();
        Set<TableId> truncated = plan.actions().stream()
                .filter(TableAction.DeliverTruncate.class::isInstance)
                .map(TableAction::table)
                .collect(Collectors.toSet());
        Set<TableId> redefined = includeDdl ? tracker.redefines(entry.statement(), touched) : Set.of();
        for (TableId table : touched) {
            TableDefinition after = plan.definitions().of(table);
            if (truncated.contains(table)) {
                deliver(Operation.TRUNCATE, table, truncationOf(table), entry, index, transaction);
            }
            if (redefined.contains(table)
                    || changesCascades(ledger.definitions().of(table), after)) {
                deliver(
                        Operation.DDL,
                        table,
                        new Event.Details(published(after), entry.statement().sql(), null, null),
                        entry,
                        index,
                        transaction);
            }
        }
    }

    private Event.Details truncationOf(TableId table) {
        Definitions before = ledger.definitions();
        TableDefinition definition = before.of(table);
        return new Event.Details(
                published(definition),
                null,
                options.rows().conditionOf(table),
                definition == null
                        ? null
                        : () -> TableView.of(definition, options.rulesFor(table, before.formerNames())));
    }

    /**
     * Whether a table's cascading foreign keys have changed. A sink needs them to follow cascades, so such DDL is
     * delivered even without {@code includeDdl}.
     */
    private boolean changesCascades(@Nullable TableDefinition before, @Nullable TableDefinition after) {
        return options.cascades()
                && before != null
                && after != null
                && !CascadeGraph.actingKeysOf(before).equals(CascadeGraph.actingKeysOf(after));
    }

    private static io.github.camelcdc.mysql.model.@Nullable TableDefinition published(
            @Nullable TableDefinition definition) {
        return definition == null ? null : PublicDefinitions.of(definition);
    }

    private void deliver(
            Operation operation,
            TableId table,
            Event.Details details,
            Entry.Statement entry,
            int index,
            OpenTransaction transaction) {
        // Each of a statement's events has its own counter, so that a stop between two of them repeats neither.

        TransactionProgress.Counter counter = ledger.counter(table, operation + "/" + index);
        if (!counter.isDone(index)) {
            Origin origin = Origin.inBinlog(table, entry.offset(), transaction.commit(), table + "/" + operation);

            delivery.submit(Event.withoutRow(operation, origin, index, details), null, counter);
        }
    }
}
