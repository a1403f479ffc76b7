package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.GtidSet;
import io.github.camelcdc.mysql.internal.binlog.position.GtidTrail;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpFaults;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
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
 * Finds positions in one server's binlog, and opens streams that start at them.
 *
 * <p>A stream always reads by file and offset; GTIDs are only used to find that offset. Finding a position opens a
 * short-lived binlog connection, so only one thread at a time may find positions.
 */
public final class Binlog implements AutoCloseable {
    private final Source source;
    private final Server server;
    private final Charsets charsets;
    private final Executor readerThreads;
    private final DumpSlot dumps;
    private final GtidLocator locator;
    private final Set<BinlogStream> streams = ConcurrentHashMap.newKeySet();

    /** Each stream that is opened occupies one thread of {@code readerThreads} until the stream is closed. */
    public Binlog(Source source, Charsets charsets, Executor readerThreads) {
        this.source = source;
        this.server = source.server();
        this.charsets = charsets;
        this.readerThreads = readerThreads;
        this.dumps = new DumpSlot(source);
        this.locator = new GtidLocator(source, dumps);
    }

    /**
     * Returns the end of the binlog. The last transactions before that offset may not be visible to queries yet,
     * because the server writes a transaction to the binlog before it finishes the commit.
     */
    public static Offset end(Connection connection, Dialect dialect) throws SQLException {
        return only(
                Sql.list(connection, dialect.binlogStatusQuery(), row -> new Offset(row.getString(1), row.getLong(2))));
    }

    /**
     * Returns the end of the binlog, asked just after a page of the copy was read. Where possible the query bypasses
     * the JDBC driver, because building the driver's result set costs a tenth as much as reading a page.
     */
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
            // Treat this as temporary, since it can happen during a failover. If the setting is really wrong, the
            // startup checks report that at the next connect.
            throw new SQLException(
                    new UnavailableException("The server is not writing a binlog; log_bin must be ON", null));
        }
        return ends.get(0);
    }

    /** Returns the end of the binlog, using a connection from the source's pool. */
    public static Offset end(Source source) {
        return source.query(connection -> end(connection, source.server().dialect()));
    }

    /** Returns the start of the oldest binlog file. */
    public static Offset start(Source source) {
        return BinlogFiles.list(source).start();
    }

    /**
     * Returns the server's current time in epoch milliseconds. The server dates commits and purges binlog files by this
     * clock.
     */
    public static long clock(Source source) {
        return source.query(connection ->
                Sql.one(connection, "SELECT FLOOR(UNIX_TIMESTAMP(NOW(3)) * 1000)", row -> row.getLong(1)));
    }

    /**
     * Returns a position at or just before the end of the binlog. Every transaction that was committed before this call
     * comes before the position.
     */
    public Position now() {
        Offset end = new DumpFaults(source).status(connection -> end(connection, server.dialect()));
        StartupChecks.numbered(end.file());
        if (server.gtids() && !server.dialect().mariaDb()) {
            // While a commit is under way, the binlog's end is ahead of gtid_executed, so the two may not match. Look
            // up the offset that belongs to gtid_executed instead.
            return locator.locate(locator.executed(), 0);
        }
        long created = BinlogFiles.createdAt(end.file(), dumps);
        GtidTrail gtids = server.gtids() ? new GtidTrail(locator.mariaDbGtidsAt(end)) : null;
        return new Position(end, 0, server.identity(), created, gtids, GtidSet.EMPTY, Map.of());
    }

    /**
     * Resolves the option {@code startPosition}, which has one of three forms.
     * <ul>
     * <li>{@code file:offset} gives the start of the transaction that contains the offset.
     * <li>A GTID set gives the position after the transactions in the set.
     * <li>An instant gives the position before the first transaction that was committed at or after that instant.
     * </ul>
     */
    public Position parse(String startPosition) {
        return new StartSearch(source, dumps).find(startPosition);
    }

    /**
     * Checks that a checkpoint's position is still in the binlog, and returns the position to resume from. After a
     * failover, the position is translated to the new server by its GTIDs.
     *
     * @throws BinlogGoneException if the events after the position have been purged, or the binlog has been reset
     * @throws UnavailableException if this is another server, and it lacks transactions that were already delivered
     */
    public Position resume(Position stored) {
        BinlogFiles files = BinlogFiles.list(source);
        if (!stored.server().equals(server.identity())) {
            return translate(stored);
        }
        Offset offset = stored.offset();
        if (offset.offset() <= files.lengthOf(offset.file())) {
            PositionTracker.requireSameFile(stored, offset.file(), BinlogFiles.createdAt(offset.file(), dumps));
            return stored;
        }
        GtidTrail gtids = stored.gtids();
        boolean purged = files.allNewerThan(offset) && !lostGtidHistory(gtids, files);
        if (purged
                && gtids != null
                && server.gtids()
                && locator.relationTo(gtids.toSet()) == GtidLocator.Relation.HAS_ALL) {
            // The position's file is purged, but its GTIDs still say where to go on. The server refuses this request if
            // the purged files held a transaction that is not in the set.
            return locator.locate(gtids.toSet(), stored.timestamp());
        }
        throw new BinlogGoneException("The binlog of " + address() + " runs from " + files + ", so the position "
                + offset + " has been " + (purged ? "purged" : "lost in a reset or a crash"));
    }

    /**
     * Opens and connects a stream.
     *
     * @param from a position that this class returned, or the end of a transaction read from this server
     * @param wanted says which tables' rows to keep. It is called on the polling thread, and its answers are cached
     */
    public BinlogStream open(Position from, Predicate<TableId> wanted) {
        return connect(new BinlogStream(source, charsets, readerThreads, from, wanted, BinlogStream.Role.REPLICA));
    }

    /**
     * Opens and connects a stream that returns statements but no rows. It uses server id 0, so the server does not
     * disconnect the capture's main stream. Read it only up to an offset that the binlog is known to have reached: the
     * server hangs up at the end of the binlog, so each wait there costs a reconnect.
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

    /** Closes every binlog connection, also one that is still connecting. Any thread may call this. */
    @Override
    public void close() {
        dumps.close();
        streams.forEach(BinlogStream::close);
    }

    /**
     * Whether the server has no GTIDs from before its oldest binlog file, although we have delivered some. That tells a
     * reset to a higher file number from a purge, which otherwise look the same.
     */
    private boolean lostGtidHistory(@Nullable GtidTrail delivered, BinlogFiles files) {
        if (delivered == null || !server.gtids() || delivered.toSet().isEmpty()) {
            return false;
        }
        return (server.dialect().mariaDb() ? locator.mariaDbGtidsAt(files.start()) : locator.purged()).isEmpty();
    }

    private Position translate(Position stored) {
        String finding = "The position " + stored + " belongs to server " + stored.server() + ", but " + address()
                + " is server " + server.identity();
        String advice = ". Connect to the first server, or remove the checkpoint to copy the tables again";
        GtidTrail trail = stored.gtids();
        GtidSet gtids = trail == null ? GtidSet.EMPTY : trail.toSet();
        if (gtids.isEmpty() || !server.gtids()) {
            throw new CaptureException(
                    finding + ", and without GTIDs on both a position cannot be carried over" + advice);
        }
        return switch (locator.relationTo(gtids)) {
            case HAS_ALL -> locator.locate(gtids, stored.timestamp());
            case LACKS_SOME ->
                throw new UnavailableException(
                        finding + ", which lacks some of the transactions already delivered (" + gtids
                                + ") and may still be catching up" + advice,
                        null);
            case UNRELATED ->
                throw new CaptureException(finding + ", which is unrelated: it has none of " + gtids + advice);
        };
    }

    private String address() {
        return source.settings().address();
    }
}
