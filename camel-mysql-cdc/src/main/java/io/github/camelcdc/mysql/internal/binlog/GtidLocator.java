package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Gtid;
import io.github.camelcdc.mysql.internal.binlog.position.GtidSet;
import io.github.camelcdc.mysql.internal.binlog.position.GtidTrail;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the place in this server's log from which all transactions outside a GTID set follow. */
record GtidLocator(Source source, DumpSlot dumps) {
    private static final long LARGEST_HEADER_OFFSET = 0xffffffffL;

    enum Relation {
        HAS_ALL,
        LACKS_SOME,
        UNRELATED
    }

    /** Whether the server has executed all, some or none of the transactions in the set. */
    Relation relationTo(GtidSet gtids) {
        if (!source.server().dialect().mariaDb()) {
            GtidSet executed = executed();
            if (gtids.domains().isEmpty() && executed.containsRangesOf(gtids)) {
                return Relation.HAS_ALL;
            }
            return executed.sharesOriginWith(gtids) ? Relation.LACKS_SOME : Relation.UNRELATED;
        }
        // The state lists the last transaction of each server in each domain, so it is not read as one set.
        List<Gtid.MariaDb> state = Stream.of(
                        text("SELECT CONCAT(@@global.gtid_binlog_state, ',', @@global.gtid_slave_pos)")
                                .split(",", -1))
                .flatMap(each -> GtidSet.parse(each).domains().values().stream())
                .toList();
        boolean related = gtids.isEmpty();
        boolean all = true;
        for (Gtid.MariaDb ours : gtids.domains().values()) {
            List<Gtid.MariaDb> theirs = state.stream()
                    .filter(each -> each.domain() == ours.domain() && each.serverId() == ours.serverId())
                    .toList();
            related |= !theirs.isEmpty();
            all &= theirs.stream().anyMatch(each -> !ours.isAfter(each));
        }
        return !related ? Relation.UNRELATED : all ? Relation.HAS_ALL : Relation.LACKS_SOME;
    }

    /**
     * Asks the server for what follows the set, and sees where it starts. That is before the first transaction outside
     * the set, whether or not its commit has reached the engine, and else at the end of the log.
     */
    Position locate(GtidSet gtids, long timestamp) {
        Offset offset = null;
        long created = 0;
        try (Dump dump = dumps.next()) {
            dump.scanAfter(gtids);
            for (Event event = dump.next(); event != null; event = dump.next()) {
                if (event.opensGroup()) {
                    offset = event.startOffset();
                    break;
                }
                if (event.type() == Event.FORMAT_DESCRIPTION) {
                    created = event.seconds() * 1000;
                    offset = event.endOffset();
                } else if (offset != null
                        && event.type() != Event.ROTATE
                        && offset.file().equals(event.file())) {
                    offset = event.endOffset();
                }
            }
        }
        if (offset == null) {
            throw Dump.ended();
        }
        // Offsets cannot be counted across what the server passed over, so in a file that outgrew their 32 bits the
        // stream starts from the top and does the passing over itself. This query also fails if the dump ended because
        // the server is stopping.
        if (BinlogFiles.list(source).lengthOf(offset.file()) > LARGEST_HEADER_OFFSET) {
            offset = new Offset(offset.file(), Dump.FIRST_OFFSET);
        }
        GtidSet ahead = source.server().dialect().mariaDb() ? gtids.ahead(mariaDbGtidsAt(offset)) : GtidSet.EMPTY;
        return new Position(
                offset, timestamp, source.server().identity(), created, new GtidTrail(gtids), ahead, Map.of());
    }

    GtidSet executed() {
        return GtidSet.parse(text("SELECT @@global.gtid_executed"));
    }

    GtidSet purged() {
        return GtidSet.parse(text("SELECT @@global.gtid_purged"));
    }

    GtidSet mariaDbGtidsAt(Offset offset) {
        List<String> sets = source.query(connection -> Sql.list(
                connection,
                "SELECT gtids FROM (SELECT BINLOG_GTID_POS(?, ?) AS gtids) found WHERE gtids IS NOT NULL",
                row -> row.getString(1),
                offset.file(),
                offset.offset()));
        if (sets.isEmpty()) {
            throw new UnavailableException(source.settings().address() + " cannot tell its GTIDs at " + offset, null);
        }
        return GtidSet.parse(sets.get(0));
    }

    private String text(String query) {
        return source.query(connection -> Sql.one(connection, query, row -> row.getString(1)));
    }
}
