package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.SchemaTracker;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects to the source, checks it, and works out what a session starts from. */
final class Opening {
    private static final Logger LOG = LoggerFactory.getLogger(Opening.class);

    final Source source;
    final Binlog binlog;
    final Tables tables;
    final SchemaTracker tracker;

    private final CaptureSettings settings;
    private final Discovery discovery;

    /** The halt closes the connections. */
    Opening(Session.Shared shared, Halt halt) {
        this.settings = shared.settings();
        this.source = new Source(settings.source());
        halt.onRequest(source::close);
        StartupChecks.server(source);
        Charsets charsets = new Charsets(source);
        this.binlog = new Binlog(source, charsets, shared.threads().service());
        halt.onRequest(binlog::close);
        this.tables = new Tables(settings, shared.checkpointer().table(), source, charsets);
        this.tracker = SchemaTracker.of(source, tables::tracks, tables.filter::mayMatchIn);
        this.discovery = new Discovery(settings, source, binlog, tracker, tables, halt);
    }

    /**
     * @param starting whether the route is being started, rather than the source reconnected
     * @param ended why the last session ended, if there was one
     */
    Discovery.Result find(@Nullable Checkpoint from, boolean starting, @Nullable Throwable ended) {
        if (from == null) {
            String text = settings.startPosition();
            return begin(text == null ? binlog.now() : binlog.parse(text), List.of(), starting);
        }
        if (starting && settings.startPosition() != null) {
            LOG.info("Capture {}: startPosition is not used, because there is a checkpoint", settings.name());
        }
        try {
            if (ended instanceof BinlogGoneException gone) {
                throw gone;
            }
            Checkpoint here = from.at(binlog.resume(from.position()), from.partial())
                    .withCopies(from.copies().stream().map(this::usableHere).toList());
            return discovery.discover(here, false, starting, ended instanceof Rediscovery again ? again.table : null);
        } catch (BinlogGoneException e) {
            if (settings.snapshotMode() != SnapshotMode.WHEN_NEEDED) {
                throw e;
            }
            LOG.warn(
                    "Capture {}: the binlog at {} is gone, so every table is truncated and copied again",
                    settings.name(),
                    from.position().offset());
            List<Checkpoint.Copy> again = Stream.concat(
                            from.schema().tables().keySet().stream()
                                    .filter(table -> !from.shadows().contains(table)),
                            from.copies().stream().map(Checkpoint.Copy::table))
                    .distinct()
                    .map(table -> TableCopy.unstarted(table, false, true))
                    .toList();
            return begin(binlog.now(), again, starting);
        }
    }

    Ledger ledger(Checkpoint start) {
        List<TableCopy> copies = start.copies().stream()
                .map(copy -> TableCopy.restore(
                        copy,
                        start.position(),
                        bounds -> tables.access(
                                        requireNonNull(start.schema().tables().get(copy.table())))
                                .keys()
                                .parse(bounds)))
                .toList();
        return new Ledger(start, copies);
    }

    private Discovery.Result begin(Position position, List<Checkpoint.Copy> copies, boolean starting) {
        Checkpoint empty =
                new Checkpoint(position, null, settings.selection(), Schema.EMPTY, Set.of(), copies, false, true);
        return discovery.discover(empty, true, starting, null);
    }

    /** Ranges that were kept by partition are of no use on a server whose row events do not name theirs. */
    private Checkpoint.Copy usableHere(Checkpoint.Copy copy) {
        boolean byPartition = copy.chunks().stream().anyMatch(chunk -> chunk.partition() != null);
        return byPartition && !source.server().dialect().logsPartitionOfRows()
                ? TableCopy.unstarted(copy.table(), false, true)
                : copy;
    }
}
