package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import org.jspecify.annotations.Nullable;

/** What the events of one page, or of one binlog event, have in common. Thread-safe. */
public final class Origin {
    /**
     * A transaction in the binlog.
     *
     * @param id its GTID, or else where it starts
     * @param timestamp its commit time in epoch milliseconds
     */
    public record Commit(String id, @Nullable String gtid, long timestamp) {}

    private final @Nullable TableId table;
    private final Offset offset;
    private final @Nullable Commit commit;
    private final long timestamp;
    private final String position;
    private final String idPrefix;
    private final @Nullable Integer chunk;

    private volatile byte @Nullable [] sourceOfReads;

    private Origin(
            @Nullable TableId table,
            Offset offset,
            @Nullable Commit commit,
            long timestamp,
            String idPrefix,
            @Nullable Integer chunk) {
        this.table = table;
        this.offset = offset;
        this.commit = commit;
        this.timestamp = timestamp;
        this.position = offset.toString();
        this.idPrefix = idPrefix;
        this.chunk = chunk;
    }

    /**
     * An origin whose events have the ids {@code transaction/part/number}. Events with the same {@code part}, such as
     * one table's changes, share a counter.
     */
    public static Origin inBinlog(TableId table, Offset offset, Commit commit, String part) {
        return new Origin(table, offset, commit, commit.timestamp(), commit.id() + '/' + part + '/', null);
    }

    /** An origin of READs, markers and the like, whose events have the ids {@code session/sequence/number}. */
    public static Origin inSession(
            @Nullable TableId table, Offset offset, String session, long sequence, @Nullable Integer chunk) {
        return new Origin(table, offset, null, System.currentTimeMillis(), session + '/' + sequence + '/', chunk);
    }

    /** The origin of one event that a test has built. */
    static Origin simulating(ChangeEvent event, @Nullable TableId table, @Nullable Commit commit) {
        Integer chunk = event.chunk() == null && event.operation().equals("READ") ? (Integer) 0 : event.chunk();
        return new Origin(table, Offset.parse(event.position()), commit, event.timestamp(), event.eventId(), chunk);
    }

    public @Nullable TableId table() {
        return table;
    }

    public Offset offset() {
        return offset;
    }

    /** Null for events that are not in the binlog. */
    public @Nullable Commit commit() {
        return commit;
    }

    public @Nullable String transactionId() {
        return commit == null ? null : commit.id();
    }

    public @Nullable String gtid() {
        return commit == null ? null : commit.gtid();
    }

    public long timestamp() {
        return timestamp;
    }

    public @Nullable Integer chunk() {
        return chunk;
    }

    public String position() {
        return position;
    }

    /** The JSON of the {@code source} field in Debezium's envelope, once one of a page's rows has been written. */
    byte @Nullable [] sourceOfReads() {
        return sourceOfReads;
    }

    void keepSourceOfReads(byte[] json) {
        sourceOfReads = json;
    }

    String idPrefix() {
        return idPrefix;
    }
}
