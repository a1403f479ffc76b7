package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointTable;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.RecordsFinder;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.OnExistingRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Ensures that a target's table has one owner. A capture owns a table once it has a record for it. Several captures
 * share one only if each has a row filter of its own, and all keep their records in the same place.
 */
record Owners(
        TargetConnection connection, TargetDatabase database, ProgressTable own, TableRows rows, SourceTables origin) {
    /** Another capture's record for a table. */
    record Claim(ProgressTable progress, TableRecord record) {
        TableRecords tableRecords() {
            return TableRecords.beside(progress.location(), progress.capture());
        }
    }

    /**
     * Whether other captures' records allow a capture to use a table.
     *
     * @param refusal the error with its fix; null if the capture may have the table
     * @param abandoned the records that no longer protect anything, and must be deleted when the table gets its new
     *     owner
     */
    record Verdict(@Nullable Refusal refusal, List<Claim> abandoned) {}

    /** Why a claim stands in the way. */
    enum Conflict {
        OWNED,
        CUT_OVER,
        OVERLAPPING_FILTERS
    }

    /** A claim that keeps a capture from a table, which may not exist. */
    record Refusal(Claim claim, Conflict conflict, boolean exists) {}

    /** By table, the records that other captures have for it. Records that the account may not read are ignored. */
    Map<TableId, List<Claim>> claimsOn(List<TableId> tables) {
        Map<TableId, List<Claim>> claims = new HashMap<>();
        for (TableId location : tables.isEmpty() ? List.<TableId>of() : RecordsFinder.checkpointTables(connection)) {
            try {
                for (Map.Entry<String, TableRecord> found :
                        TableRecords.beside(location, own.capture()).entriesFor(connection, tables)) {
                    if (!(location.equals(own.location()) && found.getKey().equals(own.capture()))) {
                        claims.computeIfAbsent(found.getValue().table().name(), unused -> new ArrayList<>())
                                .add(new Claim(ProgressTable.of(found.getKey(), location, database), found.getValue()));
                    }
                }
            } catch (CaptureException e) {
                if (!Refusals.isOutOfReach(connection.dialect(), e)) {
                    throw e;
                }
                connection.rollback();
            }
        }
        return claims;
    }

    /**
     * Decides whether a capture may use a table.
     *
     * @param scope the rows that the capture wants to write
     * @param joins whether the capture has written none of them yet
     */
    Verdict judge(List<Claim> claims, boolean exists, TableId source, RowScope scope, boolean joins) {
        List<Claim> abandoned = new ArrayList<>();
        for (Claim claim : claims) {
            boolean cutOver = claim.progress().isCutOver(connection);
            StoredTable table = claim.record().table();
            // The way back returns to tables that the application has left, whichever capture had once handed them
            // over.
            if (cutOver ? !exists || database.settings().reverse() : !isStillCaptured(claim)) {
                abandoned.add(claim);
            } else if (canShare(claim, scope)) {
                // After a cut-over the application may have written any row.
                if (exists && cutOver && rows.hasAny(table, scope)) {
                    return new Verdict(new Refusal(claim, Conflict.CUT_OVER, true), List.of());
                }
                if (exists
                        && !mayOverlap(claim, source, joins)
                        && rows.hasAny(table, scope.and(claim.record().scope()))) {
                    return new Verdict(new Refusal(claim, Conflict.OVERLAPPING_FILTERS, true), List.of());
                }
            } else if (!cutOver
                    && !claim.progress().hasConnectedOwner(connection)
                    && !(exists && rows.hasAny(table, RowScope.ALL))) {
                abandoned.add(claim);
            } else {
                return new Verdict(new Refusal(claim, cutOver ? Conflict.CUT_OVER : Conflict.OWNED, exists), List.of());
            }
        }
        return new Verdict(null, abandoned);
    }

    /**
     * Deletes abandoned records, and commits. A capture that still relies on one stops, and is refused at its next
     * start.
     */
    void release(List<Claim> abandoned) {
        for (Claim claim : abandoned) {
            if (isStillCaptured(claim)) {
                claim.progress().dismissOwner(connection);
            }
            claim.tableRecords()
                    .write(connection, RecordUpdate.removing(claim.record().source()));
            connection.commit();
        }
    }

    /**
     * Whether two captures can share a table. Equal filters are allowed only if they match nothing: several parts of a
     * split have the filter FALSE for a table that belongs to another part.
     */
    private boolean canShare(Claim claim, RowScope scope) {
        RowScope theirs = claim.record().scope();
        StoredTable table = claim.record().table();
        return scope.isFiltered()
                && theirs.isFiltered()
                && claim.progress().location().equals(own.location())
                && theirs.obstacleIn(table.model()) == null
                && scope.obstacleIn(table.model()) == null
                && (!theirs.equals(scope) || rows.coversNothing(table, scope));
    }

    private boolean isStillCaptured(Claim claim) {
        Checkpoint stored = claim.progress().read(connection);
        return stored == null
                || SelectionSettings.tablesOf(stored.selection())
                        .ignoringCase(true)
                        .matches(claim.record().source());
    }

    /**
     * Whether two captures' row filters may overlap. That happens while the parts of a split get new filters one by one, and is harmless
     * because both copy the same source rows. A new part may overlap only with onExistingRows=repair, once the other part has stopped.
     */
    private boolean mayOverlap(Claim claim, TableId source, boolean joins) {
        if (joins
                && (database.settings().onExistingRows() != OnExistingRows.REPAIR
                        || claim.progress().hasConnectedOwner(connection))) {
            return false;
        }
        Checkpoint theirs = claim.progress().read(connection);
        return claim.record().source().equals(source)
                && (theirs == null
                        || theirs.position()
                                .server()
                                .equals(origin.source().server().identity()));
    }

    /** By table, a refusal with its fix. Tables that one capture holds for the same reason get one text, which names them all. */
    Map<TableId, String> explain(List<Refusal> refusals) {
        Map<TableId, String> texts = new LinkedHashMap<>();
        refusals.stream()
                .collect(Collectors.groupingBy(
                        refusal -> List.of(refusal.claim().tableRecords(), refusal.conflict()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(alike -> {
                    List<TableId> names = alike.stream()
                            .map(refusal -> refusal.claim().record().table().name())
                            .toList();
                    String text = explain(alike.get(0), names.subList(1, names.size()));
                    names.forEach(name -> texts.put(name, text));
                });
        return texts;
    }

    /**
     * Refuses each table that another running capture writes, if the account may not read that capture's records.
     *
     * @param unclaimed tables for which no other capture has a record that the account can read
     */
    Map<TableId, String> unseenWriters(List<TableId> unclaimed) {
        List<TableId> marked = new ArrayList<>(
                unclaimed.isEmpty()
                        ? List.<TableId>of()
                        : connection.run(
                                "look for other captures",
                                jdbc -> connection.dialect().sessions().markedTables(jdbc, unclaimed)));
        List<String> missing = marked.isEmpty() ? List.of() : missingForRecords(true);
        if (missing.isEmpty()) {
            return Map.of();
        }
        TableRecords records = TableRecords.beside(own.location(), own.capture());
        if (RecordsFinder.checkpointTables(connection).contains(own.location())) {
            records.entriesFor(connection, marked)
                    .forEach(ours -> marked.remove(ours.getValue().table().name()));
        }
        String text = "Another capture is writing to the target's " + Names.some(marked)
                + ", and the account may not read its records."
                + " Stop that capture, or give this one other tables with targetNames. To learn which capture it is, run: "
                + String.join("; ", missing);
        return marked.stream().collect(Collectors.toMap(table -> table, table -> text));
    }

    /** Why the capture may not delete rows that it has not written; null if it can read the records that would name their owner. */
    @Nullable
    String refusalToDeleteRows() {
        List<String> missing =
                missingForRecords(!database.settings().checkpointTable().equals(CheckpointTable.DEFAULT_NAME));
        return missing.isEmpty()
                ? null
                : "onExistingRows="
                        + database.settings().onExistingRows().name().toLowerCase(Locale.ROOT)
                        + " would delete or overwrite rows on the target. They may be another capture's, or have been cut over, and the"
                        + " account may not read the records that would say so. Empty the tables yourself, or run: "
                        + String.join("; ", missing);
    }

    private List<String> missingForRecords(boolean everywhere) {
        return connection.run(
                "check the grants", jdbc -> connection.dialect().grants(jdbc).missingForRecords(everywhere));
    }

    private String explain(Refusal refusal, List<TableId> further) {
        Claim claim = refusal.claim();
        StoredTable table = claim.record().table();
        String owner = "the capture " + claim.progress().capture() + ", whose records are in "
                + claim.progress().location() + (further.isEmpty() ? "" : ". The same goes for " + Names.some(further));
        if (refusal.conflict() == Conflict.OVERLAPPING_FILTERS) {
            return "The target's table " + table.name()
                    + " has rows that meet both this capture's row filter and that of " + owner
                    + ". Give the two captures filters that share no row, or give this one another table with targetNames";
        }
        String found = "The target's table " + table.name() + ", with "
                + (refusal.exists() ? rows.describeCount(table, RowScope.ALL) : "no rows");
        if (refusal.conflict() == Conflict.CUT_OVER) {
            return found + ", has been cut over by " + owner
                    + ". The rows are the application's now, so copy into another table, with targetNames";
        }
        return found + ", belongs to " + owner
                + ". To go on with that capture, use its name and checkpointTable. To run both, give this one another table with"
                + " targetNames, or give each a row filter that shares no row with the other's, on columns that the target has, and the same checkpointTable."
                + " If that capture will never run again, stop it and run: DELETE FROM "
                + connection.dialect().quote(claim.tableRecords().name()) + " WHERE capture = '"
                + claim.progress().capture().replace("'", "''") + "'";
    }
}
