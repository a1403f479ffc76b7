package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values as Debezium's default settings encode them. */
final class DebeziumValues {
    private static final int SRID_BYTES = 4;
    private static final int WKB_POINT = 1;

    /** SRID 0, and the WKB of POINT(0 0) and of an empty GEOMETRYCOLLECTION. */
    private static final byte[] ORIGIN = Arrays.copyOf(new byte[] {0, 0, 0, 0, 1, WKB_POINT}, 25);

    private static final byte[] NO_SHAPES = Arrays.copyOf(new byte[] {0, 0, 0, 0, 1, 7}, 13);

    private DebeziumValues() {}

    static void write(JsonBuilder json, Column column, Object value) {
        if (column.type() == ColumnType.GEOMETRY) {
            writeGeometry(json, (byte[]) value, true);
        } else {
            JsonValues.write(json, column, converted(column, value));
        }
    }

    /** As {@link #write}, but a geometry has exactly the fields of its column's schema, and is never null. */
    static void writeForSchema(JsonBuilder json, Column column, Object value) {
        if (column.type() == ColumnType.GEOMETRY) {
            boolean point = column.isPoint();
            byte[] stored = (byte[]) value;
            writeGeometry(json, stored.length > 0 ? stored : point ? ORIGIN : NO_SHAPES, point);
        } else {
            write(json, column, value);
        }
    }

    /** Converts a value so that {@link JsonValues} writes it as Debezium would. */
    private static @Nullable Object converted(Column column, Object value) {
        return switch (column.type()) {
            // An unsigned value of 2^63 or more wraps round, and keeps its bits.
            case BIGINT -> value instanceof BigInteger unsigned ? (Object) unsigned.longValue() : value;
            case DECIMAL -> ((BigDecimal) value).unscaledValue().toByteArray();
            case BIT -> value instanceof byte[] bits ? reversed(bits) : value;
            case TIME -> ((Duration) value).toNanos() / 1_000;
            case DATE, DATETIME, TIMESTAMP -> convertedDate(column, value);
            default -> value;
        };
    }

    private static @Nullable Object convertedDate(Column column, Object value) {
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalDateTime dateTime) {
            long micros =
                    dateTime.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + dateTime.get(ChronoField.MICRO_OF_SECOND);
            return column.scale() <= 3 ? micros / 1_000 : micros;
        }
        return value instanceof Instant ? value : inPlaceOfInvalidDate(column);
    }

    /**
     * The replacement for an invalid date. The server's text would break a consumer that expects a number or an ISO
     * time.
     */
    private static @Nullable Object inPlaceOfInvalidDate(Column column) {
        if (column.nullable()) {
            return null;
        }
        return column.type() == ColumnType.TIMESTAMP ? Instant.EPOCH.toString() : 0;
    }

    /** Writes a geometry from the server's stored form: an SRID and then the shape's WKB, both little-endian. */
    private static void writeGeometry(JsonBuilder json, byte[] stored, boolean withCoordinates) {
        if (stored.length == 0) {
            // The server stores an empty value when a NOT NULL spatial column is added to a table with rows.
            json.nullValue();
            return;
        }
        ByteBuffer in = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        int srid = in.getInt();
        in.get(); // the WKB's byte order
        if (withCoordinates && in.getInt() == WKB_POINT) {
            json.raw("{\"x\":").number(in.getDouble());
            json.raw(",\"y\":").number(in.getDouble());
        } else {
            json.raw("{\"extensions\":null");
        }
        json.raw(",\"wkb\":").base64(Arrays.copyOfRange(stored, SRID_BYTES, stored.length));
        json.raw(",\"srid\":").raw(srid == 0 ? "null" : Integer.toString(srid)).raw('}');
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] reversed = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[bytes.length - 1 - i];
        }
        return reversed;
    }
}
