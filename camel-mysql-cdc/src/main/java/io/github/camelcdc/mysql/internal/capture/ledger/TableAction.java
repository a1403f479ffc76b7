package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.table.TableId;

/** One consequence, for one captured table, of a statement or of rows that changed without row events. */
public sealed interface TableAction {
    TableId table();

    /** End the capture before the change, with this message. */
    record Stop(TableId table, String message) implements TableAction {}

    record Warn(TableId table, String message) implements TableAction {}

    /** Give the route a TRUNCATE at the statement's position. */
    record DeliverTruncate(TableId table) implements TableAction {}

    /** Read the table's definition from information_schema. Until then its changes cannot be decoded. */
    record LookUpDefinition(TableId table) implements TableAction {}

    /** Copy the table from its start, after a TRUNCATE if the sink may hold rows of it. */
    record Recopy(TableId table) implements TableAction {}

    /**
     * Compare all of the table's rows with the source's, while its changes keep flowing. A copy or a pass that has begun goes on, and one
     * pass follows it, however often this action comes.
     */
    record RebuildInPlace(TableId table, Rebuild rebuild) implements TableAction {}

    /**
     * As {@link Recopy}, but for a cause that may keep coming. A copy that has begun goes on, and one more follows it,
     * however often this action comes. The table rests between two such copies, and its changes flow meanwhile.
     */
    record RecopyWhenDue(TableId table, Rebuild rebuild) implements TableAction {}

    /** Schedule a first copy. No TRUNCATE is needed, because the sink has no rows yet. */
    record RequireCopy(TableId table) implements TableAction {}

    /**
     * Deliver rows again as READs, with no TRUNCATE, once the table's copy and its earlier refreshes have ended.
     *
     * @param condition as text; empty for all rows
     */
    record Refresh(TableId table, String condition) implements TableAction {}

    /** Read the pages that are under way again, because their rows have the old columns. */
    record RereadPages(TableId table) implements TableAction {}

    /** The table is empty in the source and in the sink, so all of it counts as copied. */
    record MarkCopied(TableId table) implements TableAction {}

    record CancelCopy(TableId table) implements TableAction {}
}
