package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.SslMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds other clients' writes to a target's tables during a cut-over. One thread uses it, always with the same connection.
 * Tables have their names on the target.
 */
public interface TargetWatch {
    /**
     * What a watch needs. The stop signal ends it, and is failed by a fault on one of its threads.
     *
     * @param sslMode gives the TLS that the target's URL asks for, if there is a URL
     * @param waits whether the application still runs, so that there is time to prepare the target
     * @param secondConnection opens a connection that lasts as long as the watch. Call it at most once
     */
    record Context(
            TargetSettings settings,
            Supplier<SslMode> sslMode,
            TableId checkpointTable,
            String capture,
            Executor threads,
            StopSignal stop,
            boolean waits,
            Supplier<Connection> secondConnection) {}

    /** The tables that were written or altered, and whether a definition may have changed. */
    record Seen(Set<TableId> tables, boolean redefined) {}

    /** The steps that the target needs before it can show the writes to these tables. */
    default List<HandoverPlan.Step> prepare(Connection connection, List<TableId> tables) throws SQLException {
        return List.of();
    }

    /** Watches these tables from now on. */
    void cover(Connection connection, List<TableId> tables) throws SQLException;

    /** All that has been committed since the last call. It leaves no lock behind. */
    Seen take(Connection connection) throws SQLException;

    /** The tables whose writes cannot be seen. */
    List<TableId> unwatched();

    /** Why some tables are unwatched, with the fix, or null if none is. */
    @Nullable
    String blindSpot();
}
