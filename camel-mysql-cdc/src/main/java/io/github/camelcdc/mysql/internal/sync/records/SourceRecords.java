package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The records on the source, which has some if it is itself a capture's target. They are read at the first question. One thread uses it. */
public final class SourceRecords {
    private final Source source;
    private @Nullable Map<String, String> writers;

    public SourceRecords(Source source) {
        this.source = source;
    }

    /** The capture that has copied a table onto the source, or null if the account sees none. */
    public @Nullable String writerOf(TableId table) {
        if (writers == null) {
            writers = source.query(SourceRecords::read);
        }
        return writers.get(TableRecords.labelOf(table));
    }

    private static Map<String, String> read(Connection connection) throws SQLException {
        Map<String, String> writers = new HashMap<>();
        for (TableId records : Sql.list(
                connection, RecordsFinder.RECORD_TABLES, row -> new TableId(row.getString(1), row.getString(2)))) {
            try {
                Sql.list(
                                connection,
                                "SELECT target_table, capture FROM " + records.quoted() + " WHERE target_table <> ''",
                                row -> Map.entry(row.getString(1), row.getString(2)))
                        .forEach(record -> writers.put(record.getKey(), record.getValue()));
            } catch (SQLException e) {
                // The account may see a table that it may not read.
                if (!"42000".equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
        return writers;
    }
}
