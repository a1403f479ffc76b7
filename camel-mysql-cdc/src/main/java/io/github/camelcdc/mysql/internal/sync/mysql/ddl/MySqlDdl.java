package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.ShowCreate;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.MultiStatements;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.UniqueKeys;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlNarrowing;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlTypes;
import io.github.camelcdc.mysql.internal.sync.mysql.types.ParsedText;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.IndexDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Defines, changes and inspects tables on MySQL and MariaDB. */
public final class MySqlDdl extends DdlDialect {
    private final MySqlLayouts layouts;
    private final boolean lowerCaseNames;

    private MySqlDdl(TargetDialect sql, MySqlLayouts layouts, boolean lowerCaseNames) {
        super(sql);
        this.layouts = layouts;
        this.lowerCaseNames = lowerCaseNames;
    }

    public static MySqlDdl read(Connection connection, TargetDialect sql) throws SQLException {
        Dialect server = Dialect.of(Sql.one(connection, "SELECT VERSION()", row -> row.getString(1)));
        List<String> on = Sql.list(
                connection,
                "SHOW VARIABLES WHERE Value NOT IN ('OFF', '0') AND Variable_name IN ('explicit_defaults_for_timestamp', 'lower_case_table_names',"
                        + " 'sql_require_primary_key', 'sql_generate_invisible_primary_key', 'innodb_force_primary_key')"
                        + " OR (Variable_name = 'innodb_default_row_format' AND Value = 'dynamic')",
                row -> row.getString(1));
        MySqlLayouts layouts = new MySqlLayouts(
                server,
                TargetCollations.read(connection, server),
                on.contains("explicit_defaults_for_timestamp"),
                on.stream().anyMatch(name -> name.endsWith("_primary_key")),
                on.contains("innodb_default_row_format"),
                false);
        return new MySqlDdl(sql, layouts, on.contains("lower_case_table_names"));
    }

    @Override
    public List<String> refusalsToCreate(Connection connection, Map<TableId, TableModel> tables) throws SQLException {
        List<String> refusals = withTooManyColumns(tables, 1017); // InnoDB's limit
        return refusals.isEmpty() ? WideRows.refusals(connection, tables.values()) : refusals;
    }

    @Override
    public TableId tableName(TableId wanted) {
        return lowerCaseNames ? wanted.toLowerCase() : wanted;
    }

    @Override
    public String columnName(TableModel model, String sourceName) {
        return sourceName;
    }

    public MySqlLayouts layouts() {
        return layouts;
    }

    @Override
    public LiveTable readLive(
            Source source,
            TableModel model,
            @Nullable TableModel before,
            boolean shared,
            boolean copying,
            @Nullable String text) {
        return LiveTables.read(source, model, before, shared, copying, text);
    }

    @Override
    public Map<TableId, String> readTexts(Source source, List<TableId> tables) {
        return tables.size() < 4 ? Map.of() : source.query(jdbc -> TableText.readMany(jdbc, tables));
    }

    /** The driver does not say which statement of a message failed, so the session counts the tables. */
    @Override
    public int runMany(Connection connection, List<List<String>> tables) throws SQLException {
        StringBuilder script = new StringBuilder();
        for (int i = 0; i < tables.size(); i++) {
            script.append(i == 0 ? "" : ";")
                    .append(String.join(";", tables.get(i)))
                    .append(";SET @mysql_cdc_created = ")
                    .append(i + 1);
        }
        Sql.execute(connection, "SET @mysql_cdc_created = 0");
        try {
            return MultiStatements.run(connection, driver -> Sql.execute(driver, script.toString()))
                    ? tables.size()
                    : 0;
        } catch (SQLException e) {
            if (sql.classify(e) == TargetFault.CONNECTION) {
                throw e;
            }
            return Sql.one(connection, "SELECT @mysql_cdc_created", row -> row.getInt(1));
        }
    }

    @Override
    public LiveTable withoutPartitions(LiveTable table, List<String> names) {
        return new LiveTable(
                table.text(),
                table.version(),
                Partitions.of(table.partitions()).without(names).sql(),
                table.unrounded());
    }

    @Override
    public TableLayout layout(TableModel model, String tag, Set<String> refused) {
        return layouts.layout(model, tag, new Features(refused));
    }

    @Override
    public boolean isTransactional() {
        return false;
    }

    @Override
    public boolean hasInvalidDates() {
        return true;
    }

    @Override
    public String createDatabase(String name, String collation) {
        return "CREATE DATABASE IF NOT EXISTS " + sql.quote(name)
                + layouts.collations().nearestClause(collation);
    }

    @Override
    public String createRecordsTable(TableId name) {
        return "CREATE TABLE IF NOT EXISTS " + sql.quote(name)
                + " (capture VARCHAR(191) NOT NULL, id VARCHAR(64) NOT NULL,"
                + " target_table VARCHAR(191) NOT NULL, content LONGTEXT NOT NULL, PRIMARY KEY (capture, id), KEY (target_table))"
                + " ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
    }

    @Override
    public List<String> create(TableId name, TableLayout layout) {
        return List.of(new TableSql(layouts.server()).create(name, layout));
    }

    @Override
    public String createLike(TableId name, TableId model) {
        return "CREATE TABLE " + sql.quote(name) + " LIKE " + sql.quote(model);
    }

    @Override
    public List<String> alter(TableId name, TableChange change) {
        return new TableSql(layouts.server()).alter(name, change);
    }

    @Override
    public String addCascadeIndex(TableId name, ExistingTable table, CascadeIndex index, String tag) {
        return FoldedColumns.addIndex(name, table, index);
    }

    @Override
    public IndexDialect indexBuilds() {
        return new MySqlIndexBuilds(layouts.server());
    }

    @Override
    public List<String> rename(List<Map.Entry<TableId, TableId>> moves) {
        return List.of(moves.stream()
                .map(move -> sql.quote(move.getKey()) + " TO " + sql.quote(move.getValue()))
                .collect(Collectors.joining(", ", "RENAME TABLE ", "")));
    }

    @Override
    public List<String> analyze(TableId table) {
        return List.of();
    }

    @Override
    public String same(String one, String other, Column column) {
        String sameBytes = "CAST(CONCAT(" + one + ") AS BINARY) <=> CAST(CONCAT(" + other + ") AS BINARY)";
        // A FLOAT is printed with only six digits.
        return column.type() == ColumnType.FLOAT ? one + " <=> " + other + " AND " + sameBytes : sameBytes;
    }

    @Override
    public Set<TableId> existing(Connection connection, Collection<TableId> tables) throws SQLException {
        return select(connection, "TABLE_SCHEMA", "TABLE_NAME", "TABLE_TYPE", "TABLES", tables)
                .keySet();
    }

    @Override
    public boolean hasDatabase(Connection connection, String name) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?",
                        row -> row.getString(1),
                        name)
                .stream()
                .anyMatch(found -> lowerCaseNames || found.equals(name));
    }

    @Override
    public Map<TableId, ExistingTable> inspect(Connection connection, Collection<TableId> tables) throws SQLException {
        Map<TableId, ExistingTable> found = new HashMap<>();
        for (TableId table : existing(connection, tables)) {
            found.put(table, new ExistingTable(List.of(), List.of(), List.of("it is not a plain table"), true));
        }
        for (TableDefinition table :
                InformationSchema.definitions(connection, layouts.server(), Set.copyOf(found.keySet()))) {
            found.put(
                    table.id(),
                    new ExistingTable(
                            table.columns().stream().map(this::field).toList(),
                            table.indexes().stream().map(MySqlDdl::key).toList(),
                            table.transactional()
                                    ? List.of()
                                    : List.of("its engine is " + table.engine()
                                            + ", and must be InnoDB, so that rows commit with the progress"),
                            true));
        }
        return found;
    }

    private ExistingTable.Field field(Column column) {

        String type = SqlTypes.print(column)
                + (column.collation() == null
                        ? ""
                        : layouts.collations().clause(column.collation()).replace("`", ""));
        return new ExistingTable.Field(
                column.name(),
                type,
                type,
                column,
                column.nullable(),
                column.extras().defaultValue() != null,
                column.generation() != null,
                column.autoIncrement(),
                false);
    }

    private static ExistingTable.Key key(Index index) {
        Index.Functional functional = index.functional();
        String expression = functional == null
                ? ""
                : functional.parts().stream().map(Index.FunctionalPart::text).collect(Collectors.joining(", "));
        return new ExistingTable.Key(
                index.name(),
                index.name().equals(Index.PRIMARY),
                UniqueKeys.isUnique(index),
                index.parts(),
                expression,
                false,
                index.unique(),
                false);
    }

    @Override
    public boolean hasDependents(Connection connection, TableId table) throws SQLException {
        return !select(
                        connection,
                        "REFERENCED_TABLE_SCHEMA",
                        "REFERENCED_TABLE_NAME",
                        "CONSTRAINT_NAME",
                        "KEY_COLUMN_USAGE",
                        List.of(table))
                .isEmpty();
    }

    /** One column of a view of information_schema, by table. It takes one query for each database. */
    private Map<TableId, List<String>> select(
            Connection connection,
            String databaseColumn,
            String tableColumn,
            String column,
            String view,
            Collection<TableId> tables)
            throws SQLException {
        Set<TableId> wanted = Set.copyOf(tables);
        Map<TableId, List<String>> found = new HashMap<>();
        String query = "SELECT " + databaseColumn + ", " + tableColumn + ", " + column + " FROM information_schema."
                + view + " WHERE " + databaseColumn + " = ?";
        Sql.RowMapper<Map.Entry<TableId, String>> mapper =
                row -> Map.entry(tableName(new TableId(row.getString(1), row.getString(2))), row.getString(3));
        for (var database : wanted.stream()
                .collect(Collectors.groupingBy(TableId::database))
                .entrySet()) {
            List<Map.Entry<TableId, String>> rows = database.getValue().size() == 1
                    ? Sql.list(
                            connection,
                            query + " AND " + tableColumn + " = ?",
                            mapper,
                            database.getKey(),
                            database.getValue().get(0).table())
                    : Sql.list(connection, query, mapper, database.getKey());
            rows.stream()
                    .filter(row -> wanted.contains(row.getKey()))
                    .forEach(row -> found.computeIfAbsent(row.getKey(), unused -> new ArrayList<>())
                            .add(row.getValue()));
        }
        return found;
    }

    @Override
    public String fingerprint(Connection connection, TableId table) throws SQLException {
        try {
            return Digests.sha256(ShowCreate.table(connection, table).replaceAll(" AUTO_INCREMENT=\\d+", ""), 16);
        } catch (SQLException e) {
            if (sql.classify(e).temporary || exists(connection, table)) {
                throw e;
            }
            return "none";
        }
    }

    @Override
    public boolean lock(Connection connection, String name) throws SQLException {
        return Sql.one(connection, "SELECT GET_LOCK(?, 10)", row -> row.getBoolean(1), name);
    }

    @Override
    public void unlock(Connection connection, String name) throws SQLException {
        SqlBuilder.of("DO RELEASE_LOCK(?)", name).update(connection);
    }

    @Override
    public boolean isLocked(Connection connection, String name) throws SQLException {
        return Sql.one(connection, "SELECT IS_USED_LOCK(?) IS NOT NULL", row -> row.getBoolean(1), name);
    }

    @Override
    public boolean holds(ExistingTable.Field found, Column source) {
        return MySqlTypes.holds(requireNonNull(found.definition()), source);
    }

    @Override
    public @Nullable String convertedType(TableModel model, ExistingTable.Field found, Column source) {
        Column target = requireNonNull(found.definition());
        String parsed = ParsedText.describe(target, source);
        return parsed != null ? parsed : MySqlNarrowing.describe(target, source);
    }

    @Override
    public Conversion conversion(TableModel model, Column column, String type) {
        Conversion parsed = ParsedText.of(type);
        return parsed != null ? parsed : MySqlNarrowing.of(type);
    }

    /** Always true, because a user's table is checked again whenever the source's definition changes. */
    @Override
    public boolean takes(TableModel model, Column column, String type) {
        return true;
    }

    @Override
    public boolean keepsApart(ExistingTable.Field found, ColumnSpec wanted) {
        Column source = wanted.source();
        String target = requireNonNull(found.definition()).collation();
        if (source.collation() == null || target == null) {
            return true;
        }
        boolean hasNoTrailingSpaces = source.type() != ColumnType.VARCHAR && source.type() != ColumnType.TEXT;
        return TargetCollations.keepsApart(source.collation(), target)
                || (hasNoTrailingSpaces && CollationTraits.isBinary(target));
    }
}
