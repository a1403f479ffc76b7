package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.read.RowChange;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decodes a row event, and passes on its changes and the cascades that they set off. */
public final class RowHandler {
    private final TableSelection selection;
    private final StreamSide ledger;
    private final RowDecoders decoders;
    private final DecodedAhead decoded;
    private final PartialRows partialRows;
    private final ChangeGate gate;
    private final CascadeHandler cascades;
    private final TableUpkeep upkeep;

    public RowHandler(
            TableSelection selection,
            StreamSide ledger,
            RowDecoders decoders,
            DecodedAhead decoded,
            PartialRows partialRows,
            ChangeGate gate,
            CascadeHandler cascades,
            TableUpkeep upkeep) {
        this.decoded = decoded;
        this.partialRows = partialRows;
        this.selection = selection;
        this.ledger = ledger;
        this.decoders = decoders;
        this.gate = gate;
        this.cascades = cascades;
        this.upkeep = upkeep;
    }

    void handle(Entry.Rows rows, OpenTransaction transaction) {
        TableId id = rows.table();
        boolean captured = !selection.isUncapturedParent(id);
        List<CascadeHandler.Trigger> triggers = cascades.triggersOf(rows, transaction);
        TableAccess table = captured || !triggers.isEmpty()
                ? decoders.tableOf(rows, transaction.logged(), !triggers.isEmpty())
                : null;
        upkeep.beforeRows(transaction.logged().end());
        if (table == null) {
            if (!triggers.isEmpty()) {
                cascades.onUnloggedParentRows(id, transaction.logged());
            }
            return;
        }
        Entry.ImageColumns columns = rows.partial();
        PartialImage image = columns == null ? null : new PartialImage(table.definition(), rows.kind(), columns);
        boolean delivered = captured && (image == null || partialRows.admit(image, table, transaction.logged()));
        if (image != null && !triggers.isEmpty()) {
            triggers = cascades.followable(triggers, image, transaction.logged());
        }
        Iterator<RowChange> changes = decoded.changesOf(rows, table.decoder(rows.layout()));
        Origin origin = Origin.inBinlog(id, rows.offset(), transaction.commit(), table.name());
        TransactionProgress.Counter counter = ledger.counter(id);
        List<Event> events = new ArrayList<>();
        while (changes.hasNext()) {
            RowChange change = changes.next();
            if (delivered && image != null && !image.isWhole()) {
                Optional.ofNullable(partialRows.follow(
                                change, image, rows, table, origin, counter.next(), transaction.logged()))
                        .ifPresent(events::add);
            } else if (delivered) {
                addEvents(change, table, origin, counter, events);
            }
            if (!triggers.isEmpty() || image != null) {
                // Deliver each row's cascades right after that row, because the next row may take over its old key.
                gate.pass(events, rows, table, transaction.logged(), counter);
                events.clear();
                for (CascadeHandler.Trigger trigger : triggers) {
                    cascades.handle(trigger, table, change, transaction);
                }
            }
        }
        gate.pass(events, rows, table, transaction.logged(), counter);
    }

    /**
     * Adds the events that the route may get. An update that changes the primary key is a DELETE and an INSERT, and one
     * that crosses the row filter is just one of them. Each takes the counter's next number, even if it is filtered out.
     */
    private static void addEvents(
            RowChange change,
            TableAccess table,
            Origin origin,
            TransactionProgress.Counter counter,
            List<Event> events) {
        @Nullable Object[] before = change.before();
        @Nullable Object[] after = change.after();
        @Nullable Object[] was = before != null && table.passesFilter(before) ? before : null;
        @Nullable Object[] is = after != null && table.passesFilter(after) ? after : null;
        if (before != null && after != null && table.sameKey(before, after)) {
            add(was, is, counter.next(), table, origin, events);
            return;
        }
        if (before != null) {
            add(was, null, counter.next(), table, origin, events);
        }
        if (after != null) {
            add(null, is, counter.next(), table, origin, events);
        }
    }

    private static void add(
            @Nullable Object @Nullable [] was,
            @Nullable Object @Nullable [] is,
            long number,
            TableAccess table,
            Origin origin,
            List<Event> events) {
        if (was != null || is != null) {
            Operation operation = was == null ? Operation.INSERT : is == null ? Operation.DELETE : Operation.UPDATE;
            events.add(new Event(operation, origin, number, table.view(), was, is, null));
        }
    }
}
