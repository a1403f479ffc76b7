package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the capture had stored in the target at one moment.
 *
 * @param position the checkpoint's position, on the server that is the source now
 * @param copying the tables that have a copy, a refresh or a rebuild
 * @param rebuilding those of them that are being rebuilt, and so already had a complete copy
 */
public record TargetState(Offset position, Definitions definitions, Set<TableId> copying, Set<TableId> rebuilding) {

    /** Whether a table must not be compared yet. One that is being rebuilt can be compared, but a repair would get in the rebuild's way. */
    boolean isUnfinished(TableId table, boolean repair) {
        return copying.contains(table) && (repair || !rebuilding.contains(table));
    }

    /** Whether the target has applied a write. It has if there is none. */
    public boolean has(BinlogWatcher.@Nullable Write write) {
        return write == null || !position.isBefore(write.at());
    }
}
