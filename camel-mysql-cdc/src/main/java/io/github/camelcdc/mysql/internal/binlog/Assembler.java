package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.TempFile;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.wire.Compression;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Collects binlog events into {@link Group}s, such as one transaction. A group is returned only once its last event has
 * arrived. Used by one thread.
 */
final class Assembler implements AutoCloseable {
    private static final String SAVEPOINT = "SAVEPOINT ";
    private static final String ROLLBACK_TO = "ROLLBACK TO ";
    private static final String XA_COMMIT = "XA COMMIT ";
    private static final String XA_ROLLBACK = "XA ROLLBACK ";
    private static final GtidEvent NO_GTID = new GtidEvent(null, 0, false, false);

    private final TableMaps tables;
    private @Nullable Open open;
    private @Nullable LargeEvent large;
    private @Nullable TempFile payloadPieces;

    /** A transaction whose last event has not arrived yet. */
    private static final class Open {
        final Offset start;
        final GtidEvent head;
        final Spool spool = new Spool();
        boolean begun;
        boolean incident;

        @Nullable
        Savepoints savepoints;

        Open(Event first, GtidEvent head) {
            this.start = first.startOffset();
            this.head = head;
            this.begun = head.begins();
        }
    }

    Assembler(Predicate<TableId> wanted) {
        this.tables = new TableMaps(wanted);
    }

    /** As {@link TableMaps#lastOf}. Any thread may call it. */
    @Nullable
    TableMap lastMapOf(Event rows) {
        return tables.lastOf(rows);
    }

    /** Takes the next event, or the next piece of a large event. Returns the group that it completes, or null. */
    @Nullable
    Group accept(Event piece) {
        if (piece.type() == Event.PAYLOAD) {
            return payload(piece);
        }
        if (piece.isWhole()) {
            return add(piece);
        }
        if (large == null) {
            large = new LargeEvent(piece, tables);
        }
        Event event = large.add(piece);
        if (event == null) {
            return null;
        }
        large = null;
        return add(event);
    }

    private @Nullable Group add(Event event) {
        switch (event.type()) {
            case Event.GTID, Event.ANONYMOUS_GTID, Event.TAGGED_GTID, Event.MARIADB_GTID -> {
                if (open != null) {
                    throw event.damaged("it starts a transaction inside the one at " + open.start);
                }
                tables.trim();
                open = new Open(event, GtidEvent.read(event));
            }
            case Event.TABLE_MAP -> tables.put(event);
            case Event.QUERY, Event.COMPRESSED_QUERY, Event.EXECUTE_LOAD_QUERY -> {
                return query(event);
            }
            case Event.XID -> {
                return end(event, Group.Ending.COMMIT, "");
            }
            case Event.XA_PREPARE -> {
                return prepare(event);
            }
            case Event.INCIDENT -> {
                Open group = open(event);
                group.incident = true;
                return group.begun ? null : end(event, Group.Ending.INCIDENT, "");
            }
            case Event.MARIADB_PARTIAL_ROWS -> RowEvents.refuseFragmentIfWanted(event, tables);
            case Event.FORMAT_DESCRIPTION -> {
                // A transaction never spans binlog files. If one is still open when a new file starts, a server crash
                // cut it short and it was never committed, so drop it.
                close();
                return new Group.FileStart(event.startOffset(), event.endOffset(), event.seconds() * 1000);
            }
            case Event.PREVIOUS_GTIDS, Event.MARIADB_GTID_LIST -> {
                return new Group.PreviousGtids(event.startOffset(), event.endOffset(), GtidEvent.previous(event));
            }
            case Event.ROTATE, Event.STOP, Event.MARIADB_CHECKPOINT, Event.MARIADB_START_ENCRYPTION -> {
                return filler(event);
            }
            case Event.HEARTBEAT,
                    Event.ROWS_QUERY,
                    Event.MARIADB_ANNOTATE_ROWS,
                    Event.INTVAR,
                    Event.RAND,
                    Event.USER_VAR,
                    Event.BEGIN_LOAD_QUERY,
                    Event.APPEND_BLOCK,
                    Event.DELETE_FILE,
                    Event.TRANSACTION_CONTEXT,
                    Event.VIEW_CHANGE -> {
                // Ignored: these events change no data themselves, and only accompany the events that do.
            }
            default -> {
                return rowsOrUnknown(event);
            }
        }
        return null;
    }

    /** Discards the unfinished transaction, if there is one. */
    @Override
    public void close() {
        if (open != null) {
            open.spool.close();
            open = null;
        }
        large = null;
        closePieces();
    }

    private @Nullable Group rowsOrUnknown(Event event) {
        if (RowEvents.kindOf(event.type()) != null) {
            TableMap table = tables.of(event);
            if (table != null) {
                open(event).spool.add(event, table);
            }
            return null;
        }
        if ((event.flags() & Event.FLAG_IGNORABLE) != 0) {
            return filler(event);
        }
        throw new CaptureException("The binlog holds " + Event.describe(event.type()) + " at " + event.startOffset()
                + ", which is not supported and may hold changes. Turn off the server feature that writes it, and"
                + " remove the checkpoint to copy the tables again");
    }

    private @Nullable Group filler(Event event) {
        return open != null || event.start() == event.end()
                ? null
                : new Group.Filler(event.startOffset(), event.endOffset());
    }

    private @Nullable Group query(Event event) {
        Open group = open(event);
        QueryEvent query = new QueryEvent(event);
        if (query.is("BEGIN") || query.startsWith("XA START ")) {
            group.begun = true;
        } else if (query.is("COMMIT")) {
            return end(event, Group.Ending.COMMIT, "");
        } else if (query.is("ROLLBACK") || (group.begun && query.startsWith(XA_ROLLBACK))) {
            group.spool.rollBackTo(0);
            return end(event, Group.Ending.ROLLBACK, "");
        } else if (query.startsWith(XA_COMMIT)) {
            return end(event, Group.Ending.XA_COMMIT, query.after(XA_COMMIT).toUpperCase(Locale.ROOT));
        } else if (query.startsWith(XA_ROLLBACK)) {
            return end(event, Group.Ending.XA_ROLLBACK, query.after(XA_ROLLBACK).toUpperCase(Locale.ROOT));
        } else if (query.startsWith(SAVEPOINT)) {
            if (group.savepoints == null) {
                group.savepoints = new Savepoints();
            }
            group.savepoints.set(query.after(SAVEPOINT), group.spool.size());
        } else if (query.startsWith(ROLLBACK_TO)) {
            Long mark = group.savepoints == null ? null : group.savepoints.find(query.after(ROLLBACK_TO));
            if (mark == null) {
                throw event.damaged("it rolls back to " + query.after(ROLLBACK_TO) + ", which was never set");
            }
            group.spool.rollBackTo(mark);
        } else if (!query.startsWith("XA END ")) {
            if (!group.head.tentative()) {
                group.spool.add(event, null);
            }
            return group.begun ? null : end(event, Group.Ending.STATEMENT, "");
        }
        return null;
    }

    private Group prepare(Event event) {
        Bytes in = event.body();
        if (in.u8() != 0) {
            return end(event, Group.Ending.XA_ONE_PHASE, "");
        }
        long format = in.u32();
        long globalLength = in.u32();
        long branchLength = in.u32();
        HexFormat hex = HexFormat.of().withUpperCase();
        // Spell the xid as the later XA COMMIT or XA ROLLBACK statement will, so that the two can be matched.
        String xid = "X'" + hex.formatHex(in.bytes(globalLength)) + "',X'" + hex.formatHex(in.bytes(branchLength))
                + "'," + format;
        return end(event, Group.Ending.XA_PREPARE, xid);
    }

    /**
     * Unpacks a compressed transaction (a payload event). The pieces of a large payload are collected in a temporary
     * file first, because the checksum is only verified when the last piece arrives.
     */
    private @Nullable Group payload(Event event) {
        InputStream body;
        try {
            if (event.isWhole()) {
                body = new ByteArrayInputStream(event.data());
            } else {
                if (payloadPieces == null) {
                    payloadPieces = new TempFile();
                }
                payloadPieces.out().write(event.data());
                if (!event.isLastPiece()) {
                    return null;
                }
                body = payloadPieces.rewind();
            }
        } catch (IOException e) {
            throw TempFile.fault(e);
        }
        List<Group> completed = new ArrayList<>(1);
        Compression.unpack(event, body, inner -> {
            if (!completed.isEmpty()) {
                throw event.damaged("it goes on after its commit");
            }
            Group group = accept(inner);
            if (group != null) {
                completed.add(group);
            }
        });
        closePieces();
        return completed.isEmpty() ? null : completed.get(0);
    }

    private void closePieces() {
        if (payloadPieces != null) {
            payloadPieces.close();
            payloadPieces = null;
        }
    }

    private Open open(Event event) {
        if (open == null) {
            open = new Open(event, NO_GTID);
        }
        return open;
    }

    private Group end(Event last, Group.Ending ending, String xid) {
        Open group = open(last);
        open = null;
        long millis = group.head.commitMillis();
        return new Group.Work(
                group.start,
                last.endOffset(),
                last.start(),
                group.head.gtid(),
                millis != 0 ? millis : last.seconds() * 1000,
                group.incident ? Group.Ending.INCIDENT : ending,
                xid,
                group.spool);
    }
}
