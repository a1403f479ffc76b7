package io.github.camelcdc.mysql.internal.source;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs short statements and queries on a JDBC connection, and closes what it opens. */
public final class Sql {
    private Sql() {}

    /** Makes a value from the current row. */
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** The question marks for a list of so many values, as in {@code ?, ?, ?}. */
    public static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    public static <T> List<T> list(Connection connection, String sql, RowMapper<T> mapper, Object... values)
            throws SQLException {
        if (values.length == 0) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                return map(statement.executeQuery(sql), mapper);
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            return map(statement.executeQuery(), mapper);
        }
    }

    /** A result's second column by its first, as for SHOW VARIABLES. NULL is given as an empty text. */
    public static Map<String, String> pairs(Connection connection, String sql) throws SQLException {
        Map<String, String> pairs = new HashMap<>();
        list(connection, sql, row -> Map.entry(row.getString(1), Objects.requireNonNullElse(row.getString(2), "")))
                .forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
        return pairs;
    }

    /** The first row of a query that always returns one. */
    public static <T> T one(Connection connection, String sql, RowMapper<T> mapper, Object... values)
            throws SQLException {
        List<T> rows = list(connection, sql, mapper, values);
        if (rows.isEmpty()) {
            throw new SQLException("No row came from " + sql);
        }
        return rows.get(0);
    }

    private static <T> List<T> map(ResultSet rows, RowMapper<T> mapper) throws SQLException {
        List<T> result = new ArrayList<>();
        while (rows.next()) {
            result.add(mapper.map(rows));
        }
        return result;
    }
}
