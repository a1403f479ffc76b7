package io.github.camelcdc.mysql.internal.binlog.position;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A boundary between two transactions in the binlog, with everything that is needed to resume from there on the same
 * server or on another. Immutable.
 *
 * <p>The GTID set holds exactly the transactions that a stream from here will not deliver. Those are all transactions
 * before the offset. After a failover to a server that logged transactions in another order, they also include a few
 * after the offset.
 */
public final class Position {
    private static final String OFFSET = "offset";
    private static final String TIME = "time";
    private static final String SERVER = "server";
    private static final String FILE_CREATED = "fileCreated";
    private static final String GTIDS = "gtids";
    private static final String AHEAD = "gtidsAhead";
    private static final String PREPARED = "xa ";

    private final Offset offset;
    private final long timestamp;
    private final String server;
    private final long fileCreated;
    private final @Nullable GtidTrail gtids;
    private final GtidSet ahead;
    private final Map<String, Offset> prepared;

    public Position(
            Offset offset,
            long timestamp,
            String server,
            long fileCreated,
            @Nullable GtidTrail gtids,
            GtidSet ahead,
            Map<String, Offset> prepared) {
        this.offset = offset;
        this.timestamp = timestamp;
        this.server = server;
        this.fileCreated = fileCreated;
        this.gtids = gtids;
        this.ahead = ahead;
        this.prepared = prepared;
    }

    /** The reverse of {@link #toFields()}. */
    public static Position fromFields(Map<String, String> fields) {
        String offset = fields.get(OFFSET);
        if (offset == null) {
            throw new CaptureException("The position has no '" + OFFSET + "'");
        }
        Map<String, Offset> prepared = new HashMap<>();
        fields.forEach((name, value) -> {
            if (name.startsWith(PREPARED)) {
                prepared.put(name.substring(PREPARED.length()), Offset.parse(value));
            }
        });
        String gtids = fields.get(GTIDS);
        return new Position(
                Offset.parse(offset),
                millis(fields.get(TIME)),
                fields.getOrDefault(SERVER, ""),
                millis(fields.get(FILE_CREATED)),
                gtids == null ? null : new GtidTrail(GtidSet.parse(gtids)),
                GtidSet.parse(fields.getOrDefault(AHEAD, "")),
                prepared);
    }

    public Offset offset() {
        return offset;
    }

    /** The commit time of the last transaction in epoch milliseconds, or 0 if it is not known. */
    public long timestamp() {
        return timestamp;
    }

    /** Returns the GTID set as the server prints it, or null without GTIDs. The text is built anew at each call. */
    public @Nullable String gtidSet() {
        return gtids == null ? null : gtids.toSet().toString();
    }

    /** All of the position's state as readable text, in a stable order. */
    public Map<String, String> toFields() {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put(OFFSET, offset.toString());
        if (timestamp != 0) {
            fields.put(TIME, Instant.ofEpochMilli(timestamp).toString());
        }
        if (!server.isEmpty()) {
            fields.put(SERVER, server);
        }
        if (fileCreated != 0) {
            fields.put(FILE_CREATED, Instant.ofEpochMilli(fileCreated).toString());
        }
        if (gtids != null) {
            fields.put(GTIDS, gtids.toSet().toString());
        }
        if (!ahead.isEmpty()) {
            fields.put(AHEAD, ahead.toString());
        }
        new TreeMap<>(prepared).forEach((xid, start) -> fields.put(PREPARED + xid, start.toString()));
        return fields;
    }

    /** The identity of the server that the offset belongs to. */
    public String server() {
        return server;
    }

    /**
     * When the offset's file was created, in epoch milliseconds, or 0 if unknown. After a binlog reset, this
     * distinguishes the file from a new one with the same name.
     */
    public long fileCreated() {
        return fileCreated;
    }

    @Nullable
    public GtidTrail gtids() {
        return gtids;
    }

    /**
     * After a MariaDB failover: the last delivered transaction of each domain whose delivered transactions go on past
     * the offset.
     */
    public GtidSet ahead() {
        return ahead;
    }

    /** The XA transactions that are prepared but not yet committed or rolled back: the start offset of each, by xid. */
    public Map<String, Offset> prepared() {
        return prepared;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position position
                && offset.equals(position.offset)
                && toFields().equals(position.toFields());
    }

    @Override
    public int hashCode() {
        return offset.hashCode();
    }

    @Override
    public String toString() {
        return offset.toString();
    }

    private static long millis(@Nullable String time) {
        try {
            return time == null ? 0 : Instant.parse(time).toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new CaptureException("'" + time + "' is not a time such as 2025-01-31T12:00:00Z", e);
        }
    }
}
