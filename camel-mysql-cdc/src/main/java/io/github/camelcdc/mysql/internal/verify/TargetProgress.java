package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads how far the capture has got, without taking its checkpoint over, and waits for it to get further. Thread-safe. */
public final class TargetProgress {
    /**
     * How much longer to wait while the capture is connected. It may be busy with one statement or one large
     * transaction.
     */
    private static final Duration PATIENCE_WITH_CAPTURE = Duration.ofSeconds(30);

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private final TargetDatabase database;
    private final ProgressTable table;
    private final Position storedAtStart;
    private final Position start;
    private final String selection;
    private final Duration shortPatience;
    private final StopSignal stop;
    private final AtomicReference<TargetState> latest;

    /** The target's position when a wait last timed out. No further wait is made until the target has passed it. */
    private volatile @Nullable Offset gaveUpAt;

    private volatile boolean waitedForCopy;

    private volatile long progressNotedAt = System.nanoTime();

    /**
     * @param start the first checkpoint's position, translated to the server that is the source now
     */
    TargetProgress(
            TargetDatabase database,
            ProgressTable table,
            Checkpoint first,
            Position start,
            Duration checkpointInterval,
            StopSignal stop) {
        this.database = database;
        this.table = table;
        this.storedAtStart = first.position();
        this.start = start;
        this.selection = first.selection();
        this.shortPatience = checkpointInterval.plusSeconds(1);
        this.stop = stop;
        this.latest = new AtomicReference<>(stateOf(first));
    }

    /** The furthest state that anyone has read. */
    public TargetState latest() {
        return requireNonNull(latest.get());
    }

    /** The capture's {@code tables} and {@code excludeTables}, as its checkpoint records them. */
    String selection() {
        return selection;
    }

    TargetState read() {
        try (TargetConnection connection = database.connect()) {
            return openView(connection);
        }
    }

    /** Starts a read view on the target, and returns the capture's state in that view. */
    TargetState openView(TargetConnection connection) {
        TargetState before = latest();
        connection.beginReadView();
        return stateOn(connection, before);
    }

    /** As {@link #openView}, for a transaction that may write. The capture's stream waits until it ends. */
    TargetState lock(TargetConnection connection) {
        TargetState before = latest();
        table.lockPosition(connection);
        RepairRefusedException.throwIfDue(table, database.settings(), connection);
        return stateOn(connection, before);
    }

    /** Notes progress that the checkpoint does not show, which prolongs the waits. */
    public void noteProgress() {
        progressNotedAt = System.nanoTime();
    }

    public boolean hasCapture() {
        try (TargetConnection connection = database.connect()) {
            return table.hasConnectedOwner(connection);
        }
    }

    /** Waits until the target has reached an offset. Returns false if it stands still, or is too far behind. */
    public boolean await(Offset offset) {
        Offset gaveUp = gaveUpAt;
        Predicate<TargetState> reached = state -> !state.position().isBefore(offset);
        if (gaveUp != null && !gaveUp.isBefore(latest().position())) {
            return reached.test(latest());
        }
        if (await(reached, LONGEST_WAIT, true, () -> {})) {
            return true;
        }
        gaveUpAt = latest().position();
        return false;
    }

    /**
     * Waits briefly for the tables' copies to be stored as ended, which happens a moment after they end. Once such a
     * wait has timed out, later calls do not wait.
     */
    void awaitEndOfCopies(Collection<TableId> tables) {
        if (!waitedForCopy
                && !await(
                        state -> tables.stream().noneMatch(state.copying()::contains),
                        shortPatience,
                        false,
                        () -> {})) {
            waitedForCopy = true;
        }
    }

    /**
     * Waits for a state, for as long as the capture keeps storing progress. {@code meanwhile} may throw to end the
     * wait.
     */
    public boolean await(Predicate<TargetState> wanted, Runnable meanwhile) {
        return await(wanted, Duration.ofDays(365), true, meanwhile);
    }

    /**
     * @param patient whether to wait longer without progress while a capture is connected
     */
    private boolean await(Predicate<TargetState> wanted, Duration longest, boolean patient, Runnable meanwhile) {
        long began = System.nanoTime();
        long movedAt = began;
        TargetState state = latest();
        long revision = -1;
        for (int tries = 1; !wanted.test(state); tries++) {
            long now = System.nanoTime();
            Duration still = Duration.ofNanos(now - movedAt);
            Duration idle = Duration.ofNanos(Math.min(now - movedAt, now - progressNotedAt));
            boolean overdue = still.compareTo(shortPatience) > 0
                    && (!patient || idle.compareTo(shortPatience.plus(PATIENCE_WITH_CAPTURE)) > 0 || !hasCapture());
            if (overdue || now - began > longest.toNanos()) {
                return false;
            }
            stop.sleep(Math.min(2L * tries, 100));
            meanwhile.run();
            long stored = revision();
            if (stored != revision) {
                revision = stored;
                movedAt = System.nanoTime();
                state = read();
            }
        }
        return true;
    }

    private long revision() {
        try (TargetConnection connection = database.connect()) {
            return table.revision(connection);
        }
    }

    private TargetState stateOn(TargetConnection connection, TargetState before) {
        Checkpoint checkpoint = table.read(connection);
        if (checkpoint == null) {
            throw new UnavailableException(
                    "The capture's checkpoint has been removed from the target " + database.settings(), null);
        }
        TargetState state = stateOf(checkpoint);
        if (state.position().isBefore(before.position())) {
            throw new UnavailableException(
                    "The target " + database.settings() + " has gone back to an earlier position", null);
        }
        latest.updateAndGet(known -> state.position().isBefore(known.position()) ? known : state);
        return state;
    }

    private TargetState stateOf(Checkpoint checkpoint) {
        Position stored = checkpoint.position();
        boolean atStart = stored.offset().equals(storedAtStart.offset())
                && stored.server().equals(storedAtStart.server());
        if (!atStart && !stored.server().equals(start.server())) {
            throw new UnavailableException(
                    "The capture follows the server " + stored.server() + ", but host leads to " + start.server()
                            + ". Verify against the capture's own source",
                    null);
        }
        return new TargetState(
                (atStart ? start : stored).offset(),
                checkpoint.definitions(),
                checkpoint.copies().stream().map(Checkpoint.Copy::table).collect(Collectors.toSet()),
                checkpoint.copies().stream()
                        .filter(copy -> copy.isRefresh() && Rebuild.gather(copy.rebuild(), copy.nextRebuild()) != null)
                        .map(Checkpoint.Copy::table)
                        .collect(Collectors.toSet()));
    }
}
