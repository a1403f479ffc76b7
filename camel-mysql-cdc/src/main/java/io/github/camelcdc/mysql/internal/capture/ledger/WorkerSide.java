package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.snapshot.Partition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the copy workers do to the {@link Ledger}: they plan and split chunks, and take each page from open to complete. */
public interface WorkerSide extends LedgerView {
    /**
     * Creates a table's first chunks, one for each key range. There is a range for each partition or, if no partitions
     * are given, a single range.
     */
    List<Chunk> plan(TableCopy copy, List<Partition> partitions, List<KeyRange> ranges);

    /** Ends a copy without reading the table, because its filter lets no row through. */
    void planNothing(TableCopy copy);

    /** Cuts off the keys above a bound as a new chunk, or returns null if the bound is not in the unread part. */
    @Nullable
    Chunk split(Chunk chunk, Key bound);

    /** The chunk's keys that no fenced or released page covers, or null if there are none. */
    @Nullable
    KeyRange unread(Chunk chunk);

    /**
     * Starts recording for a chunk's next page, or returns null if nothing is left of the chunk.
     *
     * @param maxRecordingBytes 0 for a table that is streamed as one page
     */
    @Nullable
    Page open(Chunk chunk, long maxRecordingBytes);

    /** Whether no change to the page's table has been withheld or superseded since the page was opened. */
    boolean hasLatestBarrier(Page page);

    /** Notes that the changes of a page's barrier are visible, so the table's later pages need not prove that again. */
    void proven(Page page);

    /**
     * Sets the fence of a page that has been read.
     *
     * @param read its rows; empty if they are streamed
     * @param lastKey the key of its last row, or null if the query reached the end of the range
     * @param locked whether the table has been locked from before the read until now
     */
    void fence(Page page, List<@Nullable Object[]> read, @Nullable Key lastKey, Offset fence, boolean locked);

    /** Gives up a page that has not been released. */
    void discard(Page page);

    /** Gives up a table that is read as one page, whatever the route has had of it, and schedules a new copy. */
    void abandon(Page page);

    /** Notes that the route has finished a page, whose keys are thereby copied. */
    void complete(Page page);

    /** Returns true once, when a pass of a rebuild has delivered all its pages. The caller must then sweep the table, and call {@link #swept}. */
    boolean claimSweep(TableCopy copy);

    /** Ends a pass, now that the rows which the source lacks are gone. */
    void swept(TableCopy copy);

    /**
     * Gives up a pass that could not begin to read. The table rests, and then gets another pass. The obstacle is added to the cause in
     * the status. Returns false if the cause had it already.
     */
    boolean postpone(TableCopy pass, String obstacle);

    /**
     * Notes that the session ends when the route has had only some of a page. The page stays released, so that no
     * change to the rest of it gets through.
     *
     * @param lastKey the key of the last row delivered; null for a table without a key, which must then start again
     */
    void interrupt(Page page, @Nullable List<String> lastKey);
}
