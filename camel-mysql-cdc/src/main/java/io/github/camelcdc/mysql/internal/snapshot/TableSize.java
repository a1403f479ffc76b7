package io.github.camelcdc.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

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
import java.util.stream.IntStream;

/**
 * About how large a table is: good enough to start with the largest, and for nothing that must be exact.
 *
 * @param rows 0 only if nothing is known. An empty table has 1, which spares it a query when it is planned.
 */
public record TableSize(long rows, long bytes, boolean partitioned) {
    private static final int TABLES_PER_QUERY = 2000;
    private static final int DATABASES_PER_QUERY = 100;
    private static final int TABLES_PER_EXPLAIN = 250;
    private static final int LEAST_ROW_BYTES = 32;
    private static final Set<Integer> VANISHED = Set.of(1049, 1146);

    /** The size of every one of the tables; zero for one that has vanished. */
    public static Map<TableId, TableSize> estimate(Connection connection, Collection<TableId> tables)
            throws SQLException {
        boolean stale = Statistics.cached(connection);
        Map<TableId, TableSize> listed = Statistics.uncached(connection, fresh -> list(fresh, tables, stale ? 0 : 1));
        Map<TableId, TableSize> sizes = new LinkedHashMap<>();
        tables.forEach(table -> sizes.put(table, listed.getOrDefault(table, new TableSize(0, 0, false))));
        if (stale) {
            for (List<TableId> batch :
                    batches(tables.stream().filter(listed::containsKey).toList(), TABLES_PER_EXPLAIN)) {
                refresh(connection, batch, sizes);
            }
        }
        return sizes;
    }

    /** One query covers many databases, since a server may have one for each of thousands of tenants. */
    private static Map<TableId, TableSize> list(Connection connection, Collection<TableId> tables, long leastRows)
            throws SQLException {
        List<List<TableId>> groups = tables.stream().collect(Collectors.groupingBy(TableId::database)).values().stream()
                .flatMap(database -> batches(database, TABLES_PER_QUERY).stream())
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

    /** The query for tables of one database. Older servers search all databases unless it is named by an equality. */
    private static Fragment select(List<TableId> tables) {
        List<Fragment> names =
                tables.stream().map(table -> Fragment.of("?", table.table())).toList();
        return Fragment.of(
                        "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_ROWS, DATA_LENGTH, CREATE_OPTIONS LIKE '%partitioned%'"
                                + " FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?",
                        tables.get(0).database())
                .and(Fragment.join(", ", names).between("TABLE_NAME IN (", ")"));
    }

    /** Even uncached, the catalogue has only what the last analysis found, which for a new table is nothing. */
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

    /** The number of rows follows inserts at once, while the length waits for the next analysis. */
    private static TableSize of(long rows, long bytes, boolean partitioned) {
        return new TableSize(rows, Math.max(bytes, rows * LEAST_ROW_BYTES), partitioned);
    }

    private static List<List<TableId>> batches(List<TableId> tables, int size) {
        return IntStream.iterate(0, from -> from < tables.size(), from -> from + size)
                .mapToObj(from -> tables.subList(from, Math.min(tables.size(), from + size)))
                .toList();
    }
}
