package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.source.CaptureException;
import io.github.camelcdc.mysql.internal.value.Bytes;

/**
 * An event's body, without header and checksum, and its place in the log.
 *
 * @param seconds the header's timestamp
 * @param start equal to the end for an event that the server made up for this connection
 */
@SuppressWarnings("ArrayRecordComponent")
record Event(int type, int flags, long seconds, long serverId, byte[] data, String file, long start, long end) {
    static final int HEADER_LENGTH = 19;
    /** A row can be as large as the largest packet, and an update holds it twice. */
    static final long LONGEST = Integer.MAX_VALUE - 64;

    static final int FLAG_ARTIFICIAL = 0x20;
    static final int FLAG_IGNORABLE = 0x80;

    static final int QUERY = 2;
    static final int STOP = 3;
    static final int ROTATE = 4;
    static final int INTVAR = 5;
    static final int APPEND_BLOCK = 9;
    static final int DELETE_FILE = 11;
    static final int RAND = 13;
    static final int USER_VAR = 14;
    static final int FORMAT_DESCRIPTION = 15;
    static final int XID = 16;
    static final int BEGIN_LOAD_QUERY = 17;
    static final int EXECUTE_LOAD_QUERY = 18;
    static final int TABLE_MAP = 19;
    static final int WRITE_ROWS_V1 = 23;
    static final int UPDATE_ROWS_V1 = 24;
    static final int DELETE_ROWS_V1 = 25;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int ROWS_QUERY = 29;
    static final int WRITE_ROWS = 30;
    static final int UPDATE_ROWS = 31;
    static final int DELETE_ROWS = 32;
    static final int GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    static final int PREVIOUS_GTIDS = 35;
    static final int TRANSACTION_CONTEXT = 36;
    static final int VIEW_CHANGE = 37;
    static final int XA_PREPARE = 38;
    static final int PARTIAL_UPDATE_ROWS = 39;
    static final int PAYLOAD = 40;
    static final int TAGGED_GTID = 42;

    static final int MARIADB_ANNOTATE_ROWS = 160;
    static final int MARIADB_CHECKPOINT = 161;
    static final int MARIADB_GTID = 162;
    static final int MARIADB_GTID_LIST = 163;
    static final int MARIADB_START_ENCRYPTION = 164;
    static final int COMPRESSED_QUERY = 165;
    static final int COMPRESSED_WRITE_ROWS_V1 = 166;
    static final int COMPRESSED_UPDATE_ROWS_V1 = 167;
    static final int COMPRESSED_DELETE_ROWS_V1 = 168;
    static final int COMPRESSED_WRITE_ROWS = 169;
    static final int COMPRESSED_UPDATE_ROWS = 170;
    static final int COMPRESSED_DELETE_ROWS = 171;

    /** Not the server's: a leading piece of a large payload, whose last piece has the type {@link #PAYLOAD}. */
    static final int PAYLOAD_PIECE = 256;

    Bytes body() {
        return new Bytes(data);
    }

    Offset startOffset() {
        return new Offset(file, start);
    }

    Offset endOffset() {
        return new Offset(file, end);
    }

    /** About how much heap it takes. */
    long weight() {
        return data.length + 100L;
    }

    boolean opensGroup() {
        return type == GTID || type == ANONYMOUS_GTID || type == TAGGED_GTID || type == MARIADB_GTID;
    }

    /** Whether it is one of the events that head every file. */
    boolean isPreamble() {
        return type == FORMAT_DESCRIPTION
                || type == PREVIOUS_GTIDS
                || type == MARIADB_GTID_LIST
                || type == MARIADB_START_ENCRYPTION;
    }

    /** Names a type that is not supported. */
    static String describe(int type) {
        String name = switch (type) {
            case 1 -> "a start event of MySQL 4";
            case 6, 8, 10, 12 -> "a LOAD DATA event of MySQL 4";
            case 20, 21, 22 -> "a row event of an early MySQL 5.1";
            default -> "an unknown event";
        };
        return name + " (type " + type + ")";
    }

    CaptureException damaged(String finding) {
        return damaged(startOffset(), finding);
    }

    static CaptureException damaged(Offset where, String finding) {
        return new CaptureException("The binlog event at " + where + " is damaged: " + finding
                + ". If mysqlbinlog cannot read it either, remove the checkpoint to copy the tables again");
    }
}
