package io.github.camelcdc.mysql.internal.capture.tables;

import io.github.camelcdc.mysql.internal.capture.ledger.Definitions;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tables of a target, which the stream's thread keeps like the source's. Before each call that may change a table,
 * the route has finished that table's rows and the checkpoint is stored. So after a crash only the last call is made
 * again, and that does no harm.
 *
 * <p>A method that returns tables returns those whose rows must be copied again.
 */
public interface TargetStructure {
    /** Where the target records what its tables were made for. The name fits PostgreSQL's 63 bytes. */
    static TableId catalogueBeside(TableId checkpointTable) {
        String name = checkpointTable.table() + "_tables";
        return new TableId(
                checkpointTable.database(), name.length() < 64 ? name : "mysql_cdc_tables_" + Digests.sha256(name, 8));
    }

    /** How a column's values are on the target. */
    enum Showing {
        WRITTEN,
        /** The target generates them. */
        COMPUTED,
        MASKED,
        HIDDEN
    }

    /**
     * What a statement did to the captured tables.
     *
     * @param mayDropRows whether it may be an ALTER IGNORE
     */
    record Statement(
            Map<TableId, List<Effect>> effects,
            List<Move> moves,
            Definitions before,
            Definitions after,
            boolean mayDropRows) {
        public boolean did(TableId table, Class<? extends Effect> kind) {
            return effects.getOrDefault(table, List.of()).stream().anyMatch(kind::isInstance);
        }
    }

    /**
     * Starts a session. Returns false if the target is ahead of the checkpoint by one statement, which the stream must
     * replay before it calls {@link #review} or starts a copy.
     */
    boolean open(SourceTables source, Ledger ledger, boolean firstStart);

    /** Gives every captured table its table. It throws, before it has changed any, if one is refused. */
    Set<TableId> review();

    /** Follows definitions that have changed without a statement. */
    Set<TableId> follow(Collection<TableId> tables);

    /** Drops those of the tables that the source turns out not to have. No definition may be pending. */
    void dropVanished();

    /** Begins a statement, before the ledger has it. Returns the tables that need no new copy, because a rename on the target does. */
    Set<TableId> beginStatement(Statement statement);

    /** Ends a statement, once the ledger has it. */
    Set<TableId> endStatement(Statement statement, Set<TableId> renamed);

    /**
     * Makes room for a copy from the table's first row on.
     *
     * @param cascadesExpected whether the copy should {@linkplain #toleratesStaleRows tolerate stale rows}, if it can
     */
    void beginCopy(TableDefinition table, boolean cascadesExpected);

    /** Whether the rows of a copy go to a staging table, so that {@link #endCopy} needs all changes so far. */
    boolean isStaged(TableId table);

    /**
     * Puts a copy's rows in their place.
     *
     * @param outdated whether some of them are known to be stale, so that another copy follows
     */
    void endCopy(TableId table, boolean outdated);

    /** Whether the target's = finds the same values of a column equal as the source's does. */
    boolean comparesAlike(TableId table, String column);

    Showing showingOf(TableId table, String column);

    /** Whether the copy under way can go on although some of its rows are out of date. */
    boolean toleratesStaleRows(TableId table);
}
