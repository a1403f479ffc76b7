package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The side of the {@link Ledger} for the code that stores progress. It gives the checkpoint that holds once certain
 * events are delivered.
 */
public final class CommitSide extends LedgerView {

    CommitSide(LedgerState state) {
        super(state);
    }

    /** The checkpoint at the stream's current place, which may be inside a transaction. */
    public Checkpoint checkpoint(boolean clean) {
        synchronized (state) {
            Checkpoint.Partial partial = state.current == null ? null : state.current.stored();
            if (partial == null && state.resumed != null) {
                partial = state.resumed.stored();
            }
            return checkpoint(state.position, partial, state.definitionsAtPosition(), clean);
        }
    }

    /**
     * The checkpoint for a target that has all changes up to a mark. The copies' progress in it is the current one, not
     * that at the mark. So apply {@link TableAction.MarkCopied} only once the mark is right before the statement that
     * causes it.
     */
    public Checkpoint checkpoint(Mark mark) {
        synchronized (state) {
            return checkpoint(mark.position(), null, mark.definitions(), true);
        }
    }

    /** The mark after the last transaction that the stream has finished. */
    public Mark mark() {
        synchronized (state) {
            return new Mark(state.commits, ++state.marks, state.position, state.definitionsAtPosition());
        }
    }

    /** The mark after the current transaction. Call it once the whole transaction has been handled. */
    public Mark markAfter(Position end) {
        synchronized (state) {
            return new Mark(state.commits + 1, ++state.marks, end, state.definitions);
        }
    }

    /**
     * A checkpoint at this point of the current transaction, to resume from if the route fails the next queued change.
     * It is null during a copy, because by the time of the failure, pages may have delivered later changes.
     */
    public @Nullable Checkpoint bookmark() {
        synchronized (state) {
            return state.copies.all().isEmpty() && state.current != null && state.resumed == null
                    ? checkpoint(state.position, state.current.stored(), state.definitionsAtBegin, true)
                    : null;
        }
    }

    /** The pages of all tables that the route is getting now. */
    public List<Page> releasedPages() {
        synchronized (state) {
            return state.copies.all().stream()
                    .flatMap(copy -> copy.chunks.releasedPages().stream())
                    .toList();
        }
    }

    /** Makes a further pass follow the current work of a table that is behind. The parameters are those of {@link Rebuild}. */
    public void rebuildAgain(TableId table, String cause, boolean checkOnly) {
        synchronized (state) {
            TableCopy copy = state.copies.of(table);
            Rebuild behind = copy == null ? null : copy.behind();
            if (copy != null && behind != null) {
                copy.requirePass(new Rebuild(cause, behind.since(), checkOnly), state.position);
            }
        }
    }

    /**
     * Notes that a target is about to commit a page's first rows, together with the next checkpoint.
     *
     * @param lastKey the key of the last of those rows; null for a table without a key, which must start again unless
     *     the page completes
     */
    public void written(Page page, @Nullable List<String> lastKey, long rows) {
        synchronized (state) {
            page.written = true;
            page.stopAfter(lastKey, rows);
        }
    }

    private Checkpoint checkpoint(
            Position position, Checkpoint.@Nullable Partial partial, Definitions definitions, boolean clean) {
        List<Checkpoint.Copy> copies =
                state.copies.all().stream().map(StoredCopies::store).toList();
        return new Checkpoint(
                position,
                partial,
                state.selection,
                definitions,
                copies,
                state.endMarkerOwed,
                clean,
                state.rowFilters,
                Map.of());
    }
}
