package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.key.Collation;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The target's tables, by the names of the source's, as they are at the position of the rows being written. Thread-safe. */
public interface TargetTables {
    /** The target's table for a source table. Null if there is none, or if it takes no writes until its copy begins. */
    @Nullable
    TargetTable tableOf(TableId source);

    /** The table that readers see while a staging table is filled, if it can take changes; else null. */
    default @Nullable TargetTable replacedTableOf(TableId source) {
        return null;
    }

    /** Whether a table has or awaits a rebuild or a new copy, so that it may still hold rows which the source no longer has. */
    default boolean isOutOfDate(TableId source) {
        return false;
    }

    /** Who shares the table that gets the writes, or null if all its rows are this capture's. */
    default @Nullable Sharing sharingOf(TableId source) {
        return null;
    }

    /** The source's collation of a text column, or null if its comparisons cannot be reproduced. */
    default @Nullable Collation collationOf(Column column) {
        return null;
    }

    /** The tables that have a foreign key to this one. */
    List<TargetTable> childrenOf(TableId source);

    /**
     * Deletes a table's rows, as the first write of a transaction, which it may commit. Doing it again does no harm.
     */
    void truncate(TargetConnection connection, TableId source);

    /** Looks again at the column types of a table that a user made, so that the next writer goes by them. */
    default void rereadTypes(TargetConnection connection, TableId source) {}
}
