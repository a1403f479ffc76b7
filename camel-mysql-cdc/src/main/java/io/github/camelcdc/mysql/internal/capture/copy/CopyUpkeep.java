package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;

/** What a destination does when a table's copy begins and ends. The stream's thread calls it. */
public interface CopyUpkeep {
    /** Whether a second copy starts with a TRUNCATE event. If not, the old rows stay until the new ones are complete. */
    boolean truncatesBeforeCopy();

    /** Prepares the destination for a copy that starts at the table's first row. It may cancel the copy in favour of a rebuild. */
    void beginCopy(TableDefinition table);

    /** Completes a table's copy, or a pass of its rebuild, in the destination. */
    void endCopy(TableId table);

    /** Runs once the end of a table's copy has been announced. */
    void afterCopy();
}
