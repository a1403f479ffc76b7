package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import java.util.Collections;
import java.util.List;

/** Translates MySQL's arithmetic, with its rules for scale, rounding and overflow. */
final class Arithmetic {
    /** MySQL computes decimals in groups of so many digits. */
    private static final int GROUP = 9;

    private static final int LARGEST_SCALE = 30;
    private static final String HALF_OF_UNSIGNED = "9223372036854775808";

    private Arithmetic() {}

    static Term apply(String operator, Term first, Term second, SourceBehavior source) {
        Term left = Conversions.number(first);
        Term right = Conversions.number(second);
        Kind kind = Collections.max(List.of(left.kind(), right.kind()));
        int scale = Conversions.widestScale(List.of(left, right));
        String divisor = source.refusesDivisionByZero() ? right.sql() : "NULLIF(" + right.sql() + ", 0)";
        if (kind == Kind.DOUBLE) {
            if (operator.equals("DIV") || operator.equals("%")) {
                throw new UntranslatableException(operator + " of floating-point numbers");
            }
            boolean divides = operator.equals("/");
            return Term.of(
                    "(" + left.sql() + "::float8 " + operator + ' ' + (divides ? divisor : right.sql()) + "::float8)",
                    kind,
                    divides && scale != Term.FLOATING ? scale + source.divisionDigits() : scale);
        }
        int digits = Math.max(left.digits(), right.digits());
        boolean printable = left.printable() && right.printable();
        return switch (operator) {
            case "/" -> {
                Term quotient = divide(left, right, divisor, source.divisionDigits());
                yield source.roundsQuotients()
                        ? decimal(
                                Conversions.shown(quotient).sql(),
                                quotient.scale(),
                                quotient.scale(),
                                quotient.printable())
                        : quotient;
            }
            case "DIV" -> {
                String quotient = "div(" + left.sql() + ", " + divisor + ')';
                yield left.kind() == Kind.UNSIGNED || right.kind() == Kind.UNSIGNED
                        ? unsigned(quotient)
                        : Term.of(quotient + "::bigint", Kind.INTEGER);
            }
            case "%" ->
                new Term(
                        "mod(" + left.sql() + "::numeric, " + divisor + ')',
                        kind == Kind.DECIMAL ? kind : left.kind(),
                        scale,
                        digits,
                        printable,
                        null,
                        null);
            default -> {
                String sql = "(" + left.sql() + (kind == Kind.INTEGER ? "::bigint " : "::numeric ") + operator + ' '
                        + right.sql() + ')';
                if (kind != Kind.DECIMAL) {
                    yield kind == Kind.UNSIGNED ? unsigned(sql) : Term.of(sql, kind);
                }
                yield operator.equals("*")
                        ? decimal(sql, left.scale() + right.scale(), left.digits() + right.digits(), printable)
                        : decimal(sql, scale, digits, printable);
            }
        };
    }

    static Term negate(Term term) {
        if (term.literal() != null && term.kind().isNumber() && !term.literal().startsWith("-")) {
            return Term.numberLiteral('-' + term.literal());
        }
        Term number = Conversions.number(term);
        return number.kind().compareTo(Kind.DECIMAL) < 0
                ? Term.of("(- " + number.sql() + "::bigint)", Kind.INTEGER)
                : number.map(sql -> "(- " + sql + ')');
    }

    /** ROUND or TRUNCATE, by the name of PostgreSQL's function. */
    static Term round(String function, Term term, int places) {
        Term number = Conversions.number(term);
        if (number.kind() == Kind.DOUBLE) {
            String factor = "1e" + Math.abs(places) + "::float8";
            String sql = places < 0 ? "(%s(%s / %s) * %3$s)" : "(%s(%s * %s) / %3$s)";
            return Term.of(sql.formatted(function, number.sql(), factor), Kind.DOUBLE);
        }
        if (places > number.scale() && number.digits() > number.scale()) {
            throw new UntranslatableException("a quotient that is rounded to more digits than it shows");
        }
        int scale = Math.max(0, Math.min(places, number.scale()));
        String sql = function + '(' + number.sql() + "::numeric, " + Math.min(places, scale) + ')';
        return new Term(
                sql,
                number.kind(),
                scale,
                scale,
                places <= number.scale() || number.kind() != Kind.DECIMAL,
                null,
                null);
    }

    /** FLOOR or CEIL. */
    static Term whole(String function, Term term) {
        Term number = Conversions.number(term);
        return switch (number.kind()) {
            case DOUBLE -> Term.of(function + '(' + number.sql() + ')', Kind.DOUBLE);
            case DECIMAL -> Term.of(function + '(' + number.sql() + "::numeric)", Kind.INTEGER);
            default -> number;
        };
    }

    /** MySQL cuts a quotient off after a whole number of groups, and rounds only what it shows or stores. */
    private static Term divide(Term left, Term right, String divisor, int increment) {
        int digits = Math.max(
                inGroups(left.digits()) + inGroups(right.digits()),
                inGroups(left.digits() + right.digits() + increment));
        String sql = "(div(%s * 1e%d, %s) * 1e-%2$d)".formatted(left.sql(), digits, divisor);
        return decimal(sql, left.scale() + increment, digits, left.printable());
    }

    private static int inGroups(int digits) {
        return (digits + GROUP - 1) / GROUP * GROUP;
    }

    private static Term decimal(String sql, int scale, int digits, boolean printable) {
        if (scale > LARGEST_SCALE) {
            throw new UntranslatableException("a number with more than " + LARGEST_SCALE + " fractional digits");
        }
        return new Term(sql, Kind.DECIMAL, scale, digits, printable, null, null);
    }

    /** MySQL refuses a result outside BIGINT UNSIGNED. Shifted by half of that range, the cast to bigint does the same. */
    private static Term unsigned(String sql) {
        return Term.of("((" + sql + " - " + HALF_OF_UNSIGNED + ")::bigint + " + HALF_OF_UNSIGNED + ')', Kind.UNSIGNED);
    }
}
