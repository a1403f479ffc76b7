package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One capture's checkpoint in one store, in the format of docs/checkpoint-format.md. One thread at a time opens
 * and saves; any thread may close.
 */
public final class Checkpoints implements AutoCloseable {
    private static final String WAY_OUT =
            "It has been left as it is. Restore it from a backup, with its parts if it has"
                    + " any, or remove it to copy the tables again";

    private final String capture;
    private final CheckpointStore store;
    private Entries entries = new Entries();

    /** Null until an open has succeeded, so that a refused checkpoint is never written over. */
    private @Nullable PartChain chain;

    public Checkpoints(String capture, CheckpointStore store) {
        this.capture = capture;
        this.store = store;
    }

    /**
     * Takes ownership, and returns the stored checkpoint or null if there is none. One of an older format stays as it is
     * until the first save.
     *
     * @throws CaptureException if the checkpoint is damaged, newer or another capture's
     */
    public @Nullable Checkpoint open() {
        chain = null;
        entries = new Entries();
        PartChain opened = new PartChain(capture, store);
        String root = store.open();
        Checkpoint stored = root == null ? null : read(root, store::readPart, opened);
        chain = opened;
        return stored;
    }

    /** The checkpoint that {@link #open} would take from another instance, or null if there is none. */
    public @Nullable Checkpoint peek() {
        return read(capture, store, store.peek());
    }

    /** The checkpoint in texts such as {@link CheckpointStore#peek} gives, or null if they hold none. */
    public static @Nullable Checkpoint read(String capture, CheckpointStore store, Map<String, String> texts) {
        String root = texts.get(capture);
        return root == null
                ? null
                : new Checkpoints(capture, store)
                        .read(
                                root,
                                part -> texts.get(Digests.partPrefix(capture) + part),
                                new PartChain(capture, store));
    }

    /**
     * Replaces the checkpoint, wholly or not at all. If only the position has moved, that is one write to the store. It
     * fails as {@link CheckpointStore#save} does.
     */
    public void save(Checkpoint checkpoint) {
        if (chain == null) {
            throw new IllegalStateException("The checkpoint in " + store.describe() + " is not open");
        }
        chain.save(ProgressJson.writeHead(checkpoint), entries, entries.update(checkpoint));
    }

    /** Throws what {@link #save} would if ownership is lost, without writing. */
    public void verifyOwnership() {
        store.verifyOwnership();
    }

    /** The table that holds the checkpoint, if a table does. It is known once the store is open. */
    public @Nullable TableId table() {
        return store.location();
    }

    /** Returns at once, also while a save hangs. No write starts after it. */
    @Override
    public void close() {
        store.close();
    }

    private Checkpoint read(String root, IntFunction<@Nullable String> parts, PartChain opened) {
        if (root.isBlank()) {
            throw new CaptureException(subject() + " is empty. " + WAY_OUT);
        }
        try {
            Envelope envelope = Envelope.verify(root);
            requireOurs(envelope);
            return envelope.version() == 1 ? FormatOne.read(root) : readEntries(JsonObject.parse(root), parts, opened);
        } catch (CaptureException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new CaptureException(subject() + " is damaged: " + Envelope.describeDamage(e) + ". " + WAY_OUT, e);
        }
    }

    private void requireOurs(Envelope envelope) {
        if (envelope.version() > Envelope.VERSION) {
            throw new CaptureException(subject() + " has format version " + envelope.version()
                    + ", and this release reads up to " + Envelope.VERSION
                    + ". It has been left as it is. Run the newer release that wrote it");
        }
        if (!envelope.capture().equals(capture)) {
            throw new CaptureException(subject() + " belongs to the capture '" + envelope.capture() + "', not to '"
                    + capture + "'. It has been left as it is. Use that name, or another place for this checkpoint");
        }
    }

    private Checkpoint readEntries(JsonObject root, IntFunction<@Nullable String> parts, PartChain opened)
            throws IOException {
        EntryReader reader = new EntryReader();
        opened.load(root, parts, reader::add);
        SharedDefinitions definitions = new SharedDefinitions();
        Checkpoint stored = reader.finish(root, definitions);
        entries = new Entries(stored, definitions);
        return stored;
    }

    private String subject() {
        return "The checkpoint in " + store.describe();
    }
}
