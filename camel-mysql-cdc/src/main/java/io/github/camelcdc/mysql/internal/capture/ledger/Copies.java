package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The copy of each table, from when it is scheduled until its end is announced, and what each {@link TableAction} and cascade does to it. Guarded by the {@link Ledger}. */
final class Copies {

    /** After this many consecutive passes in which cascades moved rows to other keys, the table is read in one statement, which misses no moved row. */
    private static final int PAGED_PASSES_UNDER_MOVES = 2;

    private final Map<TableId, TableCopy> byTable = new LinkedHashMap<>();

    /** The tables in which a cascade has passed from row to row during this session. */
    private final Set<TableId> cascadingWithin = new HashSet<>();

    /** The tables whose copy by partition has had to start again. Their next copies survive changes of partitions. */
    private final Set<TableId> repartitioned = new HashSet<>();

    private final Pages pages;
    final CopyQueue queue;

    Copies(Pages pages, CopyQueue queue) {
        this.pages = pages;
        this.queue = queue;
    }

    @Nullable
    TableCopy of(TableId table) {
        return byTable.get(table);
    }

    Collection<TableCopy> all() {
        return byTable.values();
    }

    void add(TableCopy copy) {
        byTable.put(copy.table, copy);
        queue.add(copy);
    }

    /** Lets a copy start that has been waiting for its table's definition. */
    void defined(TableId table) {
        TableCopy copy = byTable.get(table);
        if (copy != null && !copy.isCopied()) {
            queue.add(copy);
        }
    }

    /**
     * Applies an action to a table's copy. The caller must first wait until none of the table's pages is being
     * delivered.
     */
    void apply(TableAction action, Definitions definitions, Position at) {
        TableId table = action.table();
        TableCopy old = byTable.get(table);
        if (action instanceof TableAction.RereadPages && old != null && old.awaitsRereads()) {
            // An ALTER may change the text form of the keys, so the patterns may not match any more.
            old.queueReread(KeyPattern.ALL, false);
        }
        if (action instanceof TableAction.RecopyWhenDue recopy) {
            recopyWhenDue(table, recopy.rebuild(), at);
        } else if (action instanceof TableAction.RebuildInPlace inPlace) {
            requirePass(table, inPlace.rebuild(), at);
        } else if (action instanceof TableAction.Recopy) {
            if (old != null && old.chunks.byPartition && isCopying(table)) {
                repartitioned.add(table);
            }
            replace(TableCopy.copy(table, old == null || old.sinkMayHoldRows()));
        } else if (old == null) {
            applyWithoutCopy(action);
        } else if (action instanceof TableAction.Refresh refresh) {
            old.queuedRefreshes.add(refresh.condition());
        } else if (action instanceof TableAction.RereadPages
                && (!old.isRefresh() || old.canGoOnWith(definitions.of(table)))) {
            pages.discardAll(old);
            old.raiseBarrier(at);
            old.altered = true;
        } else if (old.isRefresh() && old.behind() != null) {
            applyToRebuild(action, old);
        } else if (old.isRefresh()) {
            applyToRefresh(action, old);
        } else if (action instanceof TableAction.MarkCopied) {
            markCopied(old);
        } else if (action instanceof TableAction.CancelCopy) {
            remove(table);
        }
    }

    private void applyWithoutCopy(TableAction action) {
        if (action instanceof TableAction.Refresh refresh) {
            add(TableCopy.refresh(action.table(), refresh.condition(), List.of()));
        } else if (action instanceof TableAction.RequireCopy) {
            add(TableCopy.copy(action.table(), false));
        }
    }

    /** Schedules a new copy or, if it is not due yet, a pass of a rebuild in its place. When that pass is handed out, the coordinator applies the action again. */
    private void recopyWhenDue(TableId table, Rebuild cause, Position at) {
        TableCopy old = byTable.get(table);
        if (old == null ? !queue.isResting(table) : old.isRebuild() && old.handedOut) {
            TableCopy copy = TableCopy.copy(table, true);
            copy.rebuild = cause;
            replace(copy);
        } else {
            requirePass(table, cause, at);
        }
    }

    private void requirePass(TableId table, Rebuild cause, Position at) {
        TableCopy old = byTable.get(table);
        if (old == null) {
            add(TableCopy.pass(table, cause));
        } else {
            old.requirePass(cause, at);
        }
    }

    /** As {@link WorkerSide#postponePass}. */
    boolean postponePass(TableCopy pass, String obstacle) {
        if (pass.cancelled) {
            return false;
        }
        Rebuild behind = requireNonNull(pass.behind());
        boolean news = !behind.cause().endsWith(obstacle);
        pass.nextRebuild =
                news ? new Rebuild(behind.cause() + ". " + obstacle, behind.since(), behind.checkOnly()) : behind;
        end(pass.table);
        requireNonNull(byTable.get(pass.table)).needsPages = true;
        return news;
    }

    private void markCopied(TableCopy old) {
        TableCopy whole = TableCopy.copy(old.table, false);
        whole.planned = true;
        whole.started = true;
        whole.rows = old.rows;
        replace(whole);
    }

    /** Applies an action to a table that has or awaits a pass. A pass that {@linkplain TableCopy#canGoOnWith cannot go on} starts again. */
    private void applyToRebuild(TableAction action, TableCopy old) {
        if (action instanceof TableAction.MarkCopied) {
            markCopied(old);
        } else if (action instanceof TableAction.RequireCopy || action instanceof TableAction.CancelCopy) {
            applyToRefresh(action, old);
        } else if (!(action instanceof TableAction.Warn)) {
            replace(TableCopy.pass(old.table, requireNonNull(old.behind())));
        }
    }

    /** Removes a copy or a refresh that has ended, and schedules the table's next pass or refresh. A pass delivers every row, and so serves the queued refreshes too. */
    void end(TableId table) {
        TableCopy ended = byTable.get(table);
        remove(table);
        if (ended != null && ended.rebuild != null && ended.handedOut) {
            queue.restAfter(ended);
        }
        if (ended != null && ended.nextRebuild != null) {
            TableCopy next = TableCopy.pass(table, ended.nextRebuild);
            next.roundsAfterMoves = ended.keysMoved() ? ended.roundsAfterMoves + 1 : 0;
            add(next);
            return;
        }
        if (ended != null && !ended.queuedRefreshes.isEmpty()) {
            addRefreshes(ended, RefreshQueue.gathered(ended.queuedRefreshes));
        }
    }

    private void addRefreshes(TableCopy former, List<String> conditions) {
        TableCopy next = TableCopy.refresh(former.table, conditions.get(0), conditions.subList(1, conditions.size()));
        next.lacksRows = former.lacksRows && next.awaitsRereads();
        next.completesCopy = former.isCopied() ? former.defersMarker() : former.completesCopy;
        next.roundsAfterMoves = former.rowsMoved ? former.roundsAfterMoves + 1 : 0;
        add(next);
    }

    /** As {@link StreamSide#reread}. */
    void reread(TableId table, KeyPattern keys, boolean missing) {
        TableCopy copy = byTable.get(table);
        if (copy == null) {
            TableCopy reread = TableCopy.refresh(table, keys.text(), List.of());
            reread.lacksRows = missing;
            add(reread);
        } else if (copy.isRefresh() || copy.handedOut || copy.planned) {
            copy.queueReread(keys, missing);
        }
    }

    /**
     * Applies an action to a table that is being refreshed. The refresh ends if the table is emptied, dropped or
     * copied. After any other action it starts again, because its ranges and its condition may no longer fit the table.
     */
    private void applyToRefresh(TableAction action, TableCopy refresh) {
        remove(refresh.table);
        if (action instanceof TableAction.RequireCopy) {
            add(TableCopy.copy(refresh.table, false));
        } else if (!(action instanceof TableAction.MarkCopied || action instanceof TableAction.CancelCopy)) {
            List<String> conditions = new ArrayList<>(refresh.queuedRefreshes);
            if (!refresh.isReread() || !refresh.queuedRefreshes.patterns().includesAll()) {
                conditions.add(0, requireNonNull(refresh.refreshCondition()));
            }
            addRefreshes(refresh, conditions);
        }
    }

    private void replace(TableCopy copy) {
        remove(copy.table);
        add(copy);
    }

    private void remove(TableId table) {
        TableCopy copy = byTable.remove(table);
        if (copy != null) {
            copy.cancelled = true;
            pages.discardAll(copy);
            queue.remove(copy);
        }
    }

    /** As {@link StreamSide#postponeEnd}. */
    void postponeEnd(TableId table) {
        TableCopy copy = byTable.get(table);
        if (copy != null && copy.isCopied()) {
            queue.postponeEnd(copy);
        }
    }

    /** Applies a cascade to the copies. Returns why a sink cannot follow the cascade, or null if it can. */
    @Nullable
    String onCascade(Cascade cascade, Position at) {
        if (cascade.via().contains(cascade.table())) {
            copyInOneStatement(cascade.table());
        }
        TableCopy copy = byTable.get(cascade.table());
        if (copy != null) {
            copy.noteInPass(cascade, at);
            pages.note(copy, cascade);
            copy.raiseBarrier(at);
            Cascade.Move move = cascade.move();
            if (move != null && copy.mayHaveToRead(move.from())) {
                reread(copy.table, move.to(), !copy.isRefresh());
                copy.rowsMoved = true;
            }
        }
        if (copy != null && !copy.isRefresh() && (copy.truncateFirst || !(copy.started || copy.recovering))) {
            return null;
        }
        if (cascade.crossesFilter()) {
            return "changed a column of its filter";
        }

        if (copy != null && copy.recovering) {
            return "changed its rows while its copy was recovering from a crash";
        }
        return cascade.via().stream()
                .filter(via -> isCopying(via) || lacksRows(via))
                .findFirst()
                .map(via -> "reached it through rows of " + via + " that have not been copied yet")
                .orElse(null);
    }

    /**
     * A sink can follow a cascade from row to row only if it has all of the table's rows or none. So a copy that is
     * under way in pages starts again, once, as a single statement.
     */
    private void copyInOneStatement(TableId table) {
        cascadingWithin.add(table);
        TableCopy copy = byTable.get(table);
        if (copy != null && isCopying(table) && !copy.inOneStatement && (copy.handedOut || copy.planned)) {
            replace(TableCopy.copy(table, copy.sinkMayHoldRows()));
        }
    }

    private boolean needsOneStatement(TableCopy copy) {
        if (copy.planned || copy.needsPages || (copy.isRefresh() && !copy.isRebuild())) {
            return false;
        }
        return cascadingWithin.contains(copy.table) || copy.roundsAfterMoves >= PAGED_PASSES_UNDER_MOVES;
    }

    private boolean lacksRows(TableId table) {
        TableCopy copy = byTable.get(table);
        return copy != null && copy.lacksRows;
    }

    private boolean isCopying(TableId table) {
        TableCopy copy = byTable.get(table);
        return copy != null && !copy.isRefresh() && !copy.isCopied();
    }

    /** The next copies to start or to announce, or null if there are none. */
    @Nullable
    CopyAction nextAction(Definitions definitions, Position position) {
        CopyAction.Start start = queue.start(definitions, this::isCopying);
        if (start == null) {
            return queue.nextAnnouncement();
        }
        for (CopyAction.Work work : start.work()) {
            TableCopy copy = work.copy();
            // The stream has passed changes to the table that no page has recorded, so the first pages must prove them
            // visible.
            copy.raiseBarrier(position);
            copy.ignoresPartitions = copy.isRebuild() || repartitioned.contains(copy.table);
            copy.inOneStatement = needsOneStatement(copy);
        }
        return start;
    }

    /** Whether all that is left is rereads after partial row images, which may keep coming like any change. */
    boolean onlyFollowsChanges() {
        return byTable.values().stream()
                .allMatch(copy -> copy.isReread() && !copy.completesCopy && copy.behind() == null);
    }

    /** Whether a table is left to copy, other than those that wait for their definitions. */
    boolean anyDefined(Schema schema) {
        return byTable.keySet().stream().anyMatch(schema.tables()::containsKey);
    }
}
