package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.model.VerificationSummary;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The row of the records table that holds the last verification, so that other processes can show it. */
public record VerificationNote(ProgressTable progress) {
    static final String ID = "verification";

    /** Stores and commits a summary, unless the target has no checkpoint or belongs to the application. */
    public void write(TargetConnection connection, Verification result) {
        Checkpoint checkpoint = progress.exists(connection) ? progress.read(connection) : null;
        if (checkpoint == null || progress.isCutOver(connection)) {
            return;
        }
        Set<TableId> asked = result.tables().stream()
                .map(table -> new TableId(table.database(), table.table()))
                .collect(Collectors.toSet());
        long leftOut = TableRecords.beside(progress.location(), progress.capture()).entries(connection).stream()
                .map(TableRecord::source)
                .filter(table -> checkpoint.schema().tables().containsKey(table) && !asked.contains(table))
                .count();
        JsonObject json = new JsonObject()
                .put("time", System.currentTimeMillis())
                .put("equal", result.equal())
                .put("behind", result.behind())
                .put("tables", result.tables().size())
                .put("notCompared", result.notCompared().size())
                .put("leftOut", leftOut)
                .put("rows", result.rows())
                .put("missing", result.missing())
                .put("extra", result.extra())
                .put("different", result.different())
                .put("repaired", result.repaired());
        rows().write(connection, ID, "", json.toString());
        connection.commit();
    }

    /** Null if there is none. A damaged note counts as none, since the next verification replaces it. */
    public @Nullable VerificationSummary read(TargetConnection connection) {
        String text = rows().read(connection, ID).orElse(null);
        try {
            return text == null ? null : summaryOf(JsonObject.parse(text));
        } catch (IOException | IllegalArgumentException damaged) {
            return null;
        }
    }

    private static VerificationSummary summaryOf(JsonObject json) {
        return new VerificationSummary(
                json.number("time"),
                json.flag("equal"),
                json.flag("behind"),
                json.number("tables"),
                json.number("notCompared"),
                json.number("leftOut"),
                json.number("rows"),
                json.number("missing"),
                json.number("extra"),
                json.number("different"),
                json.number("repaired"));
    }

    private RecordRows rows() {
        return new RecordRows(progress.capture(), TableRecords.tableBeside(progress.location()));
    }
}
