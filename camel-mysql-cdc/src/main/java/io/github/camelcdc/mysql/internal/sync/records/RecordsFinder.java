package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/** Finds the records of all captures on a target, wherever their {@code checkpointTable} has put them. */
public final class RecordsFinder {
    /**
     * Finds records tables by their columns. The condition on the name keeps MySQL 5.7 and MariaDB from opening every
     * table.
     */
    static final String RECORD_TABLES = """
            SELECT table_schema, table_name FROM information_schema.columns
            WHERE table_name LIKE '%!_tables%' ESCAPE '!' AND column_name IN ('capture', 'id', 'target_table', 'content')
            GROUP BY table_schema, table_name HAVING COUNT(*) = 4""";

    private RecordsFinder() {}

    /** The checkpoint tables that have a records table, as far as the account can see them. */
    public static List<TableId> checkpointTables(TargetConnection connection) {
        List<TableId> records = names(connection, SqlBuilder.of(RECORD_TABLES));
        List<String> homes = records.stream().map(TableId::database).distinct().toList();
        if (homes.isEmpty()) {
            return List.of();
        }
        SqlBuilder neighbours = SqlBuilder.of(
                        "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema IN ")
                .bindList(homes);
        return names(connection, neighbours).stream()
                .filter(table -> records.contains(TableRecords.tableBeside(table)))
                .toList();
    }

    /** The names of the captures that have a checkpoint in a table. */
    public static List<String> captures(TargetConnection connection, TableId checkpointTable) {
        return connection.list(
                "read " + checkpointTable,
                SqlBuilder.of("SELECT capture FROM " + connection.dialect().quote(checkpointTable)
                        + " WHERE capture NOT LIKE '%.part.%' ORDER BY capture"),
                row -> row.getString(1));
    }

    private static List<TableId> names(TargetConnection connection, SqlBuilder query) {
        return connection.list(
                "look for other captures' records", query, row -> new TableId(row.getString(1), row.getString(2)));
    }
}
