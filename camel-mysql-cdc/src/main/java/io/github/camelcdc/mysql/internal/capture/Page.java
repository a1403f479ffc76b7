package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyOrder;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page on its way to the route. It records the stream's changes from before it is read until it is released. The
 * {@link Ledger} moves it from state to state; once released it belongs to its worker.
 */
final class Page {
    enum State {
        /** Being read. */
        RECORDING,
        /** Read, and waiting for the stream to reach its fence. */
        FENCED,
        /** Its rows, with the recording folded in, are true at {@link #trueAt} and are being delivered. */
        RELEASED,
        /** Of no use: the worker reads it again. */
        VOID
    }

    final Chunk chunk;
    final KeyRange range;
    final TableDefinition definition;

    /** What must be shown to be visible before the page is read. */
    final @Nullable Unproven unproven;

    final Recording recording;
    private final long maxRecordingBytes;

    volatile State state = State.RECORDING;

    /** Whether nothing is left to prove, so that the recording may be carried on to the next page. */
    boolean proven;

    /** Whether a table without a key, into which nothing can be folded, has changed. */
    boolean disturbed;

    /** Read under a lock, so that it holds every change before its fence. */
    boolean locked;

    /** Whether it ends where its chunk does. */
    boolean last;

    /** Whether its rows may reach past its end, as they do when the chunk was split during the read. */
    boolean overshot;

    /** Its upper bound, once fenced; null is open. */
    @Nullable
    Key end;

    @Nullable
    Offset fence;

    @Nullable
    Offset trueAt;

    /** The rows to deliver, once folded. */
    volatile @Nullable List<@Nullable Object[]> rows;

    /** Whether the stream waits for it. */
    volatile boolean awaited;

    /** How many of them the route has finished. */
    volatile long delivered;

    Page(Chunk chunk, TableDefinition definition, long recordingBytes) {
        this.chunk = chunk;
        this.range = chunk.range();
        this.definition = definition;
        this.recording = chunk.carried == null ? new Recording() : chunk.carried;
        this.unproven = chunk.carried == null ? chunk.copy.unproven : null;
        this.proven = unproven == null;
        this.maxRecordingBytes = recordingBytes;
    }

    /** Whether a key of the page's chunk may be the page's. */
    boolean covers(@Nullable Key key) {
        return key == null || end == null || key.compareTo(end) <= 0;
    }

    /** Makes the rows to deliver from those that were read. */
    List<@Nullable Object[]> fold(List<@Nullable Object[]> read, KeyOrder order) {
        List<@Nullable Object[]> folded = Fold.apply(read, recording.changes, end, overshot, order);
        rows = folded;
        return folded;
    }

    void record(Change change) {
        if (change.key() == null) {
            disturbed = true;
            return;
        }
        recording.add(change.key(), change);
    }

    boolean overflowed() {
        return recording.bytes() > maxRecordingBytes;
    }
}
