package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.ComparisonConnections;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the captures that write another source's rows to a table that is being cut over. Unlike the parts of a split, they may have
 * more to write, and the checks, triggers and foreign keys of the cut-over can stop them.
 */
final class OtherWriters {
    private OtherWriters() {}

    /**
     * Refuses the cut-over while such a capture runs, and notes a difference for one that is stopped.
     *
     * @param parts the names of the captures that copy other rows of the same source tables
     */
    static void requireStopped(
            ComparisonConnections connections, Migration migration, Set<String> parts, HandoverPlan plan) {
        if (plan.steps().stream().allMatch(step -> step.ifRefused() == null)) {
            return;
        }
        ProgressTable own = connections.progressTable();
        List<TableId> tables =
                migration.tables().stream().map(Migration.Table::name).toList();
        try (TargetConnection connection = connections.database().connect()) {
            for (Map.Entry<String, TableRecord> record :
                    TableRecords.beside(own.location(), own.capture()).entriesFor(connection, tables)) {
                String capture = record.getKey();
                TableId table = record.getValue().table().name();
                ProgressTable theirs = ProgressTable.of(capture, own.location(), connections.database());
                if (capture.equals(own.capture()) || parts.contains(capture) || theirs.isCutOver(connection)) {
                    continue;
                } else if (theirs.hasConnectedOwner(connection)) {
                    throw Refusal.of(
                            Reason.TARGET_BEHIND,
                            "the capture " + capture + " is writing another source's rows to "
                                    + table
                                    + ", and the checks, triggers and foreign keys that the cut-over adds could stop it."
                                    + " Make its source read-only too, let it catch up, stop it, and ask again");
                }
                plan.add(
                        new HandoverPlan.Difference(
                                "shared table",
                                table + " (capture " + capture + ')',
                                "Another capture has rows in it. Cut that one over too before the application writes, or new ids may clash with its rows"));
            }
        }
    }
}
