package io.github.camelcdc.mysql.internal;

/**
 * Named points at which a test can watch or hold one of a capture's threads, and so drive a race without sleeping. A
 * test binds an implementation in Camel's registry. No lock of the JVM is held at any of the points.
 */
public interface PausePoints {
    /** The name in Camel's registry. */
    String BEAN = "mysqlCdcPausePoints";

    PausePoints NONE = point -> {};

    enum Point {
        /** A page records the stream's changes, and has not been read yet. */
        PAGE_OPENED,
        /** A page has been read, and its fence has not been asked for yet. */
        PAGE_READ,
        /** A page is about to wait for the stream to reach its fence. */
        PAGE_FENCED,
        /** The one statement that reads a whole table has begun without a lock, and its fence has not been asked for yet. */
        SCAN_BEGUN,
        /** A worker has found that readers cannot see a withheld change yet. */
        COMMIT_INVISIBLE,
        /** A worker's query has failed for no reason that the stream knows, and will be tried again. */
        QUERY_FAILED,
        /** A thread is about to wait until the route has finished the queued changes. */
        DRAINING,
        /** A stop or a suspension has been signalled to the session. */
        STOP_REQUESTED,
        /** A capture has read another process's request, and has not taken it. */
        REQUEST_READ,
        /** A build has found which indexes a target's table lacks, and has not begun any. */
        INDEXES_MISSING,
        /** A target's table has its indexes and statistics, and its record does not say so yet. */
        INDEXES_BUILT,
        /** A comparison has read a page of the source, and not yet the target's rows for it. */
        SOURCE_READ,
        /** A comparison takes a second look at some rows, and has the target's position but has not read the source. */
        TARGET_READ,
        /** A repair has written rows under the position's lock, and has not committed. */
        REPAIR_WRITTEN,
        /** The way back has dropped one of the old server's triggers or events, and has not stored its first checkpoint. */
        SET_ASIDE,
        /** A waiting cut-over has compared the rows that changed, and has not looked at the source's {@code read_only} since. */
        ROWS_RECHECKED,
        /** A waiting cut-over is about to add something to a table that the sync still writes. */
        EARLY_STEP,
        /** A cut-over has found the sides equal with the source at rest, and has not marked the target. */
        PROVEN_EQUAL,
        /** A cut-over has handed the target over, and has not validated its constraints. */
        HANDED_OVER,
        /** A cut-over has marked the target, and has not set its counters or added its foreign keys. */
        CUT_OVER
    }

    void reached(Point point);
}
