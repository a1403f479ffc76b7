package io.github.camelcdc.mysql.internal.read;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** Asks the source, without taking a lock, whether its readers see a transaction that is in the binlog. Thread-safe. */
public final class CommitVisibility {
    private final Server server;
    private final boolean commitsInOrder;

    public CommitVisibility(Source source) {
        this.server = source.server();
        this.commitsInOrder = server.dialect().mariaDb()
                || source.query(connection -> isTrue(connection, "SELECT @@global.binlog_order_commits"));
    }

    /** Whether commits end in the order of the binlog. */
    public boolean commitsInOrder() {
        return commitsInOrder;
    }

    public boolean byGtid(Position through) {
        return !server.dialect().mariaDb() && server.gtids() && through.gtidSet() != null;
    }

    /**
     * Whether every transaction up to a position is proven visible. {@code later} must count from when the stream was
     * at that position.
     */
    public boolean isVisible(Connection connection, Position through, LaterCommits later) throws SQLException {
        if (server.dialect().mariaDb()) {
            Map<String, String> status = Sql.pairs(connection, "SHOW STATUS LIKE 'Binlog_snapshot_%'");
            Offset committed =
                    Offset.parse(status.get("Binlog_snapshot_file") + ':' + status.get("Binlog_snapshot_position"));
            return !committed.isBefore(through.offset());
        }
        if (byGtid(through)) {
            return isTrue(
                    connection, "SELECT GTID_SUBSET(?, @@global.gtid_executed)", requireNonNull(through.gtidSet()));
        }
        // Between being logged and finishing its commit, a transaction is counted as anonymous or owns its GTID. On a
        // busy server that count is never 0. But if commits finish in binlog order, an unfinished transaction keeps all
        // later ones unfinished. So ours has finished if the count is no higher than the number of later commits.
        long laterCommits = commitsInOrder ? later.atLeast() : 0;
        long unfinished = Sql.one(
                connection, "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'", row -> row.getLong(2));
        return unfinished <= laterCommits && isTrue(connection, "SELECT @@global.gtid_owned = ''");
    }

    private static boolean isTrue(Connection connection, String query, Object... values) throws SQLException {
        return Sql.one(connection, query, row -> row.getBoolean(1), values);
    }
}
