package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.RowLayout;

/** A part of a transaction. */
public sealed interface Entry {
    /** Where its event starts; within a compressed payload, the payload; for prepared XA work, the commit statement. */
    Offset offset();

    enum Kind {
        INSERT,
        UPDATE,
        PARTIAL_UPDATE,
        DELETE
    }

    /** What became of the actions of any foreign keys that refer to the changed rows. */
    enum Cascades {
        /**
         * The event is marked as having foreign key checks off, so no child row changed without an event of its own.
         * MySQL 9.6 also marks the rows that a logged cascade changed in this way.
         */
        NOT_RUN,
        /** The changes to child rows have row events of their own. */
        LOGGED,
        /** The engine changed any child rows without logging them. */
        UNLOGGED
    }

    /** Any statement but transaction control, whichever table it concerns. */
    record Statement(Offset offset, LoggedStatement statement) implements Entry {}

    /**
     * Changed rows of a wanted table.
     *
     * @param layout the same instance while the table's map is unchanged
     * @param fullImage whether the images hold every column
     * @param partition the rows' partition, after an update the new one, or -1 if it is not logged
     * @param sourcePartition the partition before an update, or -1
     * @param images the row images, back to back; an update has a before and an after image for each row
     */
    record Rows(
            Offset offset,
            TableId table,
            RowLayout layout,
            Kind kind,
            boolean fullImage,
            int partition,
            int sourcePartition,
            Cascades cascades,
            Bytes images)
            implements Entry {}
}
