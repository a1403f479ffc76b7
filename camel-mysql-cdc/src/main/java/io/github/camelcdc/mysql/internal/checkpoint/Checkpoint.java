package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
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
 * @param schema the table definitions at the position
 * @param shadows the tables in the schema that belong to online schema migrations, whose rows are not delivered
 * @param copies the tables whose copy is unfinished; every other table is fully copied
 * @param snapshotOpen whether the SNAPSHOT_COMPLETED event still has to be delivered
 * @param clean whether this was written at a clean stop, so that the route has seen no event beyond it
 * @param formerNames for each renamed column, its earlier names, by which options may still refer to it
 * @param rowFilters the value of that option when the route got its rows; empty if it was not set
 * @param skips the skipped events and rows, by a digest of each. They are added when the checkpoint is stored
 */
public record Checkpoint(
        Position position,
        @Nullable Partial partial,
        String selection,
        Schema schema,
        Set<TableId> shadows,
        List<Copy> copies,
        boolean snapshotOpen,
        boolean clean,
        Map<ColumnId, Set<ColumnId>> formerNames,
        String rowFilters,
        Map<String, Skip> skips) {

    public Checkpoint at(Position other, @Nullable Partial otherPartial) {
        return new Checkpoint(
                other,
                otherPartial,
                selection,
                schema,
                shadows,
                copies,
                snapshotOpen,
                clean,
                formerNames,
                rowFilters,
                Map.of());
    }

    public Checkpoint withSkips(Map<String, Skip> others) {
        return new Checkpoint(
                position,
                partial,
                selection,
                schema,
                shadows,
                copies,
                snapshotOpen,
                clean,
                formerNames,
                rowFilters,
                others);
    }

    /** Returns a checkpoint to start from, in which these tables are left to copy. */
    public Checkpoint withCopies(List<Copy> left) {
        return new Checkpoint(
                position,
                partial,
                selection,
                schema,
                shadows,
                left,
                snapshotOpen || left.stream().anyMatch(copy -> !copy.isRefresh()),
                true,
                formerNames,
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
     * @param rebuild why this refresh is a pass of a rebuild, or null if it is none
     * @param nextRebuild why a pass must follow this work, or null if none must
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
                    ? new Copy(table, false, true, false, 0, 0, List.of())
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
