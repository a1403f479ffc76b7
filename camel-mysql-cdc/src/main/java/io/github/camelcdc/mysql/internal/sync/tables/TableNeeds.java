package io.github.camelcdc.mysql.internal.sync.tables;

import static io.github.camelcdc.mysql.internal.sync.records.TableRecord.Rows.COMPLETE;
import static io.github.camelcdc.mysql.internal.sync.records.TableRecord.Rows.FOREIGN;
import static io.github.camelcdc.mysql.internal.sync.records.TableRecord.Rows.PARTIAL;

import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.model.OnExistingRows;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Decides what a target's table needs next. It is pure: facts that cost a query come as suppliers, which are asked only
 * if the answer matters.
 *
 * <p>A table's rows are {@code FOREIGN} until its first copy begins, {@code PARTIAL} during that copy, and {@code
 * COMPLETE} from its end on. A complete table is never emptied for another copy. It is rebuilt instead.
 *
 * @param copiesAutomatically false with {@code snapshotMode=noData}, where a table is expected to have rows already
 */
record TableNeeds(OnExistingRows onExistingRows, boolean copiesAutomatically) {
    /** What the capture's record says about the name that a table should have. */
    enum Known {
        NOTHING,
        /** The record is from a start that never stored a checkpoint, so it proves nothing about the rows. */
        FAILED_START,
        SAME_NAME,
        OTHER_NAME
    }

    /** Whether a rebuild is under way, and has its staging table. */
    enum Staging {
        NONE,
        PRESENT,
        LOST
    }

    /** Whether the ledger has a copy of the table. */
    enum Copy {
        NONE,
        SCHEDULED,
        RUNNING
    }

    boolean refusesForeignRows() {
        return copiesAutomatically && onExistingRows == OnExistingRows.FAIL;
    }

    /**
     * The steps that give a source table its table on the target, once the checks have passed.
     *
     * @param exists whether the target has a table of that name
     * @param renamable whether the recorded table exists, and is the capture's alone
     */
    List<TableStep> onAdmission(
            Known known, boolean exists, Supplier<Staging> staging, Copy copy, BooleanSupplier renamable) {
        if (known == Known.SAME_NAME && exists) {
            return staging.get() == Staging.LOST
                    ? List.of(new TableStep.Keep(), new TableStep.CopyAgain())
                    : List.of(new TableStep.Keep());
        } else if (known == Known.SAME_NAME && staging.get() == Staging.PRESENT) {
            // A rebuild has dropped the table, and its staging table is about to take the name.
            return List.of();
        }
        TableRecord.Rows rows =
                copiesAutomatically || known == Known.SAME_NAME || copy != Copy.NONE ? FOREIGN : COMPLETE;
        TableStep take = exists ? new TableStep.Adopt(rows) : new TableStep.Create(rows);
        List<TableStep> anew = known == Known.NOTHING ? List.of(take) : List.of(new TableStep.Forget(), take);
        return known == Known.OTHER_NAME && !exists && renamable.getAsBoolean()
                ? List.of(new TableStep.Rename(anew))
                : anew;
    }

    /** The steps after the source's definition of a table, or the options that affect it, may have changed. */
    List<TableStep> onDefinition(TableRecord.Rows rows, Staging staging, Copy copy, boolean sameShape) {
        if (copy == Copy.SCHEDULED) {
            return List.of();
        }
        boolean unfinished = rows != COMPLETE || staging != Staging.NONE;
        if (rows == FOREIGN || staging == Staging.LOST || (unfinished && copy == Copy.NONE)) {
            return List.of(new TableStep.CopyAgain());
        }
        return sameShape ? List.of() : List.of(new TableStep.Alter());
    }

    /** The steps for a table that the source has just created, and that therefore needs no copy. */
    List<TableStep> onCreation() {
        return !copiesAutomatically && onExistingRows == OnExistingRows.FAIL
                ? List.of(new TableStep.Reshape(), new TableStep.Note(COMPLETE))
                : List.of(
                        new TableStep.Empty(TableStep.Cause.CREATED),
                        new TableStep.Reshape(),
                        new TableStep.Note(COMPLETE));
    }

    /**
     * The steps before a copy reads the table from its first row.
     *
     * @param hasRows whether the table has rows that would be the capture's
     */
    List<TableStep> onCopyStart(TableRecord.Rows rows, boolean hasRows) {
        if (hasRows && rows == FOREIGN && refusesForeignRows()) {
            return List.of(new TableStep.RefuseRows());
        } else if (hasRows && (rows == COMPLETE || (rows == FOREIGN && onExistingRows != OnExistingRows.REPLACE))) {
            return List.of(new TableStep.BeginRebuild());
        }
        return List.of(
                new TableStep.Empty(rows == FOREIGN ? TableStep.Cause.REPLACED : TableStep.Cause.COPY_RESTARTED),
                new TableStep.Reshape(),
                new TableStep.Note(PARTIAL));
    }

    /**
     * The steps for a table that the source no longer has. A table that a user made, that is shared, or that a view
     * needs, only loses the capture's rows.
     *
     * @param ours whether the capture created it and has it alone
     * @param droppable whether nothing on the target depends on it
     */
    List<TableStep> onRemoval(
            TableRecord.Rows rows,
            boolean ours,
            BooleanSupplier droppable,
            BooleanSupplier exists,
            BooleanSupplier hasRows) {
        if (ours && rows != FOREIGN && droppable.getAsBoolean()) {
            return List.of(new TableStep.Drop());
        } else if (!exists.getAsBoolean()) {
            return List.of(new TableStep.Forget());
        } else if (rows != FOREIGN) {
            return List.of(new TableStep.Empty(TableStep.Cause.DROPPED));
        } else if (!ours || hasRows.getAsBoolean()) {
            return List.of();
        }
        return List.of(droppable.getAsBoolean() ? new TableStep.Drop() : new TableStep.Note(PARTIAL));
    }
}
