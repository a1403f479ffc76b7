package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;

/** Makes up for what a checkpoint cannot know when the capture that stored it went on and then died. */
public final class CrashRecovery {
    private CrashRecovery() {}

    /**
     * The state to start from. The route may have had pages that an unclean checkpoint does not count. So its unfinished
     * tables get every DELETE until their copy ends, and those without a key, whose rows a sink cannot overwrite, start
     * again with a TRUNCATE.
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
                ? TableCopy.unstarted(copy.table(), false, true)
                : new Checkpoint.Copy(
                        copy.table(),
                        true,
                        copy.truncateFirst(),
                        copy.planned(),
                        copy.rows(),
                        copy.nextChunk(),
                        copy.chunks(),
                        null,
                        copy.queuedRefreshes());
    }
}
