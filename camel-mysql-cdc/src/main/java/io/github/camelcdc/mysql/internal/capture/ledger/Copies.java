package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The tables that are being copied, from when each is scheduled until its end is announced. Guarded by the {@link Ledger}. */
final class Copies {
    private static final long SHORTEST_REST_NANOS = Duration.ofSeconds(1).toNanos();

    /** After this many passes in a row in which cascades moved keys, the table is read in one statement, which they cannot outrun. */
    private static final int PAGED_PASSES_UNDER_MOVES = 2;

    /**
     * For each table that has had a pass of a rebuild, when the next one may start, as {@link System#nanoTime}. A table rests for as long as
     * its last pass took, so passes take at most half of the time.
     */
    private final Map<TableId, Long> restsUntil = new HashMap<>();

    private final Map<TableId, TableCopy> byTable = new LinkedHashMap<>();

    /** The copies that the workers have not been given yet. */
    private final Set<TableCopy> unstarted = new LinkedHashSet<>();

    /**
     * The copies whose last page has been delivered. They stay in the checkpoint until their end has been announced.
     */
    private final Queue<TableCopy> unannounced = new ArrayDeque<>();

    /** The copies that have all their rows, and whose end waits for the destination. */
    private final List<TableCopy> postponed = new ArrayList<>();

    /** For each table, the copies that must wait until that table's copy has ended. */
    private final Map<TableId, Set<TableCopy>> heldBack = new HashMap<>();

    /** The tables in which a cascade has passed from row to row during this session. */
    private final Set<TableId> cascadingWithin = new HashSet<>();

    /** The tables whose copy by partition has had to start again. Their next copies survive changes of partitions. */
    private final Set<TableId> repartitioned = new HashSet<>();

    private final Pages pages;
    private final Ledger.CopyOrder order;

    private final LongSupplier nanoTime;

    Copies(Pages pages, Ledger.CopyOrder order, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.pages = pages;
        this.order = order;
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
        (copy.isCopied() ? unannounced : unstarted).add(copy);
    }

    void finished(TableCopy copy) {
        if (!copy.awaitsSweep()) {
            unannounced.add(copy);
        }
    }

    /** Lets a copy start that has been waiting for its table's definition. */
    void defined(TableId table) {
        TableCopy copy = byTable.get(table);
        if (copy != null && !copy.isCopied()) {
            unstarted.add(copy);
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
            // After an ALTER the keys may be spelt otherwise than in the patterns.
            old.queueReread(KeyPattern.ALL, false);
        }
        if (action instanceof TableAction.RecopyWhenDue recopy) {
            recopyWhenDue(table, recopy.rebuild(), at);
        } else if (action instanceof TableAction.RebuildInPlace inPlace) {
            requirePass(table, inPlace.rebuild(), at);
        } else if (action instanceof TableAction.RereadPages
                && old != null
                && (!old.isRefresh() || old.canGoOnWith(definitions.of(table)))) {
            pages.discardAll(old);
            old.raiseBarrier(at);
            old.altered = true;
        } else if (action instanceof TableAction.Refresh refresh) {
            if (old == null) {
                add(TableCopy.refresh(table, refresh.condition(), List.of()));
            } else {
                old.queuedRefreshes.add(refresh.condition());
            }
        } else if (old != null && old.isRefresh() && old.behind() != null && !(action instanceof TableAction.Recopy)) {
            applyToRebuild(action, old);
        } else if (old != null && old.isRefresh() && !(action instanceof TableAction.Recopy)) {
            applyToRefresh(action, old);
        } else if (action instanceof TableAction.Recopy) {
            if (old != null && old.byPartition && isCopying(table)) {
                repartitioned.add(table);
            }
            remove(table);
            add(new TableCopy(table, false, old == null || old.sinkMayHoldRows()));
        } else if (action instanceof TableAction.RequireCopy && old == null) {
            add(new TableCopy(table, false, false));
        } else if (action instanceof TableAction.MarkCopied && old != null) {
            markCopied(old);
        } else if (action instanceof TableAction.CancelCopy) {
            remove(table);
        }
    }

    /** A copy that is not due yet waits as a pass of a rebuild. When that pass is handed out, the action comes again. */
    private void recopyWhenDue(TableId table, Rebuild cause, Position at) {
        TableCopy old = byTable.get(table);
        long now = nanoTime.getAsLong();
        if (old == null ? restsUntil.getOrDefault(table, now) - now <= 0 : old.isRebuild() && old.handedOut) {
            remove(table);
            TableCopy copy = new TableCopy(table, false, true);
            copy.rebuild = cause;
            add(copy);
        } else {
            requirePass(table, cause, at);
        }
    }

    private void requirePass(TableId table, Rebuild cause, Position at) {
        TableCopy old = byTable.get(table);
        if (old == null) {
            add(TableCopy.pass(table, cause));
        } else {
            old.require(cause, at);
        }
    }

    /** As {@link WorkerSide#postpone}. */
    boolean postpone(TableCopy pass, String obstacle) {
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
        remove(old.table);
        TableCopy whole = new TableCopy(old.table, false, false);
        whole.planned = true;
        whole.started = true;
        whole.rows = old.rows;
        add(whole);
    }

    /** Applies an action to a table that has or awaits a pass. A pass that {@linkplain TableCopy#canGoOnWith cannot go on} starts again. */
    private void applyToRebuild(TableAction action, TableCopy old) {
        if (action instanceof TableAction.MarkCopied) {
            markCopied(old);
        } else if (action instanceof TableAction.RequireCopy || action instanceof TableAction.CancelCopy) {
            applyToRefresh(action, old);
        } else if (!(action instanceof TableAction.Warn)) {
            remove(old.table);
            add(TableCopy.pass(old.table, requireNonNull(old.behind())));
        }
    }

    /** Removes a copy or a refresh that has ended, and schedules the table's next pass or refresh. A pass delivers every row, and so serves the queued refreshes too. */
    void end(TableId table) {
        TableCopy ended = byTable.get(table);
        remove(table);
        if (ended != null && ended.rebuild != null && ended.handedOut) {
            long now = nanoTime.getAsLong();
            restsUntil.put(table, now + Math.max(SHORTEST_REST_NANOS, now - ended.handedOutAt));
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
            add(new TableCopy(refresh.table, false, false));
        } else if (!(action instanceof TableAction.MarkCopied || action instanceof TableAction.CancelCopy)) {
            List<String> conditions = new ArrayList<>(refresh.queuedRefreshes);
            if (!refresh.isReread() || !refresh.queuedRefreshes.patterns().includesAll()) {
                conditions.add(0, requireNonNull(refresh.refreshCondition()));
            }
            addRefreshes(refresh, conditions);
        }
    }

    void remove(TableId table) {
        TableCopy copy = byTable.remove(table);
        if (copy != null) {
            copy.cancelled = true;
            unstarted.remove(copy);
            pages.discardAll(copy);
            releaseCopiesAfter(table);
        }
    }

    void postpone(TableId table) {
        TableCopy copy = byTable.get(table);
        if (copy != null && copy.isCopied()) {
            postponed.add(copy);
            releaseCopiesAfter(table);
        }
    }

    void resumePostponed() {
        unannounced.addAll(postponed);
        postponed.clear();
    }

    private void releaseCopiesAfter(TableId table) {
        heldBack.getOrDefault(table, Set.of()).stream()
                .filter(held -> !held.cancelled)
                .forEach(unstarted::add);
        heldBack.remove(table);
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
            remove(table);
            add(new TableCopy(table, false, copy.sinkMayHoldRows()));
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
        CopyAction start = unstarted.isEmpty() ? null : start(definitions, position);
        if (start != null) {
            return start;
        }
        for (TableCopy copy = unannounced.poll(); copy != null; copy = unannounced.poll()) {
            if (!copy.cancelled) {
                return copy.isRefresh() && !copy.isRebuild()
                        ? new CopyAction.EndRefresh(copy.progress(), copy.completesCopy && !copy.defersMarker())
                        : new CopyAction.AnnounceTable(copy.progress());
            }
        }
        return null;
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

    private @Nullable CopyAction start(Definitions definitions, Position position) {
        List<TableCopy> truncations = new ArrayList<>();
        List<CopyAction.Work> work = new ArrayList<>();
        List<TableCopy> resting = new ArrayList<>();
        long now = nanoTime.getAsLong();
        restsUntil.values().removeIf(until -> until - now <= 0);
        for (TableCopy copy : unstarted) {
            if (copy.handedOut) {
                continue;
            } else if (copy.isRebuild() && restsUntil.containsKey(copy.table)) {
                resting.add(copy);
                continue;
            }
            if (copy.truncateFirst) {
                truncations.add(copy);
            }
            TableDefinition definition = definitions.of(copy.table);
            TableId first = order.copiedBefore(copy.table, definitions).stream()
                    .filter(this::isCopying)
                    .findFirst()
                    .orElse(null);
            if (first != null) {
                heldBack.computeIfAbsent(first, unused -> new LinkedHashSet<>()).add(copy);
            } else if (definition != null) {
                // The stream has passed changes to the table that no page has recorded, so the first pages must prove
                // them visible.
                copy.raiseBarrier(position);
                copy.handedOut = true;
                copy.ignoresPartitions = copy.isRebuild() || repartitioned.contains(copy.table);
                copy.handedOutAt = now;
                copy.startedWith = definition;
                copy.inOneStatement = needsOneStatement(copy);
                work.add(new CopyAction.Work(copy, definition, copy.chunks()));
            }
        }
        unstarted.clear();
        unstarted.addAll(resting);
        return truncations.isEmpty() && work.isEmpty() ? null : new CopyAction.Start(truncations, work);
    }
}
