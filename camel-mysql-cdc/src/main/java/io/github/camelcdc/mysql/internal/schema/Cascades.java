package io.github.camelcdc.mysql.internal.schema;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the foreign keys that change a table's rows when its parent changes. */
final class Cascades {
    private static final Pattern PRINTED_KEY =
            Pattern.compile("(?m)^ *CONSTRAINT `((?:[^`]|``)+)` FOREIGN KEY .*\\)(.*)$");
    private static final Pattern ACTION = Pattern.compile("ON (?:DELETE|UPDATE) (?:CASCADE|SET NULL|SET DEFAULT)");

    private static final int TABLES_PER_QUERY = 200;

    private record ForeignKey(String name, String actions) {}

    private Cascades() {}

    static List<String> warnings(Connection connection, Dialect dialect, Set<TableId> tables) throws SQLException {
        Map<TableId, List<ForeignKey>> keys =
                dialect.showsForeignKeyActionsToReaders() ? listed(connection, tables) : printed(connection, tables);
        List<String> warnings = new ArrayList<>();
        for (TableId table : tables) {
            for (ForeignKey key : keys.getOrDefault(table, List.of())) {
                String actions = ACTION.matcher(key.actions())
                        .results()
                        .map(found -> found.group())
                        .collect(Collectors.joining(" "));
                if (!actions.isEmpty()) {
                    warnings.add("Foreign key " + key.name() + " of " + table + " has " + actions
                            + ". The server does not log the rows that it changes, so the route will not see those"
                            + " changes. Change the child rows in the application, or repeat the action in the sink");
                }
            }
        }
        return warnings;
    }

    private static Map<TableId, List<ForeignKey>> listed(Connection connection, Set<TableId> tables)
            throws SQLException {
        return Catalogue.select(
                connection,
                "CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE FROM information_schema.REFERENTIAL_CONSTRAINTS",
                "CONSTRAINT_SCHEMA",
                tables,
                row -> new ForeignKey(
                        row.getString(3), "ON DELETE " + row.getString(4) + " ON UPDATE " + row.getString(5)));
    }

    /** Reads the actions from SHOW CREATE TABLE, because MariaDB's catalogue hides them from a reader. */
    private static Map<TableId, List<ForeignKey>> printed(Connection connection, Set<TableId> tables)
            throws SQLException {
        Map<TableId, List<Boolean>> references = Catalogue.select(
                connection,
                "REFERENCED_TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE",
                "TABLE_SCHEMA",
                tables,
                row -> row.getString(3) != null);
        List<TableId> children = tables.stream()
                .filter(table -> references.getOrDefault(table, List.of()).contains(true))
                .toList();
        Map<TableId, List<ForeignKey>> keys = new HashMap<>();
        for (int from = 0; from < children.size(); from += TABLES_PER_QUERY) {
            keys.putAll(printedAtOnce(
                    connection, children.subList(from, Math.min(children.size(), from + TABLES_PER_QUERY))));
        }
        return keys;
    }

    /** A compound statement gives one result for each table in a single round trip. A dropped table gives a blank. */
    private static Map<TableId, List<ForeignKey>> printedAtOnce(Connection connection, List<TableId> tables)
            throws SQLException {
        String sql = tables.stream()
                .map(table -> "SHOW CREATE TABLE " + table.quoted() + ";")
                .collect(Collectors.joining(
                        " ",
                        "BEGIN NOT ATOMIC DECLARE CONTINUE HANDLER FOR " + ER_NO_SUCH_TABLE + ", " + ER_BAD_DB_ERROR
                                + " SELECT '', ''; ",
                        " END"));
        Map<TableId, List<ForeignKey>> keys = new HashMap<>();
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
                                .map(key -> new ForeignKey(key.group(1).replace("``", "`"), key.group(2)))
                                .toList());
                statement.getMoreResults();
            }
        }
        return keys;
    }
}
