package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import java.util.List;

/** One thing to do to a target's table. {@link TableNeeds} decides on steps, and {@link TableSteps} carries them out. */
sealed interface TableStep {
    /** Stores what the target's information_schema now shows of a table that the capture already has. */
    record Keep() implements TableStep {}

    /** Takes over an existing table that fits. */
    record Adopt(TableRecord.Rows rows) implements TableStep {}

    record Create(TableRecord.Rows rows) implements TableStep {}

    /** Gives the table the name that {@code targetNames} now asks for. If the target refuses, the other steps are taken. */
    record Rename(List<TableStep> otherwise) implements TableStep {}

    /** Deletes the capture's record of the table, and leaves the table. */
    record Forget() implements TableStep {}

    /** Alters the table in place. If its rows would then not be the source's, it is copied again instead. */
    record Alter() implements TableStep {}

    record CopyAgain() implements TableStep {}

    /** Stops the capture, because the table has rows that are someone else's. */
    record RefuseRows() implements TableStep {}

    /** Deletes the capture's rows. */
    record Empty(Cause cause) implements TableStep {}

    /** Gives a table that has none of the capture's rows the source's definition. */
    record Reshape() implements TableStep {}

    /** Records how complete the table's copy is, and that its rows are those of the current row filter. */
    record Note(TableRecord.Rows rows) implements TableStep {}

    /** Gives a table that keeps its rows the source's definition or, where that is not possible, a staging table. */
    record BeginRebuild() implements TableStep {}

    record Drop() implements TableStep {}

    /** Why rows are deleted. The text completes a line in the log. */
    enum Cause {
        CREATED("because the source has just created its table"),
        TRUNCATED("because its table was emptied on the source"),
        DROPPED("because the source no longer has its table"),
        REPLACED("as onExistingRows=replace asks"),
        COPY_RESTARTED("because its copy starts again");

        final String text;

        Cause(String text) {
            this.text = text;
        }
    }
}
