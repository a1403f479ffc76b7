package io.github.camelcdc.mysql.internal.sync.mysql.types;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The SQL modes in which MySQL and MariaDB are written to. The strict one refuses two things that a source outside strict mode
 * may hold: an ENUM's error value, and a row for which a generated column or a functional index warns. Those are written in
 * the lenient one, whose warnings then show that no other value was changed.
 */
public final class MySqlModes {
    public static final String LENIENT = "NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION";
    public static final String STRICT = LENIENT + ",STRICT_ALL_TABLES";

    private static final int UNKNOWN_HINT = 1064;
    private static final int DEPRECATED_SYNTAX = 1287;

    /** Conversions and functions warn with these codes. So does a value that is stored, but then its column is named. */
    private static final Set<Integer> OF_EXPRESSIONS = Set.of(1292, 1365, 1411, 1441, 1918, 3156, 3751, 3752, 3907);

    /** MariaDB may put the database and the table before the column. */
    private static final Pattern COLUMN = Pattern.compile("(?s).* for column (?:'(.*)'|`.*`\\.`(.*)`) at row \\d+");

    private record Warning(int code, String message) {}

    private MySqlModes() {}

    /** Returns the number of rows. It throws if the server has changed more than so many of the statement's values. */
    public static long runLeniently(Connection connection, TargetTable table, SqlBuilder sql, int values)
            throws SQLException {
        Sql.execute(connection, "SET sql_mode = '" + LENIENT + "'");
        try {
            long rows = sql.update(connection);
            List<Warning> changes = Sql.list(
                            connection,
                            "SHOW WARNINGS",
                            row -> new Warning(row.getInt("Code"), row.getString("Message")))
                    .stream()
                    .filter(warning -> warning.code() != DEPRECATED_SYNTAX
                            && warning.code() != UNKNOWN_HINT
                            && !isOfExpression(warning.code(), warning.message(), table))
                    // Overwriting a row may assign a column twice, and each time warns.
                    .distinct()
                    .toList();
            if (changes.size() > values) {
                throw new SQLException(
                        String.join("; ", changes.stream().map(Warning::message).toList()),
                        "22000",
                        changes.get(0).code());
            }
            return rows;
        } finally {
            Sql.execute(connection, "SET sql_mode = '" + STRICT + "'");
        }
    }

    /** Whether a fault or a warning is about a value that the target computes, and not about one that it was given. */
    public static boolean isOfExpression(int code, String message, TargetTable table) {
        Matcher named = COLUMN.matcher(message);
        if (!named.matches()) {
            return OF_EXPRESSIONS.contains(code);
        }
        String name = named.group(1) != null ? named.group(1) : named.group(2);
        return table.columns().stream()
                .anyMatch(column -> column.generated() && column.name().equalsIgnoreCase(name));
    }
}
