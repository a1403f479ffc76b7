package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides when each copy may start, and in which order the ends of copies are announced. Guarded by the {@link Ledger}. */
final class CopyQueue {

    private static final long SHORTEST_REST_NANOS = Duration.ofSeconds(1).toNanos();

    /** For each table that has had a pass of a rebuild, when the next one may start, as {@link System#nanoTime}. A table rests for as long as its last pass took, so passes take at most half of the time. */
    private final Map<TableId, Long> restsUntil = new HashMap<>();

    /** The copies that the workers have not been given yet. */
    private final Set<TableCopy> unstarted = new LinkedHashSet<>();

    /** The copies whose last page has been delivered. They stay in the checkpoint until their end has been announced. */
    private final Queue<TableCopy> unannounced = new ArrayDeque<>();

    /** The copies that have all their rows, and whose end waits for the destination. */
    private final List<TableCopy> postponed = new ArrayList<>();

    /** For each table, the copies that must wait until that table's copy has ended. */
    private final Map<TableId, Set<TableCopy>> heldBack = new HashMap<>();

    private final Ledger.CopyOrder order;
    private final LongSupplier nanoTime;

    CopyQueue(Ledger.CopyOrder order, LongSupplier nanoTime) {
        this.order = order;
        this.nanoTime = nanoTime;
    }

    void add(TableCopy copy) {
        (copy.isCopied() ? unannounced : unstarted).add(copy);
    }

    void remove(TableCopy copy) {
        unstarted.remove(copy);
        releaseCopiesAfter(copy.table);
    }

    /** Queues the announcement of a copy whose pages are all delivered, unless it still needs its sweep. */
    void finished(TableCopy copy) {
        if (!copy.awaitsSweep()) {
            unannounced.add(copy);
        }
    }

    void postponeEnd(TableCopy copy) {
        postponed.add(copy);
        releaseCopiesAfter(copy.table);
    }

    void resumePostponedEnds() {
        unannounced.addAll(postponed);
        postponed.clear();
    }

    void restAfter(TableCopy pass) {
        long now = nanoTime.getAsLong();
        restsUntil.put(pass.table, now + Math.max(SHORTEST_REST_NANOS, now - pass.handedOutAt));
    }

    boolean isResting(TableId table) {
        long now = nanoTime.getAsLong();
        return restsUntil.getOrDefault(table, now) - now > 0;
    }

    /**
     * Hands out every copy that may start now, or returns null if there is none.
     *
     * @param isCopying whether a table has rows left to copy, so that the copies after it must wait
     */
    CopyAction.@Nullable Start start(Definitions definitions, Predicate<TableId> isCopying) {
        if (unstarted.isEmpty()) {
            return null;
        }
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
                    .filter(isCopying)
                    .findFirst()
                    .orElse(null);
            if (first != null) {
                heldBack.computeIfAbsent(first, unused -> new LinkedHashSet<>()).add(copy);
            } else if (definition != null) {
                copy.handedOut = true;
                copy.handedOutAt = now;
                copy.startedWith = definition;
                work.add(new CopyAction.Work(copy, definition, copy.chunks.all()));
            }
        }
        unstarted.clear();
        unstarted.addAll(resting);
        return truncations.isEmpty() && work.isEmpty() ? null : new CopyAction.Start(truncations, work);
    }

    /** The announcement of the next copy that has ended, or null if there is none. */
    @Nullable
    CopyAction nextAnnouncement() {
        for (TableCopy copy = unannounced.poll(); copy != null; copy = unannounced.poll()) {
            if (!copy.cancelled) {
                return copy.isRefresh() && !copy.isRebuild()
                        ? new CopyAction.EndRefresh(copy.progress(), copy.completesCopy && !copy.defersMarker())
                        : new CopyAction.AnnounceTable(copy.progress());
            }
        }
        return null;
    }

    private void releaseCopiesAfter(TableId table) {
        heldBack.getOrDefault(table, Set.of()).stream()
                .filter(held -> !held.cancelled)
                .forEach(unstarted::add);
        heldBack.remove(table);
    }
}
