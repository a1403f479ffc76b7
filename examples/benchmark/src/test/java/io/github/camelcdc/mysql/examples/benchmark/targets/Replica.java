package io.github.camelcdc.mysql.examples.benchmark.targets;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * The server's own replication with its default settings, from the source's position at this object's making. It writes
 * to a database of its own, so that it can apply the very backlog that our route does.
 */
final class Replica implements Follower {
    private static final String DATABASE = "replica";

    private final MySqlServer target;

    /** Copies the table, and leaves replication stopped. */
    Replica(Orders orders, MySqlServer target, Peers peers) throws IOException, SQLException {
        this.target = target;
        peers.dump(orders, target, DATABASE);
        try (Connection source = orders.source().connect()) {
            String position = Sql.one(
                    source,
                    "SHOW BINARY LOG STATUS",
                    row -> "SOURCE_LOG_FILE = '" + row.getString("File") + "', SOURCE_LOG_POS = "
                            + row.getLong("Position"));
            target.execute(
                    "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = "
                            + orders.source().port() + ", SOURCE_USER = 'root', " + position,
                    "CHANGE REPLICATION FILTER REPLICATE_REWRITE_DB = ((" + orders.database() + ", " + DATABASE + "))");
        }
    }

    @Override
    public String database() {
        return DATABASE;
    }

    @Override
    public void start() throws SQLException {
        target.execute("START REPLICA");
    }

    @Override
    public void requireRunning() throws SQLException {
        try (Connection connection = target.connect()) {
            String error = Sql.one(
                    connection,
                    "SHOW REPLICA STATUS",
                    row -> row.getString("Last_IO_Error") + row.getString("Last_SQL_Error"));
            if (!error.isEmpty()) {
                throw new IllegalStateException("Replication failed: " + error);
            }
        }
    }

    @Override
    public void close() throws SQLException {
        target.execute("STOP REPLICA", "RESET REPLICA ALL");
    }
}
