package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Chooses how many rows a table's next page asks for. The table's workers share it. A page should
 *
 * <ul>
 *   <li>fit its share of memory;
 *   <li>take the route about a second at most, because a change to its last row waits that long, and a crash repeats
 *       that much work;
 *   <li>still be in the processor's cache when the route gets it, unless the source is so far away that the round trips
 *       of small pages would cost more.
 * </ul>
 */
public final class PageSizer {
    private static final int FIRST = 2048;
    private static final int FIRST_WITH_LARGE_VALUES = 128;
    private static final int LEAST_FOR_TIME = 16;
    private static final int LEAST_ROW_BYTES = 48;
    private static final double TARGET_NANOS = 1e9;
    private static final double CACHE_BYTES = 2 << 20;
    private static final double ROUND_TRIPS_PER_PAGE = 40;

    private final int maxRows;
    private final long maxBytes;
    private volatile int rows;

    /** The shortest round trip seen. Longer ones include time in which this machine was busy. */
    private final AtomicLong roundTripNanos = new AtomicLong(Long.MAX_VALUE);

    public PageSizer(TableDefinition table, int maxRows, long maxBytes) {
        this.maxRows = maxRows;
        this.maxBytes = maxBytes;
        boolean large =
                table.columns().stream().anyMatch(column -> column.type().hasUnboundedSize());
        this.rows = Math.min(maxRows, large ? FIRST_WITH_LARGE_VALUES : FIRST);
    }

    private PageSizer(int rows, long maxBytes) {
        this.maxRows = rows;
        this.maxBytes = maxBytes;
        this.rows = rows;
    }

    /** A sizer whose first page is limited by memory alone. */
    public static PageSizer largest(long maxBytes) {
        return new PageSizer((int) Math.max(1, maxBytes / LEAST_ROW_BYTES), maxBytes);
    }

    public int rows() {
        return rows;
    }

    public void roundTrip(long nanos) {
        roundTripNanos.accumulateAndGet(nanos, Math::min);
    }

    public void delivered(int count, long bytes, long readNanos, long routeNanos) {
        if (count > 0) {
            double rowBytes = Math.max(1.0, (double) bytes / count);
            double byMemory = 0.9 * maxBytes / rowBytes;
            double byRoute = Math.max(LEAST_FOR_TIME, count * TARGET_NANOS / Math.max(1, routeNanos));
            double byDistance =
                    count * ROUND_TRIPS_PER_PAGE * roundTripNanos.get() / Math.max(1, readNanos + routeNanos);
            double best = Math.min(Math.min(byMemory, byRoute), Math.max(CACHE_BYTES / rowBytes, byDistance));
            rows = (int) Math.max(1, Math.min(Math.min(maxRows, 16.0 * rows), best));
        }
    }

    /**
     * Halves the page size after a page had too many changes to record. A smaller page is read sooner, so it records
     * fewer.
     */
    public void shortened() {
        rows = Math.max(1, rows / 2);
    }
}
