package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Finds out what the target's account may not do. It only reads, on one connection. */
public interface TargetGrants {
    /** Whether the server takes writes from this account at all. */
    List<Problem> checkWritable() throws SQLException;

    /**
     * Checks the tables of one database, or on PostgreSQL of one schema.
     *
     * @param altered whether the tables follow the source's DDL, as all but the capture's own records do
     */
    List<Problem> check(String database, List<TableId> tables, boolean altered) throws SQLException;

    /** The risk of those tables on which the account would not see a trigger. */
    default List<Problem> checkSeesTriggers(List<TableId> tables) throws SQLException {
        return List.of();
    }

    /** By table, the refusal of each that shows signs of a trigger which the account may not see. */
    default Map<TableId, String> unseenTriggers(Map<TableId, ExistingTable> tables) throws SQLException {
        return Map.of();
    }

    /**
     * The statements that would let the account read other captures' records; none if it may.
     *
     * @param everywhere false if it is enough to read the default place, on a server that hides whether there are others
     */
    List<String> missingForRecords(boolean everywhere) throws SQLException;

    /** The statements that would let the account alter a table; none if it may. */
    List<String> missingToAlter(TableId table) throws SQLException;

    /** The statements that would let the account set a column's counter; none if it may. */
    List<String> missingForCounter(TableId table, String column) throws SQLException;

    /** The statements that would let the account add a foreign key; none if it may. */
    List<String> missingForForeignKey(TableId child, TableId parent) throws SQLException;
}
