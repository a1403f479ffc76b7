package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.StoredValues;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the CHECK conditions that make a PostgreSQL column refuse the values that its MySQL type refuses. */
final class TypeLimits {
    private static final Map<String, Integer> INTEGER_BYTES = Map.of("smallint", 2, "integer", 4, "bigint", 8);

    private TypeLimits() {}

    /** A condition that every value of the source's column meets, or null if the target's type needs none. */
    static @Nullable String of(ColumnSpec column) {
        Column source = column.source();
        String name = Quoting.name(column.name());

        return !StoredValues.hasUsualType(column)
                ? ofChosenType(column, name)
                : switch (source.type()) {
                    case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> {
                        TypeCapacity.Range range = requireNonNull(TypeCapacity.rangeOf(source));
                        Integer bytes = INTEGER_BYTES.get(column.type());
                        yield bytes != null && range.contains(TypeCapacity.Range.ofBytes(bytes, false))
                                ? null
                                : name + " BETWEEN " + range.least() + " AND " + range.most();
                    }
                    case DECIMAL, FLOAT, DOUBLE -> source.nonNegative() ? name + " >= 0" : null;
                    case YEAR -> name + " = 0 OR " + name + " BETWEEN 1901 AND 2155";
                    case TIME -> name + " > INTERVAL '-839 hours' AND " + name + " < INTERVAL '839 hours'";
                    case BIT -> source.length() == 1 ? null : bits(name, source.length());
                    case BINARY, VARBINARY -> "octet_length(" + name + ") <= " + source.length();
                    case CHAR, VARCHAR ->
                        column.type().equals("varchar(" + source.length() + ')') ? null : longest(name, source);
                    case TEXT, BLOB -> {
                        // Other character sets may need fewer bytes than UTF-8, but at least one for each character.
                        boolean sameBytes =
                                source.charset() == null || source.charset().startsWith("utf8");
                        long capacity = TypeCapacity.capacity(source);
                        yield capacity > Integer.MAX_VALUE
                                ? null
                                : (sameBytes ? "octet_length(" : "length(") + name + ") <= " + capacity;
                    }
                    default -> null;
                };
    }

    private static @Nullable String ofChosenType(ColumnSpec column, String name) {
        Column source = column.source();
        if (column.type().equals("text[]")) {
            return source.members().stream()
                    .map(Quoting::literal)
                    .collect(Collectors.joining(", ", name + " <@ ARRAY[", "]"));
        }
        return column.type().equals("citext") && source.length() > 0 ? longest(name, source) : null;
    }

    private static String longest(String name, Column source) {
        return "length(" + name + ") <= " + source.length();
    }

    private static String bits(String name, int bits) {
        int bytes = (bits + 7) / 8;
        String largest = "%02x".formatted(0xff >> (8 * bytes - bits)) + "ff".repeat(bytes - 1);
        return "octet_length(%s) < %d OR (octet_length(%1$s) = %2$d AND %1$s <= decode('%s', 'hex'))"
                .formatted(name, bytes, largest);
    }
}
