package io.github.camelcdc.mysql.internal.schema;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.ddl.Expressions;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the current tables and their definitions from {@code information_schema}. It needs only the SELECT privilege. The number of queries does not grow with the number of tables, apart from those of {@link TrueDefaults}.
 */
public final class InformationSchema {
    private static final String HOLDS_ROWS = "TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')";
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "sys", "information_schema", "performance_schema");
    /** Above this many names, reading whole databases is cheaper than matching a list. */
    private static final int MOST_LISTED_NAMES = 1000;

    private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=\\d+");
    private static final Set<Integer> OUT_OF_SIGHT =
            Set.of(ER_NO_SUCH_TABLE, ER_BAD_DB_ERROR, ER_TABLEACCESS_DENIED_ERROR);

    private record TableRow(
            String type, @Nullable String engine, @Nullable String collation, boolean partitioned) {}

    private record PartitionRow(String method, String expression, int place, PartitionBound bound) {}

    private record ColumnRow(int place, Column column) {}

    private InformationSchema() {}

    public static boolean exists(Connection connection, TableId table) throws SQLException {
        return !select(
                        connection,
                        "TABLE_TYPE FROM information_schema.TABLES",
                        "TABLE_SCHEMA",
                        HOLDS_ROWS,
                        Set.of(table),
                        row -> true)
                .isEmpty();
    }

    /** Whether the name is a view, or a table with a trigger. MySQL lists triggers only to those with the TRIGGER grant. */
    public static boolean isViewOrHasTrigger(Connection connection, TableId name) throws SQLException {
        String sql =
                "SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND TABLE_TYPE = 'VIEW'"
                        + " UNION SELECT 1 FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
        return !Sql.list(connection, sql, row -> true, name.database(), name.table(), name.database(), name.table())
                .isEmpty();
    }

    /** The base tables that the account can see, in order of their names. */
    public static List<TableId> tables(Connection connection, Predicate<String> database) throws SQLException {
        Set<String> databases = databaseCollations(connection, database).keySet();
        if (databases.isEmpty()) {
            return List.of();
        }
        String sql = "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES" + " WHERE " + HOLDS_ROWS + " AND "
                + in("TABLE_SCHEMA", databases);
        return Sql.list(connection, sql, InformationSchema::tableOf, databases.toArray()).stream()
                .filter(table -> databases.contains(table.database()))
                .sorted(Comparator.comparing(TableId::database).thenComparing(TableId::table))
                .toList();
    }

    /** The default collation of each matching database, the server's own left out. */
    public static Map<String, String> databaseCollations(Connection connection, Predicate<String> database)
            throws SQLException {
        Map<String, String> collations = new TreeMap<>();
        String sql = "SELECT SCHEMA_NAME, DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA";
        for (var entry : Sql.list(connection, sql, row -> Map.entry(row.getString(1), row.getString(2)))) {
            if (!SYSTEM_DATABASES.contains(entry.getKey()) && database.test(entry.getKey())) {
                collations.put(entry.getKey(), Collations.canonical(entry.getValue()));
            }
        }
        return collations;
    }

    /** The definitions of those of the tables that still exist, in the order asked for. */
    public static List<TableDefinition> definitions(Connection connection, Dialect dialect, Collection<TableId> tables)
            throws SQLException {
        if (dialect.mayHideGeneratedKeys()) {
            Sql.execute(connection, "SET SESSION show_gipk_in_create_table_and_information_schema = ON");
        }
        Set<TableId> wanted = new LinkedHashSet<>(tables);

        Map<TableId, List<TableRow>> tableRows = select(
                connection,
                "TABLE_TYPE, ENGINE, TABLE_COLLATION, CREATE_OPTIONS LIKE '%partitioned%' FROM information_schema.TABLES",
                "TABLE_SCHEMA",
                wanted,
                row -> new TableRow(row.getString(3), row.getString(4), row.getString(5), row.getBoolean(6)));
        Map<TableId, List<ColumnRow>> columnRows = columnRows(connection, dialect, wanted);
        InformationSchemaIndexes indexes = new InformationSchemaIndexes(connection, dialect, wanted);
        InformationSchemaForeignKeys foreignKeys =
                InformationSchemaForeignKeys.read(connection, dialect, tableRows.keySet());
        Map<TableId, List<PartitionRow>> partitionRows = partitionRows(connection, tableRows);

        List<TableDefinition> definitions = new ArrayList<>();
        for (TableId table : wanted) {
            List<TableRow> found = tableRows.get(table);
            List<ColumnRow> columns = columnRows.get(table);
            if (found == null || columns == null) {
                continue;
            }
            TableRow row = found.get(0);
            if (row.type().equals("SYSTEM VERSIONED")) {
                throw new CaptureException(table + " is a system-versioned table, which is not supported."
                        + " Leave it out with excludeTables");
            }
            if (row.type().equals("BASE TABLE") && row.engine() != null && row.collation() != null) {
                String engine = row.engine().toLowerCase(Locale.ROOT);
                List<ForeignKey> keys = foreignKeys.of(table);
                definitions.add(new TableDefinition(
                                table,
                                columns.stream()
                                        .sorted(Comparator.comparingInt(ColumnRow::place))
                                        .map(ColumnRow::column)
                                        .toList(),
                                indexes.of(table, engine, keys),
                                Collations.canonical(row.collation()),
                                engine,
                                partitioning(partitionRows.getOrDefault(table, List.of())),
                                List.of(),
                                foreignKeys.isCertain(table))
                        .withForeignKeys(keys));
            }
        }
        return TrueDefaults.correct(connection, dialect, definitions);
    }

    /** The foreign keys of each table, which cost less to read than its definition. A table that is gone has none. */
    public static Map<TableId, List<ForeignKey>> foreignKeys(
            Connection connection, Dialect dialect, Set<TableId> tables) throws SQLException {
        InformationSchemaForeignKeys keys = InformationSchemaForeignKeys.read(connection, dialect, tables);
        return tables.stream().collect(Collectors.toMap(table -> table, keys::of));
    }

    /**
     * A text that changes whenever the table's definition does, and takes only one query. It is empty if the table is
     * gone.
     */
    public static String fingerprint(Connection connection, TableId table) throws SQLException {
        try {
            return COUNTER.matcher(ShowCreate.table(connection, table)).replaceAll("");
        } catch (SQLException e) {
            if (OUT_OF_SIGHT.contains(e.getErrorCode())) {
                return "";
            }
            throw e;
        }
    }

    private static Map<TableId, List<PartitionRow>> partitionRows(
            Connection connection, Map<TableId, List<TableRow>> tables) throws SQLException {
        Set<TableId> partitioned = new HashSet<>(tables.keySet());
        partitioned.removeIf(
                table -> tables.getOrDefault(table, List.of()).stream().noneMatch(TableRow::partitioned));
        return select(
                connection,
                "PARTITION_METHOD, PARTITION_EXPRESSION, PARTITION_ORDINAL_POSITION, PARTITION_NAME, PARTITION_DESCRIPTION"
                        + " FROM information_schema.PARTITIONS",
                "TABLE_SCHEMA",
                partitioned,
                row -> new PartitionRow(
                        text(row, 3), text(row, 4), row.getInt(5), new PartitionBound(text(row, 6), text(row, 7))));
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    private static Partitioning partitioning(List<PartitionRow> rows) {
        return rows.isEmpty()
                ? Partitioning.NONE
                : Partitioning.of(
                        rows.get(0).method(),
                        rows.get(0).expression(),
                        rows.stream()
                                .sorted(Comparator.comparingInt(PartitionRow::place))
                                .map(PartitionRow::bound)
                                .distinct()
                                .toList());
    }

    private static Map<TableId, List<ColumnRow>> columnRows(Connection connection, Dialect dialect, Set<TableId> tables)
            throws SQLException {
        return select(
                connection,
                "ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLLATION_NAME, EXTRA,"
                        + " GENERATION_EXPRESSION, COLUMN_DEFAULT, "
                        + (new DefinitionDialect(dialect).hasSpatialReferenceSystems() ? "SRS_ID" : "NULL")
                        + " FROM information_schema.COLUMNS",
                "TABLE_SCHEMA",
                tables,
                row -> columnOf(row, dialect));
    }

    private static ColumnRow columnOf(ResultSet row, Dialect dialect) throws SQLException {
        String printed = row.getString(5);
        String extra = text(row, 8);
        String expression = row.getString(9);
        String generation = expression == null || expression.isEmpty() ? null : expression;
        Long srid = row.getString(11) == null ? null : row.getLong(11);
        Column column = InformationSchemaColumns.read(
                tableOf(row),
                row.getString(4),
                printed,
                row.getString(6).equals("YES"),
                row.getString(7),
                extra,
                generation == null ? null : Expressions.normalize(generation, dialect));
        return new ColumnRow(
                row.getInt(3),
                InformationSchemaColumns.withExtras(
                        column, printed, extra, row.getString(10), generation, srid, dialect));
    }

    /** The rows of an information_schema view about the wanted tables. The mapper's own columns start at the third. */
    static <T> Map<TableId, List<T>> select(
            Connection connection,
            String columnsAndView,
            String databaseColumn,
            Set<TableId> wanted,
            Sql.RowMapper<T> mapper)
            throws SQLException {
        return select(connection, columnsAndView, databaseColumn, "TRUE", wanted, mapper);
    }

    /** The same for only those rows that meet a condition. */
    static <T> Map<TableId, List<T>> select(
            Connection connection,
            String columnsAndView,
            String databaseColumn,
            String condition,
            Set<TableId> wanted,
            Sql.RowMapper<T> mapper)
            throws SQLException {
        if (wanted.isEmpty()) {
            return Map.of();
        }
        List<String> values = new ArrayList<>(
                wanted.stream().map(TableId::database).distinct().toList());
        String sql = "SELECT " + databaseColumn + ", TABLE_NAME, " + columnsAndView + " WHERE " + condition + " AND "
                + in(databaseColumn, values);
        if (wanted.size() <= MOST_LISTED_NAMES) {
            List<String> names = wanted.stream().map(TableId::table).toList();
            sql += " AND " + in("TABLE_NAME", names);
            values.addAll(names);
        }
        Map<TableId, List<T>> result = new HashMap<>();
        Sql.RowMapper<Boolean> collector = row -> {
            // Filter again, because information_schema may compare names without regard to case.
            TableId table = tableOf(row);
            return wanted.contains(table)
                    && result.computeIfAbsent(table, key -> new ArrayList<>()).add(mapper.map(row));
        };
        Sql.list(connection, sql, collector, values.toArray());
        return result;
    }

    private static String in(String column, Collection<String> values) {
        // Add a dummy name: MariaDB turns a list of names that differ only in case into a look-up of the first.
        String filler = values.size() > 1 ? ", ''" : "";
        return column + " IN (" + Sql.marks(values.size()) + filler + ')';
    }

    private static TableId tableOf(ResultSet row) throws SQLException {
        return new TableId(row.getString(1), row.getString(2));
    }
}
