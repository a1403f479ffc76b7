package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.delivery.Commits;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.delivery.Skips;
import io.github.camelcdc.mysql.internal.capture.ledger.CommitSide;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.stream.SnapshotRequests;
import io.github.camelcdc.mysql.internal.capture.stream.StreamControl;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointStore;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.List;

/**
 * Where a capture's events end up, and where its checkpoint is kept. This is all that the capture knows of what lies
 * beyond its route. There are two kinds: a plain route ({@link RouteDestination}) and a target. Thread-safe.
 */
public interface Destination {
    /** The parts of a session that its {@link Commits} work with. */
    record Progress(
            CommitSide ledger,
            Checkpointer checkpointer,
            Duration interval,
            Wakeup pageChanges,
            Delivery.Signals signals,
            Skips skips,
            SnapshotRequests requests,
            CaptureCounters counters) {}

    /**
     * The parts of a session that its {@link TableUpkeep} works with.
     *
     * @param copies a read-only view of the copies and the position
     * @param firstStart whether the capture has never stored a checkpoint
     * @param binlogEnd where the binlog ended when the session began
     */
    record Tables(
            SourceTables source,
            TableAccessCache access,
            LedgerView copies,
            StreamControl stream,
            boolean firstStart,
            Offset binlogEnd,
            StopSignal stop,
            CaptureCounters counters,
            PausePoints pausePoints) {}

    CheckpointStore store();

    /**
     * The tables in which the capture keeps its own state. They are never captured. Call this only after the store has
     * been read.
     */
    List<TableId> ownTables();

    /** Throws if a start would refuse these tables. It changes nothing, so it may run while another instance is writing. */
    void rehearse(SourceTables source);

    /** Creates the {@link Commits} through which one session stores its progress. */
    Commits commits(Progress session);

    /** Prepares the destination's tables for one session, before its first checkpoint is stored. */
    TableUpkeep openTables(Tables session);

    /** Whether a table is copied again after one of its changes has been skipped. */
    boolean recopiesAfterSkip();

    /** The tables whose rebuild the ledger does not show, because it is still being prepared. It never blocks. */
    List<TableId> tablesAwaitingRebuild();
}
