package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Operation;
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

    private final Session session;
    private final Checkpointer checkpointer;

    ProgressLog(Session session, Checkpointer checkpointer) {
        this.session = session;
        this.checkpointer = checkpointer;
    }

    @Override
    public void run() {
        long reads = session.vitals.countOf(Operation.READ);
        for (long seconds = 0; ; seconds += PROGRESS_SECONDS) {
            session.halt.sleep(TimeUnit.SECONDS.toMillis(PROGRESS_SECONDS));
            long readsBefore = reads;
            reads = session.vitals.countOf(Operation.READ);
            if (session.ledger.isCopying()) {
                long rate = (reads - readsBefore) / PROGRESS_SECONDS;
                LOG.info(
                        "Capture {}: {}",
                        session.settings.name(),
                        describe(Status.tables(session, session.vitals), rate));
            }
            Checkpoint stored = checkpointer.stored();
            if (seconds % POSITION_SECONDS == 0 && stored != null) {
                Status.Current current = Status.current(session.ledger);
                LOG.info(
                        "Capture {}: current position {}, checkpoint position {}",
                        session.settings.name(),
                        describe(current.offset(), current.timestamp()),
                        describe(stored.position()));
            }
        }
    }

    static String describe(List<TableProgress> tables, long rowsPerSecond) {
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
