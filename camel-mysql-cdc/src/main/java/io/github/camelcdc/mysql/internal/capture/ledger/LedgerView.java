package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;

/** Read-only questions to the {@link Ledger}: where the stream is, and how far the copies have got. Any thread may ask. */
public interface LedgerView {
    /** The place in the binlog that the stream has got to, which may be inside a transaction, and its commit time. */
    record Current(Offset offset, long timestamp) {}

    /** The end of the last transaction that the stream has finished. */
    Position position();

    Definitions definitions();

    /** Whether the end of a copy or of a refresh has yet to be announced. */
    boolean snapshotOpen();

    /** As {@link #snapshotOpen}, but false if rows are only being read again after partial row images. */
    boolean isCopying();

    Current current();

    /** How many of the binlog's transactions the session has finished, whichever tables they concern. */
    long commits();

    boolean hasReached(Offset offset);

    TableState stateOf(TableId table);

    boolean isRefreshing(TableId table);

    /** Whether some of the table's rows are missing or out of date in the sink until they are read again by key. */
    boolean awaitsRereads(TableId table);

    /** The tables that have or await a pass of a rebuild, and why. */
    Map<TableId, Rebuild> rebuilds();

    /** Whether the table is among the {@link #rebuilds}. */
    boolean isBehind(TableId table);

    /** Whether the table's current work is a pass of a rebuild, which may not have started yet. */
    boolean isRebuilding(TableId table);

    /** Whether a pass must follow the table's current work. */
    boolean owesPass(TableId table);

    List<CopyStatus> copyProgress();

    /** Whether changes to the table must be {@linkplain StreamSide#judge judged}. If not, all are delivered. */
    boolean hasCopy(TableId table);

    /** Whether the table is to be copied from its first row, and the workers have not been given that copy yet. */
    boolean awaitsCopy(TableId table);

    /** Whether the table is to be copied from its first row, and that copy has no chunks yet. Its changes are withheld meanwhile. */
    boolean hasUnplannedCopy(TableId table);

    /** Whether a page has been completed or given up. */
    boolean isOver(Page page);
}
