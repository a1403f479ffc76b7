package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The whole state of a capture: one stream position, the definitions there, and the key ranges still to copy.
 *
 * <p>The stream asks {@link StreamSide#judge} about each change to a table that is being copied. A change to a copied key is
 * delivered. Any other is withheld, and reaches the route inside a page, in one of two ways:
 *
 * <ol>
 *   <li>It was streamed before the page was {@linkplain WorkerSide#open opened}. The worker proves it visible, then reads.
 *   <li>It was streamed later. The page records it until the stream is past the page's {@linkplain WorkerSide#fence fence},
 *       which is where the binlog ended after the read, and the worker folds the recording into the rows.
 * </ol>
 *
 * A page is released between two transactions, and its rows equal the source's at that position. From then on its range counts as copied, and a
 * change to it waits until the route has finished that row's READ.
 *
 * <p>Progress advances in two places: {@link StreamSide#commit} moves the position, and {@link WorkerSide#complete} shrinks a range.
 *
 * <p>Each user sees only its own side: {@link StreamSide}, {@link WorkerSide}, {@link CommitSide} or the read-only {@link
 * LedgerView}. One lock guards them all.
 *
 * <p>Thread-safe. No method blocks: whoever must wait for a page is told through a listener when to look again.
 */
public final class Ledger {
    /** Turns the stored bounds of a table's chunks into keys. */
    public interface KeyParser {
        List<Key> parse(TableId table, List<List<String>> bounds);
    }

    /** Says which tables must be copied before a given table. */
    public interface CopyOrder {
        CopyOrder ANY = (table, definitions) -> Set.of();

        Set<TableId> copiedBefore(TableId table, Definitions definitions);
    }

    private final LedgerState state;

    /** The listener is called, under the ledger's lock, whenever a page is released, completed or discarded. */
    public Ledger(Checkpoint start, KeyParser keys, CopyOrder order, Runnable onPageChange) {
        this(start, keys, order, onPageChange, System::nanoTime);
    }

    Ledger(Checkpoint start, KeyParser keys, CopyOrder order, Runnable onPageChange, LongSupplier nanoTime) {
        state = new LedgerState(start, keys, new CopyQueue(order, nanoTime), new Pages(onPageChange));
    }

    public LedgerView view() {
        return new LedgerView(state);
    }

    public StreamSide streamSide() {
        return new StreamSide(state);
    }

    public WorkerSide workerSide() {
        return new WorkerSide(state);
    }

    public CommitSide commitSide() {
        return new CommitSide(state);
    }
}
