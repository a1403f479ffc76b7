package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Partition;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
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
 * <p>Progress advances in two places: {@link #commit} moves the position, and {@link #complete} shrinks a range.
 *
 * <p>Each user sees only its own side: {@link StreamSide}, {@link WorkerSide}, {@link CommitSide} or the read-only {@link
 * LedgerView}. One lock guards them all.
 *
 * <p>Thread-safe. No method blocks: whoever must wait for a page is told through a listener when to look again.
 */
public final class Ledger implements StreamSide, WorkerSide, CommitSide {
    /** Turns the stored bounds of a table's chunks into keys. */
    public interface KeyParser {
        List<Key> parse(TableId table, List<List<String>> bounds);
    }

    /** Says which tables must be copied before a given table. */
    public interface CopyOrder {
        CopyOrder ANY = (table, definitions) -> Set.of();

        Set<TableId> copiedBefore(TableId table, Definitions definitions);
    }

    private final Object lock = new Object();
    private final Pages pages;
    private final Copies copies;
    private final String selection;
    private volatile String rowFilters;
    private volatile Position position;
    private volatile Definitions definitions;
    private volatile boolean snapshotOpen;

    /**
     * Whether the end marker is still to be delivered: a copy, and not only a refresh, has been scheduled since the
     * last one.
     */
    private volatile boolean endMarkerOwed;

    /**
     * How far the binlog has been read. This equals the position, except in a locked window, where the position stays
     * at the lock's.
     */
    private Offset reached;

    /** True while the stream is inside a transaction or is changing the copies. No page is released then. */
    private boolean releaseBlocked;

    /** The tables that have had no row since this session saw them created or truncated. */
    private final Set<TableId> emptyTables = new HashSet<>();

    private long commits;
    private long marks;
    private @Nullable TransactionProgress current;

    /**
     * The definitions before the open transaction. A checkpoint stores these, because a restart applies that
     * transaction's statements again.
     */
    private Definitions definitionsAtBegin;

    /** The transaction that an earlier session delivered in part, until the stream reads it again. */
    private @Nullable TransactionProgress resumed;

    /** The listener is called, under the ledger's lock, whenever a page is released, completed or discarded. */
    public Ledger(Checkpoint start, KeyParser keys, CopyOrder order, Runnable onPageChange) {
        this(start, keys, order, onPageChange, System::nanoTime);
    }

    Ledger(Checkpoint start, KeyParser keys, CopyOrder order, Runnable onPageChange, LongSupplier nanoTime) {
        pages = new Pages(onPageChange);
        copies = new Copies(pages, order, nanoTime);
        rowFilters = start.rowFilters();
        selection = start.selection();
        position = start.position();
        reached = position.offset();
        definitions = new Definitions(start.schema(), start.shadows(), start.formerNames());
        definitionsAtBegin = definitions;
        endMarkerOwed = start.snapshotOpen();
        snapshotOpen = endMarkerOwed || !start.copies().isEmpty();
        resumed = start.partial() == null ? null : TransactionProgress.restore(start.partial());
        start.copies().forEach(stored -> copies.add(TableCopy.restore(stored, keys)));
        // A checkpoint does not say which rereads belong to a copy, and a marker may come twice.
        copies.all().forEach(copy -> copy.completesCopy = endMarkerOwed && copy.isRefresh() && copy.awaitsRereads());
    }

    @Override
    public Position position() {
        return position;
    }

    @Override
    public Definitions definitions() {
        return definitions;
    }

    @Override
    public boolean snapshotOpen() {
        return snapshotOpen;
    }

    @Override
    public Current current() {
        synchronized (lock) {
            TransactionProgress unfinished = current != null ? current : resumed;
            return unfinished == null
                    ? new Current(position.offset(), position.timestamp())
                    : new Current(unfinished.offset(), unfinished.timestamp);
        }
    }

    @Override
    public @Nullable String interruptedTransaction() {
        synchronized (lock) {
            return resumed == null ? null : resumed.name;
        }
    }

    @Override
    public long commits() {
        synchronized (lock) {
            return commits;
        }
    }

    @Override
    public boolean hasReached(Offset offset) {
        synchronized (lock) {
            return !reached.isBefore(offset);
        }
    }

    @Override
    public TableState stateOf(TableId table) {
        synchronized (lock) {
            // The route already has all rows of a table that is being refreshed, so TablePolicy must not see a refresh
            // as a copy.
            TableCopy copy = isRefreshing(table) ? null : copies.of(table);
            return new TableState(
                    definitions.of(table) != null,
                    copy != null,
                    copy != null && !copy.isCopied(),
                    copy != null && copy.byPartition,
                    emptyTables.contains(table));
        }
    }

    @Override
    public boolean isRefreshing(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && copy.isRefresh();
        }
    }

    @Override
    public Map<TableId, Rebuild> rebuilds() {
        synchronized (lock) {
            Map<TableId, Rebuild> behind = new HashMap<>();
            for (TableCopy copy : copies.all()) {
                Rebuild rebuild = copy.behind();
                if (rebuild != null) {
                    behind.put(copy.table, rebuild);
                }
            }
            return behind;
        }
    }

    @Override
    public boolean isBehind(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && copy.behind() != null;
        }
    }

    @Override
    public boolean isRebuilding(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && copy.isRebuild();
        }
    }

    @Override
    public boolean owesPass(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && copy.nextRebuild != null;
        }
    }

    @Override
    public void rebuildAgain(TableId table, String cause, boolean checkOnly) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            Rebuild behind = copy == null ? null : copy.behind();
            if (copy != null && behind != null) {
                copy.require(new Rebuild(cause, behind.since(), checkOnly), position);
            }
        }
    }

    @Override
    public boolean claimSweep(TableCopy copy) {
        synchronized (lock) {
            boolean due = copy.awaitsSweep() && !copy.sweeping && !copy.cancelled;
            copy.sweeping |= due;
            return due;
        }
    }

    @Override
    public boolean postpone(TableCopy pass, String obstacle) {
        synchronized (lock) {
            return copies.postpone(pass, obstacle);
        }
    }

    @Override
    public void swept(TableCopy copy) {
        synchronized (lock) {
            copy.swept = true;
            copies.finished(copy);
        }
    }

    @Override
    public List<CopyStatus> copyProgress() {
        synchronized (lock) {
            return copies.all().stream().map(TableCopy::progress).toList();
        }
    }

    @Override
    public Checkpoint checkpoint(boolean clean) {
        synchronized (lock) {
            Checkpoint.Partial partial = current == null ? null : current.stored();
            if (partial == null && resumed != null) {
                partial = resumed.stored();
            }
            return checkpoint(
                    partial, copies.all().stream().map(TableCopy::stored).toList(), clean);
        }
    }

    @Override
    public Checkpoint checkpoint(Mark mark) {
        synchronized (lock) {
            return new Checkpoint(
                    mark.position(),
                    null,
                    selection,
                    mark.definitions().schema(),
                    mark.definitions().shadows(),
                    copies.all().stream().map(TableCopy::stored).toList(),
                    endMarkerOwed,
                    true,
                    mark.definitions().formerNames(),
                    rowFilters,
                    Map.of());
        }
    }

    @Override
    public Mark mark() {
        synchronized (lock) {
            return new Mark(commits, ++marks, position, current == null ? definitions : definitionsAtBegin);
        }
    }

    @Override
    public Mark markAfter(Position end) {
        synchronized (lock) {
            return new Mark(commits + 1, ++marks, end, definitions);
        }
    }

    @Override
    public @Nullable Checkpoint bookmark() {
        synchronized (lock) {
            return copies.all().isEmpty() && current != null && resumed == null
                    ? checkpoint(current.stored(), List.of(), true)
                    : null;
        }
    }

    // The stream's side.

    @Override
    public TransactionProgress begin(String name, Offset start, long timestamp) {
        synchronized (lock) {
            releaseBlocked = true;
            definitionsAtBegin = definitions;
            if (resumed != null && resumed.name.equals(name)) {
                current = resumed;
                resumed = null;
            } else {
                current = new TransactionProgress(name, start, timestamp);
            }
            return current;
        }
    }

    @Override
    public TransactionProgress.Counter counter(TableId table) {
        synchronized (lock) {
            emptyTables.remove(table);
            return requireNonNull(current).counter(table);
        }
    }

    @Override
    public TransactionProgress.Counter counter(TableId table, String kind) {
        return counter(new TableId(table.database(), table.table() + '/' + kind));
    }

    @Override
    public boolean hasCopy(TableId table) {
        synchronized (lock) {
            return copies.of(table) != null;
        }
    }

    @Override
    public boolean awaitsCopy(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && !copy.isRefresh() && !copy.handedOut && !copy.planned;
        }
    }

    @Override
    public boolean hasUnplannedCopy(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && !copy.isRefresh() && !copy.planned;
        }
    }

    @Override
    public Verdict judge(TableId table, Change change, Position transactionEnd, boolean xa) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy == null ? Verdict.DELIVER : copy.judge(change, transactionEnd, xa);
        }
    }

    @Override
    public @Nullable String onCascade(Cascade cascade, Position transactionEnd) {
        synchronized (lock) {
            return copies.onCascade(cascade, transactionEnd);
        }
    }

    @Override
    public void reread(TableId table, KeyPattern keys, boolean missing) {
        synchronized (lock) {
            copies.reread(table, keys, missing);
            snapshotOpen = true;
        }
    }

    @Override
    public boolean isCopying() {
        synchronized (lock) {
            return snapshotOpen && (endMarkerOwed || !copies.onlyFollowsChanges());
        }
    }

    @Override
    public boolean defersMarker(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && copy.defersMarker();
        }
    }

    @Override
    public boolean awaitsRereads(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy != null && copy.awaitsRereads();
        }
    }

    @Override
    public void commit(Position end) {
        synchronized (lock) {
            position = end;
            commits++;
            current = null;
            reach(end.offset());
        }
    }

    @Override
    public void blockRelease() {
        synchronized (lock) {
            releaseBlocked = true;
        }
    }

    @Override
    public void reach(Offset offset) {
        synchronized (lock) {
            reached = offset;
            releaseBlocked = false;
            releaseDuePages();
        }
    }

    @Override
    public List<Page> releasedPages(TableId table) {
        synchronized (lock) {
            TableCopy copy = copies.of(table);
            return copy == null ? List.of() : copy.releasedPages();
        }
    }

    @Override
    public List<Page> releasedPages() {
        synchronized (lock) {
            return copies.all().stream()
                    .flatMap(copy -> copy.releasedPages().stream())
                    .toList();
        }
    }

    @Override
    public void applyStatement(Definitions after, List<TableAction> actions, Position transactionEnd) {
        synchronized (lock) {
            definitions = after;
            apply(actions, transactionEnd);
        }
    }

    @Override
    public void apply(List<TableAction> actions, Position at) {
        synchronized (lock) {
            for (TableAction action : actions) {
                if (action instanceof TableAction.LookUpDefinition) {
                    definitions = definitions.without(action.table());
                }
                if (action instanceof TableAction.MarkCopied) {
                    emptyTables.add(action.table());
                } else if (action instanceof TableAction.Recopy
                        || action instanceof TableAction.RecopyWhenDue
                        || action instanceof TableAction.RebuildInPlace
                        || action instanceof TableAction.CancelCopy) {
                    emptyTables.remove(action.table());
                }
                copies.apply(action, definitions, at);
                TableCopy copy = copies.of(action.table());
                snapshotOpen |= copy != null;
                endMarkerOwed |= copy != null && (!copy.isRefresh() || copy.behind() != null);
            }
        }
    }

    @Override
    public void define(List<TableDefinition> found, Map<ColumnId, Set<ColumnId>> formerNames) {
        synchronized (lock) {
            definitions = definitions.with(found, formerNames);
            found.forEach(table -> copies.defined(table.id()));
        }
    }

    @Override
    public void replaceDefinition(TableDefinition fuller) {
        synchronized (lock) {
            definitions = definitions.with(List.of(fuller), definitions.formerNames());
        }
    }

    @Override
    public @Nullable CopyAction nextCopyAction(boolean definitionsPending) {
        synchronized (lock) {
            CopyAction action = copies.nextAction(definitions, position);
            if (action != null || !snapshotOpen || definitionsPending) {
                return action;
            }
            boolean workLeft = copies.anyDefined(definitions.schema());
            return !workLeft || (endMarkerOwed && copies.onlyFollowsChanges())
                    ? new CopyAction.AnnounceEnd(endMarkerOwed, workLeft)
                    : null;
        }
    }

    @Override
    public void truncated(TableCopy copy) {
        synchronized (lock) {
            copy.truncateFirst = false;
        }
    }

    @Override
    public void postpone(TableId table) {
        synchronized (lock) {
            copies.postpone(table);
        }
    }

    @Override
    public void resumePostponed() {
        synchronized (lock) {
            copies.resumePostponed();
        }
    }

    @Override
    public void announced(TableId table) {
        synchronized (lock) {
            copies.end(table);
        }
    }

    @Override
    public String rowFilters() {
        return rowFilters;
    }

    @Override
    public void refiltered(String text) {
        rowFilters = text;
    }

    @Override
    public void closeSnapshot() {
        synchronized (lock) {
            endMarkerOwed = false;
            snapshotOpen = copies.anyDefined(definitions.schema());
        }
    }

    // The workers' side.

    @Override
    public List<Chunk> plan(TableCopy copy, List<Partition> partitions, List<KeyRange> ranges) {
        synchronized (lock) {
            List<Chunk> chunks = new ArrayList<>();
            for (int i = 0; i < ranges.size(); i++) {
                KeyRange range = ranges.get(i);
                int partitionId = partitions.isEmpty()
                        ? Chunk.NO_PARTITION
                        : partitions.get(i).id();
                chunks.add(
                        new Chunk(copy, copy.nextChunk++, partitionId, range.partition(), range.after(), range.upTo()));
            }
            chunks.forEach(copy::add);
            copy.planned = true;
            return chunks;
        }
    }

    @Override
    public void planNothing(TableCopy copy) {
        synchronized (lock) {
            copy.planned = true;
            copy.started = true;
            copies.finished(copy);
        }
    }

    @Override
    public @Nullable Chunk split(Chunk chunk, Key bound) {
        synchronized (lock) {
            return chunk.split(bound);
        }
    }

    @Override
    public @Nullable KeyRange unread(Chunk chunk) {
        synchronized (lock) {
            return chunk.unread();
        }
    }

    @Override
    public @Nullable Page open(Chunk chunk, long maxRecordingBytes) {
        synchronized (lock) {
            TableDefinition definition = definitions.of(chunk.copy.table);
            if (chunk.done || chunk.copy.cancelled || definition == null) {
                return null;
            }
            chunk.page = new Page(chunk, definition, maxRecordingBytes);
            chunk.carried = null;
            return chunk.page;
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Each withheld or superseded change makes a new barrier.
    public boolean hasLatestBarrier(Page page) {
        synchronized (lock) {
            return page.chunk.copy.barrier == page.barrier();
        }
    }

    @Override
    public void proven(Page page) {
        synchronized (lock) {
            page.proven = true;
            if (hasLatestBarrier(page)) {
                page.chunk.copy.barrier = null;
            }
        }
    }

    @Override
    public void fence(Page page, List<@Nullable Object[]> read, @Nullable Key lastKey, Offset fence, boolean locked) {
        synchronized (lock) {
            pages.fence(page, read, lastKey, fence, locked);
            releaseDuePages();
        }
    }

    @Override
    public void discard(Page page) {
        synchronized (lock) {
            pages.discard(page);
        }
    }

    @Override
    public void abandon(Page page) {
        synchronized (lock) {
            if (page.state != Page.State.DISCARDED) {
                pages.abandon(page);
                TableCopy copy = page.chunk.copy;
                copies.apply(
                        copy.isRefresh() ? new TableAction.RereadPages(copy.table) : new TableAction.Recopy(copy.table),
                        definitions,
                        position);
            }
        }
    }

    @Override
    public void complete(Page page) {
        synchronized (lock) {
            pages.complete(page);
            if (page.chunk.copy.isCopied()) {
                copies.finished(page.chunk.copy);
            }
        }
    }

    @Override
    public boolean isOver(Page page) {
        synchronized (lock) {
            return !page.equals(page.chunk.page);
        }
    }

    @Override
    public void interrupt(Page page, @Nullable List<String> lastKey) {
        synchronized (lock) {
            // If a target has committed part of the page, keep that progress. It may exceed what the route has
            // finished, because a route step can fail after the commit.
            if (lastKey == null || !page.written) {
                page.stopAfter(lastKey, page.delivered());
            }
        }
    }

    @Override
    public void written(Page page, @Nullable List<String> lastKey, long rows) {
        synchronized (lock) {
            page.written = true;
            page.stopAfter(lastKey, rows);
        }
    }

    private void releaseDuePages() {
        // No page is released before a partly delivered transaction is finished, even if this server has logged that
        // transaction later.
        if (!releaseBlocked && resumed == null) {
            pages.release(reached, position.offset());
        }
    }

    private Checkpoint checkpoint(Checkpoint.@Nullable Partial partial, List<Checkpoint.Copy> left, boolean clean) {
        Definitions stored = current == null ? definitions : definitionsAtBegin;
        return new Checkpoint(
                position,
                partial,
                selection,
                stored.schema(),
                stored.shadows(),
                left,
                endMarkerOwed,
                clean,
                stored.formerNames(),
                rowFilters,
                Map.of());
    }
}
