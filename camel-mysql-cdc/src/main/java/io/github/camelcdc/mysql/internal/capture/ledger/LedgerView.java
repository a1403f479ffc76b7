package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Read-only questions to the {@link Ledger}: where the stream is, and how far the copies have got. Any thread may ask. */
public sealed class LedgerView permits StreamSide, WorkerSide, CommitSide {
    /** The place in the binlog that the stream has got to, which may be inside a transaction, and its commit time. */
    public record Current(Offset offset, long timestamp) {}

    final LedgerState state;

    LedgerView(LedgerState state) {
        this.state = state;
    }

    /** The end of the last transaction that the stream has finished. */
    public Position position() {
        return state.position;
    }

    public Definitions definitions() {
        return state.definitions;
    }

    /** Whether the end of a copy or of a refresh has yet to be announced. */
    public boolean snapshotOpen() {
        return state.snapshotOpen;
    }

    /** As {@link #snapshotOpen}, but false if rows are only being read again after partial row images. */
    public boolean isCopying() {
        synchronized (state) {
            return state.snapshotOpen && (state.endMarkerOwed || !state.copies.onlyFollowsChanges());
        }
    }

    public Current current() {
        synchronized (state) {
            TransactionProgress unfinished = state.current != null ? state.current : state.resumed;
            return unfinished == null
                    ? new Current(state.position.offset(), state.position.timestamp())
                    : new Current(unfinished.offset(), unfinished.timestamp);
        }
    }

    /** How many of the binlog's transactions the session has finished, whichever tables they concern. */
    public long commits() {
        synchronized (state) {
            return state.commits;
        }
    }

    public boolean hasReached(Offset offset) {
        synchronized (state) {
            return !state.reached.isBefore(offset);
        }
    }

    public TableState stateOf(TableId table) {
        synchronized (state) {
            // The route already has all rows of a table that is being refreshed, so TablePolicy must not see a refresh
            // as a copy.
            TableCopy copy = isRefreshing(table) ? null : state.copies.of(table);
            return new TableState(
                    state.definitions.of(table) != null,
                    copy != null,
                    copy != null && !copy.isCopied(),
                    copy != null && copy.chunks.byPartition,
                    state.emptyTables.contains(table));
        }
    }

    public boolean isRefreshing(TableId table) {
        return hasCopyThat(table, TableCopy::isRefresh);
    }

    /** The tables that have or await a pass of a rebuild, and why. */
    public Map<TableId, Rebuild> rebuilds() {
        synchronized (state) {
            Map<TableId, Rebuild> behind = new HashMap<>();
            for (TableCopy copy : state.copies.all()) {
                Rebuild rebuild = copy.behind();
                if (rebuild != null) {
                    behind.put(copy.table, rebuild);
                }
            }
            return behind;
        }
    }

    /** Whether the table is among the {@link #rebuilds}. */
    public boolean isBehind(TableId table) {
        return hasCopyThat(table, copy -> copy.behind() != null);
    }

    /** Whether the table's current work is a pass of a rebuild, which may not have started yet. */
    public boolean isRebuilding(TableId table) {
        return hasCopyThat(table, TableCopy::isRebuild);
    }

    /** Whether a pass must follow the table's current work. */
    public boolean owesPass(TableId table) {
        return hasCopyThat(table, copy -> copy.nextRebuild != null);
    }

    public List<CopyStatus> copyProgress() {
        synchronized (state) {
            return state.copies.all().stream().map(TableCopy::progress).toList();
        }
    }

    /** Whether changes to the table must be {@linkplain StreamSide#judge judged}. If not, all are delivered. */
    public boolean hasCopy(TableId table) {
        synchronized (state) {
            return state.copies.of(table) != null;
        }
    }

    /** Whether the table is to be copied from its first row, and the workers have not been given that copy yet. */
    public boolean awaitsCopy(TableId table) {
        return hasCopyThat(table, copy -> !copy.isRefresh() && !copy.handedOut && !copy.planned);
    }

    /** Whether the table is to be copied from its first row, and that copy has no chunks yet. Its changes are withheld meanwhile. */
    public boolean hasUnplannedCopy(TableId table) {
        return hasCopyThat(table, copy -> !copy.isRefresh() && !copy.planned);
    }

    /** Whether a page has been completed or given up. */
    public boolean isOver(Page page) {
        synchronized (state) {
            return !page.equals(page.chunk.page);
        }
    }

    final boolean hasCopyThat(TableId table, Predicate<TableCopy> test) {
        synchronized (state) {
            TableCopy copy = state.copies.of(table);
            return copy != null && test.test(copy);
        }
    }
}
