package io.github.camelcdc.mysql.internal.sync.postgres;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.handover.Sequences;
import io.github.camelcdc.mysql.internal.sync.product.Counter;
import io.github.camelcdc.mysql.internal.sync.product.Problem;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the account's privileges on PostgreSQL, and writes the statements that grant those which it lacks. */
final class PostgresGrants implements TargetGrants {
    private static final String TABLES = """
            SELECT c.relname, pg_has_role(c.relowner, 'USAGE'),
              (SELECT string_agg(p, ', ') FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) p
               WHERE NOT has_table_privilege(c.oid, p))
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relkind IN ('r', 'p')""";
    /** The tables of captures' records, and the checkpoint tables beside them, that the account may not read. */
    private static final String UNREADABLE_RECORDS = """
            SELECT n.nspname, c.relname, has_schema_privilege(n.oid, 'USAGE')
            FROM pg_class records
              JOIN pg_namespace n ON n.oid = records.relnamespace
              JOIN pg_class c ON c.relnamespace = n.oid AND c.relname IN (records.relname, left(records.relname, -7)::name)
            WHERE records.relkind = 'r' AND records.relname LIKE '%!_tables%' ESCAPE '!'
              AND 4 = (SELECT count(*) FROM pg_attribute
                       WHERE attrelid = records.oid AND attname IN ('capture', 'id', 'target_table', 'content'))
              AND NOT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'))
            ORDER BY 1, 2""";

    private static final String SCHEMA = """
            SELECT has_schema_privilege(oid, 'USAGE'), has_schema_privilege(oid, 'CREATE')
            FROM pg_namespace WHERE nspname = ?""";

    /** The tables on which the account may do all that a cut-over does, unless a default names a sequence. */
    private static final String OWN_TABLES = """
            SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p') AND pg_has_role(c.relowner, 'USAGE') AND c.relacl IS NULL AND has_schema_privilege(n.oid, 'CREATE')
            AND NOT EXISTS (SELECT FROM pg_attrdef WHERE adrelid = c.oid AND pg_get_expr(adbin, adrelid) LIKE '%nextval%')""";

    /** The privileges that are missing have commas between them. */
    private record TableRights(boolean owned, String missing) {}

    private record SchemaRights(boolean usage, boolean create) {}

    private final Connection connection;
    private final String account;
    private @Nullable Set<TableId> own;

    PostgresGrants(Connection connection) throws SQLException {
        this.connection = connection;
        this.account = Quoting.name(text("SELECT current_user"));
    }

    @Override
    public List<Problem> checkWritable() throws SQLException {
        if (holds("pg_is_in_recovery()")) {
            return List.of(new Problem(true, "The target is a standby, and so read-only. Name the primary instead"));
        }
        return text("SHOW default_transaction_read_only").equals("on")
                ? List.of(new Problem(
                        true,
                        "The target is read-only for this account. Run: ALTER ROLE " + account
                                + " SET default_transaction_read_only = off"))
                : List.of();
    }

    @Override
    public List<Problem> check(String schema, List<TableId> tables, boolean altered) throws SQLException {
        List<SchemaRights> rights =
                Sql.list(connection, SCHEMA, row -> new SchemaRights(row.getBoolean(1), row.getBoolean(2)), schema);
        if (rights.isEmpty()) {
            return holds("has_database_privilege(current_database(), 'CREATE')")
                    ? List.of()
                    : List.of(new Problem(
                            true,
                            "The target's account lacks CREATE on its database, which it needs to make schemas. Run: GRANT CREATE ON DATABASE "
                                    + Quoting.name(text("SELECT current_database()")) + " TO " + account));
        }
        Map<String, TableRights> existing = new HashMap<>();
        Sql.list(
                        connection,
                        TABLES,
                        row -> Map.entry(
                                row.getString(1),
                                new TableRights(row.getBoolean(2), Objects.requireNonNullElse(row.getString(3), ""))),
                        schema)
                .forEach(table -> existing.put(table.getKey(), table.getValue()));
        boolean allExist = !tables.isEmpty() && tables.stream().allMatch(table -> existing.containsKey(table.table()));
        List<Problem> problems = new ArrayList<>();
        checkSchema(schema, rights.get(0), allExist, altered, problems);
        for (TableId table : tables) {
            TableRights found = existing.get(table.table());
            if (found != null) {
                checkTable(table, found, altered, problems);
            }
        }
        return problems;
    }

    /** The catalogs show every table, whoever may read it. */
    @Override
    public List<String> missingForRecords(boolean everywhere) throws SQLException {
        Set<String> missing = new LinkedHashSet<>();
        Sql.list(connection, UNREADABLE_RECORDS, row -> {
            if (!row.getBoolean(3)) {
                missing.add("GRANT USAGE ON SCHEMA " + Quoting.name(row.getString(1)) + " TO " + account);
            }
            return missing.add("GRANT SELECT ON " + Quoting.table(new TableId(row.getString(1), row.getString(2)))
                    + " TO " + account);
        });
        return List.copyOf(missing);
    }

    @Override
    public List<String> missingForCounter(TableId table, String column) throws SQLException {
        if (isOwn(table)) {
            return List.of();
        }
        String sequence = Sequences.namesOf(connection, List.of(new Counter(table, column, BigInteger.ONE)))
                .get(0);
        if (!sequence.isEmpty()) {
            return holds(
                            "has_sequence_privilege(?, 'SELECT') AND has_sequence_privilege(?, 'UPDATE')",
                            sequence,
                            sequence)
                    ? List.of()
                    : List.of("GRANT SELECT, UPDATE ON SEQUENCE " + sequence + " TO " + account);
        }
        List<String> missing = missingToAlter(table);
        if (!holds("has_schema_privilege(?, 'CREATE')", table.database())) {
            missing.add("GRANT CREATE ON SCHEMA " + Quoting.name(table.database()) + " TO " + account);
        }
        return missing;
    }

    @Override
    public List<String> missingForForeignKey(TableId child, TableId parent) throws SQLException {
        if (isOwn(child) && isOwn(parent)) {
            return List.of();
        }
        List<String> missing = missingToAlter(child);
        if (!holds("has_table_privilege(?, 'REFERENCES')", Quoting.table(parent))) {
            missing.add("GRANT REFERENCES ON " + Quoting.table(parent) + " TO " + account);
        }
        return missing;
    }

    /** One query answers for all tables, which spares the usual account a few round trips for each. */
    private boolean isOwn(TableId table) throws SQLException {
        if (own == null) {
            own = Set.copyOf(Sql.list(connection, OWN_TABLES, row -> new TableId(row.getString(1), row.getString(2))));
        }
        return own.contains(table);
    }

    @Override
    public List<String> missingToAlter(TableId table) throws SQLException {
        List<String> missing = new ArrayList<>();
        if (!holds("pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = ?::regclass", Quoting.table(table))) {
            missing.add(giveOwnership(table));
        }
        return missing;
    }

    private String giveOwnership(TableId table) {
        return "ALTER TABLE " + Quoting.table(table) + " OWNER TO " + account;
    }

    private void checkSchema(
            String schema, SchemaRights rights, boolean allExist, boolean altered, List<Problem> problems) {
        String missing = rights.usage ? "CREATE" : rights.create ? "USAGE" : "USAGE, CREATE";
        String found = "The target's account lacks " + missing + " on the schema " + schema;
        String fix = ". Run: GRANT " + missing + " ON SCHEMA " + Quoting.name(schema) + " TO " + account;
        if (!rights.usage || (!rights.create && !allExist)) {
            problems.add(new Problem(true, found + (altered ? "" : ", where the capture keeps its progress") + fix));
        } else if (!rights.create && altered) {
            problems.add(new Problem(false, found + ", so a new table or a rebuild will fail" + fix));
        }
    }

    private void checkTable(TableId table, TableRights rights, boolean altered, List<Problem> problems) {
        if (!rights.missing.isEmpty()) {
            problems.add(new Problem(
                    true,
                    "The target's account lacks " + rights.missing + " on " + table + ". Run: GRANT " + rights.missing
                            + " ON " + Quoting.table(table) + " TO " + account));
        }
        if (!rights.owned && altered) {
            problems.add(new Problem(
                    false,
                    "The target's account does not own " + table
                            + ", so a schema change or the cut-over will fail. Run: " + giveOwnership(table)));
        }
    }

    private boolean holds(String condition, Object... values) throws SQLException {
        return Sql.one(connection, "SELECT " + condition, row -> row.getBoolean(1), values);
    }

    private String text(String query) throws SQLException {
        return Sql.one(connection, query, row -> row.getString(1));
    }
}
