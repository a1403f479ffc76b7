package io.github.camelcdc.mysql.internal.event;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.camelcdc.mysql.internal.schema.Column;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Values in the {@code json} format: readable, and exact. */
final class JsonValues {
    private static final int[] NANOS_PER_DIGIT = {100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000};

    private JsonValues() {}

    static void write(JsonGenerator json, Column column, Object value) throws IOException {
        if (value instanceof float[] vector) {
            json.writeStartArray();
            for (float element : vector) {
                json.writeNumber(element);
            }
            json.writeEndArray();
        } else if (value instanceof BigDecimal || value instanceof Temporal || value instanceof Duration) {
            // A DECIMAL is text too, because most parsers would round a number to a double.
            json.writeString(text(column, value));
        } else {
            // Text, the other numbers, booleans, and bytes in Base64.
            json.writeObject(value);
        }
    }

    /** What this format shows for a value that is not binary, without quotes. It is the same on every JVM. */
    static String text(Column column, Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalDateTime dateTime) {
            return text(dateTime, column.scale());
        } else if (value instanceof Instant instant) {
            return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), column.scale()) + 'Z';
        } else if (value instanceof Duration time) {
            return text(time, column.scale());
        } else if (value instanceof Float number) {
            return NumberOutput.toString(number.floatValue(), true);
        } else if (value instanceof Double number) {
            return NumberOutput.toString(number.doubleValue(), true);
        } else if (value instanceof float[] vector) {
            return IntStream.range(0, vector.length)
                    .mapToObj(i -> NumberOutput.toString(vector[i], true))
                    .collect(Collectors.joining(",", "[", "]"));
        }
        return value.toString();
    }

    private static String text(LocalDateTime value, int scale) {
        StringBuilder text = new StringBuilder().append(value.toLocalDate()).append('T');
        return withClock(text, Duration.ofNanos(value.toLocalTime().toNanoOfDay()), scale);
    }

    private static String text(Duration value, int scale) {
        return withClock(new StringBuilder(value.isNegative() ? "-" : ""), value.abs(), scale);
    }

    private static String withClock(StringBuilder text, Duration time, int scale) {
        appendPadded(text, time.toHours()).append(':');
        appendPadded(text, time.toMinutesPart()).append(':');
        appendPadded(text, time.toSecondsPart()).append(scale == 0 ? "" : ".");
        for (int digit = 0; digit < scale; digit++) {
            text.append(time.toNanosPart() / NANOS_PER_DIGIT[digit] % 10);
        }
        return text.toString();
    }

    private static StringBuilder appendPadded(StringBuilder text, long number) {
        return text.append(number < 10 ? "0" : "").append(number);
    }
}
