package io.github.camelcdc.mysql.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a table holds, worked out from the text that the server prints and from none of the component's code. */
public final class Oracle {
    private Oracle() {}

    private record Field(String name, String type, boolean unsigned, int precision, int scale) {}

    /** Every row, in no set order, with all columns in theirs and with the Java types that a route sees. */
    public static List<Map<String, Object>> rows(TestServer server, String database, String table) {
        try (Connection connection = server.connect("")) {
            Sql.execute(connection, "SET time_zone = '+00:00', sql_mode = ''");
            List<Field> fields = fields(connection, database, table);
            String query = fields.stream().map(Oracle::expression).collect(joining(", ", "SELECT ", " FROM "));
            return Sql.list(connection, query + Names.quote(database) + '.' + Names.quote(table), result -> {
                Map<String, Object> row = new LinkedHashMap<>();
                for (int i = 0; i < fields.size(); i++) {
                    byte[] printed = result.getBytes(i + 1);
                    row.put(fields.get(i).name(), printed == null ? null : value(fields.get(i), printed));
                }
                return row;
            });
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A value, or a map or list of values, in a form whose {@code equals} compares arrays by content. */
    public static Object comparable(Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new LinkedHashMap<>();
            map.forEach((name, each) -> copy.put(name, comparable(each)));
            return copy;
        } else if (value instanceof List<?> list) {
            return list.stream().map(Oracle::comparable).toList();
        } else if (value instanceof byte[] bytes) {
            return new Content("bytes", HexFormat.of().formatHex(bytes));
        } else if (value instanceof float[] floats) {
            return new Content("floats", Arrays.toString(floats));
        }
        return value;
    }

    private record Content(String kind, String text) {}

    private static List<Field> fields(Connection connection, String database, String table) throws SQLException {
        Pattern declared = Pattern.compile("([a-z0-9]+)(?:\\((\\d+)(?:,(\\d+))?\\))?( unsigned)?");
        return Sql.list(connection, "SHOW COLUMNS FROM " + Names.quote(database) + '.' + Names.quote(table), row -> {
            Matcher type = declared.matcher(row.getString(2));
            if (!type.lookingAt()) {
                throw new SQLException("Unknown type " + row.getString(2));
            }
            return new Field(
                    row.getString(1),
                    type.group(1),
                    type.group(4) != null,
                    number(type.group(2)),
                    number(type.group(3)));
        });
    }

    private static int number(String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static String expression(Field field) {
        String column = Names.quote(field.name());
        if (isBinary(field.type())) {
            return column;
        }
        return switch (field.type()) {
            case "float", "double" -> column + " * 1e0"; // all digits, and the sign of a zero
            case "bit" -> "HEX(" + column + ")";
            case "vector" -> column;
            default -> "CONVERT(" + column + " USING utf8mb4)";
        };
    }

    private static boolean isBinary(String type) {
        return Stream.of("binary", "blob", "geometry", "point", "linestring", "polygon", "collection")
                .anyMatch(type::endsWith);
    }

    private static Object value(Field field, byte[] printed) {
        if (isBinary(field.type())) {
            return printed;
        }
        String text = new String(printed, UTF_8);
        return switch (field.type()) {
            case "tinyint", "smallint", "mediumint", "year" -> Integer.valueOf(text);
            case "int" -> field.unsigned() ? (Object) Long.valueOf(text) : (Object) Integer.valueOf(text);
            case "bigint" -> field.unsigned() ? new BigInteger(text) : (Object) Long.valueOf(text);
            case "decimal" -> new BigDecimal(text).setScale(field.scale());
            case "float" -> (float) Double.parseDouble(text);
            case "double" -> Double.valueOf(text);
            case "bit" -> field.precision() == 1 ? (Object) text.equals("1") : bits(text, field.precision());
            case "date" -> orText(text, LocalDate::parse);
            case "datetime" -> orText(text, LocalDateTime::parse);
            case "timestamp" -> orText(text, iso -> LocalDateTime.parse(iso).toInstant(ZoneOffset.UTC));
            case "time" -> Duration.parse(text.replaceFirst("(\\d+):(\\d+):(.*)", "PT$1H$2M$3S"));
            case "vector" -> floats(printed);
            default -> text;
        };
    }

    private static byte[] bits(String hex, int count) {
        return HexFormat.of().parseHex("0".repeat((count + 7) / 8 * 2 - hex.length()) + hex);
    }

    private static float[] floats(byte[] stored) {
        float[] floats = new float[stored.length / Float.BYTES];
        ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(floats);
        return floats;
    }

    private static Object orText(String text, Function<String, Object> parser) {
        try {
            return parser.apply(text.replace(' ', 'T'));
        } catch (DateTimeException e) {
            return text;
        }
    }
}
