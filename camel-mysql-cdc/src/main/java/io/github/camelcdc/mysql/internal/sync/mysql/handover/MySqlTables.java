package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.LiveTables;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlDdl;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlLayouts;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableSql;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableText;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares each database and table on MySQL or MariaDB with the source's SHOW CREATE, and plans the ALTERs that add what is missing. */
final class MySqlTables {
    /** Changing a table's engine rewrites it, so a larger table stays InnoDB to keep the pause short. */
    private static final long MOST_BYTES_CONVERTED = 16 << 20;

    private final Connection connection;
    private final TargetDialect dialect;
    private final Migration migration;
    private final HandoverPlan plan;
    private final MySqlLayouts layouts;
    private final TargetGrants grants;
    private final Map<TableId, String> collations = new HashMap<>();
    private final Map<String, Set<String>> checkNames = new HashMap<>();
    private @Nullable Map<TableId, String> texts;

    MySqlTables(Connection connection, TargetDialect dialect, Migration migration, HandoverPlan plan)
            throws SQLException {
        this.connection = connection;
        this.dialect = dialect;
        this.migration = migration;
        this.plan = plan;
        this.layouts = MySqlDdl.read(connection, dialect).layouts();
        this.grants = dialect.grants(connection);
    }

    void plan() throws SQLException {
        for (var database : migration.tables().stream()
                .collect(Collectors.groupingBy(table -> table.name().database(), TreeMap::new, Collectors.toList()))
                .entrySet()) {
            readNames(database.getKey());
            planDatabase(database.getKey(), database.getValue());
        }
        Map<TableId, Set<String>> binary = new HashMap<>();
        for (Migration.Table table : migration.tables()) {
            binary.put(table.id(), new ColumnHandover(layouts, table, additionsTo(table)).columnsThatWouldCollide());
        }
        spreadOverForeignKeys(binary);
        Set<TableId> convertible = convertible();
        for (Migration.Table table : migration.tables()) {
            plan(
                    TrueLabels.of(table, migration.source()),
                    requireNonNull(binary.get(table.id())),
                    convertible.contains(table.id()));
        }
    }

    private void plan(Migration.Table table, Set<String> binary, boolean convertible) throws SQLException {
        TableAdditions additions = additionsTo(table);
        ColumnHandover columns = new ColumnHandover(layouts, table, additions);
        TableLayout wanted = columns.finalLayout(binary);
        TableText source = TableText.parse(requireNonNull(table.model().live()).text());
        TableText made = TableText.parse(new TableSql(layouts.server()).create(table.name(), table.layout()));
        TableText target = needsText(table, source, made) ? TableText.parse(textOf(table.name())) : made;
        TableHandover rest = new TableHandover(layouts, table, additions, wanted, source, target);
        rest.planOptions(collations.get(table.name()));
        List<ColumnSpec> toRound = columns.plan(wanted, source, target);
        new CheckHandover(
                        layouts,
                        table,
                        additions,
                        requireNonNull(checkNames.get(table.name().database())))
                .plan(wanted, source, target);
        rest.planIndexes();
        boolean altered = additions.plan();
        columns.planRounding(toRound, wanted);
        altered |= additions.plan();
        rest.planEngine(convertible);
        if (additions.plan() || altered) {
            plan.needs(grants.missingToAlter(table.name()));
        }
    }

    /** Whether to ask the target for SHOW CREATE TABLE. That round trip is spared where information_schema has shown all there is. */
    private static boolean needsText(Migration.Table table, TableText source, TableText made) {
        ExistingTable existing = table.existing();
        return existing != null
                && !(table.ours()
                        && source.isPlain()
                        && made.isPlain()
                        && table.layout().leftOut().isEmpty()
                        && table.model().columns().stream().noneMatch(LiveTables::rounds)
                        && made.columns().keySet().stream().allMatch(name -> existing.column(name) != null)
                        && existing.indexes().stream()
                                .map(ExistingTable.Key::name)
                                .collect(Collectors.toSet())
                                .equals(made.indexes().keySet()));
    }

    /** The target's SHOW CREATE TABLE. The first call asks for all tables at once. */
    private String textOf(TableId table) throws SQLException {
        if (texts == null) {
            texts = TableText.readMany(
                    connection,
                    migration.tables().stream()
                            .filter(each -> each.existing() != null)
                            .map(Migration.Table::name)
                            .toList());
        }
        String text = texts.get(table);
        return text != null ? text : TableText.read(connection, table);
    }

    private TableAdditions additionsTo(Migration.Table table) {
        return new TableAdditions(connection, dialect, table, plan, migration.mayTry());
    }

    private void readNames(String database) throws SQLException {
        Sql.list(
                        connection,
                        "SELECT TABLE_NAME, TABLE_COLLATION FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_COLLATION IS NOT NULL",
                        row -> Map.entry(new TableId(database, row.getString(1)), row.getString(2)),
                        database)
                .forEach(table -> collations.put(table.getKey(), table.getValue()));
        checkNames.put(
                database,
                new HashSet<>(Sql.list(
                        connection,
                        "SELECT LOWER(CONSTRAINT_NAME) FROM information_schema.TABLE_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = ? AND CONSTRAINT_TYPE = 'CHECK'",
                        row -> row.getString(1),
                        database)));
    }

    private void planDatabase(String name, List<Migration.Table> tables) throws SQLException {
        List<String> origins =
                tables.stream().map(table -> table.id().database()).distinct().toList();
        Set<Map<String, String>> wanted = new HashSet<>();
        for (String origin : origins) {
            Map<String, String> defaults = migration.source().query(jdbc -> defaultsOf(jdbc, origin));
            defaults.computeIfPresent(
                    "COLLATE", (option, collation) -> layouts.collations().nearestName(collation));
            wanted.add(defaults);
        }
        Map<String, String> present = defaultsOf(connection, name);
        String shown = String.join(", ", origins);
        if (wanted.size() > 1 || tables.stream().noneMatch(Migration.Table::ours)) {
            if (!wanted.equals(Set.of(present))) {
                plan.add(new HandoverPlan.Difference(
                        "database", shown, "The target's database keeps its own defaults, which new tables inherit"));
            }
            return;
        }
        for (Map.Entry<String, String> each : wanted.iterator().next().entrySet()) {
            String option = each.getKey();
            String value = each.getValue();
            if (option.equals("COMMENT") && !layouts.server().mariaDb()) {
                plan.add(new HandoverPlan.Difference("database", shown, "MySQL has no comments on databases"));
            } else if (!value.equals(present.get(option))) {
                String alter = "ALTER DATABASE " + Names.quote(name) + ' ' + option + ' '
                        + (option.equals("COLLATE") ? Names.quote(value) : SqlText.literal(value));
                plan.add(new HandoverPlan.Step(
                        HandoverPlan.Stage.TABLES, "defaults of database", shown, null, List.of(alter)));
                plan.needs(grants.missingToAlter(new TableId(name, "")));
            }
        }
    }

    /** The options of a database that are set, by their names in ALTER DATABASE. It is empty if there is no such database. */
    private static Map<String, String> defaultsOf(Connection connection, String database) throws SQLException {
        Map<String, String> options = Map.of(
                "DEFAULT_COLLATION_NAME", "COLLATE", "SCHEMA_COMMENT", "COMMENT", "DEFAULT_ENCRYPTION", "ENCRYPTION");
        Map<String, String> defaults = new TreeMap<>();
        Sql.list(
                connection,
                "SELECT * FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?",
                row -> {
                    for (int place = 1; place <= row.getMetaData().getColumnCount(); place++) {
                        String option = options.get(row.getMetaData().getColumnLabel(place));
                        String value = row.getString(place);
                        if (option != null && value != null && !value.isEmpty()) {
                            defaults.put(option, value);
                        }
                    }
                    return true;
                },
                database);
        defaults.remove("ENCRYPTION", "NO");
        defaults.replace("ENCRYPTION", "Y");
        return defaults;
    }

    /** If a column of a foreign key keeps its binary collation, so must its partner, because both sides need the same collation. */
    private void spreadOverForeignKeys(Map<TableId, Set<String>> binary) {
        for (boolean spread = true; spread; ) {
            spread = false;
            for (Migration.Table child : migration.tables()) {
                for (ForeignKey key : child.model().source().foreignKeys()) {
                    Set<String> ofChild = requireNonNull(binary.get(child.id()));
                    Set<String> ofParent = binary.get(key.parent());
                    for (int place = 0;
                            ofParent != null && place < key.columns().size();
                            place++) {
                        if (ofChild.contains(key.columns().get(place))
                                || ofParent.contains(key.parentColumns().get(place))) {
                            spread |= ofChild.add(key.columns().get(place));
                            spread |= ofParent.add(key.parentColumns().get(place));
                        }
                    }
                }
            }
        }
    }

    /**
     * The source's small MyISAM and Aria tables, unless the target rules such tables out or would not replicate them. Other
     * engines lose their rows at a restart, or keep them elsewhere.
     */
    private Set<TableId> convertible() throws SQLException {
        Set<TableId> small = new HashSet<>();
        if (migration.tables().stream().allMatch(table -> table.model().source().transactional())
                || !Sql.list(
                                connection,
                                "SHOW VARIABLES WHERE Value NOT IN ('', 'OFF') AND Variable_name IN ('disabled_storage_engines', 'enforce_storage_engine',"
                                        + " 'enforce_gtid_consistency', 'wsrep_on', 'group_replication_group_name', 'aurora_version')",
                                row -> true)
                        .isEmpty()) {
            return small;
        }
        for (String database : migration.databases()) {
            small.addAll(migration
                    .source()
                    .query(jdbc -> Sql.list(
                            jdbc,
                            "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND ENGINE IN ('MyISAM', ?) AND DATA_LENGTH + INDEX_LENGTH <= ?",
                            row -> new TableId(database, row.getString(1)),
                            database,
                            layouts.server().mariaDb() ? "Aria" : "MyISAM",
                            MOST_BYTES_CONVERTED)));
        }
        return small;
    }
}
