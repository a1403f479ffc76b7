package io.github.camelcdc.mysql.internal.sync.layout;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.LargeObjects;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How much a column of the source can hold, which each product compares with its own types. */
public final class TypeCapacity {

    public record Range(BigDecimal least, BigDecimal most, int scale) {
        public static Range ofBytes(int bytes, boolean unsigned) {
            BigDecimal limit = BigDecimal.valueOf(2).pow(8 * bytes - (unsigned ? 0 : 1));
            return new Range(unsigned ? BigDecimal.ZERO : limit.negate(), limit.subtract(BigDecimal.ONE), 0);
        }

        public static Range ofDigits(int digits, int scale, boolean unsigned) {
            BigDecimal most =
                    BigDecimal.TEN.pow(digits).subtract(BigDecimal.ONE).movePointLeft(scale);
            return new Range(unsigned ? BigDecimal.ZERO : most.negate(), most, scale);
        }

        public boolean contains(@Nullable Range other) {
            return other != null
                    && least.compareTo(other.least) <= 0
                    && most.compareTo(other.most) >= 0
                    && scale >= other.scale;
        }
    }

    private TypeCapacity() {}

    public static boolean isText(Column column) {
        return column.charset() != null
                || EnumSet.of(ColumnType.JSON, ColumnType.UUID, ColumnType.INET4, ColumnType.INET6)
                        .contains(column.type());
    }

    /** The most characters or bytes. */
    public static long capacity(Column column) {
        return switch (column.type()) {
            case TEXT, BLOB -> LargeObjects.capacity(typeName(column));
            case JSON -> LargeObjects.capacity("longtext");
            default -> mostCharacters(column);
        };
    }

    public static String typeName(Column column) {
        ColumnDetails details = column.details();
        return details == null ? SqlTypes.print(column) : details.typeName();
    }

    public static @Nullable Range rangeOf(Column column) {
        return switch (column.type()) {
            case TINYINT -> Range.ofBytes(1, column.unsigned());
            case SMALLINT -> Range.ofBytes(2, column.unsigned());
            case MEDIUMINT -> Range.ofBytes(3, column.unsigned());
            case INT -> Range.ofBytes(4, column.unsigned());
            case BIGINT -> Range.ofBytes(8, column.unsigned());
            case YEAR -> Range.ofDigits(4, 0, true);
            case DECIMAL -> Range.ofDigits(column.length(), column.scale(), column.nonNegative());
            default -> null;
        };
    }

    /** The length of the longest text of a column that is no TEXT. */
    public static int mostCharacters(Column column) {
        return switch (column.type()) {
            case ENUM ->
                column.members().stream().mapToInt(String::length).max().orElse(0);
            case SET -> String.join(",", column.members()).length();
            case UUID -> 36;
            case INET4 -> 15;
            case INET6 -> 45;
            default -> column.length();
        };
    }
}
