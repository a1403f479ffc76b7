package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One capture's rows in the records table, which is next to the checkpoint table: one for each source table, one for
 * the {@link PendingDdl}, and one for the position of the last statement that changed a table. It commits nothing.
 */
public record TableRecords(String capture, TableId name) {
    private static final int LONGEST_LABEL = 191;
    private static final int NAMES_PER_QUERY = 512;
    private static final String INTENT = "intent";
    private static final String LAST_STATEMENT = "statement";

    /** The name of the records table for a checkpoint table. It fits PostgreSQL's limit of 63 bytes. */
    public static TableId tableBeside(TableId checkpointTable) {
        String name = checkpointTable.table() + "_tables";
        return new TableId(
                checkpointTable.database(), name.length() < 64 ? name : "mysql_cdc_tables_" + Digests.sha256(name, 8));
    }

    public static TableRecords beside(TableId checkpointTable, String capture) {
        return new TableRecords(capture, tableBeside(checkpointTable));
    }

    /** A text that identifies a position, even on another server with the same GTIDs. */
    public static String textOf(Position position) {
        String gtids = position.gtidSet();
        return gtids == null || gtids.isEmpty() ? position.offset().toString() : Digests.sha256(gtids, 16);
    }

    /** As {@link CaptureNotes#hasChangingStep}. */
    public boolean hasChangingStep(TargetConnection connection) {
        return new RecordRows(capture, name)
                .read(connection, CaptureNotes.CHANGING_STEP)
                .isPresent();
    }

    public List<TableRecord> entries(TargetConnection connection) {
        return connection.list(
                "read " + name,
                SqlBuilder.of(
                        "SELECT content FROM " + connection.dialect().quote(name)
                                + " WHERE capture = ? AND target_table <> ''",
                        capture),
                row -> RecordJson.entryOf(row.getString(1)));
    }

    /** The records of those source tables that have one. */
    public List<TableRecord> entries(TargetConnection connection, Collection<TableId> sources) {
        return new RecordRows(capture, name)
                .read(connection, sources.stream().map(TableRecords::idOf).toList()).stream()
                        .map(RecordJson::entryOf)
                        .toList();
    }

    @Nullable
    public TableRecord entry(TargetConnection connection, TableId source) {
        return row(connection, idOf(source)).map(RecordJson::entryOf).orElse(null);
    }

    /** The records, by capture name, of the other captures that write to a target table with a row filter. */
    public Map<String, TableRecord> sharers(TargetConnection connection, TableId target) {
        Map<String, TableRecord> sharers = new TreeMap<>();
        entriesFor(connection, List.of(target)).stream()
                .filter(other -> !other.getKey().equals(capture)
                        && other.getValue().scope().isFiltered())
                .forEach(other -> sharers.put(other.getKey(), other.getValue()));
        return sharers;
    }

    /** The records that any capture has here for these target tables, each with its capture's name. */
    public List<Map.Entry<String, TableRecord>> entriesFor(TargetConnection connection, List<TableId> targets) {
        List<Map.Entry<String, TableRecord>> found = new ArrayList<>();
        for (List<TableId> piece : Batches.of(targets, NAMES_PER_QUERY)) {
            SqlBuilder query = SqlBuilder.of("SELECT capture, content FROM "
                            + connection.dialect().quote(name) + " WHERE target_table IN ")
                    .bindList(piece.stream().map(TableRecords::labelOf).toList());
            connection
                    .list(
                            "read " + name,
                            query,
                            row -> Map.entry(row.getString(1), RecordJson.entryOf(row.getString(2))))
                    .stream()
                    .filter(other -> piece.contains(other.getValue().table().name()))
                    .forEach(found::add);
        }
        return found;
    }

    @Nullable
    public PendingDdl intent(TargetConnection connection) {
        return row(connection, INTENT).map(RecordJson::intentOf).orElse(null);
    }

    public String lastStatement(TargetConnection connection) {
        return row(connection, LAST_STATEMENT).orElse("");
    }

    public void write(TargetConnection connection, RecordUpdate update) {
        write(connection, update, null);
    }

    /** Writes an update and, in the same round trip, the {@link #lastStatement} if one is given. */
    public void write(TargetConnection connection, RecordUpdate update, @Nullable String lastStatement) {
        Map<TableId, RecordRows.Row> rows = new LinkedHashMap<>();
        update.removed().forEach(source -> rows.put(source, new RecordRows.Row(idOf(source), "", null)));
        update.stored()
                .forEach(entry -> rows.put(
                        entry.source(),
                        new RecordRows.Row(
                                idOf(entry.source()), labelOf(entry.table().name()), RecordJson.textOf(entry))));
        List<RecordRows.Row> all = new ArrayList<>(rows.values());
        if (lastStatement != null) {
            all.add(new RecordRows.Row(LAST_STATEMENT, "", lastStatement));
        }
        new RecordRows(capture, name).write(connection, all);
    }

    public void writeIntent(TargetConnection connection, @Nullable PendingDdl intent) {
        write(connection, INTENT, "", intent == null ? null : RecordJson.textOf(intent));
    }

    private Optional<String> row(TargetConnection connection, String id) {
        return new RecordRows(capture, name).read(connection, id);
    }

    private void write(TargetConnection connection, String id, String label, @Nullable String content) {
        new RecordRows(capture, name).write(connection, id, label, content);
    }

    private static String idOf(TableId source) {
        return Digests.sha256(source.quoted(), 16);
    }

    static String labelOf(TableId target) {
        String label = target.toString();
        return label.substring(0, Math.min(label.length(), LONGEST_LABEL));
    }
}
