package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.read.CommitVisibility;
import io.github.camelcdc.mysql.internal.read.LaterCommits;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Follows the binlog from the target's position on its own thread, and tracks up to which offset transactions are
 * visible to readers of the source. Thread-safe.
 */
public final class BinlogWatcher {
    private static final long POLL_MILLIS = 50;

    /** A transaction that changed a captured table. */
    public record Write(Offset at, TableId table) {}

    private final Source source;
    private final BinlogStream stream;
    private final CommitVisibility visibility;
    private final StopSignal stop;
    private final Offset endAtStart;

    /** Also the lock that guards the recorder, and the monitor on which threads wait for the stream. */
    private final ChangeRecorder recorder;

    private final AtomicLong commits = new AtomicLong();
    private volatile @Nullable Offset settled;
    private volatile Position reached;
    private volatile @Nullable Offset lastXa;
    private volatile @Nullable Write lastBeforeStart;
    private volatile @Nullable Write last;

    // The thread that calls advanceSettled alone uses these.
    private Position candidate;
    private LaterCommits afterCandidate;

    BinlogWatcher(SourceConnection connection, Position from, ChangeRecorder recorder, StopSignal stop) {
        this.source = connection.source();
        this.visibility = new CommitVisibility(source);
        this.recorder = recorder;
        this.stop = stop;
        this.reached = from;
        this.candidate = from;
        this.afterCandidate = laterCommits();
        this.stream = connection.binlog().open(from, connection.selection()::needsRowsOf);
        this.endAtStart = stream.verifiedEnd();
    }

    /** Runs until the session stops. */
    void follow() {
        try (stream) {
            while (!stop.requested()) {
                Transaction transaction = stream.poll(POLL_MILLIS);
                if (transaction != null) {
                    record(transaction);
                }
            }
        } catch (InterruptedException e) {
            throw StopSignal.interruption(e);
        }
    }

    /** Asks where the binlog ends, and returns once all up to there is recorded. */
    public Offset fence() {
        return await(Binlog.end(source));
    }

    Offset await(Offset offset) {
        stop.await(recorder, () -> !reached.offset().isBefore(offset));
        return offset;
    }

    public Offset endAtStart() {
        return endAtStart;
    }

    /** Whether all that was in the binlog when the comparison began has been recorded. */
    boolean hasPassedStart() {
        return !reached.offset().isBefore(endAtStart);
    }

    /** The last write that was committed before the comparison began, and that the target did not have then. */
    @Nullable
    public Write lastWriteBeforeStart() {
        return lastBeforeStart;
    }

    /** The last write that has been read, and that the target did not have when the comparison began. */
    @Nullable
    public Write lastWrite() {
        return last;
    }

    /** The id of an XA transaction that is prepared, has not ended, and may change captured rows, or null if none is known. */
    @Nullable
    public String preparedWrite() {
        try {
            for (Map.Entry<String, Offset> prepared : reached.prepared().entrySet()) {
                if (stream.mayHaveWantedRows(prepared.getKey(), prepared.getValue())) {
                    return prepared.getKey();
                }
            }
            return null;
        } catch (InterruptedException e) {
            throw StopSignal.interruption(e);
        }
    }

    /** As {@link ChangeRecorder#adopt}. */
    void adopt(TableId table, Definitions captures) {
        synchronized (recorder) {
            recorder.adopt(table, captures, reached.offset());
        }
    }

    /**
     * An offset up to which readers see every transaction, or null if none is known yet. It deliberately lags the
     * stream, because XA and MyISAM rows become visible a moment after the server reports their commits.
     */
    @Nullable
    Offset settled() {
        return settled;
    }

    boolean hasXaAfter(Offset offset) {
        Offset xa = lastXa;
        return xa != null && offset.isBefore(xa);
    }

    /**
     * Advances {@link #settled()} to the position that the stream had at an earlier call, if that is visible. One
     * thread calls it, a few times a second.
     */
    void advanceSettled() {
        if (isVisible(candidate, afterCandidate)) {
            settled = candidate.offset();
            candidate = reached;
            afterCandidate = laterCommits();
        }
    }

    /** Waits until readers see all that the stream has passed, and returns that offset, or null if they do not in time. */
    @Nullable
    Offset proveVisible(Duration patience, PausePoints pausePoints) {
        Position position = reached;
        LaterCommits later = laterCommits();
        long deadline = System.nanoTime() + patience.toNanos();
        for (int tries = 1; !isVisible(position, later); tries++) {
            pausePoints.reached(PausePoints.Point.COMMIT_INVISIBLE);
            if (System.nanoTime() - deadline > 0) {
                return null;
            }
            stop.sleep(Math.min(tries, 20));
        }
        return position.offset();
    }

    private boolean isVisible(Position position, LaterCommits later) {
        return source.query(connection -> visibility.isVisible(connection, position, later));
    }

    private LaterCommits laterCommits() {
        return new LaterCommits(() -> reached, commits::get);
    }

    private void record(Transaction transaction) {
        synchronized (recorder) {
            TableId changed = recorder.record(transaction);
            Offset at = transaction.end().offset();
            if (changed != null) {
                last = new Write(at, changed);
                lastBeforeStart = endAtStart.isBefore(at) ? lastBeforeStart : last;
            }
            lastXa = transaction.xa() ? at : lastXa;
            reached = transaction.end();
            commits.incrementAndGet();
            recorder.notifyAll();
        }
    }
}
