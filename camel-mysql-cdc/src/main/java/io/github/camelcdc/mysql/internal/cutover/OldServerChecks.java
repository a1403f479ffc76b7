package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.Problem;
import io.github.camelcdc.mysql.internal.sync.product.SetAside;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.tables.TargetCheck;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what would keep the old server from taking the new one's changes, or from getting its triggers and events again. It changes nothing. */
public record OldServerChecks(ProgressTable progress, TargetDatabase database) {
    /** Why the account cannot write, with the safe way to let it; empty if it can. */
    public static Optional<String> readOnly(TargetConnection connection, String address) {
        return connection.run("read the settings", jdbc -> {
            if (connection.dialect().grants(jdbc).checkWritable().isEmpty()) {
                return Optional.empty();
            }
            List<String> statements =
                    new ArrayList<>(grantPastReadOnly(jdbc).stream().toList());
            if (isOn(jdbc, "super_read_only")) {
                statements.addAll(0, List.of("SET GLOBAL event_scheduler = OFF", "SET GLOBAL super_read_only = OFF"));
            }
            return Optional.of("The old server " + address
                    + " takes no writes from the way back. Leave its read_only on, which keeps the application out,"
                    + " and let only this account write there. Run: " + String.join("; ", statements));
        });
    }

    /** The statement that lets the account write while {@code read_only} is on, unless it may. */
    public static Optional<String> grantPastReadOnly(Connection old) throws SQLException {
        Dialect server = Dialect.of(Sql.one(old, "SELECT VERSION()", row -> row.getString(1)));
        GrantList grants = GrantList.read(old);
        String privilege = server.privilegePastReadOnly();
        return grants.allows(privilege, "", null) || (!server.mariaDb() && grants.allows("SUPER", "", null))
                ? Optional.empty()
                : Optional.of("GRANT " + privilege + " ON *.* TO " + GrantList.account(old));
    }

    /** The events of some databases, and the triggers of some tables. */
    static List<StoredObject> logicOf(Connection old, List<String> databases, Set<TableId> tables) throws SQLException {
        return StoredObjects.list(old, databases).stream()
                .filter(object -> object.kind() == StoredObject.Kind.EVENT
                        || (object.kind() == StoredObject.Kind.TRIGGER && tables.contains(object.tableId())))
                .toList();
    }

    /**
     * All problems but {@link #readOnly}. The tables are looked at only once the grants are there.
     *
     * @param current the new server's tables
     * @param databases the old server's databases that belong to the migration
     */
    public List<Problem> of(SourceTables current, List<String> databases) {
        TargetCheck check = new TargetCheck(progress, database);
        TargetNames names = database.settings().parsedNames();
        List<TableId> tables = current.captured().stream()
                .map(table -> names.nameOf(table.id(), current.source().server().lowerCaseTableNames() != 0))
                .toList();
        try (TargetConnection connection = database.connect()) {
            List<Problem> problems = connection.run(
                    "check the grants", jdbc -> ofGrants(connection, jdbc, databases, Set.copyOf(tables)));
            if (problems.isEmpty()) {
                // The triggers are about to be set aside.
                Collection<String> ofTriggers = connection
                        .run("list the triggers", jdbc -> connection.dialect().suspendLogic(jdbc, tables, false))
                        .values();
                check.problemsOfFirstStart(current).stream()
                        .filter(problem -> !ofTriggers.contains(problem.text()))
                        .forEach(problems::add);
            }
            return problems;
        }
    }

    private List<Problem> ofGrants(
            TargetConnection connection, Connection old, List<String> databases, Set<TableId> tables)
            throws SQLException {
        GrantList grants = GrantList.read(old);
        String account = GrantList.account(old);
        List<String> missing = new ArrayList<>();
        for (String name : Stream.concat(
                        databases.stream(), Stream.of(progress.location().database()))
                .distinct()
                .toList()) {
            String lacking = Stream.concat(
                            Stream.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE"),
                            databases.contains(name)
                                    ? Stream.of(
                                            "ALTER", "DROP", "INDEX", "REFERENCES", "TRIGGER", "EVENT", "CREATE VIEW")
                                    : Stream.of())
                    .filter(privilege -> !grants.allows(privilege, name, null))
                    .collect(Collectors.joining(", "));
            if (!lacking.isEmpty()) {
                missing.add("GRANT " + lacking + " ON " + Names.quote(name) + ".* TO " + account);
            }
        }
        List<Problem> problems = new ArrayList<>();
        if (!missing.isEmpty()) {
            problems.add(new Problem(
                    true,
                    "The old server's account may not write all that the way back will. Run: "
                            + String.join("; ", missing)));
        }
        List<StoredObject> logic = tables.isEmpty()
                ? StoredObjects.list(old, databases).stream()
                        .filter(SetAside::concerns)
                        .toList()
                : logicOf(old, databases, tables);
        connection
                .dialect()
                .handover()
                .obstaclesToRestoring(old, logic)
                .forEach(why -> problems.add(new Problem(
                        true,
                        "The old server, as the target of the way back, could not get its triggers and events again. "
                                + why)));
        return problems;
    }

    private static boolean isOn(Connection old, String variable) throws SQLException {
        return Sql.list(old, "SHOW GLOBAL VARIABLES LIKE '" + variable + "'", row -> row.getString(2))
                .contains("ON");
    }
}
