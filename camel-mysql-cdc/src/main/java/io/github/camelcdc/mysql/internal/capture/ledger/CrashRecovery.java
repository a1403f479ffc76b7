package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;

/** Adjusts a checkpoint after a crash, when the route may have had events that the checkpoint does not count. */
public final class CrashRecovery {
    private CrashRecovery() {}

    /**
     * The checkpoint to start from. Unless the stored one is clean, the sink may hold rows from pages that it does not
     * count. So a table with an unfinished copy gets every DELETE until that copy ends. A table without a key starts
     * again with a TRUNCATE, because a sink cannot overwrite its rows.
     */
    public static Checkpoint startFrom(Checkpoint stored) {
        return stored.clean()
                ? stored
                : stored.withCopies(stored.copies().stream()
                        .map(copy -> recover(copy, stored.schema()))
                        .toList());
    }

    private static Checkpoint.Copy recover(Checkpoint.Copy copy, Schema schema) {
        if (copy.isRefresh()) {
            // No change is withheld for a refresh, so its READs can simply come again.
            return copy;
        }
        TableDefinition table = schema.tables().get(copy.table());
        boolean finished = copy.planned() && copy.chunks().isEmpty();

        return !finished && table != null && table.key() == null
                ? Checkpoint.Copy.again(copy.table())
                : new Checkpoint.Copy(
                        copy.table(),
                        true,
                        copy.truncateFirst(),
                        copy.planned(),
                        copy.rows(),
                        copy.nextChunk(),
                        copy.chunks(),
                        null,
                        copy.queuedRefreshes(),
                        copy.rebuild(),
                        copy.nextRebuild());
    }
}
