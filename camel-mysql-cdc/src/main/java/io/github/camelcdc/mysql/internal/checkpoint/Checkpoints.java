package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/** One capture's checkpoint in one store. One thread at a time opens and saves; any thread may close. */
public final class Checkpoints implements AutoCloseable {
    private final String capture;
    private final CheckpointStore store;
    private final CheckpointFormat format = new CheckpointFormat();

    public Checkpoints(String capture, CheckpointStore store) {
        this.capture = capture;
        this.store = store;
    }

    /** Takes ownership, and returns the stored checkpoint or null if there is none. */
    public @Nullable Checkpoint open() {
        String text = store.open();
        return text == null ? null : CheckpointFormat.read(capture, text, store.describe());
    }

    /** Replaces the checkpoint, wholly or not at all. It fails as {@link CheckpointStore#save} does. */
    public void save(Checkpoint checkpoint) {
        store.save(format.write(capture, checkpoint));
    }

    /** Throws what {@link #save} would if ownership is lost, without writing. */
    public void verifyOwnership() {
        store.verifyOwnership();
    }

    /** The table that holds the checkpoint, if a table does. It is known once the store is open. */
    public @Nullable TableId table() {
        return store instanceof JdbcStore jdbc ? jdbc.location() : null;
    }

    @Override
    public void close() {
        store.close();
    }
}
