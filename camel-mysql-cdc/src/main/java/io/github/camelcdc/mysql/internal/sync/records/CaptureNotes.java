package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A capture's notes on how its rows were written: its options, and whether the route changes events. A comparison in
 * any process reads them. They are rows of the records table. Nothing here commits.
 */
public record CaptureNotes(String capture, TableId checkpointTable) {
    private static final String OPTIONS = "options";
    static final String CHANGING_STEP = "changing-step";
    private static final String UNKNOWN_ROUTE = "unknown-route";
    private static final String ADJUSTED = "adjusted";
    private static final String CORRECTED = "corrected-";

    /** By name, the options that decide which values the rows hold. Null if the capture has stored none. */
    public @Nullable Map<String, String> options(TargetConnection connection) {
        String text = read(connection, OPTIONS);
        try {
            return text == null ? null : JsonObject.parse(text).toStrings();
        } catch (IOException | IllegalArgumentException e) {
            throw new CaptureException(
                    "The options of the capture " + capture + " in the target's table " + table()
                            + " are damaged. Start that capture, which stores them again",
                    e);
        }
    }

    /**
     * Stores the options of a start.
     *
     * @param firstStart whether the capture has not written a row yet
     * @return whether some rows were written before these notes were kept, so that it is unknown whether the route
     *     changed them
     */
    public boolean begin(TargetConnection connection, Map<String, String> options, boolean firstStart) {
        String text = JsonObject.of(new TreeMap<>(options)).toString();
        String stored = read(connection, OPTIONS);
        if (firstStart) {
            write(connection, CHANGING_STEP, null);
            write(connection, ADJUSTED, null);
            write(connection, VerificationNote.ID, null);
            write(connection, UNKNOWN_ROUTE, null);
        } else if (stored == null) {
            write(connection, UNKNOWN_ROUTE, "");
        }
        if (!text.equals(stored)) {
            write(connection, OPTIONS, text);
        }
        return read(connection, UNKNOWN_ROUTE) != null;
    }

    /** How many values {@code onUnfitValue=adjust} has changed, by the source's name for their column. */
    public Map<String, Long> adjusted(TargetConnection connection) {
        Map<String, Long> counts = new TreeMap<>();
        try {
            JsonObject.parse(Objects.requireNonNullElse(read(connection, ADJUSTED), "{}"))
                    .toStrings()
                    .forEach((column, count) -> counts.put(column, Long.valueOf(count)));
        } catch (IOException | IllegalArgumentException e) {
            throw new CaptureException(
                    "The row with the id " + ADJUSTED + " in the target's table " + table() + " is damaged. Delete it",
                    e);
        }
        return counts;
    }

    /** Adds to the counts of some columns, and returns the totals of those. Transactions must take turns to call it and commit. */
    public Map<String, Long> addAdjusted(TargetConnection connection, Map<String, Long> more) {
        if (more.isEmpty()) {
            return Map.of();
        }
        Map<String, Long> totals = adjusted(connection);
        more.forEach((column, count) -> totals.merge(column, count, Long::sum));
        JsonObject json = new JsonObject();
        totals.forEach((column, total) -> json.put(column, total.toString()));
        write(connection, ADJUSTED, json.toString());
        totals.keySet().retainAll(more.keySet());
        return totals;
    }

    /** Notes where the binlog ended when the source last showed that it had corrected an unfit value of the table. */
    public void noteCorrection(TargetConnection connection, TableId table, Offset binlogEnd) {
        write(connection, CORRECTED + Digests.sha256(table.quoted(), 16), binlogEnd.toString());
    }

    /** Whether the source showed such a correction at or after an offset. */
    public boolean sawCorrectionSince(TargetConnection connection, TableId table, Offset offset) {
        String seen = read(connection, CORRECTED + Digests.sha256(table.quoted(), 16));
        return seen != null && !Offset.parse(seen).isBefore(offset);
    }

    public void noteChangingStep(TargetConnection connection) {
        if (!hasChangingStep(connection)) {
            write(connection, CHANGING_STEP, "");
        }
    }

    /** Whether a step of the capture's route has changed, added or removed an event. */
    public boolean hasChangingStep(TargetConnection connection) {
        return read(connection, CHANGING_STEP) != null;
    }

    /** The statement by which a user declares that the route's steps leave all events as they are. */
    public String statementToForgetSteps(TargetDialect dialect) {
        return "DELETE FROM " + dialect.quote(table()) + " WHERE capture = '" + capture.replace("'", "''")
                + "' AND id IN ('" + CHANGING_STEP + "', '" + UNKNOWN_ROUTE + "')";
    }

    private TableId table() {
        return TableRecords.tableBeside(checkpointTable);
    }

    private @Nullable String read(TargetConnection connection, String id) {
        return new RecordRows(capture, table()).read(connection, id).orElse(null);
    }

    private void write(TargetConnection connection, String id, @Nullable String content) {
        new RecordRows(capture, table()).write(connection, id, "", content);
    }
}
