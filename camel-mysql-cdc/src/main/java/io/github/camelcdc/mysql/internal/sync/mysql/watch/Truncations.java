package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the tables that were truncated, rebuilt or replaced. TRUNCATE fires no trigger, and information_schema shows it only to
 * an account with PROCESS. But InnoDB refuses to read such a table in a read view from before. So one view is always open,
 * and two connections take turns at holding it, which leaves no gap. A view locks nothing until it is used.
 */
final class Truncations {
    private static final Set<Integer> REPLACED = Set.of(1049, 1146, 1412);
    private static final int TABLES_PER_QUERY = 256;

    private Connection viewing;
    private Connection idle;

    Truncations(Connection one, Connection other) throws SQLException {
        this.viewing = one;
        this.idle = other;
        openView(viewing);
    }

    /** The connection that holds no view. Leave no transaction open on it. */
    Connection idle() {
        return idle;
    }

    /** Those of the tables that were replaced since the last call. One that was replaced during it is named by the next too. */
    Set<TableId> take(List<TableId> tables) throws SQLException {
        Connection old = viewing;
        openView(idle);
        viewing = idle;
        idle = old;
        Set<TableId> replaced = new HashSet<>();
        for (List<TableId> batch : Batches.of(tables, TABLES_PER_QUERY)) {
            search(old, batch, replaced);
        }
        old.rollback();
        return replaced;
    }

    private static void search(Connection view, List<TableId> tables, Set<TableId> replaced) throws SQLException {
        try {
            Sql.list(
                    view,
                    tables.stream()
                            .map(table -> "(SELECT 1 FROM " + table.quoted() + " LIMIT 1)")
                            .collect(Collectors.joining(" UNION ALL ")),
                    row -> true);
        } catch (SQLException e) {
            if (!REPLACED.contains(e.getErrorCode())) {
                throw e;
            } else if (tables.size() == 1) {
                replaced.addAll(tables);
            } else {
                search(view, tables.subList(0, tables.size() / 2), replaced);
                search(view, tables.subList(tables.size() / 2, tables.size()), replaced);
            }
        }
    }

    private static void openView(Connection connection) throws SQLException {
        Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        Sql.execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }
}
