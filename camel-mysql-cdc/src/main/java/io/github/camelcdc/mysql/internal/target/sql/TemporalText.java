package io.github.camelcdc.mysql.internal.target.sql;

import java.time.ZoneOffset;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import java.util.regex.Matcher;
import java.time.LocalDateTime;
import java.time.LocalDate;
import java.time.Instant;
import java.time.Duration;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.time.DateTimeException;
import java.time.LocalTime;
/** Dates and times in the text form that all targets read and print. Instants are in UTC. */
final class TemporalText {
    private static final Pattern DATE_TIME = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?))?");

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
        Matcher parts = DATE_TIME.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        try {
            LocalDate date = LocalDate.of(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
            if (parts.group(4) == null) {
                return date;
            }
            LocalDateTime time = date.atTime(LocalTime.parse(parts.group(4)));
            return type == ColumnType.TIMESTAMP ? time.toInstant(ZoneOffset.UTC) : time;
        } catch (DateTimeException e) {
            return text;
        }
    }

    static Duration ofSeconds(BigDecimal seconds) {
        return Duration.of(seconds.movePointRight(6).setScale(0, RoundingMode.HALF_UP).longValue(), ChronoUnit.MICROS);
    }

    private static String of(LocalDateTime time) {
        StringBuilder text = new StringBuilder(26).append(time.toLocalDate()).append(time.getHour() < 10 ? " 0" : " ").append(time.getHour());
        return appendMinutes(text, time.getMinute(), time.getSecond(), time.getNano());
    }

    private static String appendMinutes(StringBuilder text, int minutes, int seconds, int nanos) {
        text.append(minutes < 10 ? ":0" : ":").append(minutes).append(seconds < 10 ? ":0" : ":").append(seconds);
        if (nanos != 0) {
            // The leading 1 keeps the fraction's leading zeros, and then becomes the point.
            int point = text.length();
            text.append(1_000_000 + nanos / 1000).setCharAt(point, '.');
        }
        return text.toString();
    }
}
