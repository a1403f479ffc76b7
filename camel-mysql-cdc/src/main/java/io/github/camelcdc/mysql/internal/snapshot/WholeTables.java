package io.github.camelcdc.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A group of small tables that fit one page together. They are read in one burst of queries, so that they share their round trips.
 *
 * @param sizes the estimates, which may be wrong
 * @param maxRows the most rows of a page
 * @param maxBytes the most heap that all the tables' rows may take
 */
public record WholeTables(Map<TableId, TableSize> sizes, int maxRows, long maxBytes) {
    /** With fewer tables, several workers that each read one table are done sooner. */
    private static final int LEAST_TABLES = 16;

    /** Each holds a prepared statement on the source and, in a comparison, a few of PostgreSQL's locks. */
    private static final int MOST_TABLES = 100;

    private static final int MOST_ROWS_OF_TABLE = 2000;
    private static final int MOST_ROWS = 10_000;

    /** A table is asked for twice its estimate, and at least this many rows. */
    private static final int LEAST_LIMIT = 512;

    /** Puts the small ones of some tables into groups. There is no group if only a few are small. */
    public static List<WholeTables> among(Map<TableId, TableSize> sizes, int maxRows, long maxBytes) {
        long mostRows = Math.min(MOST_ROWS, maxRows);
        List<Map.Entry<TableId, TableSize>> small = sizes.entrySet().stream()
                .filter(table -> table.getValue().rows() > 0
                        && table.getValue().rows() < Math.min(MOST_ROWS_OF_TABLE, mostRows)
                        && table.getValue().bytes() <= maxBytes / 2
                        && !table.getValue().partitioned())
                .toList();
        List<WholeTables> groups = new ArrayList<>();
        Map<TableId, TableSize> group = new LinkedHashMap<>();
        long rows = 0;
        long bytes = 0;
        for (Map.Entry<TableId, TableSize> table : small) {
            TableSize size = table.getValue();
            if (group.size() == MOST_TABLES || rows + size.rows() > mostRows || bytes + size.bytes() > maxBytes / 2) {
                groups.add(new WholeTables(group, maxRows, maxBytes));
                group = new LinkedHashMap<>();
                rows = 0;
                bytes = 0;
            }
            group.put(table.getKey(), size);
            rows += size.rows();
            bytes += size.bytes();
        }
        groups.add(new WholeTables(group, maxRows, maxBytes));
        return small.size() < LEAST_TABLES ? List.of() : groups;
    }

    /**
     * Reads some of the group's tables, and returns all rows of each that could be read whole. The caller reads the others one at a time. A
     * failure closes the connection.
     */
    public Map<TableId, List<@Nullable Object[]>> read(Source source, Connection connection, List<TableReader> tables)
            throws SQLException {
        Map<TableId, List<@Nullable Object[]>> read = new HashMap<>();
        long estimatedBytes =
                sizes.values().stream().mapToLong(TableSize::bytes).sum();
        List<QueryChannel.Query> queries = new ArrayList<>();
        for (TableReader reader :
                tables.stream().filter(TableReader::readsWholeRanges).toList()) {
            TableId id = reader.table().id();
            TableSize size = requireNonNull(sizes.get(id));
            queries.add(reader.wholeRange(
                    KeyRange.ALL,
                    (int) Math.min(maxRows, Math.max(LEAST_LIMIT, 2 * size.rows())),
                    maxBytes * size.bytes() / Math.max(1, estimatedBytes),
                    page -> {
                        if (page.exhausted()) {
                            read.put(id, page.rows());
                        }
                    }));
        }
        QueryChannel channel = source.channelOf(connection);
        if (channel != null && !queries.isEmpty()) {
            channel.queryAll(queries);
        }
        return read;
    }
}
