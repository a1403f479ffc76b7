package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.stream.StatementPlanner;
import io.github.camelcdc.mysql.internal.capture.stream.StreamControl;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.PartitionRemoval;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.tables.SourceStatement;
import io.github.camelcdc.mysql.internal.sync.tables.TargetSchema;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes a target's tables follow the source's definitions. Before a table is altered, its pending rows are written and
 * the checkpoint is stored, so that no row with the old columns can arrive afterwards, not even after a crash.
 *
 * <p>If the target cannot follow a cascade, the table is copied again. That copy might never end if each further
 * cascade restarted it. So it runs to its end and is accepted although some rows are out of date, and then another copy
 * follows.
 */
final class TargetTableUpkeep implements TableUpkeep {

    private final TargetSchema target;
    private final SourceTables source;
    private final LedgerView copies;
    private final StreamControl stream;
    private final Offset endAtStart;
    private final Set<TableId> cascadesExpected = new HashSet<>();
    private final Set<TableId> outdated = new HashSet<>();
    /** The definitions to which the target's tables were last adapted. */
    private Definitions followed;
    /**
     * Whether the target's tables have been checked against the definitions. That must wait while a crash has left the
     * target one statement ahead of the checkpoint.
     */
    private boolean reviewed;

    private boolean replayed;

    private TargetTableUpkeep(TargetSchema target, Destination.Tables session) {
        this.target = target;
        this.source = session.source();
        this.copies = session.copies();
        this.stream = session.stream();
        this.endAtStart = session.binlogEnd();
        this.followed = copies.definitions();
    }

    /** Gives every captured table its table on the target, unless a statement must be replayed first. */
    static TableUpkeep open(TargetSchema target, Destination.Tables session) {
        TargetTableUpkeep upkeep = new TargetTableUpkeep(target, session);
        upkeep.reviewed = target.open(session.source(), session.copies(), session.firstStart());
        if (upkeep.reviewed) {
            session.stream().copyAgain(target.review(), session.copies().position());
        }
        // Treat these copies as out of date: an earlier session may have let them continue past a cascade.
        session.copies().copyProgress().stream()
                .map(CopyStatus::table)
                .filter(target::toleratesStaleRows)
                .forEach(upkeep.outdated::add);
        return upkeep;
    }

    @Override
    public boolean betweenTransactions(boolean definitionsPending) {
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
            LoggedStatement logged, StatementPlanner.Plan plan, Position transactionEnd, StatementSteps steps) {
        replayed = true;
        Definitions before = copies.definitions();
        boolean onlyRows = plan.effects().values().stream()
                .flatMap(List::stream)
                .allMatch(effect -> effect instanceof Effect.Unlogged
                        && Objects.equals(
                                before.of(effect.table()), plan.definitions().of(effect.table())));
        if (onlyRows
                && (plan.effects().isEmpty()
                        || PartitionRemoval.of(logged, source.source().server().dialect()) == null)) {
            steps.apply(plan);
            return;
        }
        if (reviewed) {
            beforeRows(transactionEnd);
        }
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
        steps.apply(plan.withActions(plan.actions().stream()
                .filter(action -> isNeeded(action, plan, statement, renamed))
                .toList()));
        stream.copyAgain(target.endStatement(statement, renamed), transactionEnd);
        followed = copies.definitions();
    }

    @Override
    public boolean defersCopy(TableId table, boolean changesKey) {
        cascadesExpected.add(table);
        boolean goesOn = !changesKey && target.toleratesStaleRows(table);
        if (goesOn) {
            outdated.add(table);
        }
        return goesOn;
    }

    @Override
    public boolean truncatesBeforeCopy() {
        return false;
    }

    @Override
    public void beginCopy(TableDefinition table) {
        boolean followsOutdated = outdated.remove(table.id());
        target.beginCopy(table, cascadesExpected.remove(table.id()) || followsOutdated);
    }

    @Override
    public boolean endCopy(TableId table) {
        boolean again = outdated.contains(table);
        if (again) {
            stream.copyAgain(List.of(table), copies.position());
        }
        if (again || target.isStaged(table)) {
            stream.storeCheckpoint();
        }
        target.endCopy(table, again);
        return !again;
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
        return outdated.contains(table);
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
            changed.forEach(stream::awaitPages);
            stream.storeCheckpoint();
            stream.copyAgain(reviewed ? target.follow(changed) : target.review(), at);
        }
        reviewed = true;
        followed = now;
    }
}
