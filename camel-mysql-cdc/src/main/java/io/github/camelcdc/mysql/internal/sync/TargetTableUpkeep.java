package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.stream.StatementPlanner;
import io.github.camelcdc.mysql.internal.capture.stream.StreamControl;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.PartitionRemoval;
import io.github.camelcdc.mysql.internal.sync.tables.IndexBuilds;
import io.github.camelcdc.mysql.internal.sync.tables.SchemaChanges;
import io.github.camelcdc.mysql.internal.sync.tables.SourceStatement;
import io.github.camelcdc.mysql.internal.sync.tables.TargetSchema;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes a target's tables follow the source's definitions. Before a table is altered, its pending rows are written and
 * the checkpoint is stored, so that no row with the old columns can arrive afterwards, not even after a crash.
 *
 * <p>A table that has rows is never emptied for another copy. It is rebuilt, and its changes keep flowing meanwhile.
 */
final class TargetTableUpkeep implements TableUpkeep {
    private static final String OTHER_CAUSE =
            "Its definition or the options have changed, or the target has rows that the binlog does not account for";

    private final SchemaChanges target;
    private final SourceTables source;
    private final LedgerView copies;
    private final StreamControl stream;
    private final Offset endAtStart;
    private final IndexBuilds indexes;
    /** Why tables wait for a copy that may turn out to be a rebuild. */
    private final Map<TableId, Rebuild> causes = new HashMap<>();
    /** The definitions to which the target's tables were last adapted. */
    private Definitions followed;
    /**
     * Whether the target's tables have been checked against the definitions. That must wait while a crash has left the
     * target one statement ahead of the checkpoint.
     */
    private boolean reviewed;

    private boolean replayed;

    private TargetTableUpkeep(TargetSchema schema, Destination.Tables session) {
        this.source = session.source();
        this.copies = session.copies();
        this.stream = session.stream();
        this.endAtStart = session.binlogEnd();
        this.followed = copies.definitions();
        this.target = schema.open(source, copies, session.firstStart());
        this.reviewed = !target.beganAhead();
        this.indexes = new IndexBuilds(target, session);
    }

    /** Gives every captured table its table on the target, unless a statement must be replayed first. */
    static TableUpkeep open(TargetSchema schema, Destination.Tables session) {
        TargetTableUpkeep upkeep = new TargetTableUpkeep(schema, session);

        if (upkeep.reviewed) {
            session.stream().copyAgain(upkeep.target.review(), session.copies().position());
        }

        return upkeep;
    }

    @Override
    public boolean betweenTransactions(boolean definitionsPending) {
        indexes.cancelAbandoned();
        if (!reviewed && !replayed && !copies.hasReached(endAtStart)) {
            return false;
        }
        if (isBehind()) {
            stream.withPagesHeld(() -> catchUp(copies.position()));
        }
        if (!definitionsPending) {
            target.dropVanished();
        }
        return true;
    }

    @Override
    public void beforeRows(Position transactionEnd) {
        if (isBehind()) {
            catchUp(transactionEnd);
        }
    }

    @Override
    public void onStatement(
            LoggedStatement logged, StatementPlanner.Plan decided, Position transactionEnd, StatementSteps steps) {
        replayed = true;
        Definitions before = copies.definitions();
        StatementPlanner.Plan plan = decided.withActions(withPassesRestarted(decided, before));
        boolean onlyRows = plan.effects().values().stream()
                .flatMap(List::stream)
                .allMatch(effect -> effect instanceof Effect.Unlogged
                        && Objects.equals(
                                before.of(effect.table()), plan.definitions().of(effect.table())));
        if (onlyRows
                && (plan.effects().isEmpty()
                        || PartitionRemoval.of(logged, source.source().server().dialect()) == null)) {
            steps.apply(plan.withActions(adaptToStatement(plan.actions())));
            return;
        }
        if (reviewed) {
            beforeRows(transactionEnd);
        }

        indexes.cancel(plan.effects().keySet());
        steps.prepare(plan.actions().stream()
                .filter(action -> !(action instanceof TableAction.Warn))
                .toList());
        stream.storeCheckpoint();
        SourceStatement statement = new SourceStatement(
                plan.effects(),
                plan.moves(),
                before,
                plan.definitions(),
                logged,
                plan.actions().stream()
                        .filter(TableAction.Recopy.class::isInstance)
                        .map(TableAction::table)
                        .collect(Collectors.toSet()));
        Set<TableId> renamed = target.beginStatement(statement);
        List<TableAction> needed = plan.actions().stream()
                .filter(action -> isNeeded(action, plan, statement, renamed))
                .toList();
        steps.apply(plan.withActions(onlyRows ? adaptToStatement(needed) : needed));
        stream.copyAgain(target.endStatement(statement, renamed), transactionEnd);
        followed = copies.definitions();
    }

    @Override
    public List<TableAction> adapt(List<TableAction> actions) {
        return adapt(actions, table -> true);
    }

    @Override
    public boolean truncatesBeforeCopy() {
        return false;
    }

    @Override
    public void beginCopies(List<TableDefinition> tables) {
        indexes.cancel(tables.stream().map(TableDefinition::id).toList());
        Set<TableId> begun = target.beginCopies(tables);
        for (TableDefinition table : tables) {
            Rebuild cause = causes.remove(table.id());
            if (!begun.contains(table.id()) && target.beginCopy(table)) {
                stream.rebuildInstead(
                        table.id(),
                        cause != null ? cause : new Rebuild(OTHER_CAUSE, System.currentTimeMillis(), false));
            }
        }
    }

    @Override
    public void beforeEnds(List<TableId> tables) {
        List<TableId> current =
                tables.stream().filter(table -> !copies.isBehind(table)).toList();
        if (current.size() > 1) {
            target.endCopies(current);
        }
    }

    @Override
    public void beforeFirstPage(TableId table, long estimatedRows) {
        indexes.cancel(List.of(table));
        target.prepareIndexes(table, estimatedRows);
    }

    @Override
    public @Nullable Indexing buildIndexes(TableId table) {
        return indexes.advance(table);
    }

    @Override
    public void endCopy(TableId table) {
        boolean again = copies.owesPass(table);
        if (target.isStaged(table)) {
            stream.storeCheckpoint();
        } else if (again && copies.isRebuilding(table)) {
            return;
        }
        target.endCopy(table, again);
    }

    /**
     * Stores the end of the copy at once. Until it is stored the table cannot be rebuilt, and the very next change may
     * need a rebuild.
     */
    @Override
    public void afterCopy() {
        stream.storeCheckpoint();
    }

    @Override
    public ColumnPresence presenceOf(TableId table, String column) {
        return target.presenceOf(table, column);
    }

    @Override
    public boolean comparesAlike(TableId table, String column) {
        return target.comparesAlike(table, column);
    }

    @Override
    public boolean follows(ColumnReference reference, boolean writes) {
        return reference.findsEveryValue() && (!writes || reference.writesEveryValue());
    }

    @Override
    public boolean isOutdated(TableId table) {
        return copies.isBehind(table);
    }

    /** A statement may renumber the partitions, and a first copy whose chunks go by them must then start again. */
    private List<TableAction> adaptToStatement(List<TableAction> actions) {
        return adapt(actions, table -> !copies.stateOf(table).byPartition());
    }

    /**
     * Rebuilds in place each table that is to be copied again, if its definition and its table on the target are as they were. */
    private List<TableAction> adapt(List<TableAction> actions, Predicate<TableId> mayGoOn) {
        List<TableAction> adapted = new ArrayList<>(actions);
        for (TableAction action : actions) {
            TableId table = action.table();
            if (!(action instanceof TableAction.Recopy)) {
                continue;
            }
            Rebuild rebuild = causeOf(table, actions);
            boolean inPlace = reviewed
                    && !copies.awaitsCopy(table)
                    && !actions.contains(new TableAction.LookUpDefinition(table))
                    && mayGoOn.test(table)
                    && target.fitsDefinition(table)
                    && (rebuild.since() > 0 || target.exists(table));
            if (!inPlace) {
                causes.put(table, rebuild);
                continue;
            }
            adapted.set(adapted.indexOf(action), new TableAction.RebuildInPlace(table, rebuild));
        }
        return adapted;
    }

    /** The policy warns of each copy that it decides on, so a copy without a warning is a request. */
    private static Rebuild causeOf(TableId table, List<TableAction> actions) {
        for (TableAction action : actions) {
            if (action instanceof TableAction.Warn warning && warning.table().equals(table)) {
                return new Rebuild(
                        warning.message().replace(". The table is copied again", ""),
                        System.currentTimeMillis(),
                        false);
            }
        }
        return new Rebuild("A new copy was requested, by action=snapshot or for a skipped event", 0, false);
    }

    /** A statement's actions, and a new start for each pass whose table gets another definition. It also notes the causes of new copies. */
    private List<TableAction> withPassesRestarted(StatementPlanner.Plan plan, Definitions before) {
        List<TableAction> actions = new ArrayList<>();
        for (TableId table : plan.effects().keySet()) {
            if (copies.isRebuilding(table)
                    && !Objects.equals(before.of(table), plan.definitions().of(table))) {
                actions.add(new TableAction.RereadPages(table));
            }
            Rebuild cause = causeOf(table, plan.actions());
            causes.compute(table, (unused, earlier) -> cause.since() > 0 ? cause : null);
        }
        actions.addAll(plan.actions());
        return actions;
    }

    /**
     * Whether a statement's action applies to a target. A renamed table keeps its rows, so it needs no copy. A dropped
     * table needs no TRUNCATE, and a table that is rebuilt must get none, because it keeps its rows meanwhile.
     */
    private static boolean isNeeded(
            TableAction action, StatementPlanner.Plan plan, SourceStatement statement, Set<TableId> renamed) {
        TableId table = action.table();
        if (renamed.contains(table)) {
            return action instanceof TableAction.CancelCopy;
        }
        return !(action instanceof TableAction.DeliverTruncate)
                || !(statement.did(table, Effect.Dropped.class)
                        || plan.actions().contains(new TableAction.RequireCopy(table)));
    }

    @SuppressWarnings("ReferenceEquality") // The ledger keeps the instance while nothing changes.
    private boolean isBehind() {
        return !reviewed || copies.definitions() != followed;
    }

    /**
     * Adapts the target to definitions that changed without a statement. The caller must block the release of pages
     * meanwhile.
     */
    private void catchUp(Position at) {
        Definitions now = copies.definitions();
        List<TableId> changed = now.schema().tablesDifferingFrom(followed.schema()).stream()
                .filter(source::isCaptured)
                .toList();
        if (!reviewed || !changed.isEmpty()) {
            indexes.cancel(changed);
            changed.forEach(stream::awaitPages);
            stream.storeCheckpoint();
            stream.copyAgain(reviewed ? target.follow(changed) : target.review(), at);
        }
        reviewed = true;
        followed = now;
    }
}
