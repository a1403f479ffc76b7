package io.github.camelcdc.mysql.internal.sync.postgres.types;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.TemporalText;
import io.github.camelcdc.mysql.internal.sync.product.ValueLimits;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * DATE, DATETIME or TIMESTAMP into {@code date}, {@code timestamp} or {@code timestamptz}.
 *
 * @param zone in which a local time is an instant, where one side has instants and the other does not
 */
record DateConversion(Column source, TypeName target, ZoneId zone) implements PostgresConversion {

    @Override
    public boolean needsZone() {
        return (source.type() == ColumnType.TIMESTAMP) != target.name().equals("timestamptz");
    }

    @Override
    public String type() {
        return target.toString();
    }

    @Override
    public @Nullable String misfit(Object value) {
        LocalDateTime local = localOf(value);
        if (local == null) {
            return null;
        } else if (target.name().equals("date") && !local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            return "a time of day";
        } else if (local.getYear() == 0 && needsZone()) {
            return "a time in the year 0, which has no time zone";
        } else if (!zone.getRules().isFixedOffset() && needsZone()) {
            int instants = zone.getRules().getValidOffsets(local).size();
            if (instants == 0) {
                return "a time that the clocks of " + zone + " skipped";
            } else if (value instanceof Instant
                    && !local.atZone(zone).toInstant().equals(value)) {
                return "a time in the hour that the clocks of " + zone + " repeated";
            }
        }
        return ValueLimits.ofSeconds(value, target.secondDigits());
    }

    @Override
    public Object toTarget(Object value) {
        LocalDateTime local = needsZone() ? localOf(value) : null;
        if (local == null) {
            return value;
        }
        return source.type() == ColumnType.TIMESTAMP
                ? local
                : local.atZone(zone).toInstant();
    }

    @Override
    public Object placeholder() {
        return "-infinity";
    }

    @Override
    public String select(String quotedName) {
        return target.name().equals("timestamptz")
                ? '(' + quotedName + " AT TIME ZONE 'UTC')::text"
                : quotedName + "::timestamp::text";
    }

    @Override
    public Object read(String text) {
        // PostgreSQL's name for the year 0 is 1 BC.
        String plain = text.endsWith(" BC") ? text.replaceFirst("^0001(.*) BC", "0000$1") : text;
        if (!(TemporalText.parse(plain, ColumnType.DATETIME) instanceof LocalDateTime found)) {
            return text;
        }
        boolean hasInstants = target.name().equals("timestamptz");
        if (source.type() == ColumnType.TIMESTAMP) {
            return found.atZone(hasInstants ? ZoneOffset.UTC : zone).toInstant();
        }
        Instant instant = found.toInstant(ZoneOffset.UTC);
        LocalDateTime local = hasInstants ? LocalDateTime.ofInstant(instant, zone) : found;
        if (hasInstants && !local.atZone(zone).toInstant().equals(instant)) {
            return instant;
        }
        return source.type() == ColumnType.DATE && local.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? local.toLocalDate()
                : local;
    }

    private @Nullable LocalDateTime localOf(Object value) {
        if (value instanceof Instant instant) {
            return LocalDateTime.ofInstant(instant, zone);
        }
        return value instanceof LocalDate date
                ? date.atStartOfDay()
                : value instanceof LocalDateTime local ? local : null;
    }
}
