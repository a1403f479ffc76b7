package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.target.sql.SqlBuilder;
import io.github.camelcdc.mysql.internal.target.sql.TargetConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The grants on PostgreSQL, whose own functions say what an account may do. */
final class PostgresGrants implements TargetGrants {
    private static final String TABLES = """
            SELECT c.relname, pg_has_role(c.relowner, 'USAGE'),
              (SELECT string_agg(p, ', ') FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) p
               WHERE NOT has_table_privilege(c.oid, p))
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relkind IN ('r', 'p')""";
    private static final String SCHEMA = """
            SELECT has_schema_privilege(oid, 'USAGE'), has_schema_privilege(oid, 'CREATE')
            FROM pg_namespace WHERE nspname = ?""";

    /** The privileges that are missing have commas between them. */
    private record TableRights(boolean owned, String missing) {}

    private record SchemaRights(boolean usage, boolean create) {}

    private final TargetConnection connection;
    private final Findings findings;
    private final String account;

    PostgresGrants(TargetConnection connection, Findings findings) {
        this.connection = connection;
        this.findings = findings;
        this.account = quote(text("SELECT current_user"));
    }

    @Override
    public void checkWritable() {
        if (text("SELECT pg_is_in_recovery()::text").equals("true")) {
            findings.problem("The target is a standby, and so read-only. Name the primary instead");
        } else if (text("SHOW default_transaction_read_only").equals("on")) {
            findings.problem("The target is read-only for this account. Run: ALTER ROLE " + account
                    + " SET default_transaction_read_only = off");
        }
    }

    @Override
    public void check(String schema, List<TableId> tables, boolean altered) {
        List<SchemaRights> rights = connection.list(
                "check the grants",
                SqlBuilder.of(SCHEMA, schema),
                row -> new SchemaRights(row.getBoolean(1), row.getBoolean(2)));
        if (rights.isEmpty()) {
            if (text("SELECT has_database_privilege(current_database(), 'CREATE')::text")
                    .equals("false")) {
                findings.problem("The target's account lacks CREATE on its database, which it needs to make schemas."
                        + " Run: GRANT CREATE ON DATABASE " + quote(text("SELECT current_database()")) + " TO "
                        + account);
            }
            return;
        }
        Map<String, TableRights> existing = new HashMap<>();
        connection
                .list(
                        "check the grants",
                        SqlBuilder.of(TABLES, schema),
                        row -> Map.entry(
                                row.getString(1),
                                new TableRights(row.getBoolean(2), row.getString(3) == null ? "" : row.getString(3))))
                .forEach(table -> existing.put(table.getKey(), table.getValue()));
        boolean allExist = !tables.isEmpty() && tables.stream().allMatch(table -> existing.containsKey(table.table()));
        checkSchema(schema, rights.get(0), allExist, altered);
        for (TableId table : tables) {
            TableRights found = existing.get(table.table());
            if (found != null) {
                checkTable(table, found, altered);
            }
        }
    }

    private void checkSchema(String schema, SchemaRights rights, boolean allExist, boolean altered) {
        String missing = rights.usage ? "CREATE" : rights.create ? "USAGE" : "USAGE, CREATE";
        String found = "The target's account lacks " + missing + " on the schema " + schema;
        String cure = ". Run: GRANT " + missing + " ON SCHEMA " + quote(schema) + " TO " + account;
        if (!rights.usage || (!rights.create && !allExist)) {
            findings.problem(found + (altered ? "" : ", where the capture keeps its progress") + cure);
        } else if (!rights.create && altered) {
            findings.risk(found + ", so a new table or a repair will fail" + cure);
        }
    }

    private void checkTable(TableId table, TableRights rights, boolean altered) {
        String name = connection.dialect().quote(table);
        if (!rights.missing.isEmpty()) {
            findings.problem("The target's account lacks " + rights.missing + " on " + table + ". Run: GRANT "
                    + rights.missing + " ON " + name + " TO " + account);
        }
        if (!rights.owned && altered) {
            findings.risk(
                    "The target's account does not own " + table + ", so a schema change or the cut-over will fail."
                            + " Run: ALTER TABLE " + name + " OWNER TO " + account);
        }
    }

    private String quote(String identifier) {
        return connection.dialect().quote(identifier);
    }

    private String text(String query) {
        return connection
                .list("check the grants", SqlBuilder.of(query), row -> row.getString(1))
                .get(0);
    }
}
