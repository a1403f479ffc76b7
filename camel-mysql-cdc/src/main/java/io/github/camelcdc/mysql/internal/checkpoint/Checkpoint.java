package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a capture needs to resume after a stop or a crash.
 *
 * @param position the end of the last transaction that the route has finished
 * @param partial how much of the next transaction the route has finished, or null if none of it
 * @param selection the text of the options that chose the tables, from which the next start sees whether they have
 *     changed
 * @param definitions the table definitions at the position
 * @param copies the tables whose copy is unfinished; every other table is fully copied
 * @param snapshotOpen whether the SNAPSHOT_COMPLETED event still has to be delivered
 * @param clean whether this was written at a clean stop, so that the route has seen no event beyond it
 * @param rowFilters the value of that option when the route got its rows; empty if it was not set
 * @param skips the skipped events and rows, by a digest of each. They are added when the checkpoint is stored
 */
public record Checkpoint(
        Position position,
        @Nullable Partial partial,
        String selection,
        Definitions definitions,
        List<Copy> copies,
        boolean snapshotOpen,
        boolean clean,
        String rowFilters,
        Map<String, Skip> skips) {

    /** A checkpoint between two transactions, with nothing left to copy. */
    public static Checkpoint of(Position position, String selection, Definitions definitions, String rowFilters) {
        return new Checkpoint(position, null, selection, definitions, List.of(), false, true, rowFilters, Map.of());
    }

    public Schema schema() {
        return definitions.schema();
    }

    public Set<TableId> shadows() {
        return definitions.shadows();
    }

    public Map<ColumnId, Set<ColumnId>> formerNames() {
        return definitions.formerNames();
    }

    /** The copies in their order, as a new map that the caller may change. */
    public Map<TableId, Copy> copiesByTable() {
        Map<TableId, Copy> byTable = new LinkedHashMap<>();
        copies.forEach(copy -> byTable.put(copy.table(), copy));
        return byTable;
    }

    public Checkpoint at(Position other, @Nullable Partial otherPartial) {
        return new Checkpoint(
                other, otherPartial, selection, definitions, copies, snapshotOpen, clean, rowFilters, Map.of());
    }

    public Checkpoint withSkips(Map<String, Skip> others) {
        return new Checkpoint(
                position, partial, selection, definitions, copies, snapshotOpen, clean, rowFilters, others);
    }

    /** Returns a checkpoint to start from, in which these tables are left to copy. */
    public Checkpoint withCopies(List<Copy> left) {
        return new Checkpoint(
                position,
                partial,
                selection,
                definitions,
                left,
                snapshotOpen || left.stream().anyMatch(copy -> !copy.isRefresh()),
                true,
                rowFilters,
                Map.of());
    }

    /**
     * How much of a transaction the route has finished.
     *
     * @param transaction the transaction's GTID, or its {@code file:offset} if it has none
     * @param timestamp its commit time in epoch milliseconds
     * @param statements how many of its statements are finished
     * @param changes how many of its changes are finished, for each table
     */
    public record Partial(
            String transaction, Offset offset, long timestamp, int statements, Map<TableId, Long> changes) {}

    /**
     * The remaining work of one table's copy or refresh.
     *
     * @param recovering whether the route may already hold rows from the remaining chunks, because of a crash
     * @param truncateFirst whether a TRUNCATE event must be delivered before the next row
     * @param planned whether the table has been split into chunks
     * @param rows how many rows have been copied so far
     * @param nextChunk the number that the next new chunk gets
     * @param refresh null for a copy. For a refresh, which delivers rows that the route already has, the condition that
     *     selects those rows, or an empty text for all rows
     * @param queuedRefreshes the conditions of further refreshes, which run one by one after this work has ended
     * @param rebuild why this refresh is a pass of a rebuild, or null if it is not one
     * @param nextRebuild why a pass of a rebuild must follow this work, or null if none is needed
     */
    public record Copy(
            TableId table,
            boolean recovering,
            boolean truncateFirst,
            boolean planned,
            long rows,
            int nextChunk,
            List<Chunk> chunks,
            @Nullable String refresh,
            List<String> queuedRefreshes,
            @Nullable Rebuild rebuild,
            @Nullable Rebuild nextRebuild) {

        /** Creates an ordinary copy, with no refresh queued behind it. */
        public Copy(
                TableId table,
                boolean recovering,
                boolean truncateFirst,
                boolean planned,
                long rows,
                int nextChunk,
                List<Chunk> chunks) {
            this(table, recovering, truncateFirst, planned, rows, nextChunk, chunks, null, List.of(), null, null);
        }

        /** A table's first copy, not yet begun. */
        public static Copy first(TableId table) {
            return new Copy(table, false, false, false, 0, 0, List.of());
        }

        /** A copy, not yet begun, of a table whose rows the sink may hold. It starts with a TRUNCATE. */
        public static Copy again(TableId table) {
            return new Copy(table, false, true, false, 0, 0, List.of());
        }

        public static Copy unstartedRefresh(TableId table, String condition) {
            return new Copy(table, false, false, false, 0, 0, List.of(), condition, List.of(), null, null);
        }

        public boolean isRefresh() {
            return refresh != null;
        }

        /**
         * Returns the same work, to be done again from its beginning. A restarted copy begins with a TRUNCATE, and
         * drops the queued refreshes because it delivers every row anyway.
         */
        public Copy restarted() {
            return refresh == null
                    ? again(table)
                    : unstartedRefresh(table, refresh)
                            .withRefreshes(refresh, queuedRefreshes)
                            .withRebuilds(rebuild, nextRebuild);
        }

        public Copy withRefreshes(@Nullable String running, List<String> queued) {
            return new Copy(
                    table,
                    recovering,
                    truncateFirst,
                    planned,
                    rows,
                    nextChunk,
                    chunks,
                    running,
                    List.copyOf(queued),
                    rebuild,
                    nextRebuild);
        }

        public Copy withRebuilds(@Nullable Rebuild running, @Nullable Rebuild next) {
            return new Copy(
                    table,
                    recovering,
                    truncateFirst,
                    planned,
                    rows,
                    nextChunk,
                    chunks,
                    refresh,
                    queuedRefreshes,
                    running,
                    next);
        }

        public Copy thenRefresh(String condition) {
            return withRefreshes(
                    refresh,
                    Stream.concat(queuedRefreshes.stream(), Stream.of(condition))
                            .distinct()
                            .toList());
        }
    }

    /**
     * A key range that is still to be copied. A null bound is open.
     *
     * @param partitionId the partition's number in row events, or -1 for the whole table
     * @param after the parts of the key that is the lower bound, exclusive
     * @param upTo the parts of the key that is the upper bound, inclusive
     */
    public record Chunk(
            int number,
            int partitionId,
            @Nullable String partition,
            @Nullable List<String> after,
            @Nullable List<String> upTo) {}
}
