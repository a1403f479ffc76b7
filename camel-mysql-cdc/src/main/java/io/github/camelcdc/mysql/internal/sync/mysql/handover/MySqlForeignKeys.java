package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.TargetForeignKeys;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The foreign keys of some databases on MySQL or MariaDB. */
final class MySqlForeignKeys implements TargetForeignKeys {
    private static final String RESTRICTION = "restrict_fk_on_non_standard_key";

    private final Map<TableId, List<Key>> keys = new HashMap<>();

    /** By database, since a name is unique there, and targetNames may have merged two databases. */
    private final Map<String, Set<String>> names = new HashMap<>();

    private final boolean restricted;
    private final boolean ignoresCase;

    MySqlForeignKeys(Connection connection, List<TableId> tables) throws SQLException {
        this.restricted = Sql.list(
                        connection, "SHOW SESSION VARIABLES LIKE '" + RESTRICTION + "'", row -> row.getString(2))
                .contains("ON");
        this.ignoresCase = Sql.one(connection, "SELECT @@lower_case_table_names", row -> row.getInt(1) != 0);
        for (String database : tables.stream().map(TableId::database).distinct().toList()) {
            Sql.list(
                    connection,
                    """
                    SELECT TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME
                    FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME IS NOT NULL""",
                    row -> note(
                            new TableId(database, row.getString(1)),
                            row.getString(2),
                            row.getString(3),
                            new TableId(row.getString(4), row.getString(5))),
                    database);
        }
    }

    @Override
    public List<Key> between(TableId child, TableId parent) {
        return keys.getOrDefault(stored(child), List.of()).stream()
                .filter(key -> key.parent().equals(stored(parent)))
                .toList();
    }

    @Override
    public boolean isTaken(TableId child, String name) {
        return names.getOrDefault(child.database(), Set.of()).contains(name);
    }

    /**
     * Our sessions have foreign_key_checks off, so the server does not look at the rows. From 8.4 on, MySQL takes a key to
     * columns that are not unique only if the session asks for that.
     */
    @Override
    public List<HandoverPlan.Step> add(
            TableId child, String name, String definition, boolean toUniqueColumn, String shown) {
        String alter = "ALTER TABLE " + child.quoted() + " ADD CONSTRAINT " + Names.quote(name) + ' ' + definition;
        boolean asks = restricted && !toUniqueColumn;
        return List.of(new HandoverPlan.Step(
                        HandoverPlan.Stage.FOREIGN_KEYS,
                        "foreign key",
                        shown,
                        LossKind.FOREIGN_KEYS,
                        asks ? List.of("SET " + RESTRICTION + " = OFF", alter) : List.of(alter),
                        asks ? List.of("SET " + RESTRICTION + " = ON") : List.of())
                .on(child));
    }

    @Override
    public List<HandoverPlan.Step> validate(TableId child, String name, String shown) {
        return List.of();
    }

    private boolean note(TableId child, String name, String column, TableId parent) {
        names.computeIfAbsent(child.database(), unused -> new HashSet<>()).add(name.toLowerCase(Locale.ROOT));
        List<Key> ofChild = keys.computeIfAbsent(stored(child), unused -> new ArrayList<>());
        if (ofChild.stream().noneMatch(key -> key.name().equals(name))) {
            ofChild.add(new Key(name, new HashSet<>(), stored(parent), false));
        }
        ofChild.stream()
                .filter(key -> key.name().equals(name))
                .forEach(key -> key.columns().add(column.toLowerCase(Locale.ROOT)));
        return true;
    }

    private TableId stored(TableId table) {
        return ignoresCase ? table.toLowerCase() : table;
    }
}
