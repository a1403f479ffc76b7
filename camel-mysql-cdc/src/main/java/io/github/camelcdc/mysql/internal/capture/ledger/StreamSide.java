package io.github.camelcdc.mysql.internal.capture.ledger;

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
public interface StreamSide extends LedgerView {
    /** The name of the transaction that an earlier session left unfinished, until the stream meets it again. */
    @Nullable
    String interruptedTransaction();

    TransactionProgress begin(String name, Offset start, long timestamp);

    /**
     * The counter of a table's changes in the current transaction. Call it for each row event, because it also notes
     * that the table is not empty.
     */
    TransactionProgress.Counter counter(TableId table);

    /**
     * The counter of a table's events of another kind, such as CASCADE, which are numbered separately from its changes.
     */
    TransactionProgress.Counter counter(TableId table, String kind);

    Verdict judge(TableId table, Change change, Position transactionEnd, boolean xa);

    /**
     * Applies a cascade to a table's copy, none of whose pages may be in delivery. Returns why a sink cannot follow the
     * cascade, as a phrase for a message, or null if it can.
     */
    @Nullable
    String onCascade(Cascade cascade, Position transactionEnd);

    /**
     * Has some rows of a table that can be paged delivered again as READs, once its present copy has ended.
     *
     * @param missing whether the sink may lack them until then, and so cannot follow a cascade through them
     */
    void reread(TableId table, KeyPattern keys, boolean missing);

    /** Moves the position to the end of a transaction. */
    void commit(Position end);

    /** Keeps pages from being released, outside a transaction, until the next {@link #reach}. */
    void blockRelease();

    /** Notes how far the binlog has been read, and releases the pages that waited for that. */
    void reach(Offset offset);

    /** The pages of a table that the route is getting now. They must end before an action is applied to the table. */
    List<Page> releasedPages(TableId table);

    /** Applies a statement's definitions and actions in one step, so that no page is opened in between. */
    void applyStatement(Definitions after, List<TableAction> actions, Position transactionEnd);

    /** Carries out those of the actions that change the copies or the definitions. */
    void apply(List<TableAction> actions, Position at);

    /**
     * Adds definitions from information_schema, which must hold at the stream's position, and lets their tables' copies
     * start.
     */
    void define(List<TableDefinition> found, Map<ColumnId, Set<ColumnId>> formerNames);

    /** Replaces a definition with a more detailed one. Both must read and decode rows in the same way. */
    void replaceDefinition(TableDefinition fuller);

    /**
     * What to do next about the copies, or null if nothing. It is asked between transactions.
     *
     * @param definitionsPending whether a table is still being looked up, and so may yet need a copy
     */
    @Nullable
    CopyAction nextCopyAction(boolean definitionsPending);

    /** Notes that the route has had the TRUNCATE with which a copy starts. */
    void truncated(TableCopy copy);

    /** Whether the marker of a copy that has ended must wait for rereads. */
    boolean defersMarker(TableId table);

    /** Notes that the end of a table's copy has been announced, and drops the copy from the checkpoint. */
    void announced(TableId table);

    /** Puts off the announcement of a copy's end until {@link #resumePostponed}. The copies that wait for its rows may start. */
    void postpone(TableId table);

    void resumePostponed();

    /** The text of the row filters under which the route got the rows that it has. */
    String rowFilters();

    /**
     * Sets the stored row filters. Call it once the route has had a TRUNCATE for every table whose filter has changed.
     */
    void refiltered(String text);

    void closeSnapshot();
}
