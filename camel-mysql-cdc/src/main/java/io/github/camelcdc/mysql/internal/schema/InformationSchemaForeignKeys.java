package io.github.camelcdc.mysql.internal.schema;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The foreign keys of some tables, as information_schema shows them to an account that has only SELECT. */
final class InformationSchemaForeignKeys {
    private static final Pattern PRINTED_KEY =
            Pattern.compile("(?m)^ *CONSTRAINT (`(?:[^`]|``)+`) FOREIGN KEY (?:`[^`]*`|[^`\n])*?\\)([A-Z ]*),?$");
    private static final int TABLES_PER_QUERY = 200;

    private record ColumnRow(String key, int place, String column, TableId parent, String parentColumn) {}

    private record Actions(String key, ForeignKey.Action onDelete, ForeignKey.Action onUpdate) {}

    private final Map<TableId, List<ColumnRow>> columns;
    private final Map<TableId, List<Actions>> actions;

    private InformationSchemaForeignKeys(Map<TableId, List<ColumnRow>> columns, Map<TableId, List<Actions>> actions) {
        this.columns = columns;
        this.actions = actions;
    }

    static InformationSchemaForeignKeys read(Connection connection, Dialect dialect, Set<TableId> tables)
            throws SQLException {
        Map<TableId, List<ColumnRow>> columns = InformationSchema.select(
                connection,
                "CONSTRAINT_NAME, ORDINAL_POSITION, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME,"
                        + " REFERENCED_COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE",
                "TABLE_SCHEMA",
                "REFERENCED_TABLE_NAME IS NOT NULL",
                tables,
                row -> new ColumnRow(
                        row.getString(3),
                        row.getInt(4),
                        row.getString(5),
                        new TableId(row.getString(6), row.getString(7)),
                        row.getString(8)));
        Set<TableId> children = columns.keySet();
        return new InformationSchemaForeignKeys(
                columns,
                dialect.showsForeignKeyActionsToReaders()
                        ? listed(connection, children)
                        : printed(connection, List.copyOf(children)));
    }

    List<ForeignKey> of(TableId table) {
        List<ForeignKey> keys = new ArrayList<>();
        for (Actions key : actions.getOrDefault(table, List.of())) {
            List<ColumnRow> rows = columns.getOrDefault(table, List.of()).stream()
                    .filter(row -> row.key().equals(key.key()))
                    .sorted(Comparator.comparingInt(ColumnRow::place))
                    .toList();
            if (!rows.isEmpty()) {
                keys.add(new ForeignKey(
                        key.key(),
                        rows.stream().map(ColumnRow::column).toList(),
                        rows.get(0).parent(),
                        rows.stream().map(ColumnRow::parentColumn).toList(),
                        key.onDelete(),
                        key.onUpdate()));
            }
        }
        return keys;
    }

    /** Whether both queries showed the same keys, which they do unless the table was altered between them. */
    boolean isCertain(TableId table) {
        return columns.getOrDefault(table, List.of()).stream()
                .map(ColumnRow::key)
                .collect(Collectors.toSet())
                .equals(actions.getOrDefault(table, List.of()).stream()
                        .map(Actions::key)
                        .collect(Collectors.toSet()));
    }

    private static Map<TableId, List<Actions>> listed(Connection connection, Set<TableId> tables) throws SQLException {
        return InformationSchema.select(
                connection,
                "CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE FROM information_schema.REFERENTIAL_CONSTRAINTS",
                "CONSTRAINT_SCHEMA",
                tables,
                row -> new Actions(
                        row.getString(3),
                        ForeignKey.Action.of(row.getString(4)),
                        ForeignKey.Action.of(row.getString(5))));
    }

    /**
     * Reads the actions from SHOW CREATE TABLE, because MariaDB's information_schema hides them from an account with
     * only SELECT.
     */
    private static Map<TableId, List<Actions>> printed(Connection connection, List<TableId> tables)
            throws SQLException {
        Map<TableId, List<Actions>> keys = new HashMap<>();
        for (List<TableId> batch : Batches.of(tables, TABLES_PER_QUERY)) {
            keys.putAll(printedAtOnce(connection, batch));
        }
        return keys;
    }

    private static ForeignKey.Action printedAction(String event, String clauses) {
        return Stream.of(ForeignKey.Action.values())
                .filter(action ->
                        clauses.contains("ON " + event + ' ' + action.name().replace('_', ' ')))
                .findFirst()
                .orElse(ForeignKey.Action.RESTRICT);
    }

    /** A compound statement gives one result for each table in a single round trip. A dropped table gives a blank. */
    private static Map<TableId, List<Actions>> printedAtOnce(Connection connection, List<TableId> tables)
            throws SQLException {
        String sql = tables.stream()
                .map(table -> "SHOW CREATE TABLE " + table.quoted() + ";")
                .collect(Collectors.joining(
                        " ",
                        "BEGIN NOT ATOMIC DECLARE CONTINUE HANDLER FOR " + ER_NO_SUCH_TABLE + ", " + ER_BAD_DB_ERROR
                                + " SELECT '', ''; ",
                        " END"));
        Map<TableId, List<Actions>> keys = new HashMap<>();
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            for (TableId table : tables) {
                ResultSet row = statement.getResultSet();
                row.next();
                keys.put(
                        table,
                        PRINTED_KEY
                                .matcher(row.getString(2))
                                .results()
                                .map(key -> new Actions(
                                        Names.unquote(key.group(1)),
                                        printedAction("DELETE", key.group(2)),
                                        printedAction("UPDATE", key.group(2))))
                                .toList());
                statement.getMoreResults();
            }
        }
        return keys;
    }
}
