package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/** Is told what each of the source's transactions has changed, on the thread that follows the binlog. */
interface ChangeObserver {
    ChangeObserver NONE = new ChangeObserver() {};

    /** A row has been inserted, updated or deleted. The identity is as {@link RowForm#identityOf} gives it. */
    default void rowChanged(RowForm form, Object identity, Offset at) {}

    /** Rows of a table have changed, and it is not known which. */
    default void rowsChanged(TableId table, Offset at) {}

    /** DDL has changed a table. */
    default void tableChanged(TableId table, Offset at) {}

    /**
     * A cascade may have changed the rows of a link's child table, and the rows that refer to those.
     *
     * @param values a child row in which the foreign key's columns have their former values, or null if the rows
     *     cannot be found by value
     */
    default void cascaded(CascadeGraph.Link link, @Nullable Object @Nullable [] values, Offset at) {}

    /** A table has been written with {@code foreign_key_checks} off. */
    default void writtenUnchecked(TableId table, Offset at) {}

    /** A statement has been logged that may have changed a table, a stored object or a grant of a captured database. */
    default void schemaChanged(Offset at) {}
}
