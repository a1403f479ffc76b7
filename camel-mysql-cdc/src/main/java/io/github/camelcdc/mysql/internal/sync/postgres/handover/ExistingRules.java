package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The defaults, constraints, triggers and comments that a table on the target already has. */
final class ExistingRules {
    private static final String QUERY = """
            SELECT place, what, name, content FROM unnest(?::text[]) WITH ORDINALITY AS wanted (quoted, place)
            JOIN pg_class c ON c.oid = to_regclass(quoted), LATERAL (
              SELECT 'DEFAULT', attname::text, pg_get_expr(adbin, adrelid) FROM pg_attrdef
                JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = c.oid
              UNION ALL SELECT 'CONSTRAINT', conname, contype::text FROM pg_constraint WHERE conrelid = c.oid
              UNION ALL SELECT 'RESTRICTED_COLUMN', attname, '' FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
                WHERE attrelid = c.oid AND attnum > 0 AND (typtype IN ('d', 'e') OR EXISTS (
                  SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'c' AND attnum = ANY (conkey)))
              UNION ALL SELECT 'TRIGGER', tgname, prosrc FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
                WHERE tgrelid = c.oid AND NOT tgisinternal AND tgenabled <> 'D'
              UNION ALL SELECT 'COMMENT', coalesce(attname, ''), '' FROM pg_description
                LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid WHERE classoid = 'pg_class'::regclass AND objoid = c.oid
              UNION ALL SELECT 'GRANT', 'owner', format('ALTER TABLE %s OWNER TO %I', quoted, current_user) WHERE NOT pg_has_role(c.relowner, 'USAGE')
              UNION ALL SELECT 'GRANT', 'schema', format('GRANT CREATE ON SCHEMA %s TO %I', c.relnamespace::regnamespace, current_user)
                WHERE NOT has_schema_privilege(c.relnamespace, 'CREATE')
            ) AS found (what, name, content)""";

    private enum What {
        DEFAULT,
        CONSTRAINT,
        RESTRICTED_COLUMN,
        TRIGGER,
        COMMENT,
        GRANT
    }

    private final Map<What, Map<String, String>> found = new EnumMap<>(What.class);

    private ExistingRules() {}

    /** One for each table, in their order. That of a table which is yet to be made has the defaults of its layout. */
    static List<ExistingRules> read(Connection connection, List<Migration.Table> tables) throws SQLException {
        List<ExistingRules> all =
                tables.stream().map(table -> new ExistingRules()).toList();
        Object[] names = tables.stream()
                .map(table -> table.existing() == null ? null : Quoting.table(table.name()))
                .toArray();
        Sql.list(
                connection,
                QUERY,
                row -> all.get(row.getInt(1) - 1)
                                .of(What.valueOf(row.getString(2)))
                                .put(row.getString(3), row.getString(4))
                        == null,
                connection.createArrayOf("text", names));
        for (int place = 0; place < names.length; place++) {
            for (ColumnSpec column : tables.get(place).layout().columns()) {
                if (names[place] == null && column.defaultValue() != null) {
                    all.get(place).of(What.DEFAULT).put(column.name(), column.defaultValue());
                }
            }
        }
        return all;
    }

    @Nullable
    String defaultOf(String column) {
        return of(What.DEFAULT).get(column);
    }

    boolean hasCheck(String name) {
        return of(What.CONSTRAINT).entrySet().stream()
                .anyMatch(each ->
                        each.getKey().equalsIgnoreCase(name) && each.getValue().equals("c"));
    }

    boolean hasOtherConstraint(String name) {
        return of(What.CONSTRAINT).containsKey(name) && !hasCheck(name);
    }

    /** Whether a check, a domain or an enum type limits the column's values. */
    boolean restricts(String column) {
        return of(What.RESTRICTED_COLUMN).containsKey(column);
    }

    /** The body of each trigger's function, by the trigger's name. */
    Map<String, String> triggers() {
        return of(What.TRIGGER);
    }

    /** Whether a trigger that the user has added assigns to the column. */
    boolean fillsByTrigger(String column) {
        Pattern assignment =
                Pattern.compile("(?i)(^|;|\\b(begin|then|else))\\s*new\\.\"?" + Pattern.quote(column) + "\"?\\s*:?=");
        return triggers().entrySet().stream()
                .anyMatch(each -> !each.getKey().startsWith(RowTrigger.NAME_PREFIX)
                        && assignment.matcher(each.getValue()).find());
    }

    /** The table's own comment has an empty column name. */
    boolean hasComment(String column) {
        return of(What.COMMENT).containsKey(column);
    }

    /** The statements that would let the account alter the table and, if asked, create a function beside it. */
    List<String> missingGrants(boolean function) {
        return of(What.GRANT).entrySet().stream()
                .filter(grant -> function || grant.getKey().equals("owner"))
                .map(Map.Entry::getValue)
                .toList();
    }

    private Map<String, String> of(What what) {
        return found.computeIfAbsent(what, unused -> new TreeMap<>());
    }
}
