package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the stream's thread does to the {@link Ledger}: it moves the position, changes the definitions and schedules copies. */
public final class StreamSide extends LedgerView {

    StreamSide(LedgerState state) {
        super(state);
    }
    /** The name of the transaction that an earlier session left unfinished, until the stream meets it again. */
    public @Nullable String interruptedTransaction() {
        synchronized (state) {
            return state.resumed == null ? null : state.resumed.name;
        }
    }

    /** Opens a transaction, or continues the one of that name that an earlier session left. No page is released until its {@link #commit}. */
    public TransactionProgress begin(String name, Offset start, long timestamp) {
        synchronized (state) {
            state.releaseBlocked = true;
            state.definitionsAtBegin = state.definitions;
            if (state.resumed != null && state.resumed.name.equals(name)) {
                state.current = state.resumed;
                state.resumed = null;
            } else {
                state.current = new TransactionProgress(name, start, timestamp);
            }
            return state.current;
        }
    }

    /**
     * The counter of a table's changes in the current transaction. Call it for each row event, because it also notes
     * that the table is not empty.
     */
    public TransactionProgress.Counter counter(TableId table) {
        synchronized (state) {
            state.emptyTables.remove(table);
            return requireNonNull(state.current).counter(table);
        }
    }

    /**
     * The counter of a table's events of another kind, such as CASCADE, which are numbered separately from its changes.
     */
    public TransactionProgress.Counter counter(TableId table, String kind) {
        return counter(new TableId(table.database(), table.table() + '/' + kind));
    }

    /** Decides whether a change is delivered or withheld, and records it in the open page that covers its key. */
    public Verdict judge(TableId table, Change change, Position transactionEnd, boolean xa) {
        synchronized (state) {
            TableCopy copy = state.copies.of(table);
            return copy == null ? Verdict.DELIVER : copy.judge(change, transactionEnd, xa);
        }
    }

    /**
     * Applies a cascade to a table's copy, none of whose pages may be in delivery. Returns why a sink cannot follow the
     * cascade, as a phrase for a message, or null if it can.
     */
    public @Nullable String onCascade(Cascade cascade, Position transactionEnd) {
        synchronized (state) {
            return state.copies.onCascade(cascade, transactionEnd);
        }
    }

    /**
     * Schedules a reread: the rows with these keys are delivered again as READs, once the table's current copy has ended. The table must be one that is read in pages.
     *
     * @param missing whether the sink may lack them until then, and so cannot follow a cascade through them
     */
    public void reread(TableId table, KeyPattern keys, boolean missing) {
        synchronized (state) {
            state.copies.reread(table, keys, missing);
            state.snapshotOpen = true;
        }
    }

    /** Moves the position to the end of a transaction. */
    public void commit(Position end) {
        synchronized (state) {
            state.position = end;
            state.commits++;
            state.current = null;
            reach(end.offset());
        }
    }

    /** Keeps pages from being released, outside a transaction, until the next {@link #reach}. */
    public void blockRelease() {
        synchronized (state) {
            state.releaseBlocked = true;
        }
    }

    /** Notes how far the binlog has been read, and releases the pages that waited for that. */
    public void reach(Offset offset) {
        synchronized (state) {
            state.reached = offset;
            state.releaseBlocked = false;
            state.releaseDuePages();
        }
    }

    /** The pages of a table that the route is getting now. They must end before an action is applied to the table. */
    public List<Page> releasedPages(TableId table) {
        synchronized (state) {
            TableCopy copy = state.copies.of(table);
            return copy == null ? List.of() : copy.chunks.releasedPages();
        }
    }

    /** Applies a statement's definitions and actions in one step, so that no page is opened in between. */
    public void applyStatement(Definitions after, List<TableAction> actions, Position transactionEnd) {
        synchronized (state) {
            state.definitions = after;
            apply(actions, transactionEnd);
        }
    }

    /** Carries out those of the actions that change the copies or the definitions. */
    public void apply(List<TableAction> actions, Position at) {
        synchronized (state) {
            for (TableAction action : actions) {
                if (action instanceof TableAction.LookUpDefinition) {
                    state.definitions = state.definitions.without(action.table());
                }
                if (action instanceof TableAction.MarkCopied) {
                    state.emptyTables.add(action.table());
                } else if (action instanceof TableAction.Recopy
                        || action instanceof TableAction.RecopyWhenDue
                        || action instanceof TableAction.RebuildInPlace
                        || action instanceof TableAction.CancelCopy) {
                    state.emptyTables.remove(action.table());
                }
                state.copies.apply(action, state.definitions, at);
                TableCopy copy = state.copies.of(action.table());
                state.snapshotOpen |= copy != null;
                state.endMarkerOwed |= copy != null && (!copy.isRefresh() || copy.behind() != null);
            }
        }
    }

    /**
     * Adds definitions from information_schema, which must hold at the stream's position, and lets their tables' copies
     * start.
     */
    public void define(List<TableDefinition> found, Map<ColumnId, Set<ColumnId>> formerNames) {
        synchronized (state) {
            state.definitions = state.definitions.with(found, formerNames);
            found.forEach(table -> state.copies.defined(table.id()));
        }
    }

    /** Replaces a definition with a more detailed one. Both must read and decode rows in the same way. */
    public void replaceDefinition(TableDefinition fuller) {
        synchronized (state) {
            state.definitions = state.definitions.with(List.of(fuller), state.definitions.formerNames());
        }
    }

    /**
     * What to do next about the copies, or null if nothing. It is asked between transactions.
     *
     * @param definitionsPending whether a table is still being looked up, and so may yet need a copy
     */
    public @Nullable CopyAction nextCopyAction(boolean definitionsPending) {
        synchronized (state) {
            CopyAction action = state.copies.nextAction(state.definitions, state.position);
            if (action != null || !state.snapshotOpen || definitionsPending) {
                return action;
            }
            boolean workLeft = state.copies.anyDefined(state.definitions.schema());
            return !workLeft || (state.endMarkerOwed && state.copies.onlyFollowsChanges())
                    ? new CopyAction.AnnounceEnd(state.endMarkerOwed, workLeft)
                    : null;
        }
    }

    /** Notes that the route has had the TRUNCATE with which a copy starts. */
    public void truncated(TableCopy copy) {
        synchronized (state) {
            copy.truncateFirst = false;
        }
    }

    /** Whether the marker of a copy that has ended must wait for rereads. */
    public boolean defersMarker(TableId table) {
        return hasCopyThat(table, TableCopy::defersMarker);
    }

    /** Notes that the end of a table's copy has been announced, and drops the copy from the checkpoint. */
    public void announced(TableId table) {
        synchronized (state) {
            state.copies.end(table);
        }
    }

    /** Puts off the announcement of a copy's end until {@link #resumePostponedEnds}. The copies that wait for its rows may start. */
    public void postponeEnd(TableId table) {
        synchronized (state) {
            state.copies.postponeEnd(table);
        }
    }

    public void resumePostponedEnds() {
        synchronized (state) {
            state.copies.queue.resumePostponedEnds();
        }
    }

    /** The text of the row filters under which the route got the rows that it has. */
    public String rowFilters() {
        return state.rowFilters;
    }

    /**
     * Sets the stored row filters. Call it once the route has had a TRUNCATE for every table whose filter has changed.
     */
    public void refiltered(String text) {
        state.rowFilters = text;
    }

    /** Notes that the end of all copies has been announced. */
    public void closeSnapshot() {
        synchronized (state) {
            state.endMarkerOwed = false;
            state.snapshotOpen = state.copies.anyDefined(state.definitions.schema());
        }
    }
}
