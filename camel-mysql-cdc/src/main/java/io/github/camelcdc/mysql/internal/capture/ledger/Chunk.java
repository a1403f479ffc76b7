package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key range that is still to be copied: the keys above {@code after}, up to and including {@code upTo}. It shrinks
 * from below as pages are delivered, and from above when it is split. Guarded by the {@link Ledger}.
 */
public final class Chunk {
    static final int NO_PARTITION = -1;

    private static final long MAX_CARRIED_BYTES = 512 << 10;

    final TableCopy copy;
    final int number;
    final int partitionId;
    final @Nullable String partition;

    @Nullable
    Key after;

    @Nullable
    Key upTo;

    /** The page being read or delivered; a chunk has one at a time. */
    @Nullable
    Page page;

    /**
     * The recorded changes to the keys above the last page. The next page takes them over, and then needs no visibility
     * proof.
     */
    @Nullable
    Recording carried;

    /**
     * For a page that is only partly delivered, the last key that the sink has. {@link #rowsBeforeStop} counts that
     * page's rows up to it.
     */
    @Nullable
    List<String> stoppedAfter;

    long rowsBeforeStop;

    boolean done;

    Chunk(
            TableCopy copy,
            int number,
            int partitionId,
            @Nullable String partition,
            @Nullable Key after,
            @Nullable Key upTo) {
        this.copy = copy;
        this.number = number;
        this.partitionId = partitionId;
        this.partition = partition;
        this.after = after;
        this.upTo = upTo;
    }

    public TableCopy copy() {
        return copy;
    }

    public int number() {
        return number;
    }

    /**
     * Records a change to a key above the last page. A recording that grows large is dropped, because a visibility
     * proof then costs less.
     */
    void carry(Change change) {
        if (carried != null) {
            carried.add(requireNonNull(change.key()), change);
            carried = carried.bytes() > MAX_CARRIED_BYTES ? null : carried;
        }
    }

    /** The chunk's keys that no fenced or released page covers, or null if there are none. */
    @Nullable
    KeyRange unread() {
        if (done || copy.cancelled || (page != null && page.isLast())) {
            return null;
        }
        return page == null || page.end == null ? range() : new KeyRange(partition, page.end, upTo);
    }

    /** Cuts off the keys above a bound as a new chunk, or returns null if the bound is not in the unread part. */
    @Nullable
    Chunk split(Key bound) {
        KeyRange unread = unread();
        if (unread == null
                || (unread.after() != null && bound.compareTo(unread.after()) <= 0)
                || (upTo != null && bound.compareTo(upTo) >= 0)) {
            return null;
        }
        Chunk upper = new Chunk(copy, copy.chunks.nextNumber++, partitionId, partition, bound, upTo);
        copy.chunks.remove(this);
        upTo = bound;
        copy.chunks.add(this);
        copy.chunks.add(upper);
        return upper;
    }

    KeyRange range() {
        return new KeyRange(partition, after, upTo);
    }

    Checkpoint.Chunk stored() {
        List<String> from = stoppedAfter != null ? stoppedAfter : after == null ? null : after.parts();
        return new Checkpoint.Chunk(number, partitionId, partition, from, upTo == null ? null : upTo.parts());
    }
}
