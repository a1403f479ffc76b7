package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.TargetWatch;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Finds others' writes by a statement trigger on each table, which sends a notification unless the session is a capture's.
 * A trigger that a killed cut-over leaves behind does no harm, since nobody listens. DDL fires no such trigger, so it is
 * found by comparing the catalogs.
 */
public final class TriggerWatch implements TargetWatch {
    /** The setting that marks a capture's sessions. */
    public static final String OWN_SESSION = "mysql_cdc.session";

    private static final int POLL_MILLIS = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /**
     * Each table and partition. A catalog row's xmin changes with each ALTER, so a trigger that was disabled for a while shows
     * too.
     */
    private static final String RELATIONS = """
            WITH RECURSIVE tree (place, oid) AS (
                SELECT place, to_regclass(name)::oid FROM unnest(?::text[]) WITH ORDINALITY AS wanted (name, place)
                UNION ALL SELECT place, inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid)
            SELECT place, c.oid::text, c.oid::regclass::text, pg_has_role(relowner, 'USAGE') AND relkind IN ('r', 'p'),
                EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgname = ?::name AND tgenabled = 'A'),
                md5(concat(c.oid,
                    ARRAY(SELECT xmin::text FROM pg_trigger WHERE tgrelid = c.oid ORDER BY oid),
                    ARRAY(SELECT xmin::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum),
                    ARRAY(SELECT oid FROM pg_constraint WHERE conrelid = c.oid ORDER BY 1),
                    ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = c.oid AND indisunique ORDER BY 1)))
            FROM tree JOIN pg_class c ON c.oid = tree.oid""";

    private record Relation(
            TableId table, String oid, String quoted, boolean owned, boolean watched, String fingerprint) {}

    /** The name of the triggers, of their function and of their channel. */
    private final String name;

    private final String function;
    private final boolean possible;
    private final Map<TableId, Set<String>> fingerprints = new HashMap<>();
    private List<TableId> covered = List.of();
    private List<TableId> unwatched = List.of();

    TriggerWatch(Connection connection, Context context) throws SQLException {
        this.name = nameOf(context.capture());
        String schema = context.checkpointTable().database();
        this.function = Quoting.table(new TableId(schema, name)) + "()";
        this.possible = connection.isWrapperFor(PGConnection.class)
                && Sql.one(connection, "SELECT has_schema_privilege(?, 'CREATE')", row -> row.getBoolean(1), schema);
        if (possible) {
            Sql.execute(connection, "LISTEN " + name);
        }
        connection.commit();
    }

    static List<HandoverPlan.Step> removal(Connection connection, String capture) throws SQLException {
        String name = nameOf(capture);
        return Sql.list(connection, """
                SELECT 1, format('DROP TRIGGER IF EXISTS %I ON %s', tgname, tgrelid::regclass) FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
                WHERE tgname = ?::name AND pg_has_role(relowner, 'USAGE')
                UNION ALL SELECT 2, format('DROP FUNCTION IF EXISTS %s', oid::regprocedure) FROM pg_proc
                WHERE proname = ?::name AND pg_has_role(proowner, 'USAGE') ORDER BY 1""", row -> step(name, row.getString(2)), name, name);
    }

    @Override
    public List<HandoverPlan.Step> prepare(Connection connection, List<TableId> tables) throws SQLException {
        List<HandoverPlan.Step> steps = new ArrayList<>();
        if (possible && Sql.one(connection, "SELECT to_regprocedure(?) IS NULL", row -> row.getBoolean(1), function)) {
            steps.add(step(
                    name,
                    "CREATE FUNCTION " + function + " RETURNS trigger LANGUAGE plpgsql AS"
                            + " 'BEGIN PERFORM pg_catalog.pg_notify(TG_NAME, TG_RELID::text); RETURN NULL; END'"));
        }
        for (Relation relation : relations(connection, tables)) {
            if (possible && relation.owned() && !relation.watched()) {
                steps.add(step(
                        name,
                        "DROP TRIGGER IF EXISTS " + name + " ON " + relation.quoted(),
                        "CREATE TRIGGER " + name + " AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON "
                                + relation.quoted()
                                + " FOR EACH STATEMENT WHEN (current_setting('" + OWN_SESSION
                                + "', true) IS DISTINCT FROM 'on')"
                                + " EXECUTE FUNCTION " + function,
                        "ALTER TABLE ONLY " + relation.quoted() + " ENABLE ALWAYS TRIGGER " + name));
            }
        }
        return steps;
    }

    /** A table that was covered before keeps its fingerprint, so that no change of it is passed over. */
    @Override
    public void cover(Connection connection, List<TableId> tables) throws SQLException {
        List<Relation> relations = relations(connection, tables);
        covered = tables;
        fingerprints.keySet().retainAll(Set.copyOf(tables));
        fingerprintsOf(relations).forEach(fingerprints::putIfAbsent);
        unwatched = relations.stream()
                .filter(relation -> !relation.watched())
                .map(Relation::table)
                .distinct()
                .toList();
    }

    @Override
    public Seen take(Connection connection) throws SQLException {
        Set<String> notified = possible ? notifications(connection) : Set.of();
        List<Relation> relations = relations(connection, covered);
        Map<TableId, Set<String>> now = fingerprintsOf(relations);
        Set<TableId> tables = new HashSet<>();
        fingerprints.forEach((table, known) -> {
            if (!known.equals(now.get(table))) {
                tables.add(table);
            }
        });
        boolean redefined = !tables.isEmpty();
        // Such a table is compared again, and covered anew before that.
        fingerprints.keySet().removeAll(tables);
        relations.stream()
                .filter(relation -> notified.contains(relation.oid()))
                .map(Relation::table)
                .forEach(tables::add);
        return new Seen(tables, redefined);
    }

    @Override
    public List<TableId> unwatched() {
        return unwatched;
    }

    @Override
    public @Nullable String blindSpot() {
        return unwatched.isEmpty()
                ? null
                : "The target's account may not put a trigger on " + Names.some(unwatched)
                        + ". Make it their owner, and grant it CREATE on the checkpoint's schema";
    }

    /** Notifications arrive in the order of their commits, so one of our own shows when all earlier ones are here. */
    private Set<String> notifications(Connection connection) throws SQLException {
        String last = UUID.randomUUID().toString();
        Sql.execute(connection, "NOTIFY " + name + ", '" + last + "'");
        connection.commit();
        Set<String> payloads = new HashSet<>();
        for (long began = System.nanoTime(); !payloads.contains(last); ) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new SQLException("The server has not delivered a notification", "08006");
            }
            PGNotification[] arrived = connection.unwrap(PGConnection.class).getNotifications(POLL_MILLIS);
            Stream.ofNullable(arrived)
                    .flatMap(Stream::of)
                    .map(PGNotification::getParameter)
                    .forEach(payloads::add);
        }
        return payloads;
    }

    private List<Relation> relations(Connection connection, List<TableId> tables) throws SQLException {
        List<Relation> relations = Sql.list(
                connection,
                RELATIONS,
                row -> new Relation(
                        tables.get(row.getInt(1) - 1),
                        row.getString(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getString(6)),
                connection.createArrayOf(
                        "text", tables.stream().map(Quoting::table).toArray()),
                name);
        connection.rollback();
        return relations;
    }

    private static Map<TableId, Set<String>> fingerprintsOf(List<Relation> relations) {
        return relations.stream()
                .collect(Collectors.groupingBy(
                        Relation::table, Collectors.mapping(Relation::fingerprint, Collectors.toSet())));
    }

    private static HandoverPlan.Step step(String name, String... statements) {
        return new HandoverPlan.Step(HandoverPlan.Stage.TABLES, "trigger", name, null, List.of(statements));
    }

    private static String nameOf(String capture) {
        return "mysql_cdc_watch_" + Digests.sha256(capture, 8);
    }
}
