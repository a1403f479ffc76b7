package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One capture's rows in the records table. Each has an id and a text. Nothing here commits. */
public record RecordRows(String capture, TableId table) {
    private static final int MOST_ROWS = 500;
    /** Far below the smallest default of max_allowed_packet. */
    private static final int MOST_CHARACTERS = 768 << 10;

    public Optional<String> read(TargetConnection connection, String id) {
        return connection
                .list(
                        "read " + table,
                        SqlBuilder.of(
                                "SELECT content FROM " + connection.dialect().quote(table)
                                        + " WHERE capture = ? AND id = ?",
                                capture,
                                id),
                        row -> row.getString(1))
                .stream()
                .findFirst();
    }

    /** The texts of those rows that exist, in no particular order. */
    List<String> read(TargetConnection connection, List<String> ids) {
        return Batches.of(ids, MOST_ROWS).stream()
                .flatMap(batch -> connection
                        .list(
                                "read " + table,
                                SqlBuilder.of(
                                                "SELECT content FROM "
                                                        + connection.dialect().quote(table)
                                                        + " WHERE capture = ? AND id IN ",
                                                capture)
                                        .bindList(batch),
                                row -> row.getString(1))
                        .stream())
                .toList();
    }

    /**
     * A row to write.
     *
     * @param targetTable the name of the table that the row is about, or empty
     * @param content null to delete the row
     */
    record Row(String id, String targetTable, @Nullable String content) {}

    /** Replaces or deletes one {@link Row}. */
    public void write(TargetConnection connection, String id, String targetTable, @Nullable String content) {
        write(connection, List.of(new Row(id, targetTable, content)));
    }

    /** Writes rows that have different ids, many to a statement. */
    void write(TargetConnection connection, Collection<Row> rows) {
        List<Row> piece = new ArrayList<>();
        long characters = 0;
        for (Row row : rows) {
            piece.add(row);
            characters += row.content() == null ? 0 : row.content().length();
            if (piece.size() == MOST_ROWS || characters >= MOST_CHARACTERS) {
                writePiece(connection, piece);
                piece.clear();
                characters = 0;
            }
        }
        writePiece(connection, piece);
    }

    private void writePiece(TargetConnection connection, List<Row> rows) {
        String quoted = connection.dialect().quote(table);
        List<String> deleted =
                rows.stream().filter(row -> row.content() == null).map(Row::id).toList();
        if (!deleted.isEmpty()) {
            connection.update(
                    "write to " + table,
                    SqlBuilder.of("DELETE FROM " + quoted + " WHERE capture = ? AND id IN ", capture)
                            .bindList(deleted));
        }
        if (deleted.size() < rows.size()) {
            SqlBuilder insert = SqlBuilder.of("INSERT INTO " + quoted + " (capture, id, target_table, content)");
            String opening = " VALUES ";
            for (Row row : rows) {
                if (row.content() != null) {
                    insert.append(opening + "(?, ?, ?, ?)", capture, row.id(), row.targetTable(), row.content());
                    opening = ", ";
                }
            }
            connection.update(
                    "write to " + table, insert.append(connection.dialect().overwriteRecordClause()));
        }
    }
}
