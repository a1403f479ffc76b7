package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.RowLayout;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One item of a transaction: a statement, or a set of changed rows. */
public sealed interface Entry {
    /**
     * Where the entry's event starts. In a compressed transaction this is the start of the payload event, and in a
     * two-phase XA transaction it is the start of the XA COMMIT statement.
     */
    Offset offset();

    enum Kind {
        INSERT,
        UPDATE,
        PARTIAL_UPDATE,
        DELETE
    }

    /**
     * Whether foreign keys that reference the changed rows ran their ON DELETE or ON UPDATE actions, and whether the
     * server logged the result.
     */
    enum Cascades {
        /**
         * The event was logged with foreign key checks off, so no child row changed without a row event of its own.
         * MySQL 9.6 sets the same flag on the events for rows that a logged cascade changed.
         */
        NOT_RUN,
        /** The changes to child rows have row events of their own. */
        LOGGED,
        /** Cascades may have changed child rows, and the binlog has no events for those rows. */
        UNLOGGED
    }

    /**
     * Any logged statement except transaction control such as BEGIN or COMMIT, whether or not its table is captured.
     */
    record Statement(Offset offset, LoggedStatement statement) implements Entry {}

    /**
     * Changed rows of a captured table.
     *
     * @param layout how the rows are encoded. It is the same instance for as long as the table's table map event is
     *     unchanged
     * @param partial the columns that the row images hold, or null if they hold all
     * @param partition the partition that holds the rows (after an update, the new one), or -1 if it is not logged
     * @param sourcePartition the partition that held the rows before an update, or -1
     * @param images the row images, back to back; an update has a before image and an after image for each row
     */
    record Rows(
            Offset offset,
            TableId table,
            RowLayout layout,
            Kind kind,
            @Nullable ImageColumns partial,
            int partition,
            int sourcePartition,
            Cascades cascades,
            Bytes images)
            implements Entry {

        public boolean fullImage() {
            return partial == null;
        }
    }

    /** The columns in an event's row images. Both are the same for an insert or a delete, which has one image. */
    record ImageColumns(BitSet before, BitSet after) {}
}
