package io.github.camelcdc.mysql.internal.capture.stream;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.Cascade;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.capture.tables.CascadeGraph;
import io.github.camelcdc.mysql.internal.capture.tables.FilterSettings;
import io.github.camelcdc.mysql.internal.capture.tables.SelectionSettings;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccessCache;
import io.github.camelcdc.mysql.internal.capture.tables.TableSelection;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Delivers a CASCADE event for each foreign key that a parent's change sets off, and keeps the copies right meanwhile. */
public final class CascadeHandler {
    /**
     * A foreign key as one row event sets it off.
     *
     * @param steps what follows, by the parent's columns that a row changes
     */
    record Trigger(CascadeGraph.Link link, Function<List<String>, List<CascadeGraph.Step>> steps, Origin origin) {}

    private final boolean enabled;
    private final FilterSettings filters;
    private final TableSelection selection;
    private final TablePolicy policy;
    private final Ledger ledger;
    private final TableAccessCache tables;
    private final TableActionRunner actions;
    private final Delivery delivery;
    private final TargetUpkeep target;

    public CascadeHandler(
            SelectionSettings options,
            TableSelection selection,
            TablePolicy policy,
            Ledger ledger,
            TableAccessCache tables,
            TableActionRunner actions,
            Delivery delivery,
            TargetUpkeep target) {
        this.enabled = options.cascades();
        this.filters = options.rows();
        this.selection = selection;
        this.policy = policy;
        this.ledger = ledger;
        this.tables = tables;
        this.actions = actions;
        this.delivery = delivery;
        this.target = target;
    }

    /** The foreign keys that may have changed captured rows, unlogged, because of this event's rows. */
    List<Trigger> triggersOf(Entry.Rows rows, OpenTransaction transaction) {
        if (!enabled || rows.kind() == Entry.Kind.INSERT || rows.cascades() != Entry.Cascades.UNLOGGED) {
            return List.of();
        }
        boolean delete = rows.kind() == Entry.Kind.DELETE;
        CascadeGraph graph = new CascadeGraph(ledger.definitions(), selection);
        List<Trigger> triggers = new ArrayList<>();
        for (CascadeGraph.Link link : graph.linksFrom(rows.table())) {
            if (CascadeGraph.acts(link.actionOn(delete))
                    && !tables.of(link.child()).deliversNothing()) {
                TableId child = link.child().id();
                Map<List<String>, List<CascadeGraph.Step>> steps = new HashMap<>();
                triggers.add(new Trigger(
                        link,
                        updated -> steps.computeIfAbsent(updated, columns -> graph.stepsOf(link, delete, columns)),
                        Origin.inBinlog(child, rows.offset(), transaction.commit(), child + "/" + Operation.CASCADE)));
            }
        }
        return triggers;
    }

    /** Follows the change of one parent row. */
    void handle(Trigger trigger, TableDefinition parent, RowChange change, OpenTransaction transaction) {
        TableDefinition child = trigger.link().child();
        ForeignKey key = trigger.link().key();
        @Nullable Object[] was = referencing(child, key, parent, requireNonNull(change.before()));
        @Nullable Object[] is = change.after() == null ? null : referencing(child, key, parent, change.after());
        List<Integer> slots = key.columns().stream().map(child::indexOf).toList();
        if (slots.stream().anyMatch(slot -> was[slot] == null) || Arrays.deepEquals(was, is)) {
            return;
        }
        boolean setsNull = trigger.link().actionOn(is == null) == ForeignKey.Action.SET_NULL;
        List<String> updated = IntStream.range(0, slots.size())
                .filter(i -> is != null && !Objects.deepEquals(was[slots.get(i)], is[slots.get(i)]))
                .mapToObj(key.parentColumns()::get)
                .toList();
        for (CascadeGraph.Step step : trigger.steps().apply(updated)) {
            if (!selection.isLevelBetween(step.table().id())) {
                protectCopy(trigger.link(), step, step.via().isEmpty() ? slots : List.of(), was, transaction);
            }
        }
        if (selection.isLevelBetween(child.id())) {
            return;
        }
        // Counted apart from the table's rows, whose ids then do not depend on includeCascades.
        TransactionProgress.Counter counter = ledger.counter(child.id(), Operation.CASCADE.name());
        long number = counter.next();
        if (!counter.isDone(number)) {
            delivery.submit(
                    new Event(
                            Operation.CASCADE,
                            trigger.origin(),
                            number,
                            tables.of(child).viewOf(key),
                            was,
                            setsNull ? new Object[was.length] : is,
                            null),
                    null,
                    counter);
        }
    }

    /** Rows of a parent have changed and cannot be read, so nothing says what became of its children. */
    void lose(TableId parent, Transaction transaction) {
        CascadeGraph graph = new CascadeGraph(ledger.definitions(), selection);
        Set<TableId> reached = enabled ? graph.reachedFrom(parent) : Set.of();
        reached.forEach(table ->
                recopy(table, "may have come from rows of " + parent + " that the binlog does not show", transaction));
    }

    private void protectCopy(
            CascadeGraph.Link first,
            CascadeGraph.Step step,
            List<Integer> slots,
            @Nullable Object[] oldValues,
            OpenTransaction transaction) {
        TableId table = step.table().id();
        Index key = step.table().key();
        if (ledger.hasCopy(table)) {
            actions.awaitReleasedPages(table);
            transaction.precedePages();
        }
        boolean changesKey = key != null
                && step.changesAny(key.parts().stream().map(Index.Part::column).toList());
        Cascade cascade =
                new Cascade(table, step.via(), slots, oldValues, changesKey, step.changesAny(filters.columnsOf(table)));

        String obstacle = ledger.onCascade(cascade, transaction.logged().end());
        obstacle = obstacle != null ? obstacle : target.obstacleTo(first, step);
        if (obstacle != null && !target.defersCopy(table, changesKey)) {
            recopy(table, obstacle, transaction.logged());
        }
    }

    private void recopy(TableId table, String how, Transaction transaction) {
        actions.runInTransaction(
                policy.onUnfollowableCascade(table, ledger.stateOf(table), transaction.start(), how),
                transaction.end());
    }

    /** A row of the child that holds a parent row's values in the foreign key's columns, and nothing else. */
    private static @Nullable Object[] referencing(
            TableDefinition child, ForeignKey key, TableDefinition parent, @Nullable Object[] parentRow) {
        @Nullable Object[] row = new Object[child.columns().size()];
        for (int i = 0; i < key.columns().size(); i++) {
            int slot = parent.indexOf(key.parentColumns().get(i));
            // A key that was made with foreign_key_checks off may name a column that the parent lacks. It never acts.
            row[child.indexOf(key.columns().get(i))] = slot < 0 ? null : parentRow[slot];
        }
        return row;
    }
}
