package io.github.camelcdc.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An estimate of a table's size. It is good enough for copying the largest tables first, but not for anything that must
 * be exact.
 *
 * @param rows 0 only if nothing is known. An empty table has 1, which saves a query when its chunks are planned
 */
public record TableSize(long rows, long bytes, boolean partitioned) {
    private static final int TABLES_PER_QUERY = 2000;
    private static final int DATABASES_PER_QUERY = 100;
    private static final int TABLES_PER_EXPLAIN = 250;
    private static final int MIN_ROW_BYTES = 32;
    private static final Set<Integer> VANISHED =
            Set.of(MysqlErrorNumbers.ER_BAD_DB_ERROR, MysqlErrorNumbers.ER_NO_SUCH_TABLE);

    /** Estimates the size of each table. A table that no longer exists gets zero. */
    public static Map<TableId, TableSize> estimate(Connection connection, Collection<TableId> tables)
            throws SQLException {
        boolean stale = Statistics.cached(connection);
        Map<TableId, TableSize> listed = Statistics.uncached(connection, fresh -> list(fresh, tables, stale ? 0 : 1));
        Map<TableId, TableSize> sizes = new LinkedHashMap<>();
        tables.forEach(table -> sizes.put(table, listed.getOrDefault(table, new TableSize(0, 0, false))));
        if (stale) {
            for (List<TableId> batch :
                    Batches.of(tables.stream().filter(listed::containsKey).toList(), TABLES_PER_EXPLAIN)) {
                refresh(connection, batch, sizes);
            }
        }
        return sizes;
    }

    /**
     * Reads the sizes from information_schema. One query covers many databases, since a server may have a database for
     * each of thousands of tenants.
     */
    private static Map<TableId, TableSize> list(Connection connection, Collection<TableId> tables, long leastRows)
            throws SQLException {
        List<List<TableId>> groups = tables.stream().collect(Collectors.groupingBy(TableId::database)).values().stream()
                .flatMap(database -> Batches.of(database, TABLES_PER_QUERY).stream())
                .toList();
        Map<TableId, TableSize> sizes = new HashMap<>();
        List<Fragment> selects = new ArrayList<>();
        int named = 0;
        for (int i = 0; i < groups.size(); i++) {
            selects.add(select(groups.get(i)));
            named += groups.get(i).size();
            if (i == groups.size() - 1 || selects.size() == DATABASES_PER_QUERY || named >= TABLES_PER_QUERY) {
                Fragment.join(" UNION ALL ", selects)
                        .list(
                                connection,
                                row -> Map.entry(
                                        new TableId(row.getString(1), row.getString(2)),
                                        of(Math.max(leastRows, row.getLong(3)), row.getLong(4), row.getBoolean(5))))
                        .forEach(entry -> sizes.put(entry.getKey(), entry.getValue()));
                selects.clear();
                named = 0;
            }
        }
        return sizes;
    }

    /**
     * Builds the query for tables of one database. The database is named with "=", because older servers otherwise
     * search all databases.
     */
    private static Fragment select(List<TableId> tables) {
        List<Fragment> names =
                tables.stream().map(table -> Fragment.of("?", table.table())).toList();
        return Fragment.of(
                        "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_ROWS, DATA_LENGTH, CREATE_OPTIONS LIKE '%partitioned%'"
                                + " FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?",
                        tables.get(0).database())
                .and(Fragment.join(", ", names).between("TABLE_NAME IN (", ")"));
    }

    /**
     * Replaces the row counts with the optimizer's. Even with its cache off, information_schema has only what the last
     * analysis of a table found, which is nothing for a new table.
     */
    private static void refresh(Connection connection, List<TableId> tables, Map<TableId, TableSize> sizes)
            throws SQLException {
        long[] rows;
        try {
            rows = Statistics.rows(
                    connection, tables.stream().map(TableId::quoted).toList());
        } catch (SQLException e) {
            if (VANISHED.contains(e.getErrorCode())) {
                return;
            }
            throw e;
        }
        for (int i = 0; i < rows.length; i++) {
            TableSize listed = requireNonNull(sizes.get(tables.get(i)));
            sizes.put(tables.get(i), of(Math.max(1, rows[i]), listed.bytes, listed.partitioned));
        }
    }

    /**
     * Creates a size with at least a minimum of bytes for each row. The row count follows inserts at once, but the data
     * length changes only when the table is next analysed.
     */
    private static TableSize of(long rows, long bytes, boolean partitioned) {
        return new TableSize(rows, Math.max(bytes, rows * MIN_ROW_BYTES), partitioned);
    }
}
