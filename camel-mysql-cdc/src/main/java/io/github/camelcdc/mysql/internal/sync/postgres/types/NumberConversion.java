package io.github.camelcdc.mysql.internal.sync.postgres.types;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.product.Numbers;
import io.github.camelcdc.mysql.internal.sync.product.ValueLimits;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Any number or BIT into an integer type, {@code numeric}, {@code real}, {@code double precision} or {@code boolean}.
 *
 * @param range null for a type without one
 */
record NumberConversion(Column source, TypeName target, TypeCapacity.@Nullable Range range)
        implements PostgresConversion {
    private static final TypeCapacity.Range BIT = new TypeCapacity.Range(BigDecimal.ZERO, BigDecimal.ONE, 0);

    static NumberConversion of(Column source, TypeName target) {
        return new NumberConversion(source, target, rangeOf(target));
    }

    static TypeCapacity.@Nullable Range rangeOf(TypeName type) {
        return switch (type.name()) {
            case "smallint" -> TypeCapacity.Range.ofBytes(2, false);
            case "integer" -> TypeCapacity.Range.ofBytes(4, false);
            case "bigint" -> TypeCapacity.Range.ofBytes(8, false);
            case "boolean" -> BIT;
            case "numeric" ->
                type.size() == null ? null : TypeCapacity.Range.ofDigits(type.size(), type.scale(), false);
            default -> null;
        };
    }

    @Override
    public String type() {
        return target.toString();
    }

    @Override
    public @Nullable String misfit(Object value) {
        if (range != null) {
            return ValueLimits.ofNumber(value, range);
        }
        BigDecimal number = ValueLimits.decimalOf(value);
        boolean fits = number == null
                || is("numeric")
                || isShortestFormOf(number, is("real") ? (Object) number.floatValue() : (Object) number.doubleValue());
        return fits ? null : "a number with too many digits";
    }

    @Override
    public Object toTarget(Object value) {
        // PostgreSQL reads 0 and 1 as a boolean too.
        BigDecimal number = value instanceof Integer || value instanceof Long ? null : ValueLimits.decimalOf(value);
        if (number == null) {
            return value;
        }
        return range != null && range.scale() == 0 ? number.toBigInteger() : number;
    }

    /** Only the floating types have a negative zero. */
    @Override
    public Object canonical(Object value) {
        if (value instanceof Double number) {
            return number + 0.0;
        }
        return value instanceof Float number ? (Object) (number + 0.0f) : value;
    }

    @Override
    public Object placeholder() {
        return 0;
    }

    @Override
    public boolean keepsOrder() {
        return !is("boolean") && !is("real") && !is("double precision");
    }

    @Override
    public String select(String quotedName) {
        return quotedName + (is("boolean") ? "::int::text" : "::text");
    }

    @Override
    public Object read(String text) {
        if (text.endsWith("NaN") || text.endsWith("Infinity")) {
            return text;
        }
        BigDecimal number = new BigDecimal(text);
        return switch (source.type()) {
            case FLOAT -> isShortestFormOf(number, number.floatValue()) ? (Object) number.floatValue() : number;
            case DOUBLE -> isShortestFormOf(number, number.doubleValue()) ? (Object) number.doubleValue() : number;
            case BIT -> Numbers.bits(number, source.length());
            default -> Numbers.of(number, source);
        };
    }

    private boolean is(String name) {
        return target.name().equals(name);
    }

    private static boolean isShortestFormOf(BigDecimal number, Object floating) {
        BigDecimal shortest = ValueLimits.decimalOf(floating);
        return shortest != null && shortest.compareTo(number) == 0;
    }
}
