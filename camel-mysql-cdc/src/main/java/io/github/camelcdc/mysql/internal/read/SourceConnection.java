package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.util.List;
import java.util.concurrent.Executor;

/** One session's connections to the source, with the options and DDL rules as they apply on that server. */
public record SourceConnection(
        Source source,
        Charsets charsets,
        Binlog binlog,
        SelectionSettings options,
        TableSelection selection,
        SchemaTracker tracker) {
    /**
     * Connects and checks the server. The stop signal closes the connections.
     *
     * @param ownTables the capture's own state, which is never captured
     */
    public static SourceConnection open(
            ReadSettings settings, List<TableId> ownTables, Executor threads, StopSignal stop) {
        Source source = new Source(settings.source());
        stop.onRequest(source::close);
        StartupChecks.server(source);
        Charsets charsets = new Charsets(source);
        Binlog binlog = new Binlog(source, charsets, threads);
        stop.onRequest(binlog::close);
        SelectionSettings options = settings.selection().on(source.server(), ownTables);
        TableSelection selection = new TableSelection(options.tables(), options.cascades());
        return new SourceConnection(
                source,
                charsets,
                binlog,
                options,
                selection,
                SchemaTracker.of(source, selection::tracks, options.tables()::mayMatchIn));
    }

    /** Closes the connections before the session stops. */
    public void close() {
        binlog.close();
        source.close();
    }
}
