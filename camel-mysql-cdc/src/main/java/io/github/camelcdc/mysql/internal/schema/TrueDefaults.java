package io.github.camelcdc.mysql.internal.schema;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_FIELD_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_COLUMNACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_DEFAULT_FOR_FIELD;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.ColumnAttributes;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.schema.ddl.StatementReader;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Corrects what information_schema garbles in a column: it cuts or replaces bytes that are not text, prints '?' for an
 * emoji, and rounds a FLOAT to six digits. MySQL 8 also prints a TIMESTAMP in the time zone of the session that defined it. Only the columns that may be affected cost a query. The queries need only
 * SELECT and read no row.
 */
final class TrueDefaults {

    private static final int TABLES_PER_QUERY = 50;
    private static final int ER_DEFAULT_AS_VAL = 3773;

    /** The table has changed since information_schema was read, or the account may not read it. */
    private static final Set<Integer> OUT_OF_REACH = Set.of(
            ER_NO_SUCH_TABLE,
            ER_BAD_DB_ERROR,
            ER_BAD_FIELD_ERROR,
            ER_NO_DEFAULT_FOR_FIELD,
            ER_DEFAULT_AS_VAL,
            ER_TABLEACCESS_DENIED_ERROR,
            ER_COLUMNACCESS_DENIED_ERROR);

    /** MySQL 5.7 ends an expression at an emoji, which leaves a string open. */
    private static final Pattern CLOSED_QUOTES = Pattern.compile("(?s)(?:[^'`]++|`[^`]*+`|'(?:[^'\\\\]++|\\\\.)*+')*+");

    private final Connection connection;
    private final Dialect dialect;
    private final Map<TableId, TableDefinition> tables = new LinkedHashMap<>();

    private TrueDefaults(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /** Returns the definitions in the same order. One that could not be corrected is marked as not certain. */
    static List<TableDefinition> correct(Connection connection, Dialect dialect, List<TableDefinition> listed)
            throws SQLException {
        TrueDefaults reader = new TrueDefaults(connection, dialect);
        listed.forEach(table -> reader.tables.put(table.id(), table));
        List<TableDefinition> doubtful = listed.stream()
                .filter(table -> table.columns().stream().anyMatch(TrueDefaults::hasDoubtfulLiteral))
                .toList();
        for (List<TableDefinition> batch : Batches.of(doubtful, TABLES_PER_QUERY)) {
            reader.readLiterals(batch);
        }
        for (TableDefinition table : listed) {
            try {
                reader.readExpressions(table);
                reader.readLabels(table);
            } catch (SQLException e) {
                reader.giveUp(table, e);
            }
        }
        return List.copyOf(reader.tables.values());
    }

    private static boolean hasDoubtfulLiteral(Column column) {
        DefaultValue value = column.extras().defaultValue();
        return value != null
                && value.kind() != DefaultValue.Kind.EXPRESSION
                && switch (column.type()) {
                    case BINARY, VARBINARY -> true;
                    case TIMESTAMP -> !value.text().startsWith("0000");
                    case FLOAT -> !value.text().equals("0") && column.precision() == 0;
                    case CHAR, VARCHAR, ENUM, SET -> value.text().contains("?");
                    default -> false;
                };
    }

    private void readLiterals(List<TableDefinition> batch) throws SQLException {
        record Found(TableDefinition table, int place, String text) {}
        StringJoiner query = new StringJoiner(" UNION ALL ");
        for (int number = 0; number < batch.size(); number++) {
            TableDefinition table = batch.get(number);
            for (int place = 0; place < table.columns().size(); place++) {
                Column column = table.columns().get(place);
                if (hasDoubtfulLiteral(column)) {
                    query.add("SELECT " + number + ", " + place + ", " + defaultOf(table.id(), column));
                }
            }
        }
        try {
            for (Found found : Sql.list(
                    connection,
                    query.toString(),
                    row -> new Found(batch.get(row.getInt(1)), row.getInt(2), row.getString(3)))) {
                if (found.text() != null) {
                    change(found.table(), found.place(), column -> column.withDefault(valueOf(found.text(), column)));
                }
            }
        } catch (SQLException e) {
            if (batch.size() == 1 || !OUT_OF_REACH.contains(e.getErrorCode())) {
                giveUp(batch.get(0), e);
                return;
            }
            for (TableDefinition table : batch) {
                readLiterals(List.of(table));
            }
        }
    }

    /**
     * The outer join gives a row even if the table is empty. In that row DEFAULT() of a NOT NULL column is NULL, so
     * LIMIT makes the server copy the row into a temporary table, whose column keeps the default.
     */
    private static String defaultOf(TableId table, Column column) {
        String value = switch (column.type()) {
            case FLOAT -> "CONCAT(DEFAULT(c) + 0e0)";
            case BINARY, VARBINARY -> "DEFAULT(c)";
            default -> "CONVERT(DEFAULT(c) USING utf8mb4)";
        };
        return "HEX(" + value + ") FROM (SELECT t." + Names.quote(column.name())
                + " AS c FROM (SELECT 1) one LEFT JOIN " + table.quoted() + " t ON FALSE LIMIT 1) d";
    }

    private static DefaultValue valueOf(String hex, Column column) {
        String text = new String(HexFormat.of().parseHex(hex), UTF_8);
        return switch (column.type()) {
            case BINARY, VARBINARY -> new DefaultValue(DefaultValue.Kind.BYTES, hex.toLowerCase(Locale.ROOT));
            case FLOAT ->
                new DefaultValue(DefaultValue.Kind.LITERAL, ColumnDefaults.floating(Double.parseDouble(text), column));
            default -> new DefaultValue(DefaultValue.Kind.LITERAL, text);
        };
    }

    /** MariaDB stores the default of a TEXT or BLOB as an expression. */
    private boolean hasDoubtfulExpression(Column column) {
        String generation = Objects.requireNonNullElse(column.extras().generationSql(), "");
        if (!dialect.mariaDb()) {
            return !CLOSED_QUOTES.matcher(generation).matches();
        }
        DefaultValue value = column.extras().defaultValue();
        return generation.contains("?")
                || (value != null
                        && !hasDoubtfulLiteral(column)
                        && value.text().contains(value.kind() == DefaultValue.Kind.BYTES ? "3f" : "?"));
    }

    private void readExpressions(TableDefinition table) throws SQLException {
        if (table.columns().stream().noneMatch(this::hasDoubtfulExpression)) {
            return;
        }
        for (Clause clause : clausesOf(table, ShowCreate.tableAsStored(connection, table.id()))) {
            if (clause instanceof Clause.AddColumn added) {
                int place = table.indexOf(added.column().name());
                if (place >= 0 && hasDoubtfulExpression(table.columns().get(place))) {
                    change(
                            table,
                            place,
                            column -> withExpressions(column, added.column().attributes()));
                }
            }
        }
    }

    private List<Clause> clausesOf(TableDefinition table, String sql) {
        try {
            if (StatementReader.read(sql, table.id().database(), 0, dialect) instanceof Statement.CreateTable create) {
                return create.clauses().get();
            }
        } catch (DdlException ignored) {
            // The expressions stay as information_schema printed them.
        }
        markUncertain(table);
        return List.of();
    }

    private Column withExpressions(Column column, ColumnAttributes written) {
        ColumnDetails details = requireNonNull(column.details());
        ColumnExtras extras = details.extras();
        return column.withDetails(new ColumnDetails(
                details.typeName(),
                details.precision(),
                details.decimals(),
                details.nonNegative(),
                details.autoIncrement(),
                details.invisible(),
                written.generation(),
                extras.withAutomaticValues(
                        ColumnDefaults.of(written.defaultValue(), column, new DefinitionDialect(dialect)),
                        extras.onUpdate(),
                        written.generationSql())));
    }

    /** Reads the labels that information_schema shows with a '?'. On MariaDB, a number that is stored in a recursive query's ENUM or SET column turns into its label. MySQL has no way to do that. */
    private void readLabels(TableDefinition table) throws SQLException {
        for (int place = 0; place < table.columns().size(); place++) {
            Column column = table.columns().get(place);
            if (!dialect.keepsEnumTypeInRecursiveQueries()
                    || Collations.BINARY.equals(column.charset())
                    || column.members().stream().noneMatch(label -> label.contains("?"))) {
                continue;
            }
            String numbers = IntStream.range(0, column.members().size())
                    .mapToObj(i -> "SELECT " + Long.toUnsignedString(column.type() == ColumnType.SET ? 1L << i : i + 1)
                            + " AS n")
                    .collect(Collectors.joining(" UNION ALL "));
            List<String> labels = Sql.list(
                    connection,
                    "WITH RECURSIVE m (n, label) AS (SELECT ~0, t." + Names.quote(column.name())
                            + " FROM (SELECT 1) one LEFT JOIN " + table.id().quoted() + " t ON FALSE"
                            + " UNION ALL SELECT p.n, p.n FROM m, (" + numbers + ") p WHERE m.n = ~0)"
                            + " SELECT HEX(CONVERT(label USING utf8mb4)) FROM m WHERE n <> ~0 ORDER BY n",
                    row -> new String(HexFormat.of().parseHex(row.getString(1)), UTF_8));
            change(table, place, listed -> listed.withMembers(labels));
        }
    }

    private void change(TableDefinition table, int place, UnaryOperator<Column> change) {
        tables.computeIfPresent(table.id(), (id, present) -> {
            List<Column> columns = new ArrayList<>(present.columns());
            columns.set(place, change.apply(columns.get(place)));
            return present.withColumns(List.copyOf(columns));
        });
    }

    private void giveUp(TableDefinition table, SQLException fault) throws SQLException {
        if (!OUT_OF_REACH.contains(fault.getErrorCode())) {
            throw fault;
        }
        markUncertain(table);
    }

    private void markUncertain(TableDefinition table) {
        tables.computeIfPresent(table.id(), (id, present) -> present.certainOnlyIf(false));
    }
}
