package io.github.camelcdc.mysql.internal.sync.postgres.types;

import io.github.camelcdc.mysql.internal.sync.product.TemporalText;
import io.github.camelcdc.mysql.internal.sync.product.ValueLimits;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** TIME into {@code time}, or into an {@code interval} with fewer decimals. */
record TimeConversion(TypeName target) implements PostgresConversion {

    @Override
    public String type() {
        return target.toString();
    }

    @Override
    public @Nullable String misfit(Object value) {
        if (target.name().equals("time")
                && value instanceof Duration time
                && (time.isNegative() || time.compareTo(Duration.ofDays(1)) > 0)) {
            return "a time outside 00:00:00 to 24:00:00";
        }
        return ValueLimits.ofSeconds(value, target.secondDigits());
    }

    @Override
    public Object placeholder() {
        return Duration.ZERO;
    }

    @Override
    public String select(String quotedName) {
        return "EXTRACT(EPOCH FROM " + quotedName + ")::text";
    }

    @Override
    public Object read(String text) {
        return TemporalText.ofSeconds(new BigDecimal(text));
    }
}
