package io.github.camelcdc.examples.mirror;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The little JDBC that the mirror needs. */
final class Sql {
    private static final DateTimeFormatter DATETIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

    private Sql() {}

    static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    static List<Map<String, String>> query(Connection connection, String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet result = statement.executeQuery()) {
            List<Map<String, String>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new HashMap<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.put(result.getMetaData().getColumnLabel(i), result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** Runs the statement for each row, with the given columns as its parameters. */
    static void batch(
            Connection connection, String sql, Collection<String> columns, Collection<Map<String, Object>> rows)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (Map<String, Object> row : rows) {
                int index = 1;
                for (String column : columns) {
                    statement.setObject(index++, parameter(row.get(column)));
                }
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    /** Times and floats go as text, which the driver cannot shift to another zone or calendar, or round. */
    private static Object parameter(Object value) {
        if (value instanceof Instant instant) {
            return DATETIME.format(instant.atOffset(ZoneOffset.UTC)); // The zone of the connection.
        } else if (value instanceof LocalDateTime dateTime) {
            return DATETIME.format(dateTime);
        } else if (value instanceof Duration time) {
            Duration size = time.abs();
            return String.format(
                    Locale.ROOT,
                    "%s%d:%02d:%02d.%06d",
                    time.isNegative() ? "-" : "",
                    size.toHours(),
                    size.toMinutesPart(),
                    size.toSecondsPart(),
                    size.toNanosPart() / 1000);
        } else if (value instanceof Float single) {
            return Double.toString(single.doubleValue());
        } else if (value instanceof Double || value instanceof LocalDate) {
            return value.toString();
        } else if (value instanceof float[] vector) {
            ByteBuffer bytes = ByteBuffer.allocate(vector.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            bytes.asFloatBuffer().put(vector);
            return bytes.array();
        }
        return value;
    }
}
