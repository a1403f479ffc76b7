package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.List;

/** What the copies need from the stream's thread between two transactions. */
public sealed interface CopyAction {
    /** Store the checkpoint, deliver the TRUNCATEs, and then hand the copies to the workers. */
    record Start(List<TableCopy> truncations, List<Work> work) implements CopyAction {}

    /**
     * A copy that is ready for the workers.
     *
     * @param chunks the chunks that are left, or none if the table has yet to be planned
     */
    record Work(TableCopy copy, TableDefinition definition, List<Chunk> chunks) {}

    /** Tell the route that a table is copied, and then call {@link StreamSide#announced}. */
    record AnnounceTable(CopyStatus progress) implements CopyAction {}

    /** Call {@link StreamSide#announced}. A refresh has no marker, unless it has read the last rows that a copy missed. */
    record EndRefresh(CopyStatus progress, boolean completesCopy) implements CopyAction {}

    /** Tell the route that no table is left to copy, unless there were only refreshes, and then call {@link StreamSide#closeSnapshot}. */
    record AnnounceEnd(boolean afterCopies, boolean rereadsGoOn) implements CopyAction {}
}
