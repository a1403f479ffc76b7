package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.sync.layout.UniqueKeys;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * One product's part in a cut-over: it plans the defaults, checks, foreign keys and stored objects that the target does without while it
 * is synced. No method commits, except where DDL commits implicitly.
 */
public interface HandoverDialect {
    /**
     * Compares the two sides, and adds to the plan what is particular to this product. Counters, foreign keys, tables
     * that are not captured and unique keys that are missing altogether are planned elsewhere.
     */
    void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException;

    /** Plans the indexes that a table lacks, and returns the source's unique indexes whose rule it will still not keep. */
    default List<Index> planIndexes(Migration.Table table, HandoverPlan plan) {
        return UniqueKeys.lacking(table.model().source(), table.layout(), table.existing());
    }
    /** Plans to raise the counters, in a number of round trips that hardly depends on how many they are. None is ever lowered. */
    Counter.Raise raise(Connection connection, List<Counter> counters) throws SQLException;

    TargetForeignKeys foreignKeys(Connection connection, List<TableId> tables) throws SQLException;

    /** Starts to watch for writes that are not a capture's. */
    TargetWatch watch(Connection connection, TargetWatch.Context context) throws SQLException;

    /**
     * The steps that remove the triggers and tables that a {@link #watch} of this or an earlier cut-over has added to the target. Steps
     * in the stage VALIDATION can wait until the application runs.
     */
    List<HandoverPlan.Step> unwatch(
            Connection connection, TableId checkpointTable, String capture, Set<String> databases) throws SQLException;

    /** The statements without which a watched table cannot move into another database or schema. */
    default List<String> unwatchToMove(Connection connection, TableId table) throws SQLException {
        return List.of();
    }

    /** The statements that make a transaction give up soon if it has to wait for a lock. */
    default List<String> yieldToWriters() {
        return List.of();
    }

    /** Whether a foreign key needs a unique index on exactly its parent's columns. */
    boolean needsUniqueParent();

    /** Whether the product can be the source of a capture, as the way back needs. */
    default boolean canBeSource() {
        return false;
    }

    /** Why the account could not create these triggers and events again after dropping them, each with its fix. */
    default List<String> obstaclesToRestoring(Connection connection, List<StoredObject> objects) throws SQLException {
        return List.of();
    }

    /** A statement as a line of a script for the product's own client. */
    String inScript(String statement);

    /** The statements that give a script's session the settings under which we run our DDL. */
    default List<String> scriptSettings(Migration migration) {
        return List.of();
    }
}
