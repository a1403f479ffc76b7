package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The side of the {@link Ledger} for the code that stores progress. It gives the checkpoint that holds once certain
 * events are delivered.
 */
public interface CommitSide extends LedgerView {
    Checkpoint checkpoint(boolean clean);

    /**
     * The checkpoint for a target that has all changes up to a mark. The copies' progress in it is the current one, not
     * that at the mark. So apply {@link TableAction.MarkCopied} only once the mark is right before the statement that
     * causes it.
     */
    Checkpoint checkpoint(Mark mark);

    /** The mark after the last transaction that the stream has finished. */
    Mark mark();

    /** The mark after the current transaction. Call it once the whole transaction has been handled. */
    Mark markAfter(Position end);

    /**
     * A checkpoint at this point of the current transaction, to resume from if the route fails the next queued change.
     * It is null during a copy, because by the time of the failure, pages may have delivered later changes.
     */
    @Nullable
    Checkpoint bookmark();

    /** The pages of all tables that the route is getting now. */
    List<Page> releasedPages();

    /** Makes a further pass follow the current work of a table that is behind. The parameters are those of {@link Rebuild}. */
    void rebuildAgain(TableId table, String cause, boolean checkOnly);

    /**
     * Notes that a target is about to commit a page's first rows, together with the next checkpoint.
     *
     * @param lastKey the key of the last of those rows; null for a table without a key, which must start again unless
     *     the page completes
     */
    void written(Page page, @Nullable List<String> lastKey, long rows);
}
