package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.delivery.Skips;
import io.github.camelcdc.mysql.internal.capture.ledger.CrashRecovery;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoints;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads and stores a capture's checkpoint. Thread-safe. */
public final class Checkpointer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);

    private static final long HUNG_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A checkpoint with a sequence number, which keeps an older checkpoint from being stored over a newer one. */
    record Taken(Checkpoint checkpoint, long ticket) {}

    private final String name;

    private final Checkpoints store;
    private final Skips skips;
    private final CaptureCounters counters;
    private final Object taking = new Object();
    private final Object saving = new Object();
    private long tickets;
    private long storedTicket;
    private volatile boolean closed;
    private volatile boolean failing;

    /**
     * Whether a commit on the target has an unknown outcome, so that the target's checkpoint may differ from {@link
     * #stored}.
     */
    private volatile boolean inDoubt;

    private volatile @Nullable Checkpoint stored;

    /** When the running save began, by {@link System#nanoTime}; null if none is running. */
    private volatile @Nullable Long savingSince;

    Checkpointer(String name, Checkpoints store, Skips skips, CaptureCounters counters) {
        this.name = name;

        this.store = store;
        this.skips = skips;
        this.counters = counters;
    }

    /**
     * What {@link #load} would return, if loading would take the store over from another instance; otherwise null. The
     * store is only read.
     */
    @Nullable
    Checkpoint peek() {
        Checkpoint found = store.peek();
        return found == null ? null : CrashRecovery.startFrom(found);
    }

    /** Takes ownership of the store, and returns the checkpoint to start from, or null if there is none. */
    @Nullable
    Checkpoint load() {
        Checkpoint found = store.open();
        if (found != null) {
            skips.load(found);
        }
        stored = found;
        inDoubt = false;
        return restartPoint();
    }

    /**
     * Notes a failure of the target. The checkpoint must then be read back, because a commit may or may not have
     * succeeded.
     */
    public void doubt() {
        inDoubt = true;
    }

    /**
     * Where the next session starts: where the last one ended or, if a commit's outcome is unknown, at the checkpoint
     * in the store.
     */
    @Nullable
    Checkpoint confirm(@Nullable Checkpoint reached) {
        return inDoubt ? load() : reached;
    }

    public void verifyOwnership() {
        store.verifyOwnership();
    }

    /** The stored checkpoint, adjusted by {@link CrashRecovery} if it was not written by a clean stop. */
    @Nullable
    Checkpoint restartPoint() {
        Checkpoint last = stored;
        return last == null ? null : CrashRecovery.startFrom(last);
    }

    @Nullable
    public Checkpoint stored() {
        return stored;
    }

    /** Whether storing this state would change nothing. */
    public boolean isStored(Checkpoint checkpoint) {
        return skips.addTo(checkpoint).equals(stored);
    }

    /**
     * Stores the last checkpoint again with the current skips. A newer checkpoint cannot be stored while the route is
     * stuck on an event.
     */
    void saveSkips() {
        synchronized (saving) {
            save(new Taken(requireNonNull(stored), storedTicket));
        }
    }

    /** Runs a step while no checkpoint is being taken or stored, other than by the step itself. */
    public <T> T betweenSaves(Supplier<T> step) {
        synchronized (saving) {
            return step.get();
        }
    }

    /** The table that holds the checkpoint, or null if the store is not a table. */
    @Nullable
    TableId table() {
        return store.table();
    }

    /** Whether the last periodic save failed. */
    boolean isFailing() {
        return failing;
    }

    /** Whether a save has been under way for longer than a working store takes. */
    boolean isHung() {
        Long since = savingSince;
        return since != null && System.nanoTime() - since > HUNG_NANOS;
    }

    /** Stores a state that the route has reached. */
    void save(Supplier<Checkpoint> state) {
        save(take(state));
    }

    /**
     * Stores a state in the same transaction as the rows that lead to it. No other save comes between taking the state
     * and the commit.
     *
     * @param transaction runs the save that it is given, and commits
     */
    public void saveIn(Consumer<Runnable> transaction, Supplier<Checkpoint> state) {
        synchronized (saving) {
            boolean committed = false;
            try {
                requireWritable();
                Checkpoint checkpoint = skips.addTo(state.get());
                transaction.accept(() -> store.save(checkpoint));
                stored = checkpoint;
                skips.forgetBefore(checkpoint);
                committed = true;
            } finally {
                // Set the flag under the lock: the next checkpoint would otherwise count this transaction's rows as
                // written.
                inDoubt |= !committed;
            }
        }
    }

    /**
     * Closes the store. No save starts after this, even if threads are still running. It does not wait for a save that
     * hangs.
     */
    @Override
    public void close() {
        closed = true;
        store.close();
    }

    private void requireWritable() {
        if (closed) {
            throw new StopSignal.Stopped();
        }
        if (inDoubt) {
            throw new UnavailableException("It is not known whether the last commit on the target got through", null);
        }
    }

    Taken take(Supplier<Checkpoint> state) {
        synchronized (taking) {
            return new Taken(state.get(), ++tickets);
        }
    }

    /**
     * Stores a checkpoint. On a temporary failure of the store it returns false instead of throwing, so the capture
     * goes on.
     */
    boolean trySave(Taken taken) {
        try {
            save(taken);
            return true;
        } catch (UnavailableException e) {
            if (!failing) {
                LOG.warn("Capture {}: {}. The capture goes on, and tries again", name, e.getMessage());
            }
            counters.noteError(String.valueOf(e.getMessage()));
            failing = true;
            return false;
        }
    }

    private void save(Taken taken) {
        synchronized (saving) {
            requireWritable();
            if (taken.ticket() < storedTicket) {
                return;
            }
            Checkpoint checkpoint = skips.addTo(taken.checkpoint());
            savingSince = System.nanoTime();
            try {
                if (checkpoint.equals(stored)) {
                    store.verifyOwnership();
                } else {
                    store.save(checkpoint);
                }
            } finally {
                savingSince = null;
            }
            stored = checkpoint;
            skips.forgetBefore(checkpoint);
            storedTicket = taken.ticket();
            failing = false;
        }
    }
}
