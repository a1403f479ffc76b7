package io.github.camelcdc.mysql.internal.sync.mysql;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.sync.mysql.watch.WatchTriggers;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Refuses the tables on MySQL or MariaDB that have triggers, because no session can turn a trigger off. The cut-over's own
 * {@link WatchTriggers} are allowed. Foreign keys need no refusal, since our sessions have them off.
 */
final class MySqlLogic {
    private static final int TABLES_PER_QUERY = 256;

    private MySqlLogic() {}

    /** As {@link TargetDialect#suspendLogic}. */
    static Map<TableId, String> refusals(Connection connection, List<TableId> tables, boolean writing)
            throws SQLException {
        Map<TableId, List<String>> triggers = new HashMap<>();
        for (List<TableId> ofDatabase : tables.stream()
                .collect(Collectors.groupingBy(TableId::database))
                .values()) {
            for (List<TableId> batch : Batches.of(ofDatabase, TABLES_PER_QUERY)) {
                SqlBuilder query = SqlBuilder.of(
                                "SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, TRIGGER_NAME FROM information_schema.TRIGGERS"
                                        + " WHERE INSTR(TRIGGER_NAME, ?) <> 1 AND EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE IN ",
                                StoredObjects.WATCH_PREFIX,
                                batch.get(0).database())
                        .bindList(batch.stream().map(TableId::table).toList());
                // Naming a table takes its metadata lock, for which a CREATE TRIGGER has to wait. FOR UPDATE takes a
                // writer's lock at once: upgrading a reader's lock later would deadlock with an online ALTER.
                (writing ? batch : List.<TableId>of())
                        .forEach(table -> query.append(" UNION ALL (SELECT NULL, NULL, NULL FROM " + table.quoted()
                                + " WHERE FALSE FOR UPDATE)"));
                query.list(
                        connection,
                        row -> triggers.computeIfAbsent(
                                        new TableId(row.getString(1), row.getString(2)), unused -> new ArrayList<>())
                                .add(row.getString(3)));
            }
        }
        return tables.stream()
                .filter(triggers::containsKey)
                .collect(Collectors.toMap(
                        table -> table,
                        table -> "The target's table " + table + " has the triggers "
                                + Names.some(requireNonNull(triggers.get(table)))
                                + ", which would do again what the source's have done. Drop them until the cut-over"));
    }
}
