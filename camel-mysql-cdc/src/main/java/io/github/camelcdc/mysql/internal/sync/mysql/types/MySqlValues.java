package io.github.camelcdc.mysql.internal.sync.mysql.types;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.Numbers;
import io.github.camelcdc.mysql.internal.sync.product.TemporalText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values on their way to and from MySQL and MariaDB. The driver converts no date, since it would bring in time zones. */
public final class MySqlValues {
    private MySqlValues() {}

    /** The value in a type that the driver passes on exactly, whether it or the server prepares the statement. */
    public static Object bindable(Column column, Object value) {
        if (value instanceof String || value instanceof Long) {
            return value;
        } else if (value instanceof Integer number) {
            return number.longValue();
        } else if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            // As a literal, -0.0 is a DECIMAL, which has no negative zero.
            return Double.compare(number, -0.0) == 0 ? "-0e0" : (Object) number;
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        } else if (value instanceof Boolean flag) {
            return flag ? 1L : 0L;
        } else if (value instanceof byte[] bits && column.type() == ColumnType.BIT) {
            return new BigDecimal(new BigInteger(1, bits));
        } else if (value instanceof float[] vector) {
            ByteBuffer bytes = ByteBuffer.allocate(vector.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            bytes.asFloatBuffer().put(vector);
            return bytes.array();
        }
        return Objects.requireNonNullElse(TemporalText.of(value), value);
    }

    public static String select(String name, ColumnType type) {
        return switch (type) {
            // As text, the server would print a FLOAT with six digits, and a DOUBLE(m,d) with d decimals.
            case FLOAT, DOUBLE -> name + " * 1e0";
            case BIT, YEAR -> "CAST(" + name + " AS UNSIGNED)";
            // The server converts text, because the driver reads some characters of legacy sets otherwise.
            case CHAR, VARCHAR, TEXT, ENUM, SET, DATE, DATETIME, TIMESTAMP, TIME, JSON, UUID, INET4, INET6 ->
                "CONVERT(" + name + " USING utf8mb4)";
            case VECTOR, GEOMETRY -> "CONCAT(" + name + ')';
            default -> name;
        };
    }

    public static @Nullable Object read(ResultSet row, int place, Column column) throws SQLException {
        Object value = switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, YEAR, INT, BIGINT, DECIMAL -> Numbers.read(row, place, column);
            case FLOAT -> narrowed(row.getDouble(place));
            case DOUBLE -> (Object) row.getDouble(place);
            case BIT ->
                Optional.ofNullable(row.getBigDecimal(place))
                        .map(number -> Numbers.bits(number, column.length()))
                        .orElse(null);
            case DATE, DATETIME, TIMESTAMP -> date(row.getString(place), column.type());
            case TIME -> time(row.getString(place));
            case BINARY, VARBINARY, BLOB, GEOMETRY -> row.getBytes(place);
            case VECTOR -> vector(row.getBytes(place));
            case CHAR, VARCHAR, TEXT, ENUM, SET, JSON, UUID, INET4, INET6 -> row.getString(place);
        };
        return row.wasNull() ? null : value;
    }

    /** A number that a FLOAT could not hold, in a wider column on the target, stays a Double. */
    private static Object narrowed(double number) {
        return (double) (float) number == number ? (Object) (float) number : (Object) number;
    }

    private static @Nullable Object date(@Nullable String text, ColumnType type) {
        return text == null ? null : TemporalText.parse(text, type);
    }

    private static @Nullable Duration time(@Nullable String text) {
        return text == null ? null : TemporalText.parseTime(text);
    }

    private static float @Nullable [] vector(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        float[] vector = new float[bytes.length / Float.BYTES];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(vector);
        return vector;
    }
}
