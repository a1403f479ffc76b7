package io.github.camelcdc.examples.mirror;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes batches to the target. Several threads call it at once, but never with the same key. A batch that comes
 * twice does no harm, which is all that it takes to survive a crash.
 */
final class Mirror {
    private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);

    private final DataSource source;
    private final DataSource target;
    private final Map<String, TargetTable> tables = new ConcurrentHashMap<>();

    Mirror(DataSource source, DataSource target) {
        this.source = source;
        this.target = target;
    }

    /** A batch holds events of one table. */
    void apply(List<ChangeEvent> batch) throws SQLException {
        ChangeEvent first = batch.get(0);
        if (first.table() == null) {
            return; // SNAPSHOT_COMPLETED
        }
        String name = Sql.quote(first.database()) + '.' + Sql.quote(first.table());
        try (Connection connection = target.getConnection()) {
            TargetTable table = tables.get(name);
            if (table == null) {
                if (!Definitions.createIfMissing(source, connection, first.database(), name)) {
                    return; // The source has dropped the table since, so nothing of it is to be kept.
                }
                table = TargetTable.describe(connection, name);
                tables.put(name, table);
            }
            write(connection, table, batch);
        } catch (SQLException | RuntimeException e) {
            // The next attempt looks at the table again, since someone may have put it right.
            tables.remove(name);
            throw e;
        }
    }

    /** Only a row's last state counts, so a batch comes down to some deletes and then some upserts. */
    private static void write(Connection connection, TargetTable table, List<ChangeEvent> batch) throws SQLException {
        List<Map<String, Object>> deletes = new ArrayList<>();
        Map<List<Object>, Map<String, Object>> upserts = new LinkedHashMap<>();
        for (ChangeEvent event : batch) {
            switch (event.operation()) {
                case "READ", "INSERT", "UPDATE" -> {
                    table.requireFit(event.key(), event.after());
                    upserts.put(identity(event.key()), event.after());
                }
                case "DELETE" -> {
                    table.requireFit(event.key(), event.before());
                    upserts.remove(identity(event.key()));
                    deletes.add(event.key());
                }
                case "TRUNCATE" -> {
                    upserts.clear();
                    Sql.execute(connection, "TRUNCATE TABLE " + table.name());
                }
                case "DDL" ->
                    LOG.warn("The mirror does not alter {}. The source ran: {}", table.name(), event.statement());
                default -> {} // TABLE_COPIED, by which an empty table gets created too.
            }
        }
        connection.setAutoCommit(false);
        table.delete(connection, deletes);
        table.upsert(connection, upserts.values());
        connection.commit();
    }

    /** Arrays are not equal by content; buffers are. */
    private static List<Object> identity(Map<String, Object> key) {
        return key.values().stream()
                .map(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value)
                .toList();
    }
}
