package io.github.camelcdc.mysql.internal.sync.postgres;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.handover.TriggerWatch;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Keeps PostgreSQL's foreign keys, triggers and rules from acting on a transaction, as its own logical replication does. */
final class PostgresLogic {
    /**
     * The enabled triggers and rules of some tables and their partitions. A foreign key is a trigger on both of its tables.
     * The triggers of a deferrable unique index and of a {@link TriggerWatch} change no row, and so do not count.
     */
    private static final String LOGIC = """
            WITH RECURSIVE tree (place, oid) AS (
              SELECT place, to_regclass(name)::oid FROM unnest(?::text[]) WITH ORDINALITY AS wanted (name, place)
              UNION ALL SELECT place, inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid)
            SELECT place, coalesce((SELECT 'the foreign key ' || conname FROM pg_constraint c WHERE c.oid = tgconstraint AND contype = 'f'),
              'the trigger ' || tgname), tgenabled <> 'O'
            FROM tree JOIN pg_trigger ON tgrelid = tree.oid
            WHERE tgenabled <> 'D' AND tgfoid <> 'pg_catalog.unique_key_recheck'::regproc AND tgname !~ '^mysql_cdc_watch_'
            UNION SELECT place, 'the rule ' || rulename, ev_enabled <> 'O'
            FROM tree JOIN pg_rewrite ON ev_class = tree.oid WHERE ev_enabled <> 'D' AND ev_type <> '1'
            ORDER BY 1, 2""";

    private static final String NOT_ALLOWED = "42501";

    /** @param firesOnReplica whether it was enabled with ALWAYS or REPLICA */
    private record Found(TableId table, String name, boolean firesOnReplica) {}

    private PostgresLogic() {}

    /** As {@link TargetDialect#suspendLogic}. */
    static Map<TableId, String> suspend(Connection connection, List<TableId> tables, boolean writing)
            throws SQLException {
        List<Found> logic = find(connection, tables, writing);
        if (logic.isEmpty()) {
            return Map.of();
        } else if (!actAsReplica(connection)) {
            String account = Quoting.name(Sql.<String>one(connection, "SELECT current_user", row -> row.getString(1)));
            String fix = connection.getMetaData().getDatabaseMajorVersion() >= 15
                    ? "GRANT SET ON PARAMETER session_replication_role TO " + account
                    : "ALTER ROLE " + account + " SUPERUSER";
            return refusals(
                    logic,
                    "which would act on the capture's writes. The account may not turn such logic off for its own sessions with"
                            + " session_replication_role. Drop it until the cut-over, or run: " + fix);
        }
        return refusals(
                logic.stream().filter(Found::firesOnReplica).toList(),
                "which would act on the capture's writes because of ENABLE ALWAYS or ENABLE REPLICA. Use a plain ENABLE until the cut-over");
    }

    /** Takes a writer's lock before the query, so that no trigger can be added between the query and the writes. */
    private static List<Found> find(Connection connection, List<TableId> tables, boolean lock) throws SQLException {
        List<String> names = tables.stream().map(Quoting::table).toList();
        String locking = lock ? "LOCK TABLE " + String.join(", ", names) + " IN ROW EXCLUSIVE MODE; " : "";
        try (PreparedStatement statement = connection.prepareStatement(locking + LOGIC)) {
            statement.setArray(1, connection.createArrayOf("text", names.toArray()));
            if (!statement.execute()) {
                statement.getMoreResults();
            }
            List<Found> found = new ArrayList<>();
            try (ResultSet rows = statement.getResultSet()) {
                while (rows.next()) {
                    found.add(new Found(tables.get(rows.getInt(1) - 1), rows.getString(2), rows.getBoolean(3)));
                }
            }
            return found;
        }
    }

    /** Returns false if the account may not. Only a try can tell, since managed services grant that in ways of their own. */
    private static boolean actAsReplica(Connection connection) throws SQLException {
        try {
            Sql.execute(connection, "SAVEPOINT logic; SET LOCAL session_replication_role = replica; RELEASE logic");
            return true;
        } catch (SQLException e) {
            if (!NOT_ALLOWED.equals(e.getSQLState())) {
                throw e;
            }
            Sql.execute(connection, "ROLLBACK TO logic");
            return false;
        }
    }

    private static Map<TableId, String> refusals(List<Found> logic, String why) {
        Map<TableId, String> refusals = new LinkedHashMap<>();
        logic.stream()
                .collect(Collectors.groupingBy(
                        Found::table, LinkedHashMap::new, Collectors.mapping(Found::name, Collectors.toList())))
                .forEach((table, names) ->
                        refusals.put(table, "The target's table " + table + " has " + Names.some(names) + ", " + why));
        return refusals;
    }
}
