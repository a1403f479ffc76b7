package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.Page.State;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Partition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of a capture: one stream position, the definitions there, and the key ranges still to copy.
 *
 * <p>The stream asks {@link #judge} about each change to a table that is being copied. A change to a copied key is
 * delivered. Any other is withheld, and reaches the route inside a page, in one of two ways:
 *
 * <ol>
 *   <li>It was streamed before the page was {@linkplain #open opened}. The worker proves it visible, then reads.
 *   <li>It was streamed later. The page records it until the stream is past the page's {@linkplain #fence fence},
 *       which is where the binlog ended after the read, and the worker folds the recording into the rows.
 * </ol>
 *
 * A page is released between two transactions, and is true there. From then on its range counts as copied, and a
 * change to it waits until the route has finished that row's READ.
 *
 * <p>The stream's thread, the workers and the checkpoint's thread share this monitor. No method blocks or does I/O;
 * whoever must wait does so on the monitor, which is notified when a page changes state.
 */
final class Ledger {
    private final Map<TableId, TableCopy> copies = new LinkedHashMap<>();
    private final List<Page> fenced = new ArrayList<>();
    private final Queue<TableCopy> unscheduled = new ConcurrentLinkedQueue<>();
    private final String selection;
    private final Queue<TableCopy> copied = new ConcurrentLinkedQueue<>();

    private volatile Position position;
    private volatile Schema schema;
    private volatile Set<TableId> shadows;
    private volatile boolean snapshotOpen;

    /** How far the binlog has been read: the position, except in a locked window, which holds the position back. */
    private Offset reached;

    /** No page is released while the stream is inside a transaction or is changing the copies. */
    private boolean held;

    private long commits;

    private @Nullable TransactionProgress current;
    private @Nullable TransactionProgress resumed;

    Ledger(Checkpoint start, List<TableCopy> restored) {
        position = start.position();
        reached = position.offset();
        schema = start.schema();
        shadows = start.shadows();
        selection = start.selection();
        snapshotOpen = start.snapshotOpen();
        resumed = start.partial() == null ? null : TransactionProgress.restore(start.partial());
        for (TableCopy copy : restored) {
            copies.put(copy.table, copy);
            (copy.copied() ? copied : unscheduled).add(copy);
        }
    }

    Position position() {
        return position;
    }

    Schema schema() {
        return schema;
    }

    /** The tables of online migrations, which are tracked and never delivered. */
    Set<TableId> shadows() {
        return shadows;
    }

    boolean snapshotOpen() {
        return snapshotOpen;
    }

    /** Counts the binlog's transactions, whichever tables they concern. */
    synchronized long commits() {
        return commits;
    }

    synchronized boolean hasReached(Offset offset) {
        return !reached.isBefore(offset);
    }

    /** The transaction that the route has had a part of, if any. */
    synchronized @Nullable TransactionProgress unfinished() {
        return current != null ? current : resumed;
    }

    synchronized Checkpoint checkpoint(boolean clean) {
        Checkpoint.Partial partial = current == null ? null : current.stored();
        if (partial == null && resumed != null) {
            partial = resumed.stored();
        }
        List<Checkpoint.Copy> left =
                copies.values().stream().map(TableCopy::stored).toList();
        return new Checkpoint(position, partial, selection, schema, shadows, left, snapshotOpen, clean);
    }

    /**
     * The state here in the current transaction, to go back to if the route fails a change that is submitted later.
     * Null during a copy, whose pages may by then hold later changes.
     */
    synchronized @Nullable Checkpoint bookmark() {
        return copies.isEmpty() && current != null && resumed == null
                ? new Checkpoint(
                        position, current.consumed(), selection, schema, shadows, List.of(), snapshotOpen, true)
                : null;
    }

    // The stream's side.

    synchronized TransactionProgress begin(String name, Offset start, long timestamp) {
        held = true;
        if (resumed != null && resumed.name.equals(name)) {
            current = resumed;
            resumed = null;
        } else {
            current = new TransactionProgress(name, start, timestamp);
        }
        return current;
    }

    synchronized TransactionProgress.Counter counter(TableId table) {
        return requireNonNull(current).counter(table);
    }

    synchronized void commit(Position end) {
        position = end;
        commits++;
        current = null;
        reach(end.offset());
    }

    /** Keeps pages from being released, outside a transaction, until the next {@link #reach}. */
    synchronized void hold() {
        held = true;
    }

    /** Notes how far the binlog has been read, and releases the pages that waited for that. */
    synchronized void reach(Offset offset) {
        reached = offset;
        held = false;
        releaseDue();
    }

    /** What to do with a change. */
    sealed interface Verdict {
        Verdict DELIVER = new Decided(true);
        Verdict WITHHOLD = new Decided(false);

        record Decided(boolean deliver) implements Verdict {}

        /** Deliver, once the route has finished this page's rows up to the key. */
        record After(Page page) implements Verdict {}
    }

    synchronized Verdict judge(TableCopy copy, Change change, Position transactionEnd, boolean xa) {
        copy.seen(change);
        Chunk chunk = copy.chunkOf(change.partition(), change.key());
        if (chunk == null && copy.started) {
            return Verdict.DELIVER;
        }
        Page page = chunk == null ? null : chunk.page;
        if (page != null && page.covers(change.key())) {
            if (page.state == State.RELEASED) {
                return new Verdict.After(page);
            }
            page.record(change);
            if (page.overflowed()) {
                discard(page);
            }
        } else if (chunk != null) {
            chunk.carry(change);
        }
        copy.withheld(transactionEnd, xa, change);
        return copy.recovering && change.operation() == Operation.DELETE ? Verdict.DELIVER : Verdict.WITHHOLD;
    }

    synchronized @Nullable TableCopy copyOf(TableId table) {
        return copies.get(table);
    }

    synchronized List<TableCopy> copies() {
        return List.copyOf(copies.values());
    }

    /** Whether the route is getting none of the table's pages. */
    synchronized boolean isQuiet(TableId table) {
        TableCopy copy = copies.get(table);
        return copy == null
                || copy.chunks().stream().noneMatch(chunk -> chunk.page != null && chunk.page.state == State.RELEASED);
    }

    /** Takes in a statement: the schema after it, and in the same step what it does to the copies. */
    synchronized void applyStatement(Schema after, Set<TableId> shadowsAfter, List<Runnable> consequences) {
        schema = after;
        shadows = shadowsAfter;
        consequences.forEach(Runnable::run);
        requireNonNull(current).statements++;
    }

    /** Forgets a table's definition, so that the next session reads it from the catalogue. */
    synchronized void forgetDefinition(TableId table) {
        schema = schema.without(List.of(table));
    }

    /** The table's columns changed, so pages read so far have the wrong shape. */
    synchronized void reshape(TableId table, Position at) {
        TableCopy copy = copies.get(table);
        if (copy != null) {
            discardPages(copy);
            copy.unproven = Unproven.upTo(at);
        }
    }

    /** Begins a quiet table's copy anew, after a TRUNCATE event if the sink may hold rows of it. */
    synchronized void restart(TableId table, Position at) {
        TableCopy old = cancel(table);
        add(new TableCopy(table, false, old == null || old.leftRows(), at));
    }

    /** Notes that a table of which the sink has nothing is to be copied, once its definition is known. */
    synchronized void owe(TableId table) {
        if (!copies.containsKey(table)) {
            add(new TableCopy(table, false, false, position));
        }
    }

    /** The copies that have been added since the last call. */
    List<TableCopy> takeUnscheduled() {
        if (unscheduled.isEmpty()) {
            return List.of();
        }
        List<TableCopy> taken =
                unscheduled.stream().filter(copy -> !copy.cancelled).toList();
        unscheduled.clear();
        return taken;
    }

    /** A quiet table is empty here, in the source and in the sink, so all of it counts as copied. */
    synchronized void empty(TableId table) {
        TableCopy old = cancel(table);
        if (old != null) {
            TableCopy whole = new TableCopy(table, false, false, position);
            whole.planned = true;
            whole.started = true;
            whole.rows = old.rows;
            copies.put(table, whole);
            copied.add(whole);
        }
    }

    /** Ends a quiet table's copy. */
    synchronized @Nullable TableCopy cancel(TableId table) {
        TableCopy copy = copies.remove(table);
        if (copy != null) {
            copy.cancelled = true;
            discardPages(copy);
        }
        return copy;
    }

    synchronized void truncated(TableCopy copy) {
        copy.truncateFirst = false;
    }

    /** A table whose last page has been delivered, or null. It stays in the checkpoint until it is cancelled. */
    @Nullable
    TableCopy nextCopied() {
        TableCopy copy = copied.poll();
        while (copy != null && copy.cancelled) {
            copy = copied.poll();
        }
        return copy;
    }

    /** Whether a table is left to copy. One whose definition is unknown waits for a later session. */
    synchronized boolean isCopying() {
        for (TableId table : copies.keySet()) {
            if (schema.tables().containsKey(table)) {
                return true;
            }
        }
        return false;
    }

    synchronized void closeSnapshot() {
        snapshotOpen = false;
    }

    // The workers' side.

    /** Gives a table its first chunks: one for each partition or, if none is given, one in all. */
    synchronized List<Chunk> plan(TableCopy copy, List<Partition> partitions) {
        List<Chunk> chunks = new ArrayList<>();
        for (Partition partition : partitions) {
            chunks.add(new Chunk(copy, copy.nextChunk++, partition.id(), partition.name(), null, null));
        }
        if (chunks.isEmpty()) {
            chunks.add(new Chunk(copy, copy.nextChunk++, Chunk.NO_PARTITION, null, null, null));
        }
        chunks.forEach(copy::add);
        copy.planned = true;
        return chunks;
    }

    /** Cuts off the keys above a bound as a new chunk, or returns null if the bound is not in the unread part. */
    synchronized @Nullable Chunk split(Chunk chunk, Key bound) {
        KeyRange unread = unread(chunk);
        if (unread == null
                || (unread.after() != null && bound.compareTo(unread.after()) <= 0)
                || (unread.upTo() != null && bound.compareTo(unread.upTo()) >= 0)) {
            return null;
        }
        TableCopy copy = chunk.copy;
        Chunk upper = new Chunk(copy, copy.nextChunk++, chunk.partitionId, chunk.partition, bound, chunk.upTo);
        copy.remove(chunk);
        chunk.upTo = bound;
        copy.add(chunk);
        copy.add(upper);
        return upper;
    }

    /** The part of a chunk above its fenced or released page, or null if there is none. */
    synchronized @Nullable KeyRange unread(Chunk chunk) {
        Page page = chunk.page;
        if (chunk.done || chunk.copy.cancelled || (page != null && page.last)) {
            return null;
        }
        return page == null || page.end == null ? chunk.range() : new KeyRange(chunk.partition, page.end, chunk.upTo);
    }

    /** Starts recording for a chunk's next page, or returns null if nothing is left of the chunk. */
    synchronized @Nullable Page open(Chunk chunk, long recordingBytes) {
        TableDefinition definition = schema.tables().get(chunk.copy.table);
        if (chunk.done || chunk.copy.cancelled || definition == null) {
            return null;
        }
        chunk.page = new Page(chunk, definition, recordingBytes);
        chunk.carried = null;
        return chunk.page;
    }

    synchronized @Nullable Unproven unproven(TableCopy copy) {
        return copy.unproven;
    }

    /** Spares the table's later pages a proof that this page has made. */
    @SuppressWarnings("ReferenceEquality") // Each withheld change makes a new one.
    synchronized void proven(Page page) {
        page.proven = true;
        if (page.chunk.copy.unproven == page.unproven) {
            page.chunk.copy.unproven = null;
        }
    }

    /**
     * Takes a page that has been read.
     *
     * @param lastKey the key of its last row, or null if the rows ran out
     * @param locked whether the table is still locked, as it was for the read and for the fence
     */
    synchronized void fence(Page page, @Nullable Key lastKey, Offset fence, boolean locked) {
        if (page.state == State.VOID) {
            return;
        }
        Key upTo = page.chunk.upTo;
        page.last = lastKey == null || (upTo != null && lastKey.compareTo(upTo) >= 0);
        page.end = page.last ? upTo : lastKey;
        page.overshot = !Objects.equals(page.end, lastKey) && !Objects.equals(page.end, page.range.upTo());
        if (page.proven && !page.last) {
            page.chunk.carried = page.recording.splitAbove(requireNonNull(lastKey));
        }
        page.fence = fence;
        page.locked = locked;
        page.state = State.FENCED;
        fenced.add(page);
        releaseDue();
    }

    /** Gives up a page that has not been released. */
    synchronized void discard(Page page) {
        if (page.state == State.RECORDING || page.state == State.FENCED) {
            page.state = State.VOID;
            page.recording.changes.clear();
            page.chunk.carried = null;
            page.chunk.page = null;
            fenced.remove(page);
            notifyAll();
        }
    }

    /** The route has finished the page. */
    synchronized void complete(Page page) {
        Chunk chunk = page.chunk;
        TableCopy copy = chunk.copy;
        copy.rows += page.delivered;
        chunk.page = null;
        if (page.last) {
            chunk.done = true;
            copy.remove(chunk);
            if (copy.copied()) {
                copied.add(copy);
            }
        } else {
            chunk.after = page.end;
        }
        notifyAll();
    }

    /** Whether the route has finished a released page's row at this index, or the whole page. */
    synchronized boolean hasDelivered(Page page, int index) {
        return page.delivered > index || isComplete(page);
    }

    synchronized boolean isComplete(Page page) {
        return !page.equals(page.chunk.page);
    }

    /**
     * The session ends when the route has had some of a page. The page stays released, so that no change to its rest
     * gets through.
     *
     * @param lastKey of the last row delivered; null for a table without a key, which must then start again
     */
    synchronized void interrupt(Page page, @Nullable List<String> lastKey) {
        page.chunk.stoppedAfter = lastKey;
        page.chunk.copy.truncateFirst = lastKey == null;
        page.chunk.copy.rows += page.delivered;
    }

    private void add(TableCopy copy) {
        copies.put(copy.table, copy);
        unscheduled.add(copy);
        snapshotOpen = true;
    }

    private void discardPages(TableCopy copy) {
        for (Chunk chunk : copy.chunks()) {
            chunk.carried = null;
            if (chunk.page != null) {
                discard(chunk.page);
            }
        }
    }

    private void releaseDue() {
        // A transaction of which the route has had a part must come first, also on a server that logs it later.
        if (held || resumed != null || fenced.isEmpty()) {
            return;
        }
        for (int i = fenced.size() - 1; i >= 0; i--) {
            Page page = fenced.get(i);
            if (reached.isBefore(requireNonNull(page.fence))) {
                continue;
            }
            if (page.disturbed && !page.locked) {
                discard(page);
            } else {
                fenced.remove(i);
                page.trueAt = position.offset();
                page.state = State.RELEASED;
                page.chunk.copy.started = true;
                notifyAll();
            }
        }
    }
}
