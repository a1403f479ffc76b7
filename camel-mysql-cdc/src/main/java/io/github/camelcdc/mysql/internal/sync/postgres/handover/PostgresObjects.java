package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObject.Kind;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresNames;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reports the source's views, routines, triggers, events and sequences, none of which is translated for PostgreSQL. An
 * object that the target has under the same name is taken to be the user's port.
 */
final class PostgresObjects {

    /** Gives the kind, the schema, the name and a trigger's table. A materialized view or a table can stand for a view. */
    private static final String PORTED = """
            SELECT CASE c.relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'VIEW' END, n.nspname, c.relname, ''::name
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind IN ('S', 'v', 'm', 'r', 'f')
            UNION ALL SELECT 'FUNCTION', n.nspname, p.proname, ''
            FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE n.nspname <> 'pg_catalog'
            UNION ALL SELECT 'TRIGGER', n.nspname, t.tgname, c.relname
            FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE NOT t.tgisinternal AND t.tgenabled IN ('O', 'A')""";

    private PostgresObjects() {}

    static void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException {
        List<StoredObject> objects = migration.source().query(jdbc -> StoredObjects.list(jdbc, migration.databases()));
        if (objects.isEmpty()) {
            return;
        }
        Set<List<String>> ported = Set.copyOf(Sql.list(
                connection,
                PORTED,
                row -> key(Kind.valueOf(row.getString(1)), row.getString(2), row.getString(3), row.getString(4))));
        for (StoredObject object : objects) {
            if (keysOf(object, migration).noneMatch(ported::contains)) {
                report(object, migration, plan);
            }
        }
    }

    private static Stream<List<String>> keysOf(StoredObject object, Migration migration) {
        String name = object.id().table();
        if (object.kind() == Kind.TRIGGER) {
            TableId table = migration.names().apply(object.tableId());
            return Stream.of(key(Kind.TRIGGER, table.database(), name, table.table()));
        }
        Kind kind = object.kind().isRoutine() ? Kind.FUNCTION : object.kind();
        TableId renamed = migration.names().apply(object.id());
        return Stream.concat(
                Stream.of(key(kind, renamed.database(), renamed.table(), "")),
                migration.tables().stream()
                        .filter(table ->
                                table.id().database().equals(object.id().database()))
                        .map(table -> table.name().database())
                        .distinct()
                        .map(schema -> key(kind, schema, name, "")));
    }

    private static void report(StoredObject object, Migration migration, HandoverPlan plan) {
        String name = object.id().toString();
        Migration.Table table = object.kind() == Kind.TRIGGER ? migration.table(object.tableId()) : null;
        if (table != null) {
            plan.lacks(
                    table,
                    new Loss(
                            LossKind.TRIGGERS,
                            name,
                            "The " + object + " is not translated for PostgreSQL. Write one of that name on "
                                    + table.name() + " and leave it enabled, or move its work into the application"));
        } else if (object.kind() == Kind.EVENT && !object.isDisabled()) {
            plan.add(new Loss(
                    LossKind.EVENTS,
                    name,
                    "The " + object
                            + " would not run, since PostgreSQL has no events. Schedule its work elsewhere, such"
                            + " as in pg_cron, and then disable it on the source"));
        } else {
            String advice = switch (object.kind()) {
                case TRIGGER -> "Its table is not captured";
                case EVENT -> "It is disabled on the source, and PostgreSQL has no events";
                default -> "It is not translated for PostgreSQL. If the application uses it, create one of that name";
            };
            plan.add(new HandoverPlan.Difference(object.kind().toString(), name, advice));
        }
    }

    /** PostgreSQL cuts a long name, and puts one that was written without quotes in lower case. */
    private static List<String> key(Kind kind, String schema, String name, String table) {
        return List.of(kind.name(), schema, PostgresNames.cut(name).toLowerCase(Locale.ROOT), table);
    }
}
