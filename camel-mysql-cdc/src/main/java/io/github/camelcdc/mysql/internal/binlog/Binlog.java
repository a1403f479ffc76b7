package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.GtidSet;
import io.github.camelcdc.mysql.internal.binlog.position.GtidTrail;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpFaults;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds positions in one server's binlog and opens streams from them.
 *
 * <p>A stream always reads by file and offset; GTIDs only serve to find the offset. Finding a position makes a
 * short binlog connection, and one thread at a time may do so.
 */
public final class Binlog implements AutoCloseable {
    private final Source source;
    private final Server server;
    private final Charsets charsets;
    private final Executor readerThreads;
    private final DumpSlot dumps;
    private final GtidLocator locator;
    private final Set<BinlogStream> streams = ConcurrentHashMap.newKeySet();

    /** Each stream occupies one of the reader threads until it is closed. */
    public Binlog(Source source, Charsets charsets, Executor readerThreads) {
        this.source = source;
        this.server = source.server();
        this.charsets = charsets;
        this.readerThreads = readerThreads;
        this.dumps = new DumpSlot(source);
        this.locator = new GtidLocator(source, dumps);
    }

    /** Where the log ends. That may be behind a transaction that readers cannot see yet. */
    public static Offset end(Connection connection, Dialect dialect) throws SQLException {
        return only(
                Sql.list(connection, dialect.binlogStatusQuery(), row -> new Offset(row.getString(1), row.getLong(2))));
    }

    /** Where the log ends after a page. It is asked past the driver where it can be, whose result set costs a tenth of a page. */
    public static Offset fence(Source source, Connection connection) throws SQLException {
        Dialect dialect = source.server().dialect();
        QueryChannel channel = source.channelOf(connection);
        if (channel == null) {
            return end(connection, dialect);
        }
        List<Offset> ends = new ArrayList<>(1);
        for (List<String> row : channel.show(dialect.binlogStatusQuery())) {
            try {
                ends.add(new Offset(row.get(0), Long.parseLong(row.size() < 2 ? "" : row.get(1))));
            } catch (NumberFormatException e) {
                throw new SQLException(
                        new UnavailableException("The binlog's status is damaged: it has no position", e));
            }
        }
        return only(ends);
    }

    private static Offset only(List<Offset> ends) throws SQLException {
        if (ends.isEmpty()) {
            // The checks at the next connect tell a failover from a wrong setting.
            throw new SQLException(
                    new UnavailableException("The server is not writing a binlog; log_bin must be ON", null));
        }
        return ends.get(0);
    }

    /** Asks on a pooled connection. */
    public static Offset end(Source source) {
        return source.query(connection -> end(connection, source.server().dialect()));
    }

    /** Where the oldest file starts. */
    public static Offset start(Source source) {
        return BinlogFiles.list(source).start();
    }

    /** The time on the server's clock, by which commits are dated and files purged, in epoch milliseconds. */
    public static long clock(Source source) {
        return source.query(connection ->
                Sql.one(connection, "SELECT FLOOR(UNIX_TIMESTAMP(NOW(3)) * 1000)", row -> row.getLong(1)));
    }

    /** A boundary at or just before the end of the log, and behind all that was committed before the call. */
    public Position now() {
        Offset end = new DumpFaults(source).status(connection -> end(connection, server.dialect()));
        StartupChecks.numbered(end.file());
        if (server.gtids() && !server.dialect().mariaDb()) {
            // The end is ahead of gtid_executed while a commit is under way, so the two do not make a pair.
            return locator.locate(locator.executed(), 0);
        }
        long created = createdAt(end.file());
        GtidTrail gtids = server.gtids() ? new GtidTrail(locator.mariaDbGtidsAt(end)) : null;
        return new Position(end, 0, server.identity(), created, gtids, GtidSet.EMPTY, Map.of());
    }

    /**
     * The position of {@code file:offset}, rounded down to the start of its transaction; that after a GTID set; or that
     * before the first transaction which was committed at or after an instant.
     */
    public Position parse(String startPosition) {
        String text = startPosition.strip();
        BinlogFiles files = BinlogFiles.list(source);
        StartInstant instant = StartInstant.parse(text);
        if (instant != null) {
            instant.requireWithin(createdAt(files.start().file()), clock(source), address());
            return boundaryAt(instant, files);
        }
        if (Offset.isOffset(text)) {
            Offset offset = Offset.parse(text);
            if (offset.offset() > files.lengthOf(offset.file())) {
                throw new CaptureException("startPosition " + offset + " is not in the binlog of " + address()
                        + ", which runs from " + files);
            }
            return boundaryAt(offset);
        }
        GtidSet gtids;
        try {
            gtids = GtidSet.parse(text);
        } catch (CaptureException e) {
            throw new CaptureException(
                    "startPosition must be file:offset, such as binlog.000012:157, an instant, such as "
                            + StartInstant.EXAMPLE + ", or a GTID set. " + e.getMessage(),
                    e);
        }
        if (!server.gtids()) {
            throw new CaptureException("startPosition is a GTID set, but gtid_mode is not ON on " + address()
                    + ". Give file:offset, or an instant such as " + StartInstant.EXAMPLE);
        }
        if (locator.relationTo(gtids) != GtidLocator.Relation.HAS_ALL) {
            throw new CaptureException("startPosition '" + gtids + "' names transactions that " + address()
                    + " does not have. If it is meant as a date, add a time and a zone, as in " + StartInstant.EXAMPLE);
        }
        return locator.locate(gtids, 0);
    }

    /**
     * The stored position as it applies to this server.
     *
     * @throws BinlogGoneException if what follows the position has been purged, or the log reset
     * @throws UnavailableException if this is another server that has yet to catch up
     */
    public Position resume(Position stored) {
        BinlogFiles files = BinlogFiles.list(source);
        if (!stored.server().equals(server.identity())) {
            return translate(stored);
        }
        Offset offset = stored.offset();
        if (offset.offset() <= files.lengthOf(offset.file())) {
            PositionTracker.requireSameFile(stored, offset.file(), createdAt(offset.file()));
            return stored;
        }
        GtidTrail gtids = stored.gtids();
        boolean purged = files.startAfter(offset) && !hasForgotten(gtids, files);
        if (purged
                && gtids != null
                && server.gtids()
                && locator.relationTo(gtids.toSet()) == GtidLocator.Relation.HAS_ALL) {
            // The server refuses if the purged files held a transaction outside the set.
            return locator.locate(gtids.toSet(), stored.timestamp());
        }
        throw new BinlogGoneException("The binlog of " + address() + " runs from " + files + ", so the position "
                + offset + " has been " + (purged ? "purged" : "lost in a reset or a crash"));
    }

    /**
     * Connects a stream.
     *
     * @param from a position from this class, or the end of one of this server's transactions
     * @param wanted whose rows to keep; asked on the polling thread, and its answers are remembered
     */
    public BinlogStream open(Position from, Predicate<TableId> wanted) {
        return connect(new BinlogStream(source, charsets, readerThreads, from, wanted, BinlogStream.Role.REPLICA));
    }

    /**
     * Connects a stream that gives statements but no rows, and that displaces no other stream. The caller reads it only
     * up to an offset that the log is known to have reached, because waiting at the end costs a reconnect each time.
     */
    public BinlogStream lookAhead(Position from) {
        return connect(
                new BinlogStream(source, charsets, readerThreads, from, table -> false, BinlogStream.Role.LOOK_AHEAD));
    }

    private BinlogStream connect(BinlogStream stream) {
        streams.removeIf(BinlogStream::isClosed);
        streams.add(stream);
        dumps.requireOpen();
        stream.start();
        return stream;
    }

    /** Ends every binlog connection that is open or being made, from any thread. */
    @Override
    public void close() {
        dumps.close();
        streams.forEach(BinlogStream::close);
    }

    /** A reset to a higher file number looks like a purge, except that it leaves no GTIDs before the first file. */
    private boolean hasForgotten(@Nullable GtidTrail delivered, BinlogFiles files) {
        if (delivered == null || !server.gtids() || delivered.toSet().isEmpty()) {
            return false;
        }
        return (server.dialect().mariaDb() ? locator.mariaDbGtidsAt(files.start()) : locator.purged()).isEmpty();
    }

    private Position translate(Position stored) {
        String finding = "The position " + stored + " belongs to server " + stored.server() + ", but " + address()
                + " is server " + server.identity();
        String wayOut = ". Connect to the first server, or remove the checkpoint to copy the tables again";
        GtidTrail trail = stored.gtids();
        GtidSet gtids = trail == null ? GtidSet.EMPTY : trail.toSet();
        if (gtids.isEmpty() || !server.gtids()) {
            throw new CaptureException(
                    finding + ", and without GTIDs on both a position cannot be carried over" + wayOut);
        }
        return switch (locator.relationTo(gtids)) {
            case HAS_ALL -> locator.locate(gtids, stored.timestamp());
            case LACKS_SOME ->
                throw new UnavailableException(
                        finding + ", which lacks some of the transactions already delivered (" + gtids
                                + ") and may still be catching up" + wayOut,
                        null);
            case UNRELATED ->
                throw new CaptureException(finding + ", which is unrelated: it has none of " + gtids + wayOut);
        };
    }

    private long createdAt(String file) {
        try (Dump dump = dumps.next()) {
            dump.scan(new Offset(file, Dump.FIRST_OFFSET));
            for (Event event = dump.next(); event != null; event = dump.next()) {
                if (event.type() == Event.FORMAT_DESCRIPTION) {
                    return event.seconds() * 1000;
                }
            }
        }
        throw Dump.ended();
    }

    /** Only reading from the top of the file tells where its transactions start, and which came before. */
    private Position boundaryAt(Offset target) {
        Offset first = new Offset(target.file(), Dump.FIRST_OFFSET);
        PositionTracker tracker = trackerAt(first);
        try (Dump dump = dumps.next();
                Assembler assembler = new Assembler(table -> false)) {
            dump.scan(first);
            long reached = 0;
            for (Event event = dump.next(); event != null; event = dump.next()) {
                boolean inFile = event.file().equals(target.file());
                if (reached > 0 && (!inFile || (event.end() > target.offset() && !event.isPreamble()))) {
                    return tracker.position();
                }
                Group group = assembler.accept(event);
                if (group instanceof Group.Work work) {
                    work.spool().close();
                }
                if (group != null) {
                    tracker.advance(group);
                }
                reached = inFile ? event.end() : 0;
            }
            if (reached == 0 || reached < target.offset()) {
                throw Dump.ended();
            }
            return tracker.position();
        }
    }

    /** Reads only from the file that a search by the files' first events has found, and only up to the instant. */
    private Position boundaryAt(StartInstant instant, BinlogFiles files) {
        Offset first = new Offset(instant.firstFileToRead(files.ends(), this::createdAt), Dump.FIRST_OFFSET);
        PositionTracker tracker = trackerAt(first);
        try (Dump dump = dumps.next();
                Assembler assembler = new Assembler(table -> false)) {
            dump.scan(first);
            for (Event event = dump.next(); event != null; event = dump.next()) {
                Group group = assembler.accept(event);
                if (group instanceof Group.Work work) {
                    work.spool().close();
                    if (instant.isReachedBy(work.timestamp())) {
                        return tracker.position();
                    }
                }
                if (group != null) {
                    tracker.advance(group);
                }
            }
        }
        // Nothing has been committed since the instant, unless the server broke the dump off.
        if (tracker.position().offset().fileNumber() < files.end().fileNumber()) {
            throw Dump.ended();
        }
        return tracker.position();
    }

    private PositionTracker trackerAt(Offset fileStart) {
        // A file's own list leaves out what a restored backup declared as purged.
        GtidTrail purged = server.gtids() && !server.dialect().mariaDb() ? new GtidTrail(locator.purged()) : null;
        return new PositionTracker(
                new Position(fileStart, 0, server.identity(), 0, purged, GtidSet.EMPTY, Map.of()), server);
    }

    private String address() {
        return source.settings().address();
    }
}
