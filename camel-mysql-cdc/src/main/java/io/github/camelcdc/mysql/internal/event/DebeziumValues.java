package io.github.camelcdc.mysql.internal.event;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/** Values as Debezium's default settings encode them. */
final class DebeziumValues {
    private static final int SRID_BYTES = 4;
    private static final int WKB_POINT = 1;

    private DebeziumValues() {}

    static void write(JsonGenerator json, Column column, Object value) throws IOException {
        switch (column.type()) {
            // An unsigned value of 2^63 or more wraps round, and keeps its bits.
            case BIGINT -> json.writeNumber(((Number) value).longValue());
            case DECIMAL ->
                json.writeBinary(((BigDecimal) value).unscaledValue().toByteArray());
            case BIT -> json.writeObject(value instanceof byte[] bits ? reversed(bits) : value);
            case TIME -> json.writeNumber(((Duration) value).toNanos() / 1_000);
            case DATE, DATETIME, TIMESTAMP -> writeDate(json, column, value);
            case GEOMETRY -> writeGeometry(json, (byte[]) value);
            default -> JsonValues.write(json, column, value);
        }
    }

    private static void writeDate(JsonGenerator json, Column column, Object value) throws IOException {
        if (value instanceof LocalDate date) {
            json.writeNumber(date.toEpochDay());
        } else if (value instanceof LocalDateTime dateTime) {
            long micros =
                    dateTime.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + dateTime.get(ChronoField.MICRO_OF_SECOND);
            json.writeNumber(column.scale() <= 3 ? micros / 1_000 : micros);
        } else if (value instanceof Instant) {
            JsonValues.write(json, column, value);
        } else {
            writeInvalidDate(json, column);
        }
    }

    /** The server's text would break a consumer that expects a number, or an ISO time. */
    private static void writeInvalidDate(JsonGenerator json, Column column) throws IOException {
        if (column.nullable()) {
            json.writeNull();
        } else if (column.type() == ColumnType.TIMESTAMP) {
            json.writeString(Instant.EPOCH.toString());
        } else {
            json.writeNumber(0);
        }
    }

    /** The server stores an SRID and then the shape's WKB, both little-endian. */
    private static void writeGeometry(JsonGenerator json, byte[] stored) throws IOException {
        if (stored.length == 0) {
            // What the server fills in when a NOT NULL spatial column is added to a table with rows.
            json.writeNull();
            return;
        }
        ByteBuffer in = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        int srid = in.getInt();
        in.get(); // the WKB's byte order
        json.writeStartObject();
        if (in.getInt() == WKB_POINT) {
            json.writeNumberField("x", in.getDouble());
            json.writeNumberField("y", in.getDouble());
        } else {
            json.writeNullField("extensions");
        }
        json.writeFieldName("wkb");
        json.writeBinary(stored, SRID_BYTES, stored.length - SRID_BYTES);
        json.writeObjectField("srid", srid == 0 ? null : srid);
        json.writeEndObject();
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] reversed = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[bytes.length - 1 - i];
        }
        return reversed;
    }
}
