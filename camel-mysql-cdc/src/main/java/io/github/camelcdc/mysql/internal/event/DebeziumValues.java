package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;

/** Values as Debezium's default settings encode them. */
final class DebeziumValues {
    private static final int SRID_BYTES = 4;
    private static final int WKB_POINT = 1;

    private DebeziumValues() {}

    static void write(JsonBuilder json, Column column, Object value) {
        switch (column.type()) {
            // An unsigned value of 2^63 or more wraps round, and keeps its bits.
            case BIGINT -> json.number(((Number) value).longValue());
            case DECIMAL -> json.base64(((BigDecimal) value).unscaledValue().toByteArray());
            case BIT -> JsonValues.write(json, column, value instanceof byte[] bits ? reversed(bits) : value);
            case TIME -> json.number(((Duration) value).toNanos() / 1_000);
            case DATE, DATETIME, TIMESTAMP -> writeDate(json, column, value);
            case GEOMETRY -> writeGeometry(json, (byte[]) value);
            default -> JsonValues.write(json, column, value);
        }
    }

    private static void writeDate(JsonBuilder json, Column column, Object value) {
        if (value instanceof LocalDate date) {
            json.number(date.toEpochDay());
        } else if (value instanceof LocalDateTime dateTime) {
            long micros =
                    dateTime.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + dateTime.get(ChronoField.MICRO_OF_SECOND);
            json.number(column.scale() <= 3 ? micros / 1_000 : micros);
        } else if (value instanceof Instant) {
            JsonValues.write(json, column, value);
        } else {
            writeInvalidDate(json, column);
        }
    }

    /** The server's text would break a consumer that expects a number, or an ISO time. */
    private static void writeInvalidDate(JsonBuilder json, Column column) {
        if (column.nullable()) {
            json.nullValue();
        } else if (column.type() == ColumnType.TIMESTAMP) {
            json.string(Instant.EPOCH.toString());
        } else {
            json.number(0);
        }
    }

    /** The server stores an SRID and then the shape's WKB, both little-endian. */
    private static void writeGeometry(JsonBuilder json, byte[] stored) {
        if (stored.length == 0) {
            // What the server fills in when a NOT NULL spatial column is added to a table with rows.
            json.nullValue();
            return;
        }
        ByteBuffer in = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        int srid = in.getInt();
        in.get(); // the WKB's byte order
        if (in.getInt() == WKB_POINT) {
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
