package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.io.IOException;
import java.sql.SQLException;

/** What applies the source's changes to a target: our route, or the server's own replication. */
interface Follower extends AutoCloseable {

    /** The database in the target to which it writes. */
    String database();

    void start() throws IOException, SQLException;

    /** Throws if it has failed. */
    void requireRunning() throws SQLException;

    @Override
    void close() throws IOException, SQLException;
}
