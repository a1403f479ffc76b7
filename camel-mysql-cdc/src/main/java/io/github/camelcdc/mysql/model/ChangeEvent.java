package io.github.camelcdc.mysql.model;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One event of a batch.
 *
 * @param operation READ, INSERT, UPDATE, DELETE, TRUNCATE, DDL, TABLE_COPIED or SNAPSHOT_COMPLETED
 * @param database null on SNAPSHOT_COMPLETED
 * @param table null on SNAPSHOT_COMPLETED
 * @param key the key columns; null for a table without a key and for events without a row
 * @param before the row before an UPDATE or DELETE
 * @param after the row of a READ, or after an INSERT or UPDATE
 * @param statement the text of a DDL event
 * @param chunk on READ, the chunk's number within its table
 * @param position {@code file:offset} of the change, or at which a READ is true
 * @param gtid the transaction's GTID, where there is one
 * @param eventId unique, and the same when a change is replayed
 * @param timestamp the commit time, or when the row was read, in milliseconds since the epoch
 * @param transactionId on a change, names its transaction, with or without GTIDs
 */
public record ChangeEvent(
        String operation,
        @Nullable String database,
        @Nullable String table,
        @Nullable Map<String, Object> key,
        @Nullable Map<String, Object> before,
        @Nullable Map<String, Object> after,
        @Nullable String statement,
        @Nullable Integer chunk,
        String position,
        @Nullable String gtid,
        String eventId,
        long timestamp,
        @Nullable String transactionId)
        implements Serializable {
    /** An event that names no transaction. */
    public ChangeEvent(
            String operation,
            @Nullable String database,
            @Nullable String table,
            @Nullable Map<String, Object> key,
            @Nullable Map<String, Object> before,
            @Nullable Map<String, Object> after,
            @Nullable String statement,
            @Nullable Integer chunk,
            String position,
            @Nullable String gtid,
            String eventId,
            long timestamp) {
        this(
                operation, database, table, key, before, after, statement, chunk, position, gtid, eventId, timestamp,
                null);
    }
}
