package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Recognises a statement-format write that goes through a view, a trigger or a stored function. The binlog does not
 * name the tables that it reaches, and reading those objects takes further privileges, so any table in their database
 * may have changed. The stream's thread owns it.
 */
public final class IndirectWrites {
    private final SchemaTracker tracker;
    private final TableSelection selection;
    private final DefinitionReader informationSchema;

    /** Cached answers from information_schema. Any statement that is not a write clears them. */
    private final Map<TableId, Boolean> isViewOrHasTrigger = new HashMap<>();

    public IndirectWrites(SchemaTracker tracker, TableSelection selection, DefinitionReader informationSchema) {
        this.tracker = tracker;
        this.selection = selection;
        this.informationSchema = informationSchema;
    }

    /** The views, functions and tables with triggers that a statement writes through, in the capture's databases. */
    List<TableId> indirectWriteSourcesOf(LoggedStatement statement) {
        List<TableId> written = tracker.namesWrittenBy(statement);
        if (written.isEmpty()) {
            isViewOrHasTrigger.clear();
            return Stream.ofNullable(tracker.functionCalledBy(statement))
                    .filter(function -> selection.mayMatchIn(function.database()))
                    .toList();
        }
        return written.stream()
                .filter(name -> selection.mayMatchIn(name.database())
                        && isViewOrHasTrigger.computeIfAbsent(name, informationSchema::isViewOrHasTrigger))
                .toList();
    }
}
