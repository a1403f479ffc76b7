package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.UniqueKeys;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** How a product gets what a target lacks until its cut-over. Nothing here commits, unless DDL does. */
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
    /** Makes a column's next generated id at least so large, and returns what it is then. It never lowers a counter. */
    BigInteger raiseCounter(Connection connection, TableId table, String column, BigInteger next) throws SQLException;

    /** The columns of each foreign key from one table to another, in lower case. */
    Collection<Set<String>> foreignKeys(Connection connection, TableId child, TableId parent) throws SQLException;

    /** The foreign keys that the target has already, and that its rows break. It may scan their tables. */
    default List<Loss> brokenForeignKeys(Connection connection, Migration migration) throws SQLException {
        return List.of();
    }

    /** Whether a foreign key needs a unique index on exactly its parent's columns. */
    boolean needsUniqueParent();

    /** The names that a new foreign key of this table cannot have, in lower case. */
    Set<String> takenNames(Connection connection, TableId table) throws SQLException;

    /**
     * The steps that add a foreign key. It must hold for new rows even if old ones have no parent, as on the source.
     *
     * @param shown the source's name for it, with its table
     */
    List<HandoverPlan.Step> addForeignKey(
            Connection connection, TableId table, String name, String definition, String shown) throws SQLException;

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

    /** Groups the rows of a query for constraint and column names. */
    static Collection<Set<String>> columnsByConstraint(
            Connection connection, String query, TableId child, TableId parent) throws SQLException {
        return Sql.list(
                        connection,
                        query,
                        row -> Map.entry(row.getString(1), row.getString(2).toLowerCase(Locale.ROOT)),
                        child.database(),
                        child.table(),
                        parent.database(),
                        parent.table())
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toSet())))
                .values();
    }
}
