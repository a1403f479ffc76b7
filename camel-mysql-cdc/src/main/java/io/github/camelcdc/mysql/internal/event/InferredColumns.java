package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes values that come from a route or a test, and so have no column. */
final class InferredColumns {
    private static final int TEXT_LENGTH = 255;
    private static final int DECIMAL_DIGITS = 65;

    private static final Map<Class<?>, ColumnType> TYPES = Map.ofEntries(
            Map.entry(String.class, ColumnType.VARCHAR),
            Map.entry(Integer.class, ColumnType.INT),
            Map.entry(Long.class, ColumnType.BIGINT),
            Map.entry(BigInteger.class, ColumnType.BIGINT),
            Map.entry(BigDecimal.class, ColumnType.DECIMAL),
            Map.entry(Float.class, ColumnType.FLOAT),
            Map.entry(Double.class, ColumnType.DOUBLE),
            Map.entry(Boolean.class, ColumnType.BIT),
            Map.entry(LocalDate.class, ColumnType.DATE),
            Map.entry(LocalDateTime.class, ColumnType.DATETIME),
            Map.entry(Instant.class, ColumnType.TIMESTAMP),
            Map.entry(Duration.class, ColumnType.TIME),
            Map.entry(byte[].class, ColumnType.BLOB),
            Map.entry(float[].class, ColumnType.VECTOR));

    private InferredColumns() {}

    /** The value in one of the Java types that columns have. A value of an unknown type becomes its text. */
    static Object asColumnValue(Object value) {
        if (TYPES.containsKey(value.getClass())) {
            return value;
        } else if (value instanceof Short || value instanceof Byte) {
            return ((Number) value).intValue();
        } else if (value instanceof LocalTime time) {
            return Duration.ofNanos(time.toNanoOfDay());
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        return value instanceof ZonedDateTime time ? time.toInstant() : value.toString();
    }

    /** A column that holds the value. NULL is taken for text. */
    static Column of(String name, @Nullable Object value, boolean nullable) {
        ColumnType type = value == null ? ColumnType.VARCHAR : TYPES.getOrDefault(value.getClass(), ColumnType.VARCHAR);
        boolean text = type == ColumnType.VARCHAR;
        int length = switch (type) {
            case VARCHAR -> TEXT_LENGTH;
            case DECIMAL -> DECIMAL_DIGITS;
            case BIT -> 1;
            default -> 0;
        };
        return new Column(
                name,
                type,
                length,
                scaleOf(value),
                value instanceof BigInteger,
                nullable,
                text ? "utf8mb4" : null,
                text ? "utf8mb4_bin" : null,
                List.of());
    }

    static int scaleOf(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return Math.max(0, number.scale());
        }
        int nanos = 0;
        if (value instanceof Temporal time && time.isSupported(ChronoField.NANO_OF_SECOND)) {
            nanos = time.get(ChronoField.NANO_OF_SECOND);
        } else if (value instanceof Duration time) {
            nanos = time.toNanosPart();
        }
        return nanos == 0 ? 0 : nanos % 1_000_000 == 0 ? 3 : 6;
    }
}
