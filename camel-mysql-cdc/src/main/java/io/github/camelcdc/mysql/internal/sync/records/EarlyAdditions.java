package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Notes what a waiting cut-over has added to tables that a sync still writes, with the statements that remove it. The sync
 * runs those before it follows a schema change of such a table, which the additions could get in the way of.
 */
public record EarlyAdditions(TableRecords records) {
    /** No statement holds this character, and every product's text column can. */
    private static final String SEPARATOR = "\n\u001e\n";

    /** Adds to a table's note, and commits. */
    public void note(TargetConnection connection, TableId table, List<String> undo) {
        Set<String> all = new LinkedHashSet<>(read(connection, table));
        all.addAll(undo);
        rows().write(connection, idOf(table), "", String.join(SEPARATOR, all));
        connection.commit();
    }

    public boolean isNoted(TargetConnection connection, TableId table) {
        return !read(connection, table).isEmpty();
    }

    /** Removes a table's additions, if it has any, and then commits. Some may never have been made. */
    public void undo(TargetConnection connection, TableId table) {
        List<String> statements = read(connection, table);
        for (String statement : statements) {
            try {
                connection.runWithoutTimeLimit("remove a check of " + table, jdbc -> {
                    Sql.execute(jdbc, statement);
                    return true;
                });
            } catch (CaptureException e) {
                if (!Refusals.isRefusal(connection.dialect(), e)) {
                    throw e;
                }
            }
        }
        if (!statements.isEmpty()) {
            rows().write(connection, idOf(table), "", null);
            connection.commit();
        }
    }

    private List<String> read(TargetConnection connection, TableId table) {
        return rows().read(connection, idOf(table))
                .map(text -> List.of(text.split(SEPARATOR, -1)))
                .orElse(List.of());
    }

    private RecordRows rows() {
        return new RecordRows(records.capture(), records.name());
    }

    private static String idOf(TableId table) {
        return "early-" + Digests.sha256(table.quoted(), 16);
    }
}
