package io.github.camelcdc.mysql.internal.schema.tracker;

import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.KEPT;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.REWRITTEN;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.UNCERTAIN;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.keptIf;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.uncertainIf;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.LargeObjects;
import io.github.camelcdc.mysql.internal.schema.ddl.Expressions;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlMode;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.UUID;

/**
 * Decides whether giving a column another definition can change its stored values. It is pure.
 *
 * <p>In strict mode the server fails an ALTER at a value that does not fit, so one that reached the binlog has cut
 * nothing off. It rounds, pads and renumbers in every mode.
 *
 * @param strict whether the statement ran in strict mode and without IGNORE
 */
record ValueRewrites(ServerRules server, SqlMode mode, boolean strict) {
    private static final int FLOAT_BITS = 24;
    private static final int DOUBLE_BITS = 53;

    /** The values that an exact numeric type holds. */
    private record Range(BigDecimal least, BigDecimal most) {
        boolean contains(Range other) {
            return least.compareTo(other.least) <= 0 && most.compareTo(other.most) >= 0;
        }
    }

    EffectOnValues judge(Column before, Column after) {
        if (before.equals(after.withName(before.name()).withExtras(before.extras()))) {
            return KEPT;
        }
        return conversion(before, after)
                .worse(uncertainIf(after.generation() != null && !hasSameType(before, after)))
                .worse(nulls(before, after))
                .worse(numbering(before, after))
                .worse(generation(before, after));
    }

    /** Whether an expression that reads the column gets the same result from each value as before. */
    static boolean readsAlike(Column before, Column after) {
        return before.type() == after.type()
                && before.scale() == after.scale()
                && before.unsigned() == after.unsigned()
                && Objects.equals(before.collation(), after.collation())
                && before.members().equals(after.members())
                && (before.type() != ColumnType.BIT || before.length() == after.length())
                && printedWidth(before).equals(printedWidth(after));
    }

    /**
     * Whether a generated column keeps its exact type. The server recomputes the column, so a wider type can show what
     * the old one rounded or cut off.
     */
    private static boolean hasSameType(Column before, Column after) {
        return readsAlike(before, after)
                && before.length() == after.length()
                && before.nonNegative() == after.nonNegative()
                && (!before.type().isLargeObject() || capacity(before) == capacity(after));
    }

    /** The declared type of a number that is printed with a fixed count of digits; else empty. */
    private static String printedWidth(Column column) {
        String declared = Objects.requireNonNullElse(column.extras().printedType(), "");
        ColumnDetails details = column.details();
        if (details != null && details.precision() > 0) {
            return details.precision() + "," + details.decimals();
        }
        return declared.endsWith("zerofill") ? declared : "";
    }

    private EffectOnValues conversion(Column before, Column after) {
        return switch (before.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL -> fromExactNumber(before, after);
            case FLOAT, DOUBLE -> before.type() == after.type() ? floating(before, after) : REWRITTEN;
            case BIT -> after.type() == ColumnType.BIT ? bits(before, after) : REWRITTEN;
            case YEAR, DATE, TIME, DATETIME, TIMESTAMP -> fromTime(before, after);
            case CHAR, VARCHAR, TEXT -> after.type().isFreeText() ? text(before, after) : REWRITTEN;
            case BINARY, VARBINARY, BLOB -> fromBytes(before, after);
            case ENUM, SET ->
                before.type() == after.type()
                        ? LabelRewrites.judge(before, after, strict)
                        : after.type().isFreeText() ? text(before, after) : REWRITTEN;
            case JSON, UUID, INET4, INET6 -> before.type() == after.type() ? KEPT : printed(before, after);
            case GEOMETRY, VECTOR -> keptIf(before.type() == after.type());
        };
    }

    /** A NULL in a TIMESTAMP or an AUTO_INCREMENT column is replaced even in strict mode. */
    private EffectOnValues nulls(Column before, Column after) {
        boolean forbidden = before.nullable() && !after.nullable();
        return keptIf(!forbidden || (strict && after.type() != ColumnType.TIMESTAMP && !after.autoIncrement()));
    }

    /** A column that becomes AUTO_INCREMENT gets a new number in place of a zero. */
    private EffectOnValues numbering(Column before, Column after) {
        if (!after.autoIncrement() || before.autoIncrement() || mode.keepsZeroInAutoIncrement()) {
            return KEPT;
        }
        return before.details() == null ? UNCERTAIN : REWRITTEN;
    }

    private static EffectOnValues generation(Column before, Column after) {
        String expression = after.generation();
        if (expression == null) {
            return KEPT;
        }
        if (before.details() == null) {
            return UNCERTAIN;
        }
        String previous = before.details().generation();
        if (expression.equals(previous)) {
            return KEPT;
        }
        return previous == null || Expressions.surelyDiffer(previous, expression) ? REWRITTEN : UNCERTAIN;
    }

    private EffectOnValues fromExactNumber(Column before, Column after) {
        if (after.type() == ColumnType.DECIMAL || after.type().isInteger()) {
            return after.scale() < before.scale()
                    ? REWRITTEN
                    : fits(before, after, range(after).contains(range(before)));
        }
        if (after.type() == ColumnType.FLOAT || after.type() == ColumnType.DOUBLE) {
            int bits = after.type() == ColumnType.FLOAT ? FLOAT_BITS : DOUBLE_BITS;
            boolean exact =
                    before.scale() == 0 && range(before).most().toBigInteger().bitLength() <= bits;
            return keptIf(exact && (strict || (after.precision() == 0 && !after.nonNegative())));
        }
        return printed(before, after);
    }

    private EffectOnValues floating(Column before, Column after) {
        ColumnDetails was = before.details();
        ColumnDetails is = after.details();
        if (is == null || is.precision() == 0) {
            return fits(before, after, !after.nonNegative() || before.nonNegative());
        }
        if (was == null) {
            return UNCERTAIN;
        }
        boolean rounds = was.precision() == 0 || is.decimals() < was.decimals();
        boolean wideEnough = is.precision() - is.decimals() >= was.precision() - was.decimals()
                && (!is.nonNegative() || was.nonNegative());
        return rounds ? REWRITTEN : fits(before, after, wideEnough);
    }

    /** A route gets BIT(1) as a Boolean, and any other as the bytes that its length needs. */
    private EffectOnValues bits(Column before, Column after) {
        boolean sameForm = (before.length() == 1) == (after.length() == 1)
                && (before.length() + 7) / 8 == (after.length() + 7) / 8;
        return keptIf(strict || after.length() >= before.length()).worse(uncertainIf(!sameForm));
    }

    private EffectOnValues fromTime(Column before, Column after) {
        if (before.type() == after.type()) {
            boolean losesCentury = after.precision() == 2 && before.precision() != 2;
            // Converting a value checks it again, and outside strict mode an invalid date then becomes the zero date.
            boolean mayZeroDates = before.type() == ColumnType.DATETIME
                    && after.scale() != before.scale()
                    && !strict
                    && !mode.acceptsInvalidDates();
            return keptIf(after.scale() >= before.scale() && !losesCentury).worse(uncertainIf(mayZeroDates));
        }
        if (before.type() == ColumnType.DATE && after.type() == ColumnType.DATETIME) {
            return UNCERTAIN;
        }
        // A TIMESTAMP is printed in the time zone of the session that alters it.
        return before.type() == ColumnType.TIMESTAMP ? REWRITTEN : printed(before, after);
    }

    /** Judges a value that is not text and gets a type of another family. */
    private EffectOnValues printed(Column before, Column after) {
        return after.type().isFreeText() && (strict || isLongEnough(before, after)) ? UNCERTAIN : REWRITTEN;
    }

    private EffectOnValues text(Column before, Column after) {
        boolean fixedBefore = before.type() == ColumnType.CHAR;
        boolean fixedAfter = after.type() == ColumnType.CHAR;
        boolean losesSpaces = fixedAfter && !fixedBefore && before.members().isEmpty();
        boolean gainsSpaces = fixedBefore && !fixedAfter && mode.padsChar();
        if (losesSpaces || gainsSpaces || Collations.BINARY.equals(before.charset())) {
            return REWRITTEN;
        }
        if (!strict && !Collations.holds(charsetOf(after), charsetOf(before))) {
            return REWRITTEN;
        }
        return length(before, after).worse(uncertainIf(mayCutSpaces(before, after)));
    }

    /**
     * Whether an ALTER may cut off trailing spaces that do not fit, as even strict mode does. The server refuses only
     * where it copies a VARCHAR as it is stored, which needs the same collation and a length prefix of the same size.
     */
    private boolean mayCutSpaces(Column before, Column after) {
        boolean refused = before.type() == ColumnType.VARCHAR
                && after.type() == ColumnType.VARCHAR
                && Objects.equals(before.collation(), after.collation())
                && hasOneByteLength(before) == hasOneByteLength(after);
        return (before.type() == ColumnType.VARCHAR || before.type() == ColumnType.TEXT)
                && !refused
                && !isLongEnough(before, after);
    }

    private boolean hasOneByteLength(Column varchar) {
        return varchar.length() * server.collations().width(varchar.charset()) <= 255;
    }

    private EffectOnValues length(Column before, Column after) {
        boolean shrinksUnchecked = server.dialect().cutsLargeObjectsInStrictMode()
                && before.type().isLargeObject()
                && after.type().isLargeObject()
                && capacity(after) < capacity(before);
        if (shrinksUnchecked) {
            return before.details() == null ? UNCERTAIN : REWRITTEN;
        }
        return fits(before, after, isLongEnough(before, after));
    }

    private EffectOnValues fromBytes(Column before, Column after) {
        return switch (after.type()) {
            // BINARY pads its values with zero bytes.
            case BINARY -> keptIf(before.type() == ColumnType.BINARY && before.length() == after.length());
            case VARBINARY, BLOB -> length(before, after);
            default -> REWRITTEN;
        };
    }

    /** Judges a change that can only cut off what does not fit, given whether everything is known to fit. */
    private EffectOnValues fits(Column before, Column after, boolean everythingFits) {
        if (strict || everythingFits) {
            return KEPT;
        }
        boolean mayBeTheSameType = before.details() == null
                && before.type() == after.type()
                && before.length() == after.length()
                && before.unsigned() == after.unsigned();
        return mayBeTheSameType ? UNCERTAIN : REWRITTEN;
    }

    private boolean isLongEnough(Column before, Column after) {
        if (!after.type().isLargeObject()) {
            return after.length() >= mostCharacters(before);
        }
        long capacity = capacity(after);
        if (capacity == LargeObjects.capacity("longtext")) {
            return true;
        }
        boolean sameBytes = charsetOf(before).equals(charsetOf(after))
                || (charsetOf(after).startsWith("utf8") && charsetOf(before).matches("utf8.*|ascii"));
        if (before.type().isLargeObject() && sameBytes) {
            return capacity >= capacity(before);
        }
        return capacity >= mostCharacters(before) * server.collations().width(after.charset());
    }

    /** The length of the column's longest value as text. */
    private static long mostCharacters(Column column) {
        int fraction = column.scale() == 0 ? 0 : 1 + column.scale();
        return switch (column.type()) {
            case TEXT, BLOB -> capacity(column);
            case ENUM ->
                column.members().stream().mapToInt(String::length).max().orElse(0);
            case SET -> String.join(",", column.members()).length();
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL ->
                Math.max(
                        range(column).least().toPlainString().length(),
                        range(column).most().toPlainString().length());
            case YEAR -> "2000".length();
            case DATE -> "2000-01-01".length();
            case TIME -> "-838:59:59".length() + fraction;
            case DATETIME -> "2000-01-01 00:00:00".length() + fraction;
            case UUID -> 36;
            case INET4 -> 15;
            case INET6 -> 39;
            case JSON -> LargeObjects.capacity("longtext");
            default -> column.length();
        };
    }

    /** A TEXT or a BLOB whose size is not known may be of the largest. */
    private static long capacity(Column column) {
        return LargeObjects.capacity(
                column.details() == null ? "longtext" : column.details().typeName());
    }

    private static Range range(Column column) {
        if (column.type() == ColumnType.DECIMAL) {
            BigDecimal most =
                    BigDecimal.TEN.pow(column.length()).subtract(BigDecimal.ONE).movePointLeft(column.scale());
            return new Range(column.nonNegative() ? BigDecimal.ZERO : most.negate(), most);
        }
        int bytes = switch (column.type()) {
            case TINYINT -> 1;
            case SMALLINT -> 2;
            case MEDIUMINT -> 3;
            case INT -> 4;
            default -> 8;
        };
        BigDecimal limit = BigDecimal.valueOf(2).pow(8 * bytes - (column.unsigned() ? 0 : 1));
        return new Range(column.unsigned() ? BigDecimal.ZERO : limit.negate(), limit.subtract(BigDecimal.ONE));
    }

    private static String charsetOf(Column column) {
        return Objects.requireNonNullElse(column.charset(), Collations.BINARY);
    }
}
