package io.github.camelcdc.mysql.internal.capture.delivery;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Skip;
import io.github.camelcdc.mysql.internal.checkpoint.Skip.Kind;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The skipped events. Each is stored in every checkpoint from which it would be delivered again.
 *
 * <p>With a target, the skipped event's row is remembered too, and its table is listed in {@code needsRepair} until the
 * row is forgotten. That happens when a rebuild ends and the target has not refused the row again. A row that was
 * refused again is forgotten once the target accepts an event for it.
 *
 * <p>Thread-safe; it lasts as long as the capture.
 */
public final class Skips {
    private static final Set<Kind> ROWS = Set.of(Kind.ROW_TO_REPAIR, Kind.ROW_TO_LEAVE_OUT, Kind.ROW_REFUSED);

    private final @Nullable Consumer<TableId> repair;
    private final Map<String, Skip> byDigest = new HashMap<>();

    /** The tables that have skips. No digest is computed for the events of other tables. */
    private volatile Set<TableId> tables = Set.of();

    /**
     * @param repair schedules the rebuild of a table; null if there is no target
     */
    public Skips(@Nullable Consumer<TableId> repair) {
        this.repair = repair;
    }

    /** Takes over the skips of the checkpoint that the capture starts from. */
    public synchronized void load(Checkpoint stored) {
        byDigest.putAll(stored.skips());
        index();
        if (repair != null) {
            // Schedule the rebuilds again: a crash may have come between a skip and the start of its rebuild.
            stored.skips().values().stream()
                    .filter(skip -> skip.kind() == Kind.ROW_TO_REPAIR || skip.kind() == Kind.ROW_TO_LEAVE_OUT)
                    .map(Skip::table)
                    .distinct()
                    .filter(table -> stored.copies().stream()
                            .noneMatch(copy -> copy.table().equals(table) && !copy.isRefresh()))
                    .forEach(repair);
        }
    }

    /** The checkpoint with the skips that a start from it needs. */
    public synchronized Checkpoint addTo(Checkpoint checkpoint) {
        Map<String, Skip> needed = new HashMap<>(byDigest);
        needed.values().removeIf(skip -> !isNeeded(skip, checkpoint));
        return checkpoint.withSkips(needed);
    }

    /** Forgets the skips that the newly stored checkpoint has passed. */
    public synchronized void forgetBefore(Checkpoint stored) {
        if (byDigest.values().removeIf(skip -> !isNeeded(skip, stored))) {
            index();
        }
    }

    /** Forgets a table's skipped READs, because an operator has asked for its rows again. */
    public void forgetReads(TableId table) {
        remove(table, Set.of(Kind.READ));
    }

    /** Notes that a table is copied from its start, which gives the rows that were refused another try. */
    public void copyBegins(TableId table) {
        change(table, Kind.ROW_REFUSED, Kind.ROW_TO_REPAIR);
    }

    /**
     * Notes that the target has refused the last step of a table's rebuild, in which no single row can be blamed.
     * Returns whether they include skipped rows, which the next rebuild then leaves out.
     */
    public boolean noteRebuildRefused(TableId table) {
        return change(table, Kind.ROW_TO_REPAIR, Kind.ROW_TO_LEAVE_OUT);
    }

    public void copyEnded(TableId table) {
        remove(table, Set.of(Kind.ROW_TO_REPAIR, Kind.ROW_TO_LEAVE_OUT));
    }

    /**
     * Notes that a comparison begins. The returned consumer forgets a table's refused rows; call it once the comparison
     * has found or made the table equal to the source. A row that is refused after the comparison began is kept, even
     * if it was refused before too, because the comparison may already have passed it.
     */
    public synchronized Consumer<TableId> beginComparison() {
        Set<Skip> refused = Collections.newSetFromMap(new IdentityHashMap<>());
        byDigest.values().stream()
                .filter(skip -> skip.kind() == Kind.ROW_REFUSED)
                .forEach(refused::add);
        return table -> removeIf(skip -> skip.table().equals(table) && refused.contains(skip));
    }

    /** The tables in which the target lacks a skipped event. */
    public synchronized Set<TableId> needingRepair() {
        return byDigest.values().stream().filter(Skips::isRow).map(Skip::table).collect(Collectors.toSet());
    }

    synchronized void skip(Event event) {
        TableId table = event.origin().table();
        if (table == null) {
            return;
        }
        boolean read = event.operation() == Operation.READ;
        if (event.origin().commit() != null) {
            addChange(Kind.CHANGE, event);
        }
        // Skip the row's READ too: after a crash, a copy that the checkpoint shows as unfinished delivers the skipped
        // change's row as a READ.
        if (read || (repair == null && event.key() != null && event.afterRow() != null)) {
            byDigest.put(EventDigests.ofRead(event), Skip.of(Kind.READ, table));
        }
        if (repair != null) {
            byDigest.put(EventDigests.ofRow(event), Skip.of(read ? Kind.ROW_REFUSED : Kind.ROW_TO_REPAIR, table));
        }
        index();
    }

    /**
     * Keeps finished changes from being delivered again. The next session must start after every change that precedes
     * them.
     */
    synchronized void addFinished(List<Event> changes) {
        changes.forEach(change -> addChange(Kind.FINISHED_CHANGE, change));
        index();
    }

    boolean isEmpty() {
        return tables.isEmpty();
    }

    /** Why an event is skipped, or null if it is not. */
    @Nullable
    Kind kindOf(Event event) {
        if (!concerns(event)) {
            return null;
        }
        Skip row = repair != null && event.operation() == Operation.READ ? get(EventDigests.ofRow(event)) : null;
        Skip skip = row != null && row.kind() == Kind.ROW_TO_LEAVE_OUT ? row : get(EventDigests.ofEvent(event));
        return skip == null ? null : skip.kind();
    }

    /** Whether this is the READ of a row that has had an event skipped, and that the target has not accepted since. */
    boolean isReadOfSkippedRow(Event event) {
        return event.operation() == Operation.READ && concerns(event) && get(EventDigests.ofRow(event)) != null;
    }

    /**
     * Notes that a skipped event has been left out, and schedules its table's rebuild. A skipped READ schedules none,
     * because the rebuild would fail on the same row.
     */
    void leftOut(Event event) {
        TableId table = event.origin().table();
        if (repair == null || table == null) {
            return;
        }
        if (event.operation() == Operation.READ) {
            skip(event);
        } else {
            repair.accept(table);
        }
    }

    /**
     * Notes that the route has finished an event. An event with a key carries its whole row, so it fixes a row that was
     * refused earlier.
     */
    void delivered(Event event) {
        if (repair == null || !concerns(event)) {
            return;
        }
        if (event.operation() == Operation.TRUNCATE && event.origin().commit() != null) {
            remove(requireNonNull(event.origin().table()), ROWS);
        } else if (event.key() != null) {
            String row = EventDigests.ofRow(event);
            synchronized (this) {
                if (byDigest.remove(
                        row,
                        Skip.of(Kind.ROW_REFUSED, requireNonNull(event.origin().table())))) {
                    index();
                }
            }
        }
    }

    private boolean concerns(Event event) {
        TableId table = event.origin().table();
        return table != null && tables.contains(table);
    }

    private synchronized @Nullable Skip get(String digest) {
        return byDigest.get(digest);
    }

    private void addChange(Kind kind, Event change) {
        Origin origin = change.origin();
        byDigest.putIfAbsent(
                EventDigests.ofEvent(change),
                new Skip(kind, requireNonNull(origin.table()), origin.offset(), origin.timestamp()));
    }

    private synchronized boolean change(TableId table, Kind from, Kind to) {
        Skip old = Skip.of(from, table);
        boolean found = byDigest.containsValue(old);
        byDigest.replaceAll((digest, skip) -> skip.equals(old) ? Skip.of(to, table) : skip);
        return found;
    }

    private void remove(TableId table, Set<Kind> kinds) {
        removeIf(skip -> skip.table().equals(table) && kinds.contains(skip.kind()));
    }

    private synchronized void removeIf(Predicate<Skip> forgotten) {
        if (byDigest.values().removeIf(forgotten)) {
            index();
        }
    }

    private void index() {
        tables = byDigest.values().stream().map(Skip::table).collect(Collectors.toUnmodifiableSet());
    }

    private static boolean isRow(Skip skip) {
        return ROWS.contains(skip.kind());
    }

    private static boolean isNeeded(Skip skip, Checkpoint checkpoint) {
        Offset offset = skip.offset();
        if (offset != null) {
            // The offset alone would not do, because the rows of an XA transaction are logged long before its commit.
            Position position = checkpoint.position();
            return !offset.isBefore(position.offset()) || position.timestamp() <= skip.committed();
        }
        return checkpoint.copies().stream().anyMatch(copy -> copy.table().equals(skip.table()))
                || (isRow(skip) && checkpoint.schema().tables().containsKey(skip.table()));
    }
}
