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
        /** Being delivered. Its rows, with the recording folded in, equal the source's at {@link #trueAt()}. */
        RELEASED,
        /** Given up. Its keys will be read again. */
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

    /** Whether the changes of its barrier are proven visible. Only then may the next page take over the recording. */
    boolean proven;

    /**
     * Whether its rows may have changed in a way that cannot be folded in: by a cascade, or by any change to a table
     * without a key.
     */
    boolean disturbed;

    /** Whether a target has committed any of its rows. */
    boolean written;

    /** Whether it was read under a lock, and so holds every change before its fence. */
    boolean locked;

    @Nullable
    Offset fence;

    @Nullable
    Offset trueAt;

    /** Its upper bound, set when it is fenced; null means unbounded. */
    @Nullable
    Key end;

    private boolean last;

    /** Whether the rows that were read may reach past its end, because the chunk was split or the page shortened. */
    private boolean overshot;

    /** The lowest key whose change was dropped from the recording for lack of memory. */
    private @Nullable Key firstForgotten;

    private boolean shortened;

    /** The rows as they were read, from the fence until the release. */
    private List<@Nullable Object[]> read = List.of();

    private volatile @Nullable List<@Nullable Object[]> rows;
    private volatile boolean urgent;
    private volatile boolean admitsChanges;
    private volatile long delivered;

    Page(Chunk chunk, TableDefinition definition, long maxRecordingBytes) {
        this.chunk = chunk;
        this.range = chunk.range();
        this.definition = definition;
        this.recording = chunk.carried == null ? new Recording() : chunk.carried;
        this.barrier = chunk.carried == null ? chunk.copy.barrier : null;
        this.proven = barrier == null;
        this.maxRecordingBytes = maxRecordingBytes;
        chunk.copy.scanned = maxRecordingBytes == 0;
    }

    public Chunk chunk() {
        return chunk;
    }

    /** The key range in which the page is read. The page starts at its lower bound. */
    public KeyRange range() {
        return range;
    }

    public TableDefinition definition() {
        return definition;
    }

    /** The withheld changes that must be proven visible before the page is read, or null if there are none. */
    public @Nullable VisibilityBarrier barrier() {
        return barrier;
    }

    public State state() {
        return state;
    }

    /** The offset at which a released page's rows equal the source's. */
    public Offset trueAt() {
        return requireNonNull(trueAt);
    }

    /** A released page's upper bound; null means unbounded. */
    public @Nullable Key end() {
        return end;
    }

    /** Lets the table's changes overtake this page of a rebuild, once its rows can be compared with the target's as of {@link #trueAt()}. */
    public void admitChanges() {
        admitsChanges = true;
    }

    public boolean admitsChanges() {
        return admitsChanges;
    }

    /** Whether it ends where its chunk does. */
    public boolean isLast() {
        return last;
    }

    /** Whether it ends below the rows that were read, because too much changed while it was recording. */
    public boolean wasShortened() {
        return shortened;
    }

    /**
     * Computes a released page's rows: it folds the recording into the rows that were read, and keeps those that pass
     * the row filter.
     */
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

    /** The index, among the folded rows, of the first row at or above a key. */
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

    /** Notes that a change waits for this page. A rebuild's page stays throttled, because it soon {@linkplain #admitChanges admits changes}. */
    public void markUrgentUnlessRebuild() {
        if (!chunk.copy.isRebuild()) {
            markUrgent();
        }
    }

    public boolean isUrgent() {
        return urgent;
    }

    /**
     * Makes checkpoints count the page's rows up to a key as copied. If the key is null, the table's copy starts again
     * on a resume.
     */
    void stopAfter(@Nullable List<String> lastKey, long count) {
        chunk.stoppedAfter = lastKey;
        chunk.rowsBeforeStop = count;
        chunk.copy.unresumable |= lastKey == null;
    }

    /** Whether a key of the page's chunk may fall in this page, whose end may not be known yet. */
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

    /** Notes a cascade into the page's table. */
    void note(Cascade cascade) {
        boolean scanned = maxRecordingBytes == 0;
        disturbed |= scanned
                || cascade.slots().isEmpty()
                || cascade.crossesFilter()
                || !cascades.add(cascade.slots(), cascade.oldValues());
    }

    /** Whether a cascade has reached the table while the page was open. Valid only for a table with a key. */
    public boolean metCascade() {
        return disturbed || !cascades.isEmpty();
    }

    /** Whether the page must be read again, because its rows may have changed in a way that cannot be folded in. */
    boolean isSpoiled() {
        return !locked
                && (disturbed
                        || (!cascades.isEmpty()
                                && (read.stream().anyMatch(cascades::mayHold)
                                        || recording.changes.values().stream()
                                                .anyMatch(change ->
                                                        change.columns() != null || cascades.mayHold(change.row())))));
    }

    /**
     * Takes the rows that were read, and sets the page's upper bound. {@code lastKey} is the last row's key, or null if
     * the query reached the end of the range.
     */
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
