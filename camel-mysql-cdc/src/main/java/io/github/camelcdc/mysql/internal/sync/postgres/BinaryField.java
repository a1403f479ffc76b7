package io.github.camelcdc.mysql.internal.sync.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresValues;
import io.github.camelcdc.mysql.internal.sync.product.BulkOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteConverter;

/**
 * A column's type in the binary format of COPY, which spares both sides the printing and parsing of values. The server
 * converts nothing in that format, so each type takes only the values that it stores exactly as it would their text.
 */
enum BinaryField {
    SMALLINT,
    INTEGER,
    BIGINT,
    NUMERIC,
    REAL,
    DOUBLE,
    BOOLEAN,
    TEXT,
    JSONB,
    BYTEA,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    INTERVAL;

    /** The format counts from the start of the year 2000. */
    private static final long FIRST_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

    private static final long FIRST_SECOND = TimeUnit.DAYS.toSeconds(FIRST_DAY);

    /** No time on the source is this far from 1970, and none that is nearer overflows as microseconds. */
    private static final long MOST_SECONDS = 1L << 38;

    private static final byte JSONB_VERSION = 1;

    /** With the three zeros that may complete its last digit in base 10,000, such a number fits a long. */
    private static final int MOST_DECIMALS_IN_LONG = 15;

    private static final int DIGITS_IN_LONG = 5;
    private static final short NEGATIVE = 0x4000;

    /** The type that the server reads with this function, or null if its values must be sent as text. */
    static @Nullable BinaryField readBy(String function) {
        return switch (function) {
            case "int2recv" -> SMALLINT;
            case "int4recv" -> INTEGER;
            case "int8recv" -> BIGINT;
            case "numeric_recv" -> NUMERIC;
            case "float4recv" -> REAL;
            case "float8recv" -> DOUBLE;
            case "boolrecv" -> BOOLEAN;
            case "textrecv", "varcharrecv", "bpcharrecv", "citextrecv", "enum_recv", "json_recv" -> TEXT;
            case "jsonb_recv" -> JSONB;
            case "bytearecv" -> BYTEA;
            case "date_recv" -> DATE;
            case "timestamp_recv" -> TIMESTAMP;
            case "timestamptz_recv" -> TIMESTAMPTZ;
            case "interval_recv" -> INTERVAL;
            default -> null;
        };
    }

    boolean takes(Object value) {
        return switch (this) {
            case SMALLINT -> value instanceof Integer number && number == number.shortValue();
            case INTEGER -> value instanceof Integer;
            case BIGINT -> value instanceof Long || value instanceof Integer;
            case NUMERIC ->
                value instanceof BigInteger
                        || (value instanceof BigDecimal number && number.scale() >= 0 && number.scale() <= 1000);
            case REAL -> value instanceof Float;
            case DOUBLE -> value instanceof Double;
            case BOOLEAN -> value instanceof Boolean || (value instanceof Integer number && number >>> 1 == 0);
            case TEXT, JSONB -> true;
            case BYTEA -> value instanceof byte[];
            case DATE -> value instanceof LocalDate date && isNear(TimeUnit.DAYS.toSeconds(date.toEpochDay()));
            case TIMESTAMP -> value instanceof LocalDateTime time && Math.abs(time.getYear()) < 10_000;
            case TIMESTAMPTZ -> value instanceof Instant time && isNear(time.getEpochSecond());
            case INTERVAL -> value instanceof Duration time && isNear(time.getSeconds()) && time.getNano() % 1000 == 0;
        };
    }

    /** Writes the length and the bytes of a value that this type {@linkplain #takes takes}. */
    void write(BulkOutput out, Column source, Object value) throws SQLException {
        switch (this) {
            case SMALLINT -> sized(out, 2).putShort(((Integer) value).shortValue());
            case INTEGER -> sized(out, 4).putInt((Integer) value);
            case BIGINT -> sized(out, 8).putLong(((Number) value).longValue());
            case NUMERIC ->
                putNumeric(out, value instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) value);
            case REAL -> sized(out, 4).putFloat((Float) value);
            case DOUBLE -> sized(out, 8).putDouble((Double) value);
            case BOOLEAN -> sized(out, 1).put((byte) (value.equals(true) || value.equals(1) ? 1 : 0));
            case TEXT -> put(out, PostgresValues.text(source, value).getBytes(UTF_8));
            case JSONB -> {
                byte[] document = PostgresValues.text(source, value).getBytes(UTF_8);
                out.room(5).putInt(document.length + 1).put(JSONB_VERSION);
                out.put(document);
            }
            case BYTEA -> put(out, (byte[]) value);
            case DATE -> sized(out, 4).putInt((int) (((LocalDate) value).toEpochDay() - FIRST_DAY));
            case TIMESTAMP, TIMESTAMPTZ -> {
                Instant time = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
                sized(out, 8).putLong(micros(time.getEpochSecond() - FIRST_SECOND, time.getNano()));
            }
            case INTERVAL -> {
                Duration time = (Duration) value;
                // No days and no months follow.
                sized(out, 16)
                        .putLong(micros(time.getSeconds(), time.getNano()))
                        .putLong(0);
            }
        }
    }

    /**
     * The format has digits in base 10,000, and the server drops leading zeros. The driver finds the digits with BigInteger
     * divisions, which take longer than the rest of a usual row.
     */
    private static void putNumeric(BulkOutput out, BigDecimal number) throws SQLException {
        if (Math.max(number.precision(), number.scale()) > MOST_DECIMALS_IN_LONG) {
            put(out, ByteConverter.numeric(number));
            return;
        }
        int digitsAfterPoint = (number.scale() + 3) / 4;
        long rest = Math.abs(number.scaleByPowerOfTen(4 * digitsAfterPoint).longValueExact());
        ByteBuffer field = sized(out, (4 + DIGITS_IN_LONG) * Short.BYTES)
                .putShort((short) DIGITS_IN_LONG)
                .putShort((short) (DIGITS_IN_LONG - 1 - digitsAfterPoint))
                .putShort(number.signum() < 0 ? NEGATIVE : 0)
                .putShort((short) number.scale());
        for (int place = DIGITS_IN_LONG - 1; place >= 0; place--, rest /= 10_000) {
            field.putShort(field.position() + place * Short.BYTES, (short) (rest % 10_000));
        }
        field.position(field.position() + DIGITS_IN_LONG * Short.BYTES);
    }

    private static boolean isNear(long seconds) {
        return seconds > -MOST_SECONDS && seconds < MOST_SECONDS;
    }

    private static long micros(long seconds, int nanos) {
        return seconds * 1_000_000 + nanos / 1000;
    }

    private static ByteBuffer sized(BulkOutput out, int length) throws SQLException {
        return out.room(Integer.BYTES + length).putInt(length);
    }

    private static void put(BulkOutput out, byte[] bytes) throws SQLException {
        out.room(Integer.BYTES).putInt(bytes.length);
        out.put(bytes);
    }
}
