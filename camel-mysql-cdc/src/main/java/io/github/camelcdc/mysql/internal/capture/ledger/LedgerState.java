package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The data that the sides of the {@link Ledger} share. Its monitor is the ledger's lock, which no other package can reach. The volatile fields may be read without the lock.
 */
final class LedgerState {

    final Pages pages;
    final Copies copies;
    final String selection;
    volatile String rowFilters;
    volatile Position position;
    volatile Definitions definitions;
    volatile boolean snapshotOpen;

    /**
     * Whether the end marker is still to be delivered: a copy, and not only a refresh, has been scheduled since the
     * last one.
     */
    volatile boolean endMarkerOwed;

    /**
     * How far the binlog has been read. This equals the position, except in a locked window, where the position stays
     * at the lock's.
     */
    Offset reached;

    /** True while the stream is inside a transaction or is changing the copies. No page is released then. */
    boolean releaseBlocked;

    /** The tables that have had no row since this session saw them created or truncated. */
    final Set<TableId> emptyTables = new HashSet<>();

    long commits;
    long marks;

    @Nullable
    TransactionProgress current;

    /**
     * The definitions before the open transaction. A checkpoint stores these, because a restart applies that
     * transaction's statements again.
     */
    Definitions definitionsAtBegin;

    /** The transaction that an earlier session delivered in part, until the stream reads it again. */
    @Nullable
    TransactionProgress resumed;

    LedgerState(Checkpoint start, Ledger.KeyParser keys, CopyQueue queue, Pages pages) {
        this.pages = pages;
        copies = new Copies(pages, queue);
        rowFilters = start.rowFilters();
        selection = start.selection();
        position = start.position();
        reached = position.offset();
        definitions = start.definitions();
        definitionsAtBegin = definitions;
        endMarkerOwed = start.snapshotOpen();
        snapshotOpen = endMarkerOwed || !start.copies().isEmpty();
        resumed = start.partial() == null ? null : TransactionProgress.restore(start.partial());
        start.copies().forEach(stored -> copies.add(StoredCopies.restore(stored, keys)));
        // A checkpoint does not say which rereads belong to a copy. Assume that all do, since a marker may come twice.
        copies.all().forEach(copy -> copy.completesCopy = endMarkerOwed && copy.isRefresh() && copy.awaitsRereads());
    }

    /** The definitions at {@link #position}, without the open transaction's statements. */
    Definitions definitionsAtPosition() {
        return current == null ? definitions : definitionsAtBegin;
    }

    void releaseDuePages() {
        // No page is released before a partly delivered transaction is finished, even if this server has logged that
        // transaction later.
        if (!releaseBlocked && resumed == null) {
            pages.release(reached, position.offset());
        }
    }
}
