package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.ReadSettings;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The open connections to the source and the target.
 *
 * @param settings the request's settings, with the row filters under which the target was written
 * @param first the capture's checkpoint when the connections were made
 * @param cutOver whether the target had been cut over by then
 */
public record ComparisonConnections(
        ReadSettings settings,
        SourceConnection connection,
        TargetDatabase database,
        ProgressTable progressTable,
        TablePairs pairs,
        Checkpoint first,
        boolean cutOver) {

    /** Connects to both servers. The stop signal closes whatever has been opened. */
    static ComparisonConnections open(ReadSettings given, TargetSettings target, Executor threads, StopSignal stop) {
        TargetDatabase database = Products.database(target);
        stop.onRequest(database::close);
        ProgressTable table = new ProgressTable(given.name(), database);
        Checkpoint first;
        boolean cutOver;
        try (TargetConnection connection = database.connect()) {
            connection.beginReadView();
            first = table.exists(connection) ? table.read(connection) : null;
            if (first == null) {
                throw new CaptureException(
                        "The target " + target + " has no checkpoint of a capture named " + given.name()
                                + ", so nothing has been copied into it. Start that capture first, or give the name, targetUrl and checkpointTable that it has");
            }
            cutOver = table.isCutOver(connection);
        }
        ReadSettings settings = forVerifying(given, first);
        SourceConnection connection = SourceConnection.open(settings, table.ownTables(), threads, stop);
        connection.selection().trackParentsIn(first.schema());
        return new ComparisonConnections(
                settings,
                connection,
                database,
                table,
                new TablePairs(given.name(), connection, database, table),
                first,
                cutOver);
    }

    /**
     * The settings for a comparison. They use the stored row filters, under which the target was written, and a random
     * server id, because the source would disconnect the capture's stream if the two shared one.
     */
    private static ReadSettings forVerifying(ReadSettings given, Checkpoint checkpoint) {
        SourceSettings source = given.source();
        SelectionSettings selection = given.selection();
        return new ReadSettings(
                given.name(),
                new SourceSettings(
                        source.host(),
                        source.port(),
                        source.username(),
                        source.password(),
                        source.sslMode(),
                        source.sslCaFile(),
                        source.sslContext(),
                        source.jdbcProperties(),
                        ThreadLocalRandom.current().nextLong(1L << 20, 1L << 31)),
                new SelectionSettings(
                        selection.tables(),
                        selection.text(),
                        selection.columns(),
                        selection.mask(),
                        selection.rows().stored(checkpoint.rowFilters()),
                        selection.cascades(),
                        selection.invalidDates()),
                given.copy(),
                given.checkpointInterval());
    }
}
