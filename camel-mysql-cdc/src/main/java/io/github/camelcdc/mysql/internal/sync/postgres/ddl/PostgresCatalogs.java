package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads tables' definitions from PostgreSQL's system catalogs, many tables to a query. */
final class PostgresCatalogs {
    /** True unless c is an index or a column's sequence that {@link PostgresNames#freeName} renames when a table needs its name. */
    static final String KEEPS_ITS_NAME =
            "NOT (c.relname ~ '" + PostgresNames.GENERATED + "' AND (c.relkind = 'i' OR c.relkind = 'S'"
                    + " AND EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype IN ('a', 'i'))))";

    /** Joins a column's type as t and, through up to two domains, its base type as b. */
    private static final String TYPES =
            " JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_type u ON u.oid = t.typbasetype"
                    + " JOIN pg_type b ON b.oid = coalesce(nullif(u.typbasetype, 0), u.oid, t.oid)";

    /** As {@link ExistingTable.Field#baseType}. An array of an enum type takes the same values as one of text. */
    private static final String BASE_TYPE = """
            CASE WHEN b.typtype = 'e' THEN (SELECT format('"%s"."%s"', replace(nspname, '"', '""'), replace(b.typname, '"', '""'))
                                            FROM pg_namespace WHERE oid = b.typnamespace)
                 WHEN b.typname = 'citext' THEN 'citext'
                 WHEN b.typcategory = 'A' AND (SELECT typtype FROM pg_type WHERE oid = b.typelem) = 'e' THEN 'text[]'
                 ELSE format_type(b.oid, greatest(a.atttypmod, t.typtypmod, u.typtypmod)) END""";

    private static final Pattern FOLDED_COLUMN =
            Pattern.compile("(?:lower|upper)\\(\\(?(\"(?:[^\"]|\"\")+\"|\\w+)\\)?(?:::text)?\\)(?:, )?");

    private PostgresCatalogs() {}

    /** As {@link DdlDialect#inspect}. */
    static Map<TableId, ExistingTable> inspect(Connection connection, Collection<TableId> tables) throws SQLException {
        Map<TableId, List<String>> faults = select(
                connection,
                "c.relkind IN ('r', 'p'), c.relpersistence = 'p', c.relrowsecurity AND row_security_active(c.oid)",
                "",
                tables,
                row -> Stream.of(
                                row.getBoolean(3) ? null : "it is not a plain table",
                                row.getBoolean(4)
                                        ? null
                                        : "it is unlogged, so a crash would empty it and keep the progress",
                                row.getBoolean(5) ? "row-level security may hide its rows" : null)
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining("; ")));
        Map<TableId, List<ExistingTable.Field>> columns = select(
                connection,
                "a.attname, format_type(a.atttypid, a.atttypmod), NOT a.attnotnull, a.atthasdef OR t.typdefault IS NOT NULL, a.attgenerated <> '',"
                        + " a.attidentity <> '' OR coalesce(pg_get_expr(d.adbin, d.adrelid) ~ '^(nextval|gen_random_uuid)\\(', false), NOT coalesce(l.collisdeterministic, true), "
                        + BASE_TYPE,
                " JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped"
                        + " LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum LEFT JOIN pg_collation l ON l.oid = a.attcollation"
                        + TYPES,
                tables,
                row -> new ExistingTable.Field(
                        row.getString(3),
                        row.getString(4),
                        row.getString(10),
                        null,
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getBoolean(8),
                        row.getBoolean(9)));
        Map<TableId, List<ExistingTable.Key>> indexes = select(
                connection,
                "x.relname, i.indisprimary, i.indisunique OR i.indisexclusion, ARRAY(SELECT attname::text FROM pg_attribute"
                        + " WHERE attrelid = c.oid AND attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1])"
                        + " ORDER BY array_position(i.indkey::int2[], attnum)), coalesce(pg_get_expr(i.indexprs, c.oid), ''),"
                        + " EXISTS (SELECT FROM pg_constraint WHERE conindid = x.oid AND conrelid = c.oid),"
                        + " i.indisunique AND i.indimmediate AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL,"
                        // The column is new in PostgreSQL 15.
                        + " (to_jsonb(i) ->> 'indnullsnotdistinct')::boolean",
                " JOIN pg_index i ON i.indrelid = c.oid JOIN pg_class x ON x.oid = i.indexrelid",
                tables,
                row -> new ExistingTable.Key(
                        row.getString(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        Stream.concat(Stream.of((String[]) row.getArray(6).getArray()), foldedColumns(row.getString(7)))
                                .map(name -> new Index.Part(name, 0, false))
                                .toList(),
                        row.getString(7),
                        row.getBoolean(8),
                        row.getBoolean(9),
                        row.getBoolean(10)));
        Map<TableId, ExistingTable> found = new HashMap<>();
        faults.forEach((table, phrases) -> found.put(
                table,
                new ExistingTable(
                        columns.getOrDefault(table, List.of()),
                        indexes.getOrDefault(table, List.of()),
                        phrases.stream().filter(phrase -> !phrase.isEmpty()).toList(),
                        false)));
        return found;
    }

    /** As {@link DdlDialect#namesInOtherCase}. */
    static Map<TableId, TableId> namesInOtherCase(Connection connection, Collection<TableId> tables)
            throws SQLException {
        Map<String, List<TableId>> similar = Sql.list(
                        connection,
                        "SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p')"
                                + " AND lower(nspname::text) IN (SELECT lower(name COLLATE \"C\") FROM unnest(?::text[]) AS name)",
                        row -> new TableId(row.getString(1), row.getString(2)),
                        connection.createArrayOf(
                                "text",
                                tables.stream()
                                        .map(TableId::database)
                                        .distinct()
                                        .toArray()))
                .stream()
                .collect(Collectors.groupingBy(table -> table.quoted().toLowerCase(Locale.ROOT)));
        Map<TableId, TableId> found = new HashMap<>();
        for (TableId table : tables) {
            List<TableId> candidates = similar.getOrDefault(table.quoted().toLowerCase(Locale.ROOT), List.of());
            if (candidates.size() == 1 && !candidates.contains(table)) {
                found.put(table, candidates.get(0));
            }
        }
        return found;
    }

    /** Rows about some tables, whose pg_class is named c. The mapper's own columns start at the third. */
    static <T> Map<TableId, List<T>> select(
            Connection connection, String columns, String joins, Collection<TableId> tables, Sql.RowMapper<T> mapper)
            throws SQLException {
        Map<TableId, List<T>> found = new HashMap<>();
        Sql.list(
                connection,
                "SELECT n.nspname, c.relname, " + columns + " FROM unnest(?::name[], ?::name[]) AS wanted (home, name)"
                        + " JOIN pg_namespace n ON n.nspname = wanted.home JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.name"
                        + joins + " WHERE " + KEEPS_ITS_NAME,
                row -> found.computeIfAbsent(
                                new TableId(row.getString(1), row.getString(2)), unused -> new ArrayList<>())
                        .add(mapper.map(row)),
                connection.createArrayOf(
                        "text",
                        tables.stream().distinct().map(TableId::database).toArray()),
                connection.createArrayOf(
                        "text", tables.stream().distinct().map(TableId::table).toArray()));
        return found;
    }

    /** The columns of an index on nothing but {@code lower(column)}, which is how schemas for PostgreSQL say MySQL's uniqueness. */
    private static Stream<String> foldedColumns(String expressions) {
        return !FOLDED_COLUMN.matcher(expressions).replaceAll("").isEmpty()
                ? Stream.empty()
                : FOLDED_COLUMN
                        .matcher(expressions)
                        .results()
                        .map(found -> found.group(1).replaceAll("^\"|\"$", "").replace("\"\"", "\""));
    }
}
