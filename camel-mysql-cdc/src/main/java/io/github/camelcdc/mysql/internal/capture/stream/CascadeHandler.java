package io.github.camelcdc.mysql.internal.capture.stream;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.Cascade;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.CascadeValues;
import io.github.camelcdc.mysql.internal.read.FilterSettings;
import io.github.camelcdc.mysql.internal.read.RowChange;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Delivers a CASCADE event for each foreign key that a parent's change triggers, and keeps running copies of the child
 * tables correct.
 */
public final class CascadeHandler {
    /**
     * A foreign key that one row event triggers.
     *
     * @param steps gives the cascade's steps from the parent columns that a row changes
     */
    record Trigger(CascadeGraph.Link link, Function<List<String>, List<CascadeGraph.Step>> steps, Origin origin) {}

    private final boolean enabled;
    private final FilterSettings filters;
    private final TableSelection selection;
    private final TablePolicy policy;
    private final StreamSide ledger;
    private final TableAccessCache tables;
    private final TableActionRunner actions;
    private final Delivery delivery;
    private final TableUpkeep upkeep;
    private final CascadeLimits limits;
    private final CascadeCheck check;

    public CascadeHandler(
            SelectionSettings options,
            TableSelection selection,
            TablePolicy policy,
            StreamSide ledger,
            TableAccessCache tables,
            TableActionRunner actions,
            Delivery delivery,
            TableUpkeep upkeep,
            CascadeLimits limits,
            CascadeCheck check) {
        this.enabled = options.cascades();
        this.filters = options.rows();
        this.selection = selection;
        this.policy = policy;
        this.ledger = ledger;
        this.tables = tables;
        this.actions = actions;
        this.delivery = delivery;
        this.upkeep = upkeep;
        this.limits = limits;
        this.check = check;
    }

    /** The foreign keys through which this row event may have changed captured rows, without the binlog showing it. */
    List<Trigger> triggersOf(Entry.Rows rows, OpenTransaction transaction) {

        boolean delete = rows.kind() == Entry.Kind.DELETE;
        CascadeGraph graph = new CascadeGraph(ledger.definitions(), selection);
        List<Trigger> triggers = new ArrayList<>();
        for (CascadeGraph.Link link : graph.linksSetOffBy(rows)) {
            if (mayReachTheSink(link, graph)) {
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

    private boolean mayReachTheSink(CascadeGraph.Link link, CascadeGraph graph) {
        return isDelivered(link.child())
                || graph.reachedFrom(link.child().id()).stream()
                        .anyMatch(table ->
                                isDelivered(requireNonNull(graph.definitions().of(table))));
    }

    private boolean isDelivered(TableDefinition table) {
        return !selection.isUncapturedParent(table.id()) && !tables.of(table).deliversNothing();
    }

    /** Returns the triggers whose parent columns are in the partial row images. If a trigger's columns are missing and may have changed, every table that it can reach is copied again. */
    List<Trigger> followable(List<Trigger> triggers, PartialImage image, Transaction transaction) {
        List<Trigger> known = new ArrayList<>();
        for (Trigger trigger : triggers) {
            List<String> columns = trigger.link().key().parentColumns();
            if (image.has(columns)) {
                known.add(trigger);
            } else if (!image.leavesAlone(columns)) {
                String how = "may have come from values of " + image.table().id() + " that a partial row image lacks";
                trigger.steps().apply(columns).stream()
                        .filter(step -> isDelivered(step.table()))
                        .forEach(step -> recopy(step.table().id(), how, transaction));
            }
        }
        return known;
    }

    /** Follows the change of one parent row. */
    void handle(Trigger trigger, TableAccess parent, RowChange change, OpenTransaction transaction) {
        CascadeValues values = CascadeValues.of(trigger.link(), parent.definition(), change);
        if (values == null) {
            return;
        }
        TableDefinition child = trigger.link().child();
        ForeignKey key = trigger.link().key();
        List<CascadeGraph.Step> steps = trigger.steps().apply(values.updated());
        Position end = transaction.logged().end();
        steps.forEach(step -> check.check(step.table().id(), end));
        upkeep.beforeRows(end);
        if (!child.equals(ledger.definitions().of(child.id()))) {
            // The check has corrected the child's foreign keys, so the child and the tables below it are copied again.
            return;
        }
        for (CascadeGraph.Step step : steps) {
            if (isDelivered(step.table())) {
                protectCopy(new KeyMoves(parent, change, trigger.link(), steps), step, values, transaction);
            }
        }
        if (!isDelivered(child)) {
            return;
        }
        // CASCADE events have their own counter, so that the ids of the table's other events do not depend on
        // includeCascades.
        TransactionProgress.Counter counter = ledger.counter(child.id(), Operation.CASCADE.name());
        long number = counter.next();
        if (values.known() && mayPassFilter(trigger.link(), values) && !counter.isDone(number)) {
            delivery.submit(
                    new Event(
                            Operation.CASCADE,
                            trigger.origin(),
                            number,
                            tables.of(child).viewOf(key),
                            values.before(),
                            values.after(),
                            null),
                    null,
                    counter);
        }
    }

    /**
     * Whether a cascade may affect rows that pass the child's row filter. It can be ruled out only if the filter uses
     * no columns but the foreign key's.
     */
    private boolean mayPassFilter(CascadeGraph.Link link, CascadeValues values) {
        return !filters.columnsOf(link.child().id()).stream()
                        .allMatch(column -> link.key().columns().stream().anyMatch(column::equalsIgnoreCase))
                || tables.of(link.child()).passesFilter(values.before());
    }

    /**
     * Copies again the tables that a parent cascades into, because parent rows have changed and the binlog does not
     * show how.
     */
    void onUnloggedParentRows(TableId parent, Transaction transaction) {
        CascadeGraph graph = new CascadeGraph(ledger.definitions(), selection);
        Set<TableId> reached = enabled ? graph.reachedFrom(parent) : Set.of();
        reached.forEach(table ->
                recopy(table, "may have come from rows of " + parent + " that the binlog does not show", transaction));
    }

    /**
     * The actions for a table whose foreign keys have just become known. Cascades through it may have been missed, so
     * the tables below it are copied again.
     */
    List<TableAction> afterFinding(TableId found) {
        String how = "may have passed through " + found + " while its definition was unknown";
        return new CascadeGraph(ledger.definitions(), selection)
                .reachedFrom(found).stream()
                        .filter(table -> !table.equals(found) && !ledger.awaitsCopy(table))
                        .flatMap(
                                table -> policy
                                        .onUnfollowableCascade(
                                                table,
                                                ledger.stateOf(table),
                                                ledger.position().offset(),
                                                how)
                                        .stream())
                        .toList();
    }

    /** Tells the ledger of one step of a cascade, and has the step's table copied again if the sink cannot follow that step. */
    private void protectCopy(
            KeyMoves moves, CascadeGraph.Step step, CascadeValues values, OpenTransaction transaction) {
        CascadeGraph.Link first = moves.first();
        TableId table = step.table().id();
        Index key = step.table().key();
        if (ledger.hasCopy(table)) {
            actions.awaitReleasedPages(table);
            transaction.precedePages();
        }
        boolean changesKey = key != null
                && step.changesAny(key.parts().stream().map(Index.Part::column).toList());
        List<Integer> slots = step.via().isEmpty() && values.known()
                ? first.key().columns().stream().map(step.table()::indexOf).toList()
                : List.of();
        TableAccess access = tables.of(step.table());
        Cascade.Move move = changesKey && ledger.hasCopy(table) && access.isPaged() ? moves.of(step, access) : null;
        Cascade cascade =
                new Cascade(table, step.via(), slots, values.before(), move, step.changesAny(filters.columnsOf(table)));

        String obstacle = ledger.onCascade(cascade, transaction.logged().end());
        if (obstacle == null && !ledger.awaitsCopy(table)) {
            obstacle = values.known() ? limits.obstacleTo(first, step) : CascadeLimits.spellsOtherwise(first.key());
        }
        if (obstacle != null) {
            recopy(table, obstacle, transaction.logged());
        }
    }

    private void recopy(TableId table, String how, Transaction transaction) {
        actions.runInTransaction(
                policy.onUnfollowableCascade(table, ledger.stateOf(table), transaction.start(), how),
                transaction.end());
    }
}
