package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out where on a server a session starts: at its checkpoint, or afresh if there is none or its binlog is gone. */
final class StartFinder {
    private static final Logger LOG = LoggerFactory.getLogger(StartFinder.class);

    private final CaptureSettings settings;
    private final Binlog binlog;
    private final Dialect dialect;
    private final Discovery discovery;

    StartFinder(CaptureSettings settings, Binlog binlog, Dialect dialect, Discovery discovery) {
        this.settings = settings;
        this.binlog = binlog;
        this.dialect = dialect;
        this.discovery = discovery;
    }

    /**
     * Finds the start.
     *
     * @param starting whether the route is being started, rather than the source reconnected
     * @param ended why the last session ended, if there was one
     */
    SessionStart find(@Nullable Checkpoint from, boolean starting, @Nullable Throwable ended) {
        String startPosition = settings.startPosition();
        if (from == null) {
            Position position = startPosition == null ? binlog.now() : binlog.parse(startPosition);
            return discovery.begin(
                    withoutTables(
                            position,
                            List.of(),
                            Map.of(),
                            settings.selection().rows().text()),
                    Schema.EMPTY,
                    starting);
        }
        if (starting && startPosition != null) {
            LOG.info("Capture {}: startPosition is not used, because there is a checkpoint", settings.name());
        }
        try {
            if (ended instanceof BinlogGoneException gone) {
                throw gone;
            }
            return discovery.resume(
                    from.at(binlog.resume(from.position()), from.partial())
                            .withCopies(
                                    from.copies().stream().map(this::usableHere).toList()),
                    starting);
        } catch (BinlogGoneException e) {
            if (settings.stream().snapshotMode() != SnapshotMode.WHEN_NEEDED) {
                throw e;
            }
            return beginAgain(from, starting);
        }
    }

    private SessionStart beginAgain(Checkpoint lost, boolean starting) {
        LOG.warn(
                "Capture {}: the binlog at {} is gone, so every table is truncated and copied again",
                settings.name(),
                lost.position().offset());
        List<Checkpoint.Copy> again = Stream.concat(
                        lost.schema().tables().keySet().stream()
                                .filter(table -> !lost.shadows().contains(table)),
                        lost.copies().stream().map(Checkpoint.Copy::table))
                .distinct()
                .map(Checkpoint.Copy::again)
                .toList();
        return discovery.begin(
                withoutTables(binlog.now(), again, lost.formerNames(), lost.rowFilters()), lost.schema(), starting);
    }

    private Checkpoint withoutTables(
            Position position,
            List<Checkpoint.Copy> copies,
            Map<ColumnId, Set<ColumnId>> formerNames,
            String rowFilters) {
        Definitions none = new Definitions(Schema.EMPTY, Set.of(), formerNames);
        return new Checkpoint(
                position, null, settings.selection().text(), none, copies, false, true, rowFilters, Map.of());
    }

    /**
     * Restarts a copy whose chunks are divided by partition, if this server's row events do not say which partition a
     * row is in.
     */
    private Checkpoint.Copy usableHere(Checkpoint.Copy copy) {
        boolean byPartition = copy.chunks().stream().anyMatch(chunk -> chunk.partition() != null);
        return byPartition && !dialect.logsPartitionOfRows() ? copy.restarted() : copy;
    }
}
