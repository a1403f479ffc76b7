package io.github.camelcdc.mysql.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A capture at one moment. Times are milliseconds since the epoch, and 0 where unknown.
 *
 * @param ready false while the capture is disconnected, has failed, or is stuck on an event or a checkpoint
 * @param caughtUp no table is being copied or rebuilt, and the route has finished all that was committed when the status was asked
 * @param currentPosition {@code file:offset} of the change that the capture has got to
 * @param currentTime the commit time there
 * @param checkpointPosition {@code file:offset} in the stored checkpoint: the end of a whole transaction
 * @param checkpointTime the commit time there
 * @param gtidSet the GTID set in the stored checkpoint
 * @param lagMillis the replication lag: for how long the capture has been behind the source; 0 on an idle source
 * @param tables the tables being copied, and those copied since the route started that still exist
 * @param counts the events that the route has finished since it started, by operation
 * @param retries exchanges tried again since the route started
 * @param skipped events skipped by {@code onRouteFailure=skip} or {@code action=skip}
 * @param reconnects times that the source was lost since the route started
 * @param lastError the latest failure, which may have passed
 * @param binlogHeadroomMillis for how long, at least, the server's retention keeps the binlog that the checkpoint
 *     needs; {@link Long#MAX_VALUE} if the server purges nothing by age, and -1 where unknown
 * @param failingEvents the events on which the route is stuck. Where it is not known which event of an exchange is at
 *     fault, these are the first hundred candidates
 * @param needsRepair the tables, as {@code database.table}, whose rows in the target may differ from the source's
 * @param adjusted values that {@code onUnfitValue=adjust} has changed since the route started
 * @param behind for each table in {@code needsRepair}, why it is there
 */
public record CaptureStatus(
        String name,
        Phase phase,
        boolean ready,
        boolean caughtUp,
        @Nullable String currentPosition,
        long currentTime,
        @Nullable String checkpointPosition,
        long checkpointTime,
        @Nullable String gtidSet,
        long lagMillis,
        List<TableProgress> tables,
        Map<String, Long> counts,
        long retries,
        long skipped,
        long reconnects,
        @Nullable String lastError,
        long binlogHeadroomMillis,
        List<FailingEvent> failingEvents,
        List<String> needsRepair,
        long adjusted,
        List<TableBehind> behind)
        implements Serializable {

    /** A status that gives no causes for {@code needsRepair}. */
    public CaptureStatus(
            String name,
            Phase phase,
            boolean ready,
            boolean caughtUp,
            @Nullable String currentPosition,
            long currentTime,
            @Nullable String checkpointPosition,
            long checkpointTime,
            @Nullable String gtidSet,
            long lagMillis,
            List<TableProgress> tables,
            Map<String, Long> counts,
            long retries,
            long skipped,
            long reconnects,
            @Nullable String lastError,
            long binlogHeadroomMillis,
            List<FailingEvent> failingEvents,
            List<String> needsRepair,
            long adjusted) {
        this(
                name,
                phase,
                ready,
                caughtUp,
                currentPosition,
                currentTime,
                checkpointPosition,
                checkpointTime,
                gtidSet,
                lagMillis,
                tables,
                counts,
                retries,
                skipped,
                reconnects,
                lastError,
                binlogHeadroomMillis,
                failingEvents,
                needsRepair,
                adjusted,
                List.of());
    }

    /** This status as one line of JSON in ASCII, with the names of its fields. */
    public String toJson() {
        return StatusJson.write(this);
    }

    /**
     * Reads what {@link #toJson} has written.
     *
     * @throws IllegalArgumentException if the text is no status
     */
    public static CaptureStatus fromJson(String json) {
        return StatusJson.read(json);
    }

    /**
     * A table whose rows in the target may differ from the source's.
     *
     * @param table as {@code database.table}
     * @param since since when it is known to lack a change, which counts as replication lag; 0 if it was skipped or a copy was requested
     */
    public record TableBehind(String table, String cause, long since) implements Serializable {}

    /** What a capture is doing. */
    public enum Phase {
        /** Not running in this Camel context: its route is stopped, or another machine leads. */
        STANDBY,
        /** Copying tables. */
        SNAPSHOT,
        /** Following the binlog, with no table left to copy. */
        STREAMING,
        /** Trying to get the source back or, with {@code waitForSource}, waiting for it. */
        RECONNECTING,
        /** Its route is suspended. */
        SUSPENDED,
        /** Stopped by the failure in {@link CaptureStatus#lastError()}. */
        FAILED
    }

    /**
     * The copy of one table.
     *
     * @param rows the rows delivered, including those before a restart
     * @param estimatedRows the server's estimate of the table's rows
     * @param chunks how many chunks the table has been cut into so far
     * @param indexesBuilt how many of {@code indexes} the target's table has
     * @param indexes while a target builds the table's indexes after its last row, how many it needs beside its key; otherwise 0
     */
    public record TableProgress(
            String database,
            String table,
            long rows,
            long estimatedRows,
            int chunksDone,
            int chunks,
            boolean done,
            int indexesBuilt,
            int indexes)
            implements Serializable {
        /** The progress of a table that waits for no index. */
        public TableProgress(
                String database,
                String table,
                long rows,
                long estimatedRows,
                int chunksDone,
                int chunks,
                boolean done) {
            this(database, table, rows, estimatedRows, chunksDone, chunks, done, 0, 0);
        }
    }

    /**
     * An event that the route has failed, or that is in an exchange which it has failed.
     *
     * @param id the body for {@code action=skip}
     * @param key such as {@code region=eu, id=7}, with binary values in hex; null if the event has none
     */
    public record FailingEvent(
            String id,
            String operation,
            @Nullable String database,
            @Nullable String table,
            @Nullable String key) implements Serializable {}
}
