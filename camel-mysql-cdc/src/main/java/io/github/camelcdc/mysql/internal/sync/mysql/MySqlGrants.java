package io.github.camelcdc.mysql.internal.sync.mysql;

import io.github.camelcdc.mysql.internal.checkpoint.CheckpointTable;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.mysql.watch.WatchTriggers;
import io.github.camelcdc.mysql.internal.sync.product.Problem;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the account's grants on MySQL and MariaDB, and writes the GRANT statements for those that it lacks. */
final class MySqlGrants implements TargetGrants {
    private static final List<String> FOR_ROWS = List.of("SELECT", "INSERT", "UPDATE", "DELETE");
    private static final List<String> FOR_RECORDS = List.of("CREATE");
    private static final List<String> FOR_DEFINITIONS =
            List.of("CREATE", "ALTER", "DROP", "INDEX", "REFERENCES", "TRIGGER");

    private final Connection connection;
    private final boolean mariaDb;
    private final GrantList grants;
    private final String account;

    MySqlGrants(Connection connection, boolean mariaDb) throws SQLException {
        this.connection = connection;
        this.mariaDb = mariaDb;
        this.grants = GrantList.read(connection);
        this.account = GrantList.account(connection);
    }

    @Override
    public List<Problem> checkWritable() throws SQLException {
        List<String> on = texts(
                "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('read_only', 'super_read_only') AND Value <> 'OFF'");
        boolean exempt = !on.contains("super_read_only")
                && Stream.of("SUPER", "CONNECTION_ADMIN", "READ_ONLY ADMIN")
                        .anyMatch(privilege -> grants.allows(privilege, "", null));
        return on.isEmpty() || exempt
                ? List.of()
                : List.of(new Problem(
                        true, "The target is read-only. Name the primary instead, or run: SET GLOBAL read_only = OFF"));
    }

    @Override
    public List<Problem> check(String database, List<TableId> tables, boolean altered) throws SQLException {
        Set<String> existing =
                Set.copyOf(texts("SELECT table_name FROM information_schema.tables WHERE table_schema = ?", database));
        boolean allExist = !tables.isEmpty() && tables.stream().allMatch(table -> existing.contains(table.table()));
        List<String> missing = Stream.concat(FOR_ROWS.stream(), (altered ? FOR_DEFINITIONS : FOR_RECORDS).stream())
                .filter(privilege -> !grants.allows(privilege, database, null))
                .toList();
        // Tables that are there can be written with no more than the grants for their rows.
        boolean blocked = missing.stream()
                .anyMatch(privilege -> FOR_ROWS.contains(privilege)
                        ? !allExist
                                || tables.stream().anyMatch(table -> !grants.allows(privilege, database, table.table()))
                        : !allExist && !privilege.equals("REFERENCES") && !privilege.equals("TRIGGER"));
        String list = String.join(", ", missing);
        String found = "The target's account lacks " + list + " on " + database;
        String fix = ". Run: " + grant(list, database);
        if (blocked) {
            return List.of(new Problem(true, found + (altered ? "" : ", where the capture keeps its progress") + fix));
        }
        // The lack of TRIGGER has a message of its own.
        return altered && missing.stream().anyMatch(privilege -> !privilege.equals("TRIGGER"))
                ? List.of(new Problem(
                        false, found + ", so a new table, a schema change, a rebuild or the cut-over may fail" + fix))
                : List.of();
    }

    @Override
    public List<Problem> checkSeesTriggers(List<TableId> tables) {
        return tables.stream()
                .filter(table -> !grants.allows("TRIGGER", table.database(), table.table()))
                .map(TableId::database)
                .distinct()
                .map(database -> new Problem(
                        false,
                        "The target's account lacks TRIGGER on " + database
                                + ", so the capture may not see a trigger there. Such a trigger would fire on the capture's writes and change the"
                                + " target's rows unnoticed. Run: " + grant("TRIGGER", database)))
                .toList();
    }

    /**
     * Looks for hidden triggers with a {@link TriggerProbe}. The probe is not used on MariaDB, where foreign keys take the same locks as
     * triggers, or while a cut-over has its {@link WatchTriggers} in place.
     */
    @Override
    public Map<TableId, String> unseenTriggers(Map<TableId, ExistingTable> tables) throws SQLException {
        List<TableId> blind = tables.keySet().stream()
                .filter(table -> !mariaDb
                        && !grants.allows("TRIGGER", table.database(), table.table())
                        && FOR_ROWS.stream()
                                .allMatch(privilege -> grants.allows(privilege, table.database(), table.table())))
                .toList();
        if (blind.isEmpty() || WatchTriggers.areInUse(connection)) {
            return Map.of();
        }
        return new TriggerProbe(connection, tables)
                .withTriggers(blind).stream()
                        .collect(Collectors.toMap(
                                table -> table,
                                table -> "The target's table " + table
                                        + " has a trigger that the account may not see, and that would do again what the source's have done."
                                        + " Drop it until the cut-over. To let the capture name it, run: "
                                        + grant("TRIGGER", table.database())));
    }

    /** The server hides the tables that an account may not read. */
    @Override
    public List<String> missingForRecords(boolean everywhere) {
        if (grants.allows("SELECT", everywhere ? "" : CheckpointTable.DEFAULT_DATABASE, null)) {
            return List.of();
        }
        return List.of(
                everywhere ? "GRANT SELECT ON *.* TO " + account : grant("SELECT", CheckpointTable.DEFAULT_DATABASE));
    }

    @Override
    public List<String> missingToAlter(TableId table) {
        return missing("ALTER", table);
    }

    @Override
    public List<String> missingForCounter(TableId table, String column) {
        return missingToAlter(table);
    }

    /** MariaDB does not ask for REFERENCES. */
    @Override
    public List<String> missingForForeignKey(TableId child, TableId parent) {
        return Stream.concat(
                        missingToAlter(child).stream(), mariaDb ? Stream.of() : missing("REFERENCES", parent).stream())
                .toList();
    }

    private List<String> missing(String privilege, TableId table) {
        return grants.allows(privilege, table.database(), table.table())
                ? List.of()
                : List.of(grant(privilege, table.database()));
    }

    private String grant(String privileges, String database) {
        return "GRANT " + privileges + " ON " + Names.quote(database) + ".* TO " + account;
    }

    private List<String> texts(String query, Object... values) throws SQLException {
        return Sql.list(connection, query, row -> row.getString(1), values);
    }
}
