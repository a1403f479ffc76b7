package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpFaults;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.binlog.wire.UnreadableBinlogException;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that the binlog has been reset under a connected stream.
 *
 * <p>The server does not say so. Its dump thread keeps the deleted file open and sends heartbeats. When the new log has
 * passed the old offset, MySQL reports a read error and MariaDB hangs up. If the new log rotates first, the dump thread
 * can go on in the new log as if nothing had happened.
 *
 * <p>Two cheap queries raise a suspicion: where the log ends, and how many RESET statements the server has run. That
 * count includes RESET REPLICA, so it proves nothing. The proof takes a binlog connection: the stream's file must still
 * have its creation time and, because that has only whole seconds, the last event that the stream completed.
 *
 * <p>The polling thread calls everything but {@link #verifiedEnd}, which any thread may call.
 */
final class ResetDetector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ResetDetector.class);
    private static final long IDLE_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Source source;
    private final DumpSlot dumps;
    private volatile Place place;
    private volatile long resetsAtStart;
    private volatile long resetsCleared;
    private long lastIdleCheck = System.nanoTime() - IDLE_CHECK_NANOS;

    /** How far the stream has come, with the last event that it completed in that file, if one is known. */
    private record Place(Position position, @Nullable Fingerprint lastEvent) {}

    /** Tells an event from another at the same offset. A commit holds a number that the running server never reuses. */
    private record Fingerprint(Offset start, int type, long seconds, int hash) {
        static Fingerprint of(Event lastPiece) {
            return new Fingerprint(
                    lastPiece.startOffset(), lastPiece.type(), lastPiece.seconds(), Arrays.hashCode(lastPiece.data()));
        }
    }

    ResetDetector(Source source, Position from) {
        this.source = source;
        this.dumps = new DumpSlot(source);
        this.place = new Place(from, null);
    }

    /** Records what later checks compare with. Call it before the stream connects. */
    void start() {
        resetsAtStart = countResets();
        resetsCleared = resetsAtStart;
        Position from = place.position();
        long now = source.query(connection -> Sql.one(connection, "SELECT UNIX_TIMESTAMP()", row -> row.getLong(1)));
        if (from.fileCreated() == now * 1000) {
            // A reset in this very second would give the new file the same creation time.
            place = new Place(from, lastEventBefore(from.offset()));
        }
    }

    /** Follows the stream past a transaction that ended with this event. */
    void passedTransaction(Position position, Event lastEvent) {
        place = new Place(position, Fingerprint.of(lastEvent));
    }

    /** Follows the stream past what lies between transactions, such as the start of a file. */
    void passedOther(Position position) {
        Place last = place;
        boolean sameFile =
                last.position().offset().file().equals(position.offset().file());
        place = new Place(position, sameFile ? last.lastEvent() : null);
    }

    /** Where the log ends, provided that it is still the log that the stream reads. */
    Offset verifiedEnd() {
        return verifiedEnd(place);
    }

    /** Checks a stream that gets only heartbeats. A check that cannot be made is left to the next heartbeat. */
    void checkIdle() {
        if (System.nanoTime() - lastIdleCheck < IDLE_CHECK_NANOS) {
            return;
        }
        lastIdleCheck = System.nanoTime();
        ignoringOtherFaults(() -> {
            Place last = place;
            boolean behind = last.position().offset().isBefore(verifiedEnd(last));
            if (behind && resetsCleared != resetsAtStart) {
                // The server counts a reset when it begins, so an earlier proof may have come too soon.
                requireSameLog(last);
            }
        });
    }

    /** Checks that a file which the server has begun to send belongs to the same log as the stream's file. */
    void checkFileStart(Offset next) {
        Place last = place;
        Offset offset = last.position().offset();
        if (next.file().equals(offset.file()) || countResets() == resetsAtStart) {
            return;
        }
        if (next.fileNumber() != offset.fileNumber() + 1) {
            throw gone(last, "the server went on with " + next.file());
        }
        requireSameLog(last);
    }

    /** Checks whether a reset is why the server hung up. */
    void checkHangUp() {
        ignoringOtherFaults(() -> {
            if (countResets() != resetsAtStart) {
                requireSameLog(place);
            }
        });
    }

    /** Checks whether a reset is why the server could not read its file. */
    void checkReadError(UnreadableBinlogException error) {
        if (countResets() != resetsAtStart) {
            throw gone(place, error.getMessage());
        }
    }

    @Override
    public void close() {
        dumps.close();
    }

    /** The count is read after the end, so an end that belongs to a new log always comes with a new count. */
    private Offset verifiedEnd(Place last) {
        Offset end = new DumpFaults(source)
                .status(connection -> Binlog.end(connection, source.server().dialect()));
        if (end.isBefore(last.position().offset())) {
            throw gone(last, "it now ends at " + end);
        }
        long resets = countResets();
        if (resets != resetsCleared) {
            requireSameLog(last);
            resetsCleared = resets;
        }
        return end;
    }

    /** It is synchronized because there is one connection for the proof at a time. */
    private synchronized void requireSameLog(Place last) {
        Offset offset = last.position().offset();
        try (Dump dump = dumps.next()) {
            Fingerprint expected = last.lastEvent();
            dump.scan(expected == null ? new Offset(offset.file(), Dump.FIRST_OFFSET) : expected.start());
            Event event = nextLastPiece(dump);
            while (event != null && event.type() != Event.FORMAT_DESCRIPTION) {
                event = nextLastPiece(dump);
            }
            if (event == null) {
                throw Dump.ended();
            }
            PositionTracker.requireSameFile(last.position(), offset.file(), event.seconds() * 1000);
            if (expected != null && !isNext(dump, expected)) {
                throw gone(last, "the event at " + expected.start() + " is no longer there");
            }
        } catch (BinlogGoneException e) {
            // A file that the dump thread has finished may have been purged. If it has not, the thread reports that.
            if (!BinlogFiles.list(source).startAfter(offset)) {
                throw e;
            }
        }
    }

    private boolean isNext(Dump dump, Fingerprint expected) {
        try {
            Event event = nextLastPiece(dump);
            while (event != null && event.start() == event.end()) {
                event = nextLastPiece(dump); // The server made that one up for this connection.
            }
            if (event == null) {
                countResets(); // This fails if the dump ended because the server is stopping, which proves nothing.
            }
            return event != null && Fingerprint.of(event).equals(expected);
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            LOG.debug("No event starts at {}", expected.start(), e);
            return false;
        }
    }

    /** Reads the file from its top, which is cheap because it is less than a second old. */
    private @Nullable Fingerprint lastEventBefore(Offset offset) {
        Fingerprint last = null;
        try (Dump dump = dumps.next()) {
            dump.scan(new Offset(offset.file(), Dump.FIRST_OFFSET));
            for (Event event = nextLastPiece(dump); event != null; event = nextLastPiece(dump)) {
                if (event.start() == event.end()) {
                    continue;
                }
                if (offset.isBefore(event.endOffset())) {
                    break;
                }
                // MariaDB writes a checkpoint whenever it sees fit, and it says nothing about the file's content.
                if (!event.isPreamble() && event.type() != Event.MARIADB_CHECKPOINT) {
                    last = Fingerprint.of(event);
                }
            }
        }
        return last;
    }

    /** The next event, or the last piece of a large one. It is null at the end of the log. */
    private static @Nullable Event nextLastPiece(Dump dump) {
        Event event = dump.next();
        while (event != null && !event.isLastPiece()) {
            event = dump.next();
        }
        return event;
    }

    private long countResets() {
        return source
                .query(connection -> Sql.list(connection, "SHOW GLOBAL STATUS LIKE 'Com_reset'", row -> row.getLong(2)))
                .stream()
                .findFirst()
                .orElse(0L);
    }

    private static void ignoringOtherFaults(Runnable check) {
        try {
            check.run();
        } catch (BinlogGoneException e) {
            throw e;
        } catch (CaptureException e) {
            LOG.debug("Could not check whether the binlog has been reset", e);
        }
    }

    private BinlogGoneException gone(Place last, @Nullable String finding) {
        return new BinlogGoneException("The binlog of " + source.settings().address()
                + " has been reset while it was being read at " + last.position() + " (" + finding + ")");
    }
}
