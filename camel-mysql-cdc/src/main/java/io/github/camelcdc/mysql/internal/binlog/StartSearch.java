package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.GtidSet;
import io.github.camelcdc.mysql.internal.binlog.position.GtidTrail;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.Map;

/** Finds the position that the option {@code startPosition} names. {@link Binlog#parse} lists its forms. */
final class StartSearch {
    private final Source source;
    private final Server server;
    private final String address;
    private final DumpSlot dumps;
    private final GtidLocator locator;

    StartSearch(Source source, DumpSlot dumps) {
        this.source = source;
        this.server = source.server();
        this.address = source.settings().address();
        this.dumps = dumps;
        this.locator = new GtidLocator(source, dumps);
    }

    Position find(String startPosition) {
        String text = startPosition.strip();
        BinlogFiles files = BinlogFiles.list(source);
        StartInstant instant = StartInstant.parse(text);
        if (instant != null) {
            instant.requireWithin(BinlogFiles.createdAt(files.start().file(), dumps), Binlog.clock(source), address);
            return boundaryAt(instant, files);
        }
        if (Offset.isOffset(text)) {
            Offset offset = Offset.parse(text);
            if (offset.offset() > files.lengthOf(offset.file())) {
                throw new CaptureException("startPosition " + offset + " is not in the binlog of " + address
                        + ", which runs from " + files);
            }
            return boundaryAt(offset);
        }
        return afterGtids(text);
    }

    private Position afterGtids(String text) {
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
            throw new CaptureException("startPosition is a GTID set, but gtid_mode is not ON on " + address
                    + ". Give file:offset, or an instant such as " + StartInstant.EXAMPLE);
        }
        if (locator.relationTo(gtids) != GtidLocator.Relation.HAS_ALL) {
            throw new CaptureException("startPosition '" + gtids + "' names transactions that " + address
                    + " does not have. If it is meant as a date, add a time and a zone, as in " + StartInstant.EXAMPLE);
        }
        return locator.locate(gtids, 0);
    }

    /**
     * Returns the last transaction boundary at or before an offset. The file is read from its start, because there is
     * no other way to learn where its transactions begin and which GTIDs come before them.
     */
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

    /**
     * Returns the position before the first transaction that was committed at or after an instant. A binary search by
     * the files' creation times picks the file to start in, and reading stops at that transaction.
     */
    private Position boundaryAt(StartInstant instant, BinlogFiles files) {
        Offset first = new Offset(
                instant.firstFileToRead(files.ends(), file -> BinlogFiles.createdAt(file, dumps)), Dump.FIRST_OFFSET);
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
        // The scan ended without such a transaction. Either nothing has been committed since the instant, or the server
        // broke off the scan before the last file.
        if (tracker.position().offset().fileNumber() < files.end().fileNumber()) {
            throw Dump.ended();
        }
        return tracker.position();
    }

    private PositionTracker trackerAt(Offset fileStart) {
        // Start from gtid_purged, because the GTID list at the top of a binlog file leaves out the GTIDs that a
        // restored backup declared as purged.
        GtidTrail purged = server.gtids() && !server.dialect().mariaDb() ? new GtidTrail(locator.purged()) : null;
        return new PositionTracker(
                new Position(fileStart, 0, server.identity(), 0, purged, GtidSet.EMPTY, Map.of()), server);
    }
}
