package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A column's default as Debezium puts it into a schema: encoded like a value of the column. */
final class DebeziumDefaults {
    private DebeziumDefaults() {}

    /** The default as JSON, or null if the schema has none. */
    static @Nullable String of(Column column, boolean optional) {
        DefaultValue given = column.extras().defaultValue();
        Object value = given == null ? null : valueOf(given, column, optional);
        if (value == null) {
            return null;
        }
        JsonBuilder json = new JsonBuilder(0);
        DebeziumValues.write(json, column, value);
        return json.toString();
    }

    private static @Nullable Object valueOf(DefaultValue given, Column column, boolean optional) {
        String text = given.text();
        try {
            return switch (given.kind()) {
                case LITERAL -> literal(text, column);
                case BYTES -> isBinary(column) ? HexFormat.of().parseHex(text) : null;
                case EXPRESSION -> text.startsWith("CURRENT_TIMESTAMP") ? inPlaceOfNow(column, optional) : null;
            };
        } catch (DateTimeException e) {
            // A zero or impossible date, which the column's values give as text too.
            return optional ? null : text;
        } catch (IllegalArgumentException e) {
            // The definition keeps a literal in an unknown spelling as it was written.
            return null;
        }
    }

    private static boolean isBinary(Column column) {
        return column.type() == ColumnType.BINARY
                || column.type() == ColumnType.VARBINARY
                || column.type() == ColumnType.BLOB;
    }

    /** Debezium gives the start of 1970 for CURRENT_TIMESTAMP, except in a TIMESTAMP that can be NULL. */
    private static @Nullable Object inPlaceOfNow(Column column, boolean optional) {
        return switch (column.type()) {
            case DATETIME -> LocalDate.EPOCH.atStartOfDay();
            case TIMESTAMP -> optional ? null : Instant.EPOCH.toString();
            default -> null;
        };
    }

    /** The Java value that a row would have. */
    private static @Nullable Object literal(String text, Column column) {
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR -> new BigInteger(text);
            case DECIMAL -> new BigDecimal(text).setScale(column.scale(), RoundingMode.HALF_UP);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case BIT -> bits(new BigInteger(text).longValue(), column.length());
            case DATE -> LocalDate.parse(text);
            case TIME -> duration(text);
            case DATETIME -> LocalDateTime.parse(text.replace(' ', 'T'));
            case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
            case CHAR, VARCHAR, TEXT, ENUM, SET, JSON, UUID, INET4, INET6 -> text;
            case BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR -> null;
        };
    }

    private static Object bits(long value, int count) {
        byte[] bigEndian = ByteBuffer.allocate(Long.BYTES).putLong(value).array();
        return count == 1
                ? (Object) (value != 0)
                : Arrays.copyOfRange(bigEndian, Long.BYTES - (count + 7) / 8, Long.BYTES);
    }

    private static @Nullable Duration duration(String time) {
        String iso = time.replaceFirst("^(-?)(\\d+):(\\d+):([\\d.]+)$", "$1PT$2H$3M$4S");
        return iso.equals(time) ? null : Duration.parse(iso);
    }
}
