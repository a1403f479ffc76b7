package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Partition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the copy workers do to the {@link Ledger}: they plan and split chunks, and take each page from open to complete. */
public final class WorkerSide extends LedgerView {

    WorkerSide(LedgerState state) {
        super(state);
    }
    /**
     * Creates a table's first chunks, one for each key range. There is a range for each partition or, if no partitions
     * are given, a single range.
     */
    public List<Chunk> plan(TableCopy copy, List<Partition> partitions, List<KeyRange> ranges) {
        synchronized (state) {
            List<Chunk> chunks = new ArrayList<>();
            for (int i = 0; i < ranges.size(); i++) {
                KeyRange range = ranges.get(i);
                int partitionId = partitions.isEmpty()
                        ? Chunk.NO_PARTITION
                        : partitions.get(i).id();
                chunks.add(new Chunk(
                        copy, copy.chunks.nextNumber++, partitionId, range.partition(), range.after(), range.upTo()));
            }
            chunks.forEach(copy.chunks::add);
            copy.planned = true;
            return chunks;
        }
    }

    /** Ends a copy without reading the table, because its filter lets no row through. */
    public void planNothing(TableCopy copy) {
        synchronized (state) {
            copy.planned = true;
            copy.started = true;
            state.copies.queue.finished(copy);
        }
    }

    /** Cuts off the keys above a bound as a new chunk, or returns null if the bound is not in the unread part. */
    public @Nullable Chunk split(Chunk chunk, Key bound) {
        synchronized (state) {
            return chunk.split(bound);
        }
    }

    /** The chunk's keys that no fenced or released page covers, or null if there are none. */
    public @Nullable KeyRange unread(Chunk chunk) {
        synchronized (state) {
            return chunk.unread();
        }
    }

    /**
     * Starts recording for a chunk's next page, or returns null if nothing is left of the chunk.
     *
     * @param maxRecordingBytes 0 for a table that is streamed as one page
     */
    public @Nullable Page open(Chunk chunk, long maxRecordingBytes) {
        synchronized (state) {
            TableDefinition definition = state.definitions.of(chunk.copy.table);
            if (chunk.done || chunk.copy.cancelled || definition == null) {
                return null;
            }
            chunk.page = new Page(chunk, definition, maxRecordingBytes);
            chunk.carried = null;
            return chunk.page;
        }
    }

    /** Whether no change to the page's table has been withheld or superseded since the page was opened. */
    @SuppressWarnings("ReferenceEquality") // Each withheld or superseded change makes a new barrier.
    public boolean hasLatestBarrier(Page page) {
        synchronized (state) {
            return page.chunk.copy.barrier == page.barrier();
        }
    }

    /** Notes that the changes of a page's barrier are visible, so the table's later pages need not prove that again. */
    public void proven(Page page) {
        synchronized (state) {
            page.proven = true;
            if (hasLatestBarrier(page)) {
                page.chunk.copy.barrier = null;
            }
        }
    }

    /**
     * Sets the fence of a page that has been read.
     *
     * @param read its rows; empty if they are streamed
     * @param lastKey the key of its last row, or null if the query reached the end of the range
     * @param locked whether the table has been locked from before the read until now
     */
    public void fence(Page page, List<@Nullable Object[]> read, @Nullable Key lastKey, Offset fence, boolean locked) {
        synchronized (state) {
            state.pages.fence(page, read, lastKey, fence, locked);
            state.releaseDuePages();
        }
    }

    /** Gives up a page that has not been released. */
    public void discard(Page page) {
        synchronized (state) {
            state.pages.discard(page);
        }
    }

    /** Gives up a table that is read as one page, whatever the route has had of it, and schedules a new copy. */
    public void abandon(Page page) {
        synchronized (state) {
            if (page.state != Page.State.DISCARDED) {
                state.pages.abandon(page);
                TableCopy copy = page.chunk.copy;
                state.copies.apply(
                        copy.isRefresh() ? new TableAction.RereadPages(copy.table) : new TableAction.Recopy(copy.table),
                        state.definitions,
                        state.position);
            }
        }
    }

    /** Notes that the route has finished a page, whose keys are thereby copied. */
    public void complete(Page page) {
        synchronized (state) {
            state.pages.complete(page);
            if (page.chunk.copy.isCopied()) {
                state.copies.queue.finished(page.chunk.copy);
            }
        }
    }

    /** Returns true once, when a pass of a rebuild has delivered all its pages. The caller must then sweep the table, and call {@link #swept}. */
    public boolean claimSweep(TableCopy copy) {
        synchronized (state) {
            boolean due = copy.awaitsSweep() && !copy.sweeping && !copy.cancelled;
            copy.sweeping |= due;
            return due;
        }
    }

    /** Ends a pass, now that the rows which the source lacks are gone. */
    public void swept(TableCopy copy) {
        synchronized (state) {
            copy.swept = true;
            state.copies.queue.finished(copy);
        }
    }

    /**
     * Gives up a pass that could not begin to read. The table rests, and then gets another pass. The obstacle is added to the cause in
     * the status. Returns false if the cause had it already.
     */
    public boolean postponePass(TableCopy pass, String obstacle) {
        synchronized (state) {
            return state.copies.postponePass(pass, obstacle);
        }
    }

    /**
     * Notes that the session ends when the route has had only some of a page. The page stays released, so that no
     * change to the rest of it gets through.
     *
     * @param lastKey the key of the last row delivered; null for a table without a key, which must then start again
     */
    public void interrupt(Page page, @Nullable List<String> lastKey) {
        synchronized (state) {
            // If a target has committed part of the page, keep that progress. It may exceed what the route has
            // finished, because a route step can fail after the commit.
            if (lastKey == null || !page.written) {
                page.stopAfter(lastKey, page.delivered());
            }
        }
    }
}
