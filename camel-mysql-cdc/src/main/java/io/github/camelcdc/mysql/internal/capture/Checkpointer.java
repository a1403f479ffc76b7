package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointStore;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoints;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads and stores a capture's checkpoint. Thread-safe. */
final class Checkpointer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);

    private static final long MAX_ECHO_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final CaptureSettings settings;
    private final Checkpoints store;
    private final Vitals vitals;

    private final AtomicLong tickets = new AtomicLong();
    private long storedTicket;
    private boolean closed;
    private volatile @Nullable Checkpoint stored;

    Checkpointer(CaptureSettings settings, CheckpointStore store, Vitals vitals) {
        this.settings = settings;
        this.store = new Checkpoints(settings.name(), store);
        this.vitals = vitals;
    }

    /** Takes the store over, and returns what to start from. */
    @Nullable
    Checkpoint load() {
        stored = store.open();
        return lastStored();
    }

    /** What the stored checkpoint lets a capture start from. */
    @Nullable
    Checkpoint lastStored() {
        Checkpoint last = stored;
        return last == null || last.clean() ? last : afterCrash(last);
    }

    /**
     * The route may have had pages that an unclean checkpoint does not count. So its unfinished tables get every
     * DELETE until their copy ends, and those without a key, whose rows a sink cannot overwrite, start with TRUNCATE.
     */
    static Checkpoint afterCrash(Checkpoint last) {
        List<Checkpoint.Copy> copies = last.copies().stream()
                .map(copy -> {
                    TableDefinition table = last.schema().tables().get(copy.table());
                    boolean finished = copy.planned() && copy.chunks().isEmpty();
                    return !finished && table != null && table.key() == null
                            ? TableCopy.unstarted(copy.table(), false, true)
                            : new Checkpoint.Copy(
                                    copy.table(),
                                    true,
                                    copy.truncateFirst(),
                                    copy.planned(),
                                    copy.rows(),
                                    copy.nextChunk(),
                                    copy.chunks());
                })
                .toList();
        return last.withCopies(copies);
    }

    @Nullable
    Checkpoint stored() {
        return stored;
    }

    /** Where the checkpoint is kept, if that is a table. */
    @Nullable
    TableId table() {
        return store.table();
    }

    /** Stores a state that the route has reached. */
    void save(Checkpoint checkpoint) {
        save(checkpoint, tickets.incrementAndGet());
    }

    /** Stores progress at each interval, until the session ends. */
    void keep(Ledger ledger, Outbox outbox, Halt halt) {
        long commitsAtSave = ledger.commits();
        long changesAtSave = vitals.countOfAll();
        long savedAt = System.nanoTime();
        while (true) {
            halt.sleep(settings.checkpointInterval().toMillis());
            // The ticket is taken first, so that this can never replace a checkpoint that was taken later.
            long ticket = tickets.incrementAndGet();
            long commits = ledger.commits();
            Checkpoint checkpoint = ledger.checkpoint(false);
            long submitted = outbox.submitted();
            while (!outbox.hasFinished(submitted)) {
                halt.sleep(2);
            }
            long changes = vitals.countOfAll();
            // A checkpoint that is kept in the source is a commit too, which alone must not call for the next one.
            Checkpoint last = requireNonNull(stored);
            boolean echo = table() != null
                    && commits - commitsAtSave <= 1
                    && changes == changesAtSave
                    && System.nanoTime() - savedAt < MAX_ECHO_NANOS
                    && checkpoint.at(last.position(), checkpoint.partial()).equals(last);
            try {
                save(echo ? last : checkpoint, ticket);
                if (!echo) {
                    commitsAtSave = commits;
                    changesAtSave = changes;
                    savedAt = System.nanoTime();
                }
            } catch (UnavailableException e) {
                if (!vitals.checkpointFailing) {
                    LOG.warn("Capture {}: {}. The capture goes on, and tries again", settings.name(), e.getMessage());
                }
                vitals.error(String.valueOf(e.getMessage()));
                vitals.checkpointFailing = true;
            }
        }
    }

    /** Stores the ledger's state, which the route has reached, at once. */
    void saveNow(Ledger ledger) {
        Checkpoint checkpoint;
        long ticket;
        synchronized (ledger) {
            ticket = tickets.incrementAndGet();
            checkpoint = ledger.checkpoint(false);
        }
        save(checkpoint, ticket);
    }

    private synchronized void save(Checkpoint checkpoint, long ticket) {
        if (closed) {
            throw new Halt.Halted();
        }
        if (ticket < storedTicket) {
            return;
        }
        if (checkpoint.equals(stored)) {
            store.verifyOwnership();
        } else {
            store.save(checkpoint);
        }
        stored = checkpoint;
        storedTicket = ticket;
        vitals.checkpointFailing = false;
    }

    /** Nothing is stored after this, whatever threads are still running. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            store.close();
        }
    }
}
