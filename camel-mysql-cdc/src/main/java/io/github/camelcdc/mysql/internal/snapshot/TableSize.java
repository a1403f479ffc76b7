package io.github.camelcdc.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** About how large a table is: good enough to start with the largest, and for nothing that must be exact. */
public record TableSize(long rows, long bytes, boolean partitioned) {
    private static final int TABLES_PER_QUERY = 1000;
    private static final int TABLES_PER_EXPLAIN = 100;
    private static final int LEAST_ROW_BYTES = 32;
    private static final Set<Integer> VANISHED = Set.of(1049, 1146);

    /** The size of every one of the tables; zero for one that has vanished. */
    public static Map<TableId, TableSize> estimate(Connection connection, Collection<TableId> tables)
            throws SQLException {
        Map<TableId, TableSize> listed = Statistics.uncached(connection, fresh -> list(fresh, tables));
        Map<TableId, TableSize> sizes = new LinkedHashMap<>();
        tables.forEach(table -> sizes.put(table, listed.getOrDefault(table, new TableSize(0, 0, false))));
        if (Statistics.cached(connection)) {
            for (List<TableId> batch :
                    batches(tables.stream().filter(listed::containsKey).toList(), TABLES_PER_EXPLAIN)) {
                refresh(connection, batch, sizes);
            }
        }
        return sizes;
    }

    private static Map<TableId, TableSize> list(Connection connection, Collection<TableId> tables) throws SQLException {
        Map<TableId, TableSize> sizes = new HashMap<>();
        for (List<TableId> database : tables.stream()
                .collect(Collectors.groupingBy(TableId::database))
                .values()) {
            for (List<TableId> batch : batches(database, TABLES_PER_QUERY)) {
                Fragment select = Fragment.of(
                        "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_ROWS, DATA_LENGTH, CREATE_OPTIONS LIKE '%partitioned%'"
                                + " FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?",
                        batch.get(0).database());
                List<Fragment> names = batch.stream()
                        .map(table -> Fragment.of("?", table.table()))
                        .toList();
                select.and(Fragment.join(", ", names).between("TABLE_NAME IN (", ")"))
                        .list(
                                connection,
                                row -> Map.entry(
                                        new TableId(row.getString(1), row.getString(2)),
                                        of(row.getLong(3), row.getLong(4), row.getBoolean(5))))
                        .forEach(entry -> sizes.put(entry.getKey(), entry.getValue()));
            }
        }
        return sizes;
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
            sizes.put(tables.get(i), of(rows[i], listed.bytes, listed.partitioned));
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
