package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.copy.CopyCoordinator;
import io.github.camelcdc.mysql.internal.capture.copy.LockedWindow;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.tracker.Outcome;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stream's loop during a locked window. No change is delivered then. The binlog is only searched for DDL, because a
 * consistent snapshot does not isolate a reader from DDL.
 */
public final class WindowWatcher {
    private static final Logger LOG = LoggerFactory.getLogger(WindowWatcher.class);
    private static final long PROBE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String name;
    private final Source source;
    private final SchemaTracker tracker;
    private final StreamSide ledger;
    private final CopyCoordinator copies;
    private final StopSignal stop;
    private Schema schema;

    public WindowWatcher(
            String name,
            Source source,
            SchemaTracker tracker,
            StreamSide ledger,
            CopyCoordinator copies,
            StopSignal stop) {
        this.name = name;
        this.source = source;
        this.tracker = tracker;
        this.ledger = ledger;
        this.copies = copies;
        this.stop = stop;
        this.schema = ledger.definitions().schema();
    }

    /** Returns when the copy is complete, or the window must end before that.
     *
     * @param changesFollow whether the capture goes on after the copy. The window then does not wait for a target's indexes
     */
    public void watch(LockedWindow window, BinlogStream stream, boolean changesFollow) {
        long probedAt = System.nanoTime();
        for (copies.startAndAnnounce(false); ledger.snapshotOpen(); copies.startAndAnnounce(false)) {
            if (System.nanoTime() - probedAt > PROBE_INTERVAL_NANOS) {
                if (changesFollow && copies.awaitsOnlyIndexes()) {
                    return;
                } else if (window.holdsUpDdl(source)) {
                    LOG.warn("Capture {}: a statement waits for the locked window, which therefore ends", name);
                    return;
                }
                probedAt = System.nanoTime();
            }
            Transaction transaction = StatementScan.poll(stream, 5, stop);
            if (transaction != null) {
                if (touchesCopy(transaction)) {
                    return;
                }
                ledger.reach(transaction.end().offset());
            }
        }
    }

    private boolean touchesCopy(Transaction transaction) {
        for (LoggedStatement statement : StatementScan.statementsOf(transaction)) {
            Outcome outcome = tracker.apply(schema, statement);
            schema = outcome.schema();
            for (Effect effect : outcome.effects()) {
                if (ledger.stateOf(effect.table()).copying() || ledger.isRebuilding(effect.table())) {
                    LOG.warn("Capture {}: a statement on {} ends the locked window", name, effect.table());
                    return true;
                }
            }
        }
        return false;
    }
}
