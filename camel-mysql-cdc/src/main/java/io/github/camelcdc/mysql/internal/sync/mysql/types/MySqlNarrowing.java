package io.github.camelcdc.mysql.internal.sync.mysql.types;

import static io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity.capacity;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.ValueLimits;
import java.nio.charset.Charset;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column on MySQL or MariaDB that is of the same family as the source's, but does not hold all of its values. Strict
 * mode refuses some that do not fit, but it rounds decimals and seconds, cuts spaces and pads bytes in silence.
 *
 * @param kind the target's type, without sizes
 * @param size its length in characters, bytes or digits
 */
public record MySqlNarrowing(ColumnType kind, long size, int scale, boolean unsigned, String type)
        implements Conversion {
    private static final List<Set<ColumnType>> FAMILIES = List.of(
            EnumSet.of(
                    ColumnType.TINYINT,
                    ColumnType.SMALLINT,
                    ColumnType.MEDIUMINT,
                    ColumnType.INT,
                    ColumnType.BIGINT,
                    ColumnType.DECIMAL),
            EnumSet.of(ColumnType.CHAR, ColumnType.VARCHAR, ColumnType.TEXT, ColumnType.ENUM),
            EnumSet.of(ColumnType.BINARY, ColumnType.VARBINARY, ColumnType.BLOB),
            EnumSet.of(ColumnType.DATETIME),
            EnumSet.of(ColumnType.TIMESTAMP),
            EnumSet.of(ColumnType.TIME));
    private static final String CHARSET = " character set ";
    private static final Pattern STORED = Pattern.compile("(?s)(\\w+) (\\d+) (\\d+) (\\w+) (.*)");

    /** What the capture's records keep of a target's column, or null if the source's values cannot go into it. */
    public static @Nullable String describe(Column target, Column source) {
        boolean related = FAMILIES.stream()
                        .anyMatch(family -> family.contains(target.type()) && family.contains(source.type()))
                || (source.type() == ColumnType.DOUBLE && SqlTypes.print(target).equals("float"));
        // An ENUM takes a label in another letter case, or a number, for one of its own.
        boolean exactLabels = target.type() != ColumnType.ENUM
                || (source.type() == ColumnType.ENUM
                        && source.members().stream()
                                .allMatch(label -> target.members().contains(label)
                                        || (!label.matches("\\d+")
                                                && target.members().stream().noneMatch(label::equalsIgnoreCase))));
        boolean unsigned = target.unsigned() || target.nonNegative();
        return related && exactLabels
                ? target.type() + " " + capacity(target) + ' ' + target.scale() + ' ' + unsigned + ' '
                        + SqlTypes.print(target)
                        + (Objects.equals(target.charset(), source.charset()) ? "" : CHARSET + target.charset())
                : null;
    }

    public static MySqlNarrowing of(String described) {
        Matcher parts = STORED.matcher(described);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a column's type: " + described);
        }
        return new MySqlNarrowing(
                ColumnType.valueOf(parts.group(1)),
                Long.parseLong(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                Boolean.parseBoolean(parts.group(4)),
                parts.group(5));
    }

    @Override
    public @Nullable String misfit(Object value) {
        if (value instanceof String text && !hasCharactersOf(text)) {
            return "a character that the character set lacks";
        }
        return switch (kind) {
            case ENUM ->
                value instanceof String label && !label.isEmpty() && !type.contains(SqlText.literal(label))
                        ? "a label that the type lacks"
                        : null;
            case TINYINT -> ofInteger(value, 1);
            case SMALLINT -> ofInteger(value, 2);
            case MEDIUMINT -> ofInteger(value, 3);
            case INT -> ofInteger(value, 4);
            case BIGINT -> ofInteger(value, 8);
            case DECIMAL -> ValueLimits.ofNumber(value, TypeCapacity.Range.ofDigits((int) size, scale, unsigned));
            case FLOAT ->
                value instanceof Double number && (double) number.floatValue() != number
                        ? "a number with too many digits"
                        : null;
            case CHAR, VARCHAR -> ValueLimits.ofText(value, size, kind == ColumnType.CHAR);
            // The server refuses all other text that is too long.
            case TEXT ->
                value instanceof String text && text.endsWith(" ") && text.getBytes(UTF_8).length > size
                        ? tooManyBytes()
                        : null;
            case BINARY ->
                value instanceof byte[] bytes && bytes.length != size ? "other than " + size + " bytes" : null;
            case VARBINARY, BLOB -> value instanceof byte[] bytes && bytes.length > size ? tooManyBytes() : null;
            case DATETIME, TIMESTAMP, TIME -> ValueLimits.ofSeconds(value, scale);
            default -> null;
        };
    }

    @Override
    public Object canonical(Object value) {
        return kind == ColumnType.FLOAT && value instanceof Float number ? (Object) number.doubleValue() : value;
    }

    @Override
    public Object placeholder() {
        return switch (kind) {
            case CHAR, VARCHAR, TEXT, ENUM, BINARY, VARBINARY, BLOB -> "";
            case DATETIME, TIMESTAMP -> "1970-01-02 00:00:00";
            default -> 0;
        };
    }

    @Override
    public boolean keepsOrder() {
        return true;
    }

    private @Nullable String ofInteger(Object value, int bytes) {
        return ValueLimits.ofNumber(value, TypeCapacity.Range.ofBytes(bytes, unsigned));
    }

    /** The server refuses what other character sets lack. MySQL's latin1 is windows-1252 with its gaps filled. */
    private boolean hasCharactersOf(String text) {
        if (type.endsWith(CHARSET + "utf8mb3")) {
            return text.codePointCount(0, text.length()) == text.length();
        } else if (type.endsWith(CHARSET + "ascii")) {
            return text.chars().allMatch(unit -> unit < 0x80);
        }
        return !type.endsWith(CHARSET + "latin1")
                || text.chars()
                        .allMatch(unit -> unit < 0x100
                                || Charset.forName("windows-1252").newEncoder().canEncode((char) unit));
    }

    private String tooManyBytes() {
        return "more than " + size + " bytes";
    }
}
