package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyOrder;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One page on its way to the route. It records the stream's changes from before it is read until it is released. The
 * {@link Ledger} moves it from state to state; once released it belongs to its worker.
 *
 * <p>When the recording outgrows its memory, the page forgets the changes to its highest keys and ends below them. It
 * always keeps the lowest one, so no rate of writes can stop it from making progress.
 */
public final class Page {
    public enum State {
        /** Being read. */
        RECORDING,
        /** Read, and waiting for the stream to reach its fence. */
        FENCED,
        /** Its rows, with the recording folded in, are true at {@link #trueAt()} and are being delivered. */
        RELEASED,
        /** Of no use: its keys will be read again. */
        DISCARDED
    }

    final Chunk chunk;
    final Recording recording;
    private final CascadeFootprint cascades = new CascadeFootprint();
    private final KeyRange range;
    private final TableDefinition definition;
    private final @Nullable VisibilityBarrier barrier;
    private final long maxRecordingBytes;
    volatile State state = State.RECORDING;

    /** Whether its barrier has been passed, so that the recording may be carried on to the next page. */
    boolean proven;

    /** Whether its rows may have changed in a way that cannot be folded in: by a cascade, or in a table without a key. */
    boolean disturbed;

    /** Whether a target has committed any of its rows. */
    boolean written;

    /** Whether it was read under a lock, and so holds every change before its fence. */
    boolean locked;

    @Nullable
    Offset fence;

    @Nullable
    Offset trueAt;

    /** Its upper bound, once fenced; null is open. */
    @Nullable
    Key end;

    private boolean last;

    /** Whether the rows that were read may reach past its end, because the chunk was split or the page shortened. */
    private boolean overshot;

    /** The lowest key whose change has been forgotten. */
    private @Nullable Key firstForgotten;

    private boolean shortened;

    /** The rows as they were read, from the fence until the release. */
    private List<@Nullable Object[]> read = List.of();

    private volatile @Nullable List<@Nullable Object[]> rows;
    private volatile boolean urgent;
    private volatile long delivered;

    Page(Chunk chunk, TableDefinition definition, long maxRecordingBytes) {
        this.chunk = chunk;
        this.range = chunk.range();
        this.definition = definition;
        this.recording = chunk.carried == null ? new Recording() : chunk.carried;
        this.barrier = chunk.carried == null ? chunk.copy.barrier : null;
        this.proven = barrier == null;
        this.maxRecordingBytes = maxRecordingBytes;
    }

    public Chunk chunk() {
        return chunk;
    }

    /** The keys to read from. */
    public KeyRange range() {
        return range;
    }

    public TableDefinition definition() {
        return definition;
    }

    /** What must be shown to be visible before the page is read. */
    public @Nullable VisibilityBarrier barrier() {
        return barrier;
    }

    public State state() {
        return state;
    }

    /** The offset at which a released page's rows are true. */
    public Offset trueAt() {
        return requireNonNull(trueAt);
    }

    /** Whether it ends where its chunk does. */
    public boolean isLast() {
        return last;
    }

    /** Whether it ends below the rows that were read, because too much changed while it was recording. */
    public boolean wasShortened() {
        return shortened;
    }

    /** Makes a released page's rows: those that were read, with the recording folded in, as far as they pass the table's filter. */
    public List<@Nullable Object[]> fold(KeyOrder order, @Nullable Predicate<@Nullable Object[]> filter) {
        List<@Nullable Object[]> all = PageFold.apply(read, recording.changes, end, overshot, order);
        List<@Nullable Object[]> folded =
                filter == null ? all : all.stream().filter(filter).toList();
        read = List.of();
        rows = folded;
        return folded;
    }

    /** The rows to deliver. They are null until folded, and always for a table that is streamed as one page. */
    public @Nullable List<@Nullable Object[]> rows() {
        return rows;
    }

    /** The place among the folded rows of the first one at or above a key. */
    public int indexOf(Key key, KeyOrder order) {
        return PageFold.locate(requireNonNull(rows), List.of(key), order).get(0).index();
    }

    /** How many of its rows the route has finished. */
    public long delivered() {
        return delivered;
    }

    public void setDelivered(long count) {
        delivered = count;
    }

    /** Notes that the stream waits for this page, which should therefore not be throttled. */
    public void markUrgent() {
        urgent = true;
    }

    public boolean isUrgent() {
        return urgent;
    }

    /** Has checkpoints count its rows up to a key as copied or, without a key, have the table start again. */
    void stopAfter(@Nullable List<String> lastKey, long count) {
        chunk.stoppedAfter = lastKey;
        chunk.rowsBeforeStop = count;
        chunk.copy.unresumable |= lastKey == null;
    }

    /** Whether a key of the page's chunk may be the page's. */
    boolean covers(@Nullable Key key) {
        return key == null
                || ((end == null || key.compareTo(end) <= 0)
                        && (firstForgotten == null || key.compareTo(firstForgotten) < 0));
    }

    void record(Change change) {
        if (change.key() == null) {
            disturbed = true;
            return;
        }
        recording.add(change.key(), change);
        while (recording.bytes() > maxRecordingBytes && recording.changes.size() > 1) {
            firstForgotten = recording.removeHighest();
        }
        if (state == State.FENCED) {
            endBelowForgotten();
        }
    }

    /** Notes a foreign key's action. */
    void note(Cascade cascade) {
        boolean scanned = maxRecordingBytes == 0;
        disturbed |= scanned
                || cascade.slots().isEmpty()
                || cascade.changesKey()
                || cascade.crossesFilter()
                || !cascades.add(cascade.slots(), cascade.oldValues());
    }

    /** Whether, in a table with a key, a foreign key has acted while the page was open. */
    public boolean metCascade() {
        return disturbed || !cascades.isEmpty();
    }

    /** Whether its rows cannot be brought to the stream's position. */
    boolean isSpoiled() {
        return !locked
                && (disturbed
                        || (!cascades.isEmpty()
                                && (read.stream().anyMatch(cascades::mayHold)
                                        || recording.changes.values().stream()
                                                .anyMatch(change -> cascades.mayHold(change.row())))));
    }

    /** Takes the rows that were read, and fixes the upper bound from the last one's key, which is null if the rows ran out. */
    void endAt(List<@Nullable Object[]> rowsRead, @Nullable Key lastKey) {
        read = rowsRead;
        Key upTo = chunk.upTo;
        last = lastKey == null || (upTo != null && lastKey.compareTo(upTo) >= 0);
        end = last ? upTo : lastKey;
        overshot = !Objects.equals(end, lastKey) && !Objects.equals(end, range.upTo());
        if (proven && !last && firstForgotten == null && !metCascade()) {
            chunk.carried = recording.splitAbove(requireNonNull(lastKey));
        }
        endBelowForgotten();
    }

    private void endBelowForgotten() {
        if (firstForgotten != null && (end == null || end.compareTo(firstForgotten) >= 0)) {
            end = recording.changes.lastKey();
            last = false;
            overshot = true;
            shortened = true;
            chunk.carried = null;
        }
    }
}
