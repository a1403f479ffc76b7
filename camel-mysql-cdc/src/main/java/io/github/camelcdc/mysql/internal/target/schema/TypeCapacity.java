package io.github.camelcdc.mysql.internal.target.schema;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.LargeObjects;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says whether a type holds every value of a source's column, so that it reads back as it was written. */
final class TypeCapacity {
    private static final Pattern POSTGRES_TYPE = Pattern.compile("([^(]+)(?:\\((\\d+)(?:,(-?\\d+))?\\))?(.*)");
    private static final int MICROSECOND_DIGITS = 6;

    private record Range(BigDecimal least, BigDecimal most, int scale) {
        static Range ofBytes(int bytes, boolean unsigned) {
            BigDecimal limit = BigDecimal.valueOf(2).pow(8 * bytes - (unsigned ? 0 : 1));
            return new Range(unsigned ? BigDecimal.ZERO : limit.negate(), limit.subtract(BigDecimal.ONE), 0);
        }

        static Range ofDigits(int digits, int scale, boolean unsigned) {
            BigDecimal most =
                    BigDecimal.TEN.pow(digits).subtract(BigDecimal.ONE).movePointLeft(scale);
            return new Range(unsigned ? BigDecimal.ZERO : most.negate(), most, scale);
        }

        boolean contains(@Nullable Range other) {
            return other != null
                    && least.compareTo(other.least) <= 0
                    && most.compareTo(other.most) >= 0
                    && scale >= other.scale;
        }
    }

    private TypeCapacity() {}

    static boolean holdsOnMySql(Column target, Column source) {
        boolean sameType = target.type() == source.type();
        return switch (target.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL ->
                requireNonNull(rangeOf(target)).contains(rangeOf(source));
            case FLOAT, DOUBLE ->
                (sameType || source.type() == ColumnType.FLOAT)
                        && (SqlTypes.print(target).matches("float|double")
                                || SqlTypes.print(target).equals(SqlTypes.print(source)));
            case BIT -> sameType && target.length() >= source.length();
            case YEAR, DATE, JSON, UUID, INET4, INET6 -> sameType;
            case TIME, DATETIME, TIMESTAMP -> sameType && target.scale() >= source.scale();
            case CHAR, VARCHAR, TEXT -> holdsText(target, source);
            case BINARY -> sameType && target.length() == source.length();
            case VARBINARY, BLOB ->
                switch (source.type()) {
                    case BINARY, VARBINARY, BLOB -> capacity(target) >= capacity(source);
                    case VECTOR, GEOMETRY ->
                        target.type() == ColumnType.BLOB && !typeName(target).equals("tinyblob");
                    default -> false;
                };
            case ENUM -> sameType && target.members().containsAll(source.members());
            // A SET prints its members in the order of the definition.
            case SET ->
                sameType
                        && target.members().stream()
                                .filter(source.members()::contains)
                                .toList()
                                .equals(source.members());
            case GEOMETRY ->
                sameType
                        && (typeName(target).equals("geometry")
                                || typeName(target).equals(typeName(source)))
                        && (target.extras().srid() == null
                                || target.extras().srid().equals(source.extras().srid()));
            case VECTOR -> SqlTypes.print(target).equals(SqlTypes.print(source));
        };
    }

    /** The type is as {@code format_type} prints it. */
    static boolean holdsOnPostgres(String type, Column source) {
        Matcher parts = POSTGRES_TYPE.matcher(type);
        if (!parts.matches()) {
            return false;
        }
        Integer size = parts.group(2) == null ? null : Integer.valueOf(parts.group(2));
        boolean keepsFraction = Objects.requireNonNullElse(size, MICROSECOND_DIGITS) >= source.scale();
        String ours = PostgresLayouts.typeOf(source);
        return switch (parts.group(1) + parts.group(4)) {
            case "smallint" -> Range.ofBytes(2, false).contains(rangeOf(source));
            case "integer" -> Range.ofBytes(4, false).contains(rangeOf(source));
            case "bigint" -> Range.ofBytes(8, false).contains(rangeOf(source));
            case "numeric" ->
                size == null
                        ? rangeOf(source) != null
                        : Range.ofDigits(size, parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)), false)
                                .contains(rangeOf(source));
            case "timestamp without time zone" -> source.type() == ColumnType.DATETIME && keepsFraction;
            case "timestamp with time zone" -> source.type() == ColumnType.TIMESTAMP && keepsFraction;
            case "interval" -> source.type() == ColumnType.TIME && keepsFraction;
            case "text", "character varying" -> isText(source) && (size == null || size >= capacity(source));
            case "json" -> source.type() == ColumnType.JSON;
            default -> type.equals(ours);
        };
    }

    private static boolean holdsText(Column target, Column source) {
        String charset = requireNonNull(target.charset());
        String sourceCharset =
                source.type() == ColumnType.JSON ? "utf8mb4" : Objects.requireNonNullElse(source.charset(), "ascii");
        boolean cutsSpaces = target.type() == ColumnType.CHAR
                && (source.type() == ColumnType.VARCHAR
                        || source.type() == ColumnType.TEXT
                        || source.type() == ColumnType.JSON);
        boolean sameBytes =
                charset.equals(sourceCharset) || (charset.startsWith("utf8") && sourceCharset.matches("utf8.*|ascii"));
        boolean countsBytes = target.type() == ColumnType.TEXT && !(source.type() == ColumnType.TEXT && sameBytes);
        return isText(source)
                && !cutsSpaces
                && Collations.holds(charset, sourceCharset)
                && (typeName(target).equals("longtext")
                        || capacity(target) >= capacity(source) * (countsBytes ? 4 : 1));
    }

    private static boolean isText(Column column) {
        return column.charset() != null
                || EnumSet.of(ColumnType.JSON, ColumnType.UUID, ColumnType.INET4, ColumnType.INET6)
                        .contains(column.type());
    }

    /** The most characters or bytes. */
    private static long capacity(Column column) {
        return switch (column.type()) {
            case TEXT, BLOB -> LargeObjects.capacity(typeName(column));
            case JSON -> LargeObjects.capacity("longtext");
            default -> MySqlLayouts.mostCharacters(column);
        };
    }

    private static String typeName(Column column) {
        ColumnDetails details = column.details();
        return details == null ? SqlTypes.print(column) : details.typeName();
    }

    private static @Nullable Range rangeOf(Column column) {
        return switch (column.type()) {
            case TINYINT -> Range.ofBytes(1, column.unsigned());
            case SMALLINT -> Range.ofBytes(2, column.unsigned());
            case MEDIUMINT -> Range.ofBytes(3, column.unsigned());
            case INT -> Range.ofBytes(4, column.unsigned());
            case BIGINT -> Range.ofBytes(8, column.unsigned());
            case YEAR -> Range.ofDigits(4, 0, true);
            case DECIMAL ->
                Range.ofDigits(
                        column.length(),
                        column.scale(),
                        column.details() != null && column.details().nonNegative());
            default -> null;
        };
    }
}
