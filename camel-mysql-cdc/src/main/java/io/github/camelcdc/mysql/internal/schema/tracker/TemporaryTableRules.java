package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.TemporaryTable;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/**
 * Distinguishes a statement on a temporary table from one on the tracked table that it hides. One instance serves one
 * statement.
 *
 * <p>A session that logs statements also logs its CREATE TEMPORARY TABLE, and the schema remembers that. A checkpoint
 * does not, so after a restart only the event's thread-specific flag is left. That flag is set for other reasons too,
 * so alone it only makes a statement doubtful, and information_schema and a new copy then settle the matter.
 */
record TemporaryTableRules(SchemaDraft draft, LoggedStatement.Execution execution) {

    void create(TableId name) {
        if (draft.definition(name) != null) {
            draft.addTemporary(new TemporaryTable(execution.threadId(), name));
        }
    }

    void drop(TableId name) {
        draft.removeTemporary(new TemporaryTable(execution.threadId(), name));
    }

    void rename(TableId from, TableId to) {
        drop(from);
        create(to);
    }

    /** Whether the name stood for a temporary table. */
    boolean isTemporary(TableId name) {
        return mayBeTemporary() && wasCreated(name);
    }

    /** Whether the statement's table may be a temporary one whose creation was not seen. */
    boolean mayBeTemporary() {
        return execution.threadSpecific();
    }

    /** The same for ALTER TABLE. MySQL 8 gives a further hint there: atomic DDL never concerns a temporary table. */
    boolean mayHaveAlteredTemporary() {
        return mayBeTemporary() && !execution.atomic();
    }

    /**
     * Forgets the temporary tables that a RENAME TABLE names, and says whether there were any. The statement may still
     * have renamed the real tables: MariaDB sets no flag on it, and does not always log that a temporary table has gone.
     */
    boolean forgetRenamed(List<Statement.Rename> renames) {
        List<TableId> known = renames.stream()
                .map(rename -> draft.name(rename.from()))
                .filter(this::wasCreated)
                .toList();
        known.forEach(this::drop);
        return !known.isEmpty();
    }

    private boolean wasCreated(TableId name) {
        return draft.hasTemporary(new TemporaryTable(execution.threadId(), name));
    }
}
