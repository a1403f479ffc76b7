package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.EnumSet;
import java.util.Set;

/**
 * Chooses how many rows to ask for, so that a table's pages fit their bytes and take the route about a second. A
 * change to a page's later rows waits that long, and a crash repeats that much. The table's workers share it.
 */
final class PageSizer {
    private static final int FIRST = 2048;
    private static final int FIRST_WITH_LARGE_VALUES = 128;
    private static final int LEAST_FOR_TIME = 16;
    private static final double TARGET_NANOS = 1e9;
    private static final Set<ColumnType> LARGE =
            EnumSet.of(ColumnType.BLOB, ColumnType.TEXT, ColumnType.JSON, ColumnType.GEOMETRY);

    private final int maxRows;
    private final long maxBytes;
    private volatile int rows;

    PageSizer(TableDefinition table, int maxRows, long maxBytes) {
        this.maxRows = maxRows;
        this.maxBytes = maxBytes;
        boolean large = table.columns().stream().anyMatch(column -> LARGE.contains(column.type()));
        this.rows = Math.min(maxRows, large ? FIRST_WITH_LARGE_VALUES : FIRST);
    }

    int rows() {
        return rows;
    }

    void delivered(int count, long bytes, long nanos) {
        if (count > 0) {
            double byBytes = 0.9 * count * maxBytes / Math.max(1, bytes);
            double byTime = Math.max(LEAST_FOR_TIME, count * TARGET_NANOS / Math.max(1, nanos));
            rows = (int) Math.max(1, Math.min(Math.min(maxRows, 16.0 * rows), Math.min(byBytes, byTime)));
        }
    }

    /** A smaller page is read sooner, so it records less. */
    void overflowed() {
        rows = Math.max(1, rows / 2);
    }
}
