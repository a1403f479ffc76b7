package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.schema.Column;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Defines, changes and inspects tables on PostgreSQL, where each of the source's databases is a schema. */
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

    public PostgresDdl(TargetDialect sql) {
        super(sql);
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
        return new TableId(PostgresNames.hashed(wanted.database()), PostgresNames.hashed(wanted.table()));
    }

    @Override
    public String columnName(TableModel model, String sourceName) {
        return PostgresNames.column(model, sourceName);
    }

    @Override
    public TableLayout layout(TableModel model, String tag, Set<String> refused) {
        return PostgresLayouts.layout(model, tag, new Features(refused));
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
        return TableSql.create(name, layout);
    }

    @Override
    public List<String> alter(TableId name, TableChange change) {
        return TableSql.alter(name, change);
    }

    @Override
    public List<String> rename(List<Map.Entry<TableId, TableId>> moves) {
        return TableSql.rename(moves);
    }

    @Override
    public int runMany(Connection connection, List<List<String>> tables) throws SQLException {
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

    @Override
    public String createLike(TableId name, TableId model) {
        return "CREATE TABLE " + sql.quote(name) + " (LIKE " + sql.quote(model) + " INCLUDING ALL)";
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
        return TableSql.addIndex(
                name, new IndexSpec(indexName, false, false, false, List.of(), method, parts), indexName);
    }

    @Override
    public IndexDialect indexBuilds() {
        return new PostgresIndexBuilds();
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

    /**
     * On PostgreSQL grants follow a renamed table, and on MySQL they stay with the name. So the table gets the grants of the one that it
     * replaces, if there is one.
     */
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
    public boolean isLocked(Connection connection, String name) throws SQLException {
        return Sql.one(
                connection,
                "SELECT NOT pg_try_advisory_xact_lock_shared(hashtextextended(?, 0))",
                row -> row.getBoolean(1),
                name);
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
        return !found.nondeterministic();
    }
}
