package io.github.camelcdc.mysql.internal.sync.postgres.types;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.JsonEscapes;
import io.github.camelcdc.mysql.internal.sync.product.Numbers;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TemporalText;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values on their way to and from PostgreSQL, in the text forms that no setting of the server changes. */
public final class PostgresValues {
    private static final String BEFORE_YEAR_ONE = "0000-";

    private PostgresValues() {}

    /** A value as the column's type needs it, in a Java type that {@link #text} prints rightly. */
    public static Object converted(TargetColumn column, Object value) {
        Conversion conversion = column.conversion();
        return conversion == null ? value : conversion.toTarget(value);
    }

    public static String text(Column column, Object value) {
        if (value instanceof String text) {
            return column.type() == ColumnType.JSON ? JsonEscapes.valid(text) : text;
        } else if (value instanceof Double number) {
            return NumberOutput.toString(number, true); // several times as fast as Java 17's own
        } else if (value instanceof Number) {
            return value.toString();
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof float[] vector) {
            return Arrays.toString(vector).replace('[', '{').replace(']', '}');
        }
        String time = TemporalText.of(value);
        if (time == null) {
            return value.toString();
        }
        String zoned = value instanceof Instant ? time.concat("+00") : time;
        // PostgreSQL's name for the year 0 is 1 BC.
        return zoned.startsWith(BEFORE_YEAR_ONE) ? "0001-" + zoned.substring(BEFORE_YEAR_ONE.length()) + " BC" : zoned;
    }

    public static TargetDialect.@Nullable Unfit check(Column column, Object value) {
        if (!(value instanceof String text)) {
            return null;
        }
        ColumnType type = column.type();
        if (TableModel.DATES.contains(type)) {
            return TemporalText.parse(text, type) instanceof String
                    ? new TargetDialect.Unfit("the date " + text + ", which does not exist", true, null, "-infinity")
                    : null;
        }
        if (type != ColumnType.JSON && text.indexOf('\0') < 0) {
            return null;
        }
        String clean = type == ColumnType.JSON ? JsonEscapes.withoutNul(text) : text.replace('\0', '\uFFFD');
        return clean.equals(text)
                ? null
                : new TargetDialect.Unfit(
                        "a NUL character", true, clean, type == ColumnType.JSON ? clean : text.replace('\0', '\uFFFF'));
    }

    public static String select(String name, ColumnType type) {
        return switch (type) {
            case TIME -> "EXTRACT(EPOCH FROM " + name + ')';
            case INET4, INET6 -> "host(" + name + "::inet)";
            default -> name;
        };
    }

    public static @Nullable Object read(ResultSet row, int place, Column column) throws SQLException {
        Object value = switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, YEAR, INT, BIGINT, DECIMAL -> number(row, place, column);
            case FLOAT -> (Object) row.getFloat(place);
            case DOUBLE -> (Object) row.getDouble(place);
            case BIT -> column.length() == 1 ? (Object) row.getBoolean(place) : row.getBytes(place);
            case DATE -> row.getObject(place, LocalDate.class);
            case DATETIME -> row.getObject(place, LocalDateTime.class);
            case TIMESTAMP ->
                Optional.ofNullable(row.getObject(place, OffsetDateTime.class))
                        .map(OffsetDateTime::toInstant)
                        .orElse(null);
            case TIME ->
                Optional.ofNullable(row.getBigDecimal(place))
                        .map(TemporalText::ofSeconds)
                        .orElse(null);
            case BINARY, VARBINARY, BLOB, GEOMETRY -> row.getBytes(place);
            case VECTOR -> vector(row.getArray(place));
            case CHAR, VARCHAR, TEXT, ENUM, SET, JSON, UUID, INET4, INET6 -> row.getString(place);
        };
        return row.wasNull() ? null : value;
    }

    /** A numeric can also be NaN or infinite, which the driver gives only as a Double. */
    private static @Nullable Object number(ResultSet row, int place, Column column) throws SQLException {
        if (column.type() == ColumnType.DECIMAL || (column.type() == ColumnType.BIGINT && column.unsigned())) {
            Object value = row.getObject(place);
            if (value instanceof BigDecimal number) {
                return Numbers.of(number, column);
            } else if (value instanceof Double number && !Double.isFinite(number)) {
                return number;
            }
        }
        return Numbers.read(row, place, column);
    }

    private static float @Nullable [] vector(java.sql.@Nullable Array array) throws SQLException {
        if (array == null) {
            return null;
        }
        Object[] elements = (Object[]) array.getArray();
        float[] vector = new float[elements.length];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = elements[i] instanceof Number number ? number.floatValue() : Float.NaN;
        }
        return vector;
    }
}
