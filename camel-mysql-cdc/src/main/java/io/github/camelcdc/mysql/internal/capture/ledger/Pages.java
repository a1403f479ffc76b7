package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.ledger.Page.State;
import io.github.camelcdc.mysql.internal.key.Key;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves pages from state to state, and keeps those that wait for their fences. Guarded by the {@link Ledger}. */
final class Pages {
    private final List<Page> fenced = new ArrayList<>();
    private final Runnable onChange;

    Pages(Runnable onChange) {
        this.onChange = onChange;
    }

    void fence(Page page, List<@Nullable Object[]> read, @Nullable Key lastKey, Offset fence, boolean locked) {
        if (page.state == State.RECORDING) {
            page.endAt(read, lastKey);
            page.fence = fence;
            page.locked = locked;
            page.state = State.FENCED;
            fenced.add(page);
        }
    }

    /**
     * Releases the pages whose fences the stream has reached. Their folded rows equal the source's at the stream's
     * position.
     */
    void release(Offset reached, Offset position) {
        for (int i = fenced.size() - 1; i >= 0; i--) {
            Page page = fenced.get(i);
            if (reached.isBefore(requireNonNull(page.fence))) {
                continue;
            }
            if (page.isSpoiled()) {
                discard(page);
            } else {
                fenced.remove(i);
                if (page.locked) {
                    // A page read under a lock already holds the recorded changes, and also the cascades that followed
                    // them.
                    page.recording.changes.clear();
                }
                page.trueAt = position;
                page.state = State.RELEASED;
                page.chunk.copy.started = true;
                onChange.run();
            }
        }
    }

    /** Takes a delivered page's keys out of its chunk. This is where a copy's progress advances. */
    void complete(Page page) {
        Chunk chunk = page.chunk;
        chunk.copy.rows += page.delivered();
        chunk.page = null;
        chunk.stoppedAfter = null;
        chunk.rowsBeforeStop = 0;
        if (page.isLast()) {
            chunk.done = true;
            chunk.copy.chunks.remove(chunk);
        } else {
            chunk.after = page.end;
        }
        onChange.run();
    }

    /** Gives up a page, unless the route may have had some of it. */
    void discard(Page page) {
        if (page.state == State.RECORDING || page.state == State.FENCED) {
            abandon(page);
        }
    }

    /** Gives up a page in any state. */
    void abandon(Page page) {
        page.state = State.DISCARDED;
        page.recording.changes.clear();
        page.chunk.carried = null;
        page.chunk.page = null;
        fenced.remove(page);
        onChange.run();
    }

    /**
     * Tells a table's open pages of a cascade. Recordings kept for the next pages are dropped, because they lack the
     * cascade's changes.
     */
    void note(TableCopy copy, Cascade cascade) {
        for (Chunk chunk : copy.chunks.all()) {
            chunk.carried = null;
            if (chunk.page != null) {
                chunk.page.note(cascade);
            }
        }
    }

    void discardAll(TableCopy copy) {
        for (Chunk chunk : copy.chunks.all()) {
            chunk.carried = null;
            if (chunk.page != null) {
                discard(chunk.page);
            }
        }
    }
}
