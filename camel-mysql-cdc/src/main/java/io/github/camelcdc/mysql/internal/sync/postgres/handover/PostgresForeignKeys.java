package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.TargetForeignKeys;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The foreign keys that some tables have on PostgreSQL, and the steps that add more. */
final class PostgresForeignKeys implements TargetForeignKeys {
    private static final String QUERY = """
            SELECT place, c.relkind = 'p', conname, n.nspname, p.relname,
                NOT convalidated AND pg_has_role(c.relowner, 'USAGE'),
                ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (conkey))
            FROM unnest(?::text[]) WITH ORDINALITY AS wanted (quoted, place)
            JOIN pg_class c ON c.oid = to_regclass(quoted)
            LEFT JOIN pg_constraint ON conrelid = c.oid
            LEFT JOIN pg_class p ON p.oid = confrelid LEFT JOIN pg_namespace n ON n.oid = p.relnamespace""";

    private final Map<TableId, List<Key>> keys = new HashMap<>();
    private final Map<TableId, Set<String>> names = new HashMap<>();
    private final Set<TableId> partitioned = new HashSet<>();

    PostgresForeignKeys(Connection connection, List<TableId> tables) throws SQLException {
        Sql.list(
                connection,
                QUERY,
                row -> note(tables.get(row.getInt(1) - 1), row),
                connection.createArrayOf(
                        "text", tables.stream().map(Quoting::table).toArray()));
    }

    @Override
    public List<Key> between(TableId child, TableId parent) {
        return keys.getOrDefault(child, List.of()).stream()
                .filter(key -> key.parent().equals(parent))
                .toList();
    }

    @Override
    public boolean isTaken(TableId child, String name) {
        return names.getOrDefault(child, Set.of()).contains(name);
    }

    @Override
    public boolean scansRowsOf(TableId child) {
        return partitioned.contains(child);
    }

    /** A key that is NOT VALID holds for new rows. A partitioned table cannot have one. */
    @Override
    public List<HandoverPlan.Step> add(
            TableId child, String name, String definition, boolean toUniqueColumn, String shown) {
        String add = "ALTER TABLE " + Quoting.table(child) + " ADD CONSTRAINT " + Quoting.name(name) + ' ' + definition;
        List<HandoverPlan.Step> steps = new ArrayList<>(scansRowsOf(child) ? List.of() : validate(child, name, shown));
        steps.add(
                0,
                new HandoverPlan.Step(
                        HandoverPlan.Stage.FOREIGN_KEYS,
                        "foreign key",
                        shown,
                        LossKind.FOREIGN_KEYS,
                        List.of(scansRowsOf(child) ? add : add + " NOT VALID")));
        return steps;
    }

    @Override
    public List<HandoverPlan.Step> validate(TableId child, String name, String shown) {
        return List.of(new HandoverPlan.Step(
                        HandoverPlan.Stage.VALIDATION,
                        "foreign key for old rows",
                        shown,
                        null,
                        List.of("ALTER TABLE " + Quoting.table(child) + " VALIDATE CONSTRAINT " + Quoting.name(name)))
                .on(child));
    }

    private boolean note(TableId table, ResultSet row) throws SQLException {
        String name = row.getString(3);
        if (row.getBoolean(2)) {
            partitioned.add(table);
        }
        if (name != null) {
            names.computeIfAbsent(table, unused -> new HashSet<>()).add(name.toLowerCase(Locale.ROOT));
        }
        if (name != null && row.getString(5) != null) {
            Set<String> columns = Stream.of((String[]) row.getArray(7).getArray())
                    .map(column -> column.toLowerCase(Locale.ROOT))
                    .collect(Collectors.toSet());
            keys.computeIfAbsent(table, unused -> new ArrayList<>())
                    .add(new Key(name, columns, new TableId(row.getString(4), row.getString(5)), row.getBoolean(6)));
        }
        return true;
    }
}
