package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccess;
import io.github.camelcdc.mysql.internal.capture.tables.TableSelection;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import java.util.ArrayList;
import java.util.List;

/** Decodes a row event, and passes on its changes and the cascades that they set off. */
public final class RowHandler {
    private final TableSelection selection;
    private final Ledger ledger;
    private final RowDecoders decoders;
    private final ChangeGate gate;
    private final CascadeHandler cascades;
    private final TargetUpkeep target;

    public RowHandler(
            TableSelection selection,
            Ledger ledger,
            RowDecoders decoders,
            ChangeGate gate,
            CascadeHandler cascades,
            TargetUpkeep target) {
        this.selection = selection;
        this.ledger = ledger;
        this.decoders = decoders;
        this.gate = gate;
        this.cascades = cascades;
        this.target = target;
    }

    void handle(Entry.Rows rows, OpenTransaction transaction) {
        TableId id = rows.table();
        boolean captured = !selection.isOnlyParent(id);
        List<CascadeHandler.Trigger> triggers = cascades.triggersOf(rows, transaction);
        TableAccess table = captured || !triggers.isEmpty()
                ? decoders.tableOf(rows, transaction.logged(), !triggers.isEmpty())
                : null;
        target.beforeRows(transaction.logged().end());
        if (table == null) {
            if (!triggers.isEmpty()) {
                cascades.lose(id, transaction.logged());
            }
            return;
        }
        RowDecoder decoder = table.decoder(rows.layout());
        Origin origin = Origin.inBinlog(id, rows.offset(), transaction.commit(), table.name());
        TransactionProgress.Counter counter = ledger.counter(id);
        List<Event> events = new ArrayList<>();
        while (rows.images().hasMore()) {
            RowChange change = RowChange.read(rows, decoder);
            if (captured) {
                change.addEvents(table, origin, counter, events);
            }
            if (!triggers.isEmpty()) {
                // A cascade follows its own row at once, because the next row may take that row's old key.
                gate.pass(events, rows, table, transaction.logged(), counter);
                events.clear();
                triggers.forEach(trigger -> cascades.handle(trigger, table.definition(), change, transaction));
            }
        }
        gate.pass(events, rows, table, transaction.logged(), counter);
    }
}
