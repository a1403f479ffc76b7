package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.copy.CopyReport;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The periodic log lines of a session: the copy's progress, and a history of positions to restart from. */
final class ProgressLog implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressLog.class);
    private static final int PROGRESS_SECONDS = 5;
    private static final int POSITION_SECONDS = 30;

    private final String name;
    private final LedgerView ledger;
    private final CopyReport report;
    private final CaptureCounters counters;
    private final Checkpointer checkpointer;
    private final StopSignal stop;

    ProgressLog(
            String name,
            LedgerView ledger,
            CopyReport report,
            CaptureCounters counters,
            Checkpointer checkpointer,
            StopSignal stop) {
        this.name = name;
        this.ledger = ledger;
        this.report = report;
        this.counters = counters;
        this.checkpointer = checkpointer;
        this.stop = stop;
    }

    @Override
    public void run() {
        long reads = counters.events(Operation.READ);
        for (long seconds = 0; ; seconds += PROGRESS_SECONDS) {
            stop.sleep(TimeUnit.SECONDS.toMillis(PROGRESS_SECONDS));
            long readsBefore = reads;
            reads = counters.events(Operation.READ);
            List<CopyStatus> running = ledger.copyProgress();
            if (!running.stream().allMatch(CopyStatus::reread)) {
                LOG.info(
                        "Capture {}: {}",
                        name,
                        describe(report.tables(running), (reads - readsBefore) / PROGRESS_SECONDS));
            }
            Checkpoint stored = checkpointer.stored();
            if (seconds % POSITION_SECONDS == 0 && stored != null) {
                LedgerView.Current current = ledger.current();
                LOG.info(
                        "Capture {}: current position {}, checkpoint position {}",
                        name,
                        describe(current.offset(), current.timestamp()),
                        describe(stored.position()));
            }
        }
    }

    static String describe(List<TableProgress> tables, long rowsPerSecond) {
        List<String> indexing = tables.stream()
                .filter(table -> table.indexes() > 0)
                .map(table -> table.database() + '.' + table.table() + " (" + table.indexesBuilt() + " of "
                        + table.indexes() + " built)")
                .toList();
        return describeRows(tables, rowsPerSecond)
                + (indexing.isEmpty() ? "" : "; building the indexes of " + Names.some(indexing));
    }

    private static String describeRows(List<TableProgress> tables, long rowsPerSecond) {
        long rows = tables.stream().mapToLong(TableProgress::rows).sum();
        long estimate = tables.stream().mapToLong(TableProgress::estimatedRows).sum();
        return "copied %s of %s tables, %s of %s chunks, %s rows, about %s%%, at %s rows/s; time left %s"
                .formatted(
                        tables.stream().filter(TableProgress::done).count(),
                        tables.size(),
                        tables.stream().mapToInt(TableProgress::chunksDone).sum(),
                        tables.stream().mapToInt(TableProgress::chunks).sum(),
                        rows,
                        Math.min(99, 100 * rows / Math.max(1, estimate)),
                        rowsPerSecond,
                        rowsPerSecond == 0 ? "unknown" : "about " + (estimate - rows) / rowsPerSecond + " s");
    }

    static String describe(Position position) {
        String gtids = position.gtidSet();
        return describe(position.offset(), position.timestamp()) + (gtids == null ? "" : " with GTID set " + gtids);
    }

    private static String describe(Offset offset, long timestamp) {
        return timestamp == 0 ? offset.toString() : offset + " (committed " + Instant.ofEpochMilli(timestamp) + ')';
    }
}
