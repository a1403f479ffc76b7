package io.github.camelcdc.mysql.internal.checkpoint;

import org.jspecify.annotations.Nullable;

/** Keeps one capture's checkpoint text. One thread at a time uses a store. */
public interface CheckpointStore extends AutoCloseable {

    /** Takes ownership, and returns the stored text or null if there is none. */
    @Nullable
    String open();

    /**
     * Replaces the text, wholly or not at all.
     *
     * @throws UnavailableException if the fault may pass, like a full disk or a database that is down
     * @throws CaptureException if another instance owns the checkpoint now
     */
    void save(String text);

    /** Throws what {@link #save} would if ownership is lost, without writing. For a capture that has nothing to save. */
    default void verifyOwnership() {}

    /** Where the checkpoint is, for messages. */
    String describe();

    /** Never throws, and may be called without {@link #open()}. */
    @Override
    void close();
}
