package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plans a query for orphan rows for each foreign key that a user has put on or to the captured tables. The capture's writes bypass
 * those keys, and PostgreSQL does not check a key's rows again once it has found it valid.
 */
final class OwnForeignKeys {
    /**
     * For each such key: its name, its table, its parent, a query for a row that breaks it, the places of both tables among the captured
     * ones, and its columns.
     */
    private static final String KEYS = """
            SELECT conname, conrelid::regclass::text, confrelid::regclass::text, (
              SELECT format('SELECT 1 FROM %s c WHERE (%s) AND NOT EXISTS (SELECT FROM %s p WHERE %s) LIMIT 1',
                conrelid::regclass,
                string_agg(format('c.%I IS NOT NULL', own.attname), CASE confmatchtype WHEN 'f' THEN ' OR ' ELSE ' AND ' END),
                confrelid::regclass,
                string_agg(format('p.%I = c.%I', theirs.attname, own.attname), ' AND '))
              FROM unnest(conkey, confkey) AS pair (child, parent)
              JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = pair.child
              JOIN pg_attribute theirs ON theirs.attrelid = confrelid AND theirs.attnum = pair.parent),
                array_position(ids, conrelid), array_position(ids, confrelid),
                ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY AS part (number, place)
                    JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place)
            FROM pg_constraint, (SELECT array_agg(to_regclass(name)::oid ORDER BY place)
                FROM unnest(?::text[]) WITH ORDINALITY AS wanted (name, place)) AS captured (ids)
            WHERE contype = 'f' AND convalidated AND conparentid = 0 AND (conrelid = ANY (ids) OR confrelid = ANY (ids))
            ORDER BY 2, 1""";

    private OwnForeignKeys() {}

    static void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException {
        Object[] tables = migration.tables().stream()
                .map(table -> Quoting.table(table.name()))
                .toArray();
        Sql.list(connection, KEYS, row -> proofOf(row, migration), connection.createArrayOf("text", tables))
                .forEach(plan::add);
    }

    private static HandoverPlan.Proof proofOf(ResultSet row, Migration migration) throws SQLException {
        String name = row.getString(1);
        String table = row.getString(2);
        List<Migration.Table> ends = IntStream.of(row.getInt(5), row.getInt(6))
                .filter(place -> place > 0)
                .mapToObj(place -> migration.tables().get(place - 1))
                .toList();
        return new HandoverPlan.Proof(
                ends.stream().map(Migration.Table::id).collect(Collectors.toSet()),
                row.getString(4),
                ends.size() == 2
                        && isOnSource(ends.get(0), ends.get(1), List.of((String[])
                                row.getArray(7).getArray())),
                new Loss(
                        LossKind.FOREIGN_KEYS,
                        table + '.' + name,
                        "Rows of " + table + " on the target have no parent in " + row.getString(3)
                                + ", which breaks its foreign key " + name
                                + ". Correct them on the source, or drop that key and add it again as NOT VALID"));
    }

    /** Whether the source has the same key, on columns that both sides compare alike. */
    private static boolean isOnSource(Migration.Table child, Migration.Table parent, List<String> columns) {
        return child.model().source().foreignKeys().stream()
                .filter(key -> key.parent().equals(parent.id()))
                .anyMatch(key -> columns.equals(key.columns().stream()
                        .flatMap(column -> Stream.ofNullable(child.layout().column(column)))
                        .filter(ColumnSpec::comparesAlike)
                        .map(ColumnSpec::name)
                        .toList()));
    }
}
