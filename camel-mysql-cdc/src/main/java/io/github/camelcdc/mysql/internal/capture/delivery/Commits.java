package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one session's progress is stored. A destination that commits the checkpoint together with its rows gives each
 * exchange a {@link Receipt}. The default methods are for a destination that stores the checkpoint separately, and
 * needs no receipts. Thread-safe.
 */
public interface Commits {
    /**
     * Stores the current checkpoint. The stream's thread calls it between transactions, when the route has finished
     * every change.
     */
    void store(Delivery delivery);

    /** Stores progress at each interval, until the session ends. */
    void storePeriodically(Delivery delivery);

    /** What the destination can take at once. */
    default BatchLimit batchLimit() {
        return new BatchLimit();
    }

    /** The receipt for the end of the stream's transaction, which is at this position. Called on the stream's thread.
     */
    default @Nullable Receipt ofTransaction(Position end) {
        return null;
    }

    /**
     * The receipt for a piece of the stream's transaction that is not its last. Called on the stream's thread, and may
     * block it.
     */
    default @Nullable Receipt ofTransactionPiece() {
        return null;
    }

    /**
     * The receipt for a page's next batch, which ends with {@code lastRow}. {@code rows} counts the page's rows up to
     * that one.
     */
    default @Nullable Receipt ofRows(Page page, TableAccess table, @Nullable Object[] lastRow, long rows) {
        return null;
    }

    /** Whether an exchange is costly enough for small tables to share one. */
    default boolean joinsTables() {
        return false;
    }

    /** The receipt for one batch with all rows of some pages of first copies. */
    default @Nullable Receipt ofPages(List<Delivery.WholePage> pages) {
        return null;
    }

    /** Runs before the rows of a rebuild's page are delivered, when the destination has all earlier changes. */
    default void beforeRebuiltRows(Page page) {}

    /** Ends a pass of a rebuild whose pages are all delivered: it removes the rows that the source lacks. */
    default void sweep(TableCopy pass) {}

    /** The receipt for an event that is not in the binlog. */
    default @Nullable Receipt ofMarker() {
        return null;
    }

    /**
     * Runs {@code drain}, which waits for all changes so far, so that later commits can store the stream's current
     * position.
     */
    default void settle(Runnable drain) {}

    /**
     * Ends the session's writing.
     *
     * @param reached the state that the route has reached, if that is known
     * @param drained whether the route has finished every change
     * @return where the next session starts, or null for the stored checkpoint
     */
    default @Nullable Checkpoint close(@Nullable Checkpoint reached, boolean drained) {
        return reached;
    }
}
