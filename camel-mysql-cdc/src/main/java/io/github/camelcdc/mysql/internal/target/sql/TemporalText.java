package io.github.camelcdc.mysql.internal.target.sql;

import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times in the text form that all targets read and print. Instants are in UTC. */
final class TemporalText {
    private static final Pattern DATE_TIME =
            Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?))?");

    private static final int DATE_LENGTH = 10;
    private static final int FRACTION_START = 20;

    private TemporalText() {}

    /** Null for a value of any other type. */
    static @Nullable String of(Object value) {
        if (value instanceof LocalDateTime time) {
            return of(time);
        } else if (value instanceof Instant instant) {
            return of(LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC));
        } else if (value instanceof LocalDate date) {
            return date.toString();
        } else if (value instanceof Duration duration) {
            Duration size = duration.abs();
            StringBuilder text = new StringBuilder(duration.isNegative() ? "-" : "").append(size.toHours());
            return appendMinutes(text, size.toMinutesPart(), size.toSecondsPart(), size.toNanosPart());
        }
        return null;
    }

    /** A DATE, DATETIME or TIMESTAMP. The text of a day that does not exist stays text. */
    static Object parse(String text, ColumnType type) {
        if (!DATE_TIME.matcher(text).matches()) {
            return text;
        }
        try {
            // The fields have fixed places, and a formatter would cost a comparison more than all else in a row.
            LocalDate date = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
            if (text.length() == DATE_LENGTH) {
                return date;
            }
            int nanos = 0;
            for (int place = FRACTION_START; place < FRACTION_START + 9; place++) {
                nanos = 10 * nanos + (place < text.length() ? text.charAt(place) - '0' : 0);
            }
            LocalDateTime time = date.atTime(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19), nanos);
            return type == ColumnType.TIMESTAMP ? time.toInstant(ZoneOffset.UTC) : time;
        } catch (DateTimeException e) {
            return text;
        }
    }

    static Duration ofSeconds(BigDecimal seconds) {
        return Duration.of(
                seconds.movePointRight(6).setScale(0, RoundingMode.HALF_UP).longValue(), ChronoUnit.MICROS);
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    private static String of(LocalDateTime time) {
        StringBuilder text = new StringBuilder(26)
                .append(time.toLocalDate())
                .append(time.getHour() < 10 ? " 0" : " ")
                .append(time.getHour());
        return appendMinutes(text, time.getMinute(), time.getSecond(), time.getNano());
    }

    private static String appendMinutes(StringBuilder text, int minutes, int seconds, int nanos) {
        text.append(minutes < 10 ? ":0" : ":")
                .append(minutes)
                .append(seconds < 10 ? ":0" : ":")
                .append(seconds);
        if (nanos != 0) {
            // The leading 1 keeps the fraction's leading zeros, and then becomes the point.
            int point = text.length();
            text.append(1_000_000 + nanos / 1000).setCharAt(point, '.');
        }
        return text.toString();
    }
}
