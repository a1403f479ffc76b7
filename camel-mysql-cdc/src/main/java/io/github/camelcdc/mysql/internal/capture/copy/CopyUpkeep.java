package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a destination does when a table's copy begins and ends. The stream's thread calls it. */
public interface CopyUpkeep {
    /** How many of a table's indexes, other than its key, have been built. */
    record Indexing(int built, int total) {}
    /** Whether a second copy starts with a TRUNCATE event. A target needs none, because it rebuilds the table in place. */
    boolean truncatesBeforeCopy();

    /** Prepares the destination for copies that start at their tables' first rows. It may cancel a copy in favour of a rebuild. */
    void beginCopies(List<TableDefinition> tables);

    /** Runs before {@link #endCopy} is called for each of these tables, so that the destination can do their common work at once. */
    default void beforeEnds(List<TableId> tables) {}

    /** Runs before the workers begin a copy, or a pass of a rebuild, at the table's first row. */
    default void beforeFirstPage(TableId table, long estimatedRows) {}

    /** Builds the indexes of a table whose rows are all copied, without waiting. It is called until it returns null, and the copy then ends. */
    default @Nullable Indexing buildIndexes(TableId table) {
        return null;
    }

    /** Completes a table's copy, or a pass of its rebuild, in the destination. */
    void endCopy(TableId table);

    /** Runs once the ends of some tables' copies have been announced. */
    void afterCopy();
}
