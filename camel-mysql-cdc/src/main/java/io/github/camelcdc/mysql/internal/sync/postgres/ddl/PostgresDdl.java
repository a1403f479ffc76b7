package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresTypes;
import io.github.camelcdc.mysql.internal.sync.postgres.types.TypeName;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.IndexDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables on PostgreSQL, where a database of the source is a schema. */
public final class PostgresDdl extends DdlDialect {
    /** What others than its owner may do with the first table, and with those of its columns that the second has too. */
    private static final String GRANTS = """
            SELECT privilege_type || listed, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, is_grantable
            FROM (SELECT * FROM pg_class WHERE oid = ?::regclass) c, LATERAL (
              SELECT '', c.relacl
              UNION ALL SELECT format(' (%I)', attname), attacl FROM pg_attribute
              WHERE attrelid = c.oid AND attname IN (SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND NOT attisdropped)
            ) AS granted (listed, acl), aclexplode(acl)
            WHERE grantee <> c.relowner""";

    private static final int MOST_COLUMNS = 1600;

    private final PostgresLayouts layouts;

    public PostgresDdl(TargetDialect sql) {
        super(sql);
        this.layouts = new PostgresLayouts(sql);
    }

    @Override
    public List<Hazard> hazardsOf(TableModel model) {
        return PostgresHazards.of(model);
    }

    @Override
    public List<String> refusalsToCreate(Connection connection, Map<TableId, TableModel> tables) throws SQLException {
        List<String> refusals = new ArrayList<>(withTooManyColumns(tables, MOST_COLUMNS));
        tables.keySet().stream()
                .map(TableId::database)
                .distinct()
                .filter(schema -> schema.startsWith("pg_"))
                .forEach(schema -> refusals.add("PostgreSQL reserves the name " + schema
                        + ", as it does every schema's name that starts with pg_."
                        + " Give the database another name with targetNames"));
        refusals.addAll(Sql.list(
                connection,
                "SELECT home || '.' || name FROM unnest(?::name[], ?::name[]) AS wanted (home, name) JOIN pg_namespace n ON nspname = home"
                        + " JOIN pg_type ON typnamespace = n.oid AND typname = name WHERE typrelid = 0 AND typcategory <> 'A'",
                row -> "The target has a type named " + row.getString(1)
                        + ", so no table can have that name. Rename the type, or use targetNames",
                connection.createArrayOf(
                        "text", tables.keySet().stream().map(TableId::database).toArray()),
                connection.createArrayOf(
                        "text", tables.keySet().stream().map(TableId::table).toArray())));
        return refusals;
    }

    @Override
    public TableId tableName(TableId wanted) {
        return new TableId(PostgresNames.cut(wanted.database()), PostgresNames.cut(wanted.table()));
    }

    @Override
    public TableId distinctTableName(TableId wanted) {
        return new TableId(PostgresLayouts.shortened(wanted.database()), PostgresLayouts.shortened(wanted.table()));
    }

    @Override
    public String columnName(TableModel model, String sourceName) {
        return PostgresNames.column(model, sourceName);
    }

    @Override
    public TableLayout layout(TableModel model, String tag, Set<String> refused) {
        return layouts.layout(model, tag, new Features(refused));
    }

    @Override
    public String utcSuffix() {
        return "+00";
    }

    @Override
    public boolean isTransactional() {
        return true;
    }

    @Override
    public boolean hasInvalidDates() {
        return false;
    }

    @Override
    public String createDatabase(String name, String collation) {
        return "CREATE SCHEMA IF NOT EXISTS " + sql.quote(name);
    }

    @Override
    public String createRecordsTable(TableId name) {
        return "CREATE TABLE IF NOT EXISTS " + sql.quote(name)
                + " (capture VARCHAR(191), id VARCHAR(64), target_table VARCHAR(191) NOT NULL, content TEXT NOT NULL, PRIMARY KEY (capture, id))";
    }

    @Override
    public List<String> create(TableId name, TableLayout layout) {
        List<String> statements = new ArrayList<>(PostgresNames.vacate(sql, name));
        statements.add(layout.columns().stream()
                .map(column -> definitionOf(column, column.defaultValue()))
                .collect(Collectors.joining(", ", "CREATE TABLE " + sql.quote(name) + " (", ")")));
        layout.columns().stream()
                .filter(ColumnSpec::autoIncrement)
                .forEach(column -> statements.addAll(addCounter(name, column, layout)));
        layout.indexes().forEach(index -> statements.add(addIndex(name, index, index.name())));
        if (layout.indexes().stream().noneMatch(IndexSpec::primary)) {
            statements.add(replicaIdentity(name, layout, UnaryOperator.identity()));
        }
        return statements;
    }

    @Override
    public int createMany(Connection connection, List<List<String>> tables) throws SQLException {
        try {
            Sql.execute(connection, tables.stream().flatMap(List::stream).collect(Collectors.joining(";")));
            return tables.size();
        } catch (SQLException e) {
            if (sql.classify(e) == TargetFault.CONNECTION) {
                throw e;
            }
            connection.rollback();
            return 0;
        }
    }

    /** A publication refuses updates and deletes in a table that has neither a primary key nor a replica identity. */
    private String replicaIdentity(TableId name, TableLayout layout, UnaryOperator<String> actualName) {
        return "ALTER TABLE " + sql.quote(name) + " REPLICA IDENTITY "
                + layout.indexes().stream()
                        .filter(IndexSpec::key)
                        .map(key ->
                                key.primary() ? "DEFAULT" : "USING INDEX " + sql.quote(actualName.apply(key.name())))
                        .findFirst()
                        .orElse("FULL");
    }

    @Override
    public String createLike(TableId name, TableId model) {
        return "CREATE TABLE " + sql.quote(name) + " (LIKE " + sql.quote(model) + " INCLUDING ALL)";
    }

    @Override
    public List<String> alter(TableId name, TableChange change) {
        String table = "ALTER TABLE " + sql.quote(name) + ' ';
        List<String> statements = new ArrayList<>();
        List<IndexSpec> remade = remadeWithTheirPartners(change);
        Stream.concat(
                        change.droppedIndexes().stream(),
                        remade.stream().map(index -> new TableChange.DroppedIndex(index.name(), false, false)))
                .forEach(index -> statements.add(PostgresNames.underEitherName(
                        sql,
                        name,
                        index.name(),
                        actual -> index.constraint()
                                ? table + "DROP CONSTRAINT IF EXISTS " + sql.quote(actual)
                                : "DROP INDEX IF EXISTS " + sql.quote(new TableId(name.database(), actual)))));
        change.droppedColumns().forEach(column -> statements.add(table + "DROP COLUMN " + sql.quote(column.name())));
        statements.replaceAll(PostgresViews::unlessDependedOn);
        // Each goes by way of a spare name, since its new one may be another's old one.
        List<TableChange.Step> renamed =
                change.columns().stream().filter(TableChange.Step::renamed).toList();
        for (int i = 0; i < renamed.size(); i++) {
            statements.add(table + "RENAME "
                    + sql.quote(requireNonNull(renamed.get(i).before()).name()) + " TO mysql_cdc_renamed_" + i);
        }
        for (int i = 0; i < renamed.size(); i++) {
            statements.add(table + "RENAME mysql_cdc_renamed_" + i + " TO "
                    + sql.quote(renamed.get(i).after().name()));
        }
        List<String> counters = new ArrayList<>();
        List<String> ofColumns = new ArrayList<>();
        for (TableChange.Step step : change.columns()) {
            ColumnSpec before = step.before();
            ColumnSpec after = step.after();
            if (step.redefined()) {
                (before == null ? add(after, change) : redefine(before, after, change))
                        .forEach(clause -> ofColumns.add(table + clause));
                if (after.autoIncrement() && (before == null || (change.ours() && !keepsCounter(before, after)))) {
                    counters.addAll(addCounter(name, after, change.after()));
                }
            }
        }
        List<String> retyped = change.columns().stream()
                .filter(step -> step.redefined()
                        && step.before() != null
                        && !step.before().type().equals(step.after().type()))
                .map(step -> step.after().name())
                .toList();
        statements.addAll(
                retyped.isEmpty()
                        ? ofColumns
                        : List.of(PostgresViews.remadeAround(sql.quote(name), retyped, ofColumns)));
        statements.addAll(counters);
        Stream.concat(remade.stream(), change.addedIndexes().stream())
                .forEach(index -> statements.add(PostgresNames.underEitherName(
                        sql, name, index.name(), actual -> addIndex(name, index, actual))));
        boolean keyMayChange =
                change.emptied() || change.addedIndexes().stream().anyMatch(IndexSpec::key);
        if (change.ours() && keyMayChange && !statements.isEmpty()) {
            // The columns of a replica identity's index cannot become nullable.
            statements.add(0, table + "REPLICA IDENTITY FULL");
            String key = change.after().indexes().stream()
                    .filter(IndexSpec::key)
                    .map(IndexSpec::name)
                    .findFirst()
                    .orElse("");
            statements.add(PostgresNames.underEitherName(
                    sql, name, key, actual -> replicaIdentity(name, change.after(), unused -> actual)));
        }
        return statements;
    }

    /**
     * The B-trees that would stay although the index for uniqueness beside them changes. A table may have a unique index on a prefix
     * under the B-tree's name, which must not outlive that prefix.
     */
    private static List<IndexSpec> remadeWithTheirPartners(TableChange change) {
        return change.after().indexes().stream()
                .filter(index ->
                        change.ours() && !index.key() && !change.addedIndexes().contains(index))
                .filter(index -> change.droppedIndexes().stream()
                        .anyMatch(dropped -> index.name().equals(PostgresIndexes.plainPartnerOf(dropped.name()))))
                .toList();
    }

    private List<String> add(ColumnSpec column, TableChange change) {
        String oldRows = change.emptied() || column.oldRows() == null ? column.defaultValue() : column.oldRows();
        String added = "ADD COLUMN " + definitionOf(column, oldRows);
        // The first label of an ENUM NOT NULL is its default, and the cut-over adds no default to a user's table.
        boolean keepsLabel = !change.ours()
                && column.defaultValue() == null
                && column.source().type() == ColumnType.ENUM
                && !column.nullable();
        return Objects.equals(oldRows, column.defaultValue()) || keepsLabel
                ? List.of(added)
                : List.of(added, setDefault(column));
    }

    /** A type changes without USING, so that the server refuses to cut a value, as it would under a cast. */
    private List<String> redefine(ColumnSpec before, ColumnSpec after, TableChange change) {
        String column = "ALTER COLUMN " + sql.quote(after.name());
        boolean retyped = !before.type().equals(after.type());
        // The default of a user's column stays for as long as its type does.
        boolean keepsCounter = keepsCounter(before, after) || (!change.ours() && !retyped);
        List<String> clauses = new ArrayList<>();
        if (!keepsCounter) {
            clauses.add(column + " DROP IDENTITY IF EXISTS");
            clauses.add(column + " DROP DEFAULT");
        }
        if (retyped) {
            clauses.add(column + " TYPE " + after.type() + (change.emptied() ? " USING NULL" : ""));
        }
        if (before.nullable() != after.nullable() || (after.nullable() && !change.ours())) {
            clauses.add(column + (after.nullable() ? " DROP NOT NULL" : " SET NOT NULL"));
        }
        if (!keepsCounter && after.defaultValue() != null) {
            clauses.add(setDefault(after));
        }
        return clauses;
    }

    private String setDefault(ColumnSpec column) {
        return "ALTER COLUMN " + sql.quote(column.name())
                + (column.defaultValue() == null ? " DROP DEFAULT" : " SET DEFAULT " + column.defaultValue());
    }

    private String definitionOf(ColumnSpec column, @Nullable String defaultValue) {
        return sql.quote(column.name())
                + ' '
                + column.type()
                + (column.nullable() ? "" : " NOT NULL")
                + (defaultValue == null ? "" : " DEFAULT " + defaultValue);
    }

    private static boolean keepsCounter(ColumnSpec before, ColumnSpec after) {
        return before.autoIncrement() && after.autoIncrement() && canBeIdentity(before) == canBeIdentity(after);
    }

    private static boolean canBeIdentity(ColumnSpec column) {
        return !column.type().startsWith("numeric");
    }

    private List<String> addCounter(TableId name, ColumnSpec column, TableLayout layout) {
        String alter = "ALTER TABLE " + sql.quote(name) + " ALTER COLUMN " + sql.quote(column.name());
        if (canBeIdentity(column)) {
            return List.of(alter + " ADD GENERATED BY DEFAULT AS IDENTITY");
        }
        String sequence = sql.quote(new TableId(name.database(), "sequence_" + layout.tag()));
        return List.of(
                "CREATE SEQUENCE IF NOT EXISTS " + sequence,
                "ALTER SEQUENCE " + sequence + " OWNED BY " + sql.quote(name) + '.' + sql.quote(column.name()),
                alter + " SET DEFAULT nextval(" + PostgresLayouts.literal(sequence) + ')');
    }

    public String addIndex(TableId table, IndexSpec index, String name) {
        return index.primary()
                ? "ALTER TABLE " + sql.quote(table) + " ADD CONSTRAINT " + sql.quote(name) + " PRIMARY KEY "
                        + index.partList()
                : "CREATE " + (index.unique() ? "UNIQUE " : "") + "INDEX " + sql.quote(name) + " ON " + sql.quote(table)
                        + ' ' + index.method() + index.partList();
    }

    /** Values that may be too long for a B-tree are left out beside folded ones, and otherwise get a hash index. */
    @Override
    public String addCascadeIndex(TableId name, ExistingTable table, CascadeIndex index, String tag) {
        List<TargetColumn> columns = index.columns();
        String method = "";
        if (PostgresIndexes.mayOverflow(
                columns.stream().map(TargetColumn::source).toList())) {
            TargetColumn widest = Collections.max(
                    columns, Comparator.comparing(column -> column.source().length()));
            method = index.folded().isEmpty() ? "USING hash " : "";
            columns = index.folded().isEmpty() ? List.of(widest) : index.folded();
        }
        List<String> parts = columns.stream()
                .map(column -> index.folded().contains(column)
                        ? PostgresIndexes.folded(sql.exactText(column))
                        : sql.quote(column.name()))
                .toList();
        String indexName = index.name() + '_' + tag;
        return addIndex(name, new IndexSpec(indexName, false, false, false, List.of(), method, parts), indexName);
    }

    /** A table changes its schema under a spare name, since its own may be taken there. */
    @Override
    public List<String> rename(List<Map.Entry<TableId, TableId>> moves) {
        List<String> statements = new ArrayList<>();
        for (Map.Entry<TableId, TableId> move : moves) {
            TableId from = move.getKey();
            TableId to = move.getValue();
            if (!from.database().equals(to.database())) {
                String spare = StoredTable.spareName(from, StoredTable.newTag()).table();
                statements.add("ALTER TABLE " + sql.quote(from) + " RENAME TO " + sql.quote(spare));
                statements.add("ALTER TABLE " + sql.quote(new TableId(from.database(), spare)) + " SET SCHEMA "
                        + sql.quote(to.database()));
                from = new TableId(to.database(), spare);
            }
            statements.addAll(PostgresNames.vacate(sql, to));
            statements.add("ALTER TABLE " + sql.quote(from) + " RENAME TO " + sql.quote(to.table()));
        }
        return statements;
    }

    @Override
    public IndexDialect indexBuilds() {
        return new PostgresIndexBuilds(this);
    }

    @Override
    public List<String> analyze(TableId table) {
        return List.of("ANALYZE " + sql.quote(table));
    }

    @Override
    public String same(String one, String other, Column column) {
        return one + "::text COLLATE \"C\" IS NOT DISTINCT FROM " + other + "::text COLLATE \"C\"";
    }

    @Override
    public Set<TableId> existing(Connection connection, Collection<TableId> tables) throws SQLException {
        return PostgresCatalogs.select(connection, "c.relkind", "", tables, row -> row.getString(3))
                .keySet();
    }

    @Override
    public boolean hasDatabase(Connection connection, String name) throws SQLException {
        return !Sql.list(connection, "SELECT 1 FROM pg_namespace WHERE nspname = ?", row -> true, name)
                .isEmpty();
    }

    @Override
    public Map<TableId, ExistingTable> inspect(Connection connection, Collection<TableId> tables) throws SQLException {
        return PostgresCatalogs.inspect(connection, tables);
    }

    /** SQL_ASCII counts the length of a varchar in bytes, and then cuts trailing spaces without a word. */
    @Override
    public Optional<String> faultOfDatabase(Connection connection) throws SQLException {
        return Optional.of(Sql.one(connection, "SHOW server_encoding", row -> row.getString(1)))
                .filter(encoding -> !encoding.equals("UTF8"))
                .map(encoding -> "The target's database has the encoding " + encoding
                        + ", which does not hold every text as it is."
                        + " Use one that was made with CREATE DATABASE ... ENCODING 'UTF8' TEMPLATE template0");
    }

    /** Grants go with a table here, and stay with its name on the source. A name that is new has none to keep. */
    @Override
    public List<String> grantsAfterRename(Connection connection, TableId from, TableId to) throws SQLException {
        List<String> statements = new ArrayList<>();
        if (exists(connection, to)) {
            String name = sql.quote(to);
            Sql.list(
                            connection,
                            GRANTS,
                            row -> "REVOKE ALL ON " + name + " FROM " + row.getString(2),
                            sql.quote(from),
                            sql.quote(from))
                    .stream()
                    .distinct()
                    .forEach(statements::add);
            statements.addAll(Sql.list(
                    connection,
                    GRANTS,
                    row -> "GRANT " + row.getString(1) + " ON " + name + " TO " + row.getString(2)
                            + (row.getBoolean(3) ? " WITH GRANT OPTION" : ""),
                    name,
                    sql.quote(from)));
        }
        return statements;
    }

    @Override
    public boolean hasDependents(Connection connection, TableId table) throws SQLException {
        String views =
                " JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = c.oid AND d.classid = 'pg_rewrite'::regclass";
        return !PostgresCatalogs.select(connection, "1", views, List.of(table), row -> true)
                        .isEmpty()
                || (exists(connection, table) && !sql.mayTruncate(connection, table));
    }

    @Override
    public String fingerprint(Connection connection, TableId table) {
        return "";
    }

    /** A wait that is too long ends in the session's lock timeout. */
    @Override
    public boolean lock(Connection connection, String name) throws SQLException {
        return Sql.one(connection, "SELECT pg_advisory_lock(hashtextextended(?, 0))", row -> true, name);
    }

    @Override
    public void unlock(Connection connection, String name) throws SQLException {
        Sql.one(connection, "SELECT pg_advisory_unlock(hashtextextended(?, 0))", row -> true, name);
    }

    @Override
    public boolean holds(ExistingTable.Field found, Column source) {
        return PostgresTypes.holds(TypeName.parse(found.baseType()), source);
    }

    @Override
    public @Nullable String convertedType(TableModel model, ExistingTable.Field found, Column source) {
        String type = found.baseType();
        return conversion(model, source, type) == null
                ? null
                : isOwnType(type) ? type : TypeName.parse(type).toString();
    }

    @Override
    public @Nullable Conversion conversion(TableModel model, Column column, String type) {
        return MappedTypes.conversion(model, column, type);
    }

    @Override
    public boolean takes(TableModel model, Column column, String type) {
        return PostgresTypes.holds(TypeName.parse(type), column) || conversion(model, column, type) != null;
    }

    @Override
    public boolean mapsColumns() {
        return true;
    }

    @Override
    public String chosenType(TargetTypes.Rule rule, TableId ownType) {
        return MappedTypes.chosen(rule, sql.quote(distinctTableName(ownType)));
    }

    @Override
    public boolean isOwnType(String type) {
        return MappedTypes.isEnum(type);
    }

    @Override
    public List<String> prepareTypes(TableModel model, @Nullable TableModel before) {
        return MappedTypes.prepare(model, before);
    }

    @Override
    public List<String> dropTypes(TableModel model) {
        return MappedTypes.drop(model);
    }

    @Override
    public Map<TableId, TableId> namesInOtherCase(Connection connection, Collection<TableId> tables)
            throws SQLException {
        return PostgresCatalogs.namesInOtherCase(connection, tables);
    }

    @Override
    public boolean keepsApart(ExistingTable.Field found, ColumnSpec wanted) {
        return !found.blind();
    }
}
