package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The triggers that count other clients' writes to a table, and the table of those counts beside the checkpoint. Each
 * client has rows of its own there, so that none waits for another. The triggers name no column, and do nothing once
 * the counts are gone.
 *
 * <p>A table's three triggers share a random tag, because they follow the table through a rename.
 */
public final class WatchTriggers {
    /** The user variable that marks a capture's sessions. */
    public static final String OWN_SESSION = "@mysql_cdc_session";

    private static final List<String> EVENTS = List.of("insert", "update", "delete");

    private final String name;
    private final TableId counts;

    public WatchTriggers(TableId checkpointTable, String capture) {
        this.name = StoredObjects.WATCH_PREFIX + Digests.sha256(capture, 8);
        this.counts = new TableId(checkpointTable.database(), name);
    }

    TableId counts() {
        return counts;
    }

    /** The tag of a complete set among a table's triggers, or null. */
    @Nullable
    String tagAmong(Collection<String> triggers) {
        return triggers.stream()
                .filter(trigger -> trigger.startsWith(name + '_'))
                .map(trigger -> trigger.substring(0, trigger.lastIndexOf('_')))
                .filter(tag -> EVENTS.stream().allMatch(event -> triggers.contains(tag + '_' + event)))
                .sorted()
                .findFirst()
                .orElse(null);
    }

    HandoverPlan.Step createCounts() {
        return step(
                HandoverPlan.Stage.TABLES,
                "CREATE TABLE IF NOT EXISTS " + counts.quoted()
                        + " (tag VARCHAR(64), client BIGINT UNSIGNED, writes BIGINT NOT NULL, PRIMARY KEY (tag, client))"
                        + " ENGINE = InnoDB CHARACTER SET ascii");
    }

    HandoverPlan.Step create(TableId table) {
        String tag = name + '_' + Digests.sha256(UUID.randomUUID().toString(), 6);
        String body = " FOR EACH ROW IF " + OWN_SESSION + " IS NULL THEN BEGIN"
                + " DECLARE EXIT HANDLER FOR 1049, 1146 BEGIN END;"
                + " INSERT INTO " + counts.quoted() + " VALUES ('" + tag + "', CONNECTION_ID(), 1)"
                + " ON DUPLICATE KEY UPDATE writes = writes + 1; END; END IF";
        return step(
                        HandoverPlan.Stage.LOGIC,
                        EVENTS.stream()
                                .map(event -> "CREATE TRIGGER "
                                        + new TableId(table.database(), tag + '_' + event).quoted() + " AFTER " + event
                                        + " ON " + table.quoted() + body)
                                .toArray(String[]::new))
                .on(table);
    }

    /** By tag, how many rows other clients have written. */
    Map<String, Long> readCounts(Connection connection) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT tag, SUM(writes) FROM " + counts.quoted() + " GROUP BY tag",
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Dropping the counts disarms all triggers at once. They can then go while the application runs, and give way to it. */
    public List<HandoverPlan.Step> removal(Connection connection, Collection<String> databases) throws SQLException {
        List<HandoverPlan.Step> steps = new ArrayList<>();
        SqlBuilder query = SqlBuilder.of(
                "SELECT TABLE_SCHEMA, NULL, NULL FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
                counts.database(),
                name);
        databases.forEach(database -> query.append(
                " UNION ALL SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, TRIGGER_NAME FROM information_schema.TRIGGERS"
                        + " WHERE EVENT_OBJECT_SCHEMA = ? AND INSTR(TRIGGER_NAME, ?) = 1",
                database,
                name));
        query.list(
                connection,
                row -> steps.add(
                        row.getString(3) == null
                                ? step(HandoverPlan.Stage.TABLES, "DROP TABLE IF EXISTS " + counts.quoted())
                                : drop(new TableId(row.getString(1), row.getString(2)), row.getString(3))));
        return steps;
    }

    /** The statements that drop every cut-over's triggers from one table. */
    public static List<String> dropFrom(Connection connection, TableId table) throws SQLException {
        return Sql.list(
                connection,
                "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS"
                        + " WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ? AND INSTR(TRIGGER_NAME, ?) = 1",
                row -> dropStatement(table, row.getString(1)),
                table.database(),
                table.table(),
                StoredObjects.WATCH_PREFIX);
    }

    /** Whether the account sees the counts of any cut-over. */
    public static boolean areInUse(Connection connection) throws SQLException {
        return !Sql.list(
                        connection,
                        "SELECT 1 FROM information_schema.TABLES WHERE INSTR(TABLE_NAME, ?) = 1 LIMIT 1",
                        row -> true,
                        StoredObjects.WATCH_PREFIX)
                .isEmpty();
    }

    private HandoverPlan.Step drop(TableId table, String trigger) {
        return new HandoverPlan.Step(
                        HandoverPlan.Stage.VALIDATION,
                        "trigger",
                        trigger,
                        null,
                        List.of(
                                "SET @mysql_cdc_patience = @@lock_wait_timeout, lock_wait_timeout = 1",
                                dropStatement(table, trigger)),
                        List.of("SET lock_wait_timeout = @mysql_cdc_patience"))
                .on(table);
    }

    private static String dropStatement(TableId table, String trigger) {
        return "DROP TRIGGER IF EXISTS " + new TableId(table.database(), trigger).quoted();
    }

    private HandoverPlan.Step step(HandoverPlan.Stage stage, String... statements) {
        return new HandoverPlan.Step(stage, "trigger", name, null, List.of(statements));
    }
}
