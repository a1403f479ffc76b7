package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes what a waiting cut-over has added to tables that a sync still writes, with the statements that remove it. The sync
 * runs those before it alters, renames or rebuilds such a table, which the additions could get in the way of.
 */
public record EarlyAdditions(TableRecords records) {
    private static final Logger LOG = LoggerFactory.getLogger(EarlyAdditions.class);

    /** No statement holds this character, and every product's text column can. */
    private static final String SEPARATOR = "\n\u001e\n";

    /**
     * Notes an addition and makes it, unless it is outdated. Returns whether it did. A sync that finds the note waits for
     * the addition, and one that has not found it is following a change that makes the addition outdated.
     */
    public boolean add(
            TargetConnection connection,
            TableId table,
            List<String> undo,
            BooleanSupplier outdated,
            Runnable addition) {
        return locked(connection, table, () -> {
            List<String> before = read(connection, table);
            write(
                    connection,
                    table,
                    Stream.concat(before.stream(), undo.stream()).distinct().toList());
            if (outdated.getAsBoolean()) {
                write(connection, table, before);
                return false;
            }
            addition.run();
            return true;
        });
    }

    /** Removes a table's additions, if it has any, and then commits. Some may never have been made. */
    public void undo(TargetConnection connection, TableId table) {
        if (!read(connection, table).isEmpty()) {
            locked(connection, table, () -> {
                run(connection, table, read(connection, table));
                write(connection, table, List.of());
                return true;
            });
        }
    }

    private static void run(TargetConnection connection, TableId table, List<String> statements) {
        for (String statement : statements) {
            try {
                connection.runWithoutTimeLimit("remove what a cut-over has added to " + table, jdbc -> {
                    Sql.execute(jdbc, statement);
                    return true;
                });
            } catch (CaptureException e) {
                if (!Refusals.isRefusal(connection.dialect(), e)) {
                    throw e;
                }
            }
        }
    }

    /** After a failure the lock ends with the session. */
    private static boolean locked(TargetConnection connection, TableId table, BooleanSupplier work) {
        DdlDialect ddl = connection.ddl();
        String lock = "mysql-cdc-" + idOf(table);
        while (!connection.run("wait for the cut-over's change of " + table, jdbc -> ddl.lock(jdbc, lock))) {
            LOG.debug("Waiting for a change of the target's table {}", table);
        }
        try {
            boolean result = work.getAsBoolean();
            return connection.run("release a lock", jdbc -> {
                ddl.unlock(jdbc, lock);
                return result;
            });
        } catch (RuntimeException e) {
            connection.abort();
            connection.retire();
            throw e;
        }
    }

    private void write(TargetConnection connection, TableId table, List<String> undo) {
        rows().write(connection, idOf(table), "", undo.isEmpty() ? null : String.join(SEPARATOR, undo));
        connection.commit();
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
