package io.github.camelcdc.mysql.internal.schema;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.ddl.DefaultClause;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Normalizes a default, whether it comes from a statement or from information_schema, to the value that the column
 * stores. A literal in an unknown format is kept as written, so that a server accepts it again.
 */
public final class ColumnDefaults {

    private static final int LAST_YEAR_OF_THIS_CENTURY = 69;

    /** A server accepts '1e-999999999' as zero, but rounding it here would take a billion digits. */
    private static final int LARGEST_EXPONENT = 2000;

    private ColumnDefaults() {}

    /** The default that the clause gives the column, or null for none or NULL. */
    public static @Nullable DefaultValue of(@Nullable DefaultClause clause, Column column, DefinitionDialect dialect) {
        if (clause == null || clause.kind() == DefaultClause.Kind.NULL) {
            return null;
        }
        if (clause.kind() == DefaultClause.Kind.NOW && isDateAndTime(column)) {
            return new DefaultValue(DefaultValue.Kind.EXPRESSION, currentTimestamp(column));
        }
        boolean expression = clause.kind() == DefaultClause.Kind.EXPRESSION
                || clause.kind() == DefaultClause.Kind.NOW
                || (clause.parenthesized() && dialect.keepsLiteralsAsExpressions());
        return expression
                ? new DefaultValue(DefaultValue.Kind.EXPRESSION, clause.sql())
                : stored(clause, column, dialect);
    }

    public static String currentTimestamp(Column column) {
        return column.scale() == 0 ? "CURRENT_TIMESTAMP" : "CURRENT_TIMESTAMP(" + column.scale() + ')';
    }

    public static boolean isDateAndTime(Column column) {
        return column.type() == ColumnType.DATETIME || column.type() == ColumnType.TIMESTAMP;
    }

    /** What the column stores for a literal. */
    public static DefaultValue stored(DefaultClause literal, Column column, DefinitionDialect dialect) {
        try {
            return switch (column.type()) {
                case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL ->
                    literal(number(literal)
                            .setScale(column.scale(), RoundingMode.HALF_UP)
                            .toPlainString());
                case FLOAT, DOUBLE -> literal(floating(number(literal).doubleValue(), column));
                case BIT ->
                    literal(
                            literal.kind() == DefaultClause.Kind.STRING
                                    ? new BigInteger(1, bytes(literal)).toString()
                                    : number(literal)
                                            .setScale(0, RoundingMode.HALF_UP)
                                            .toPlainString());
                case YEAR -> literal(year(literal, column));
                case DATE, DATETIME, TIMESTAMP, TIME ->
                    literal(TemporalLiterals.stored(text(literal, column), column, dialect.roundingOfSeconds()));
                case BINARY -> hexadecimal(Arrays.copyOf(bytes(literal), column.length()));
                case VARBINARY, BLOB, GEOMETRY, VECTOR -> hexadecimal(bytes(literal));
                case CHAR -> literal(StoredText.withoutTrailingSpaces(text(literal, column)));
                case VARCHAR, TEXT, JSON, INET4 -> literal(text(literal, column));
                case UUID, INET6 ->
                    literal.kind() == DefaultClause.Kind.BYTES
                            ? hexadecimal(bytes(literal))
                            : literal(literal.text().toLowerCase(Locale.ROOT));
                case ENUM -> literal(enumLabel(literal, column));
                case SET -> literal(setLabels(literal, column));
            };
        } catch (NumberFormatException | UnknownDefinitionException e) {
            return literal.kind() == DefaultClause.Kind.BYTES ? hexadecimal(bytes(literal)) : literal(literal.text());
        }
    }

    private static DefaultValue literal(String text) {
        return new DefaultValue(DefaultValue.Kind.LITERAL, text);
    }

    private static DefaultValue hexadecimal(byte[] bytes) {
        return new DefaultValue(DefaultValue.Kind.BYTES, HexFormat.of().formatHex(bytes));
    }

    private static BigDecimal number(DefaultClause literal) {
        BigDecimal number = literal.kind() == DefaultClause.Kind.BYTES
                ? new BigDecimal(new BigInteger(1, bytes(literal)))
                : new BigDecimal(literal.text().strip());
        if (Math.abs((long) number.scale()) > LARGEST_EXPONENT) {
            throw new NumberFormatException("the exponent is out of range");
        }
        return number;
    }

    private static byte[] bytes(DefaultClause literal) {
        return literal.kind() == DefaultClause.Kind.BYTES
                ? HexFormat.of().parseHex(literal.text())
                : printed(literal).getBytes(StandardCharsets.UTF_8);
    }

    private static String text(DefaultClause literal, Column column) {
        return literal.kind() == DefaultClause.Kind.BYTES
                ? StoredText.decode(bytes(literal), Objects.requireNonNullElse(column.charset(), Collations.BINARY))
                : printed(literal);
    }

    private static String printed(DefaultClause literal) {
        return literal.kind() == DefaultClause.Kind.NUMBER ? number(literal).toPlainString() : literal.text();
    }

    static String floating(double value, Column column) {
        boolean single = column.type() == ColumnType.FLOAT;
        boolean rounds = column.precision() > 0;
        int decimals = rounds ? requireNonNull(column.details()).decimals() : 0;
        double stored = value;
        if (rounds && Double.isFinite(value)) {
            // The server's own arithmetic, which decides on which side a tie falls.
            double unit = Math.pow(10, decimals);
            stored = Math.floor(value) + Math.rint((value - Math.floor(value)) * unit) / unit;
        }
        BigDecimal number = single ? new BigDecimal((float) stored) : BigDecimal.valueOf(stored);
        if (rounds) {
            return number.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
        }
        return (single ? shortest(number) : number).stripTrailingZeros().toPlainString();
    }

    /** The column after an ALTER TABLE that does not name it. The server copies a FLOAT's default with only six digits. */
    public static Column afterAlter(Column column) {
        DefaultValue value = column.extras().defaultValue();
        if (column.type() != ColumnType.FLOAT
                || value == null
                || value.kind() != DefaultValue.Kind.LITERAL
                || column.precision() > 0) {
            return column;
        }
        try {
            BigDecimal stored = new BigDecimal((float) Double.parseDouble(value.text()));
            return column.withDefault(literal(floating(
                    stored.round(new MathContext(6, RoundingMode.HALF_EVEN)).doubleValue(), column)));
        } catch (NumberFormatException e) {
            return column;
        }
    }

    /** The fewest digits that a server reads as this FLOAT. It reads them as a DOUBLE, which must be in a FLOAT's range. */
    private static BigDecimal shortest(BigDecimal exact) {
        for (int digits = 1; digits < exact.precision(); digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            double read = rounded.doubleValue();
            if ((float) read == exact.floatValue() && Math.abs(read) <= Float.MAX_VALUE) {
                return rounded;
            }
        }
        return exact;
    }

    /** The number 0 is the zero year, but the texts '0' and '00' are 2000. */
    private static String year(DefaultClause literal, Column column) {
        int year = number(literal).setScale(0, RoundingMode.HALF_UP).intValue();
        if (column.precision() == 2) {
            return String.format(Locale.ROOT, "%02d", year % 100);
        }
        if (year == 0
                && (literal.kind() != DefaultClause.Kind.STRING
                        || literal.text().length() == 4)) {
            return "0000";
        }
        return String.valueOf(year >= 100 ? year : year + (year <= LAST_YEAR_OF_THIS_CENTURY ? 2000 : 1900));
    }

    /**
     * The ENUM label for a literal. A number, or a text of digits that is not a label, is an index into the members,
     * counted from 1.
     */
    private static String enumLabel(DefaultClause literal, Column column) {
        String text = text(literal, column);
        int place = literal.kind() == DefaultClause.Kind.NUMBER ? -1 : placeOf(text, column);
        place = place < 0 ? number(literal).intValue() - 1 : place;
        return place >= 0 && place < column.members().size() ? column.members().get(place) : text;
    }

    /**
     * The SET labels for a literal. A number, or a text of digits that is not a label, is a bit mask of the members.
     */
    private static String setLabels(DefaultClause literal, Column column) {
        String text = text(literal, column);
        List<Integer> places = text.isEmpty()
                ? List.of()
                : Stream.of(text.split(",", -1))
                        .map(label -> placeOf(label, column))
                        .toList();
        BigInteger bits = literal.kind() == DefaultClause.Kind.NUMBER || places.contains(-1)
                ? number(literal).toBigInteger()
                : places.stream().map(BigInteger.ONE::shiftLeft).reduce(BigInteger.ZERO, BigInteger::or);
        return IntStream.range(0, column.members().size())
                .filter(bits::testBit)
                .mapToObj(column.members()::get)
                .collect(Collectors.joining(","));
    }

    private static int placeOf(String written, Column column) {
        List<String> members = column.members();
        String label = members.contains(written) ? written : StoredText.withoutTrailingSpaces(written);
        return members.contains(label)
                ? members.indexOf(label)
                : members.stream()
                        .map(member -> StoredText.folded(member, column))
                        .toList()
                        .indexOf(StoredText.folded(label, column));
    }
}
