package io.github.camelcdc.mysql.testing;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What PostgreSQL must hold for the source's rows, by the manual's table of types and none of the component's code. */
final class PostgresOracle {
    private PostgresOracle() {}

    static void assertHolds(TestTarget target, String schema, String table, List<Map<String, Object>> sourceRows) {
        try (Connection connection = target.connect()) {
            Map<String, String> types = new LinkedHashMap<>();
            Sql.list(
                    connection,
                    "SELECT column_name, udt_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ?",
                    row -> types.put(row.getString(1), row.getString(2)),
                    schema,
                    table);
            List<Map<String, Object>> expected = new ArrayList<>();
            for (Map<String, Object> row : sourceRows) {
                Map<String, Object> converted = new HashMap<>();
                for (Map.Entry<String, Object> value : row.entrySet()) {
                    converted.put(
                            value.getKey(),
                            expected(connection, types.getOrDefault(value.getKey(), ""), value.getValue()));
                }
                expected.add(converted);
            }
            String columns = types.entrySet().stream()
                    .map(column -> column.getValue().equals("interval")
                            ? "EXTRACT(EPOCH FROM " + quote(column.getKey()) + ")"
                            : quote(column.getKey()))
                    .collect(Collectors.joining(", "));
            List<Map<String, Object>> actual =
                    Sql.list(connection, "SELECT " + columns + " FROM " + quote(schema) + '.' + quote(table), row -> {
                        Map<String, Object> values = new HashMap<>();
                        for (Map.Entry<String, String> column : types.entrySet()) {
                            values.put(column.getKey(), actual(row, values.size() + 1, column.getValue()));
                        }
                        return values;
                    });
            TestTarget.assertSameRows(table, actual, expected);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object expected(Connection connection, String type, Object value) throws SQLException {
        if (value instanceof String text) {
            return switch (type) {
                case "date", "timestamp", "timestamptz" -> null;
                case "jsonb", "inet" ->
                    Sql.one(
                            connection,
                            "SELECT ?::" + type,
                            row -> row.getString(1),
                            text.replaceAll("(?<!\\\\)((?:\\\\\\\\)*)\\\\u0000", "$1\uFFFD")
                                    .replace("\n", "\\n")
                                    .replace("\u001f", "\\u001f"));
                default -> text.replace('\0', '\uFFFD');
            };
        } else if (value instanceof Duration time) {
            return BigDecimal.valueOf(time.toNanos(), 9).stripTrailingZeros();
        } else if (value instanceof Number && !(value instanceof Float || value instanceof Double)) {
            return new BigDecimal(value.toString()).stripTrailingZeros();
        } else if (value instanceof float[] vector) {
            return Arrays.toString(vector);
        }
        return value;
    }

    private static Object actual(ResultSet row, int place, String type) throws SQLException {
        if (row.getString(place) == null) {
            return null;
        }
        return switch (type) {
            case "int2", "int4", "int8", "numeric", "interval" ->
                row.getBigDecimal(place).stripTrailingZeros();
            case "date" -> row.getObject(place, LocalDate.class);
            case "timestamp" -> row.getObject(place, LocalDateTime.class);
            case "timestamptz" -> row.getObject(place, OffsetDateTime.class).toInstant();
            case "float4", "float8", "bool", "bytea" -> row.getObject(place);
            case "_float4" -> Arrays.toString((Object[]) row.getArray(place).getArray());
            default -> row.getString(place);
        };
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
