package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Translates MySQL's implicit conversions between types. */
final class Conversions {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,65}(\\.\\d{1,30})?");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");
    private static final Pattern TIME = Pattern.compile("-?\\d{1,3}:[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?");

    private Conversions() {}

    static UntranslatableException refusal(Term term, String as) {
        return new UntranslatableException("a value of type " + term.kind() + " that is used as " + as);
    }

    static String truth(Term term) {
        return term.kind() == Kind.BOOLEAN ? term.sql() : '(' + number(term).sql() + " <> 0)";
    }

    static Term number(Term term) {
        if (term.kind() == Kind.BOOLEAN || term.kind() == Kind.NULL) {
            return Term.of(term.sql() + "::int", Kind.INTEGER);
        } else if (term.kind().isNumber()) {
            return term;
        } else if (term.literal() != null && NUMBER.matcher(term.literal()).matches()) {
            return Term.of(term.sql() + "::float8", Kind.DOUBLE);
        }
        throw refusal(term, "a number");
    }

    /** An argument that counts characters or days. */
    static String count(Term term) {
        Term number = number(term);
        if (number.kind() != Kind.INTEGER && number.kind() != Kind.UNSIGNED) {
            throw refusal(term, "an integer");
        }
        return number.sql() + "::int";
    }

    static Term text(Term term) {
        return switch (term.kind()) {
            case TEXT -> term;
            case LABEL -> Term.text(term.sql(), term.collation());
            case NULL, BOOLEAN, INTEGER, UNSIGNED, DECIMAL -> {
                if (!term.printable()) {
                    throw new UntranslatableException("the text of a number with ZEROFILL or a varying scale");
                }
                yield Term.text(shown(number(term)).sql() + "::text", null);
            }
            case DATE -> Term.text("to_char(" + term.sql() + "::timestamp, 'YYYY-MM-DD')", null);
            case DATETIME, TIMESTAMP ->
                Term.text(
                        "to_char(" + term.sql() + ", 'YYYY-MM-DD HH24:MI:SS"
                                + (term.scale() == 0 ? "" : ".FF" + term.scale()) + "')",
                        null);
            default -> throw refusal(term, "text");
        };
    }

    /** A number rounded to the digits that MySQL shows of it. */
    static Term shown(Term number) {
        return number.kind() == Kind.DECIMAL
                ? Term.of("round(" + number.sql() + "::numeric, " + number.scale() + ')', Kind.DECIMAL, number.scale())
                : number;
    }

    static Term date(Term term) {
        String literal = term.literal();
        if (term.kind().isDate()) {
            return term;
        } else if (term.kind() == Kind.NULL) {
            return Term.of("NULL::date", Kind.DATE);
        } else if (literal == null || !DATE.matcher(literal).matches()) {
            throw refusal(term, "a date");
        }
        boolean timed = literal.contains(" ");
        try {
            if (LocalDateTime.parse(timed ? literal.replace(' ', 'T') : literal + "T00:00")
                            .getYear()
                    > 0) {
                return timed
                        ? Term.of("TIMESTAMP '" + literal + '\'', Kind.DATETIME, fractionOf(literal))
                        : Term.of("DATE '" + literal + '\'', Kind.DATE);
            }
        } catch (DateTimeParseException e) {
            throw new UntranslatableException("the date " + literal + ", which does not exist");
        }
        throw new UntranslatableException("a date in the year 0");
    }

    /** The date and time on the session's clock. */
    static String local(Term term) {
        return date(term).sql() + "::timestamp";
    }

    static Term time(Term term) {
        if (term.kind() == Kind.TIME) {
            return term;
        } else if (term.kind().isDate() || term.kind() == Kind.NULL) {
            return Term.of(local(term) + "::time::interval", Kind.TIME, term.scale());
        } else if (term.literal() != null && TIME.matcher(term.literal()).matches()) {
            return Term.of("INTERVAL '" + term.literal() + '\'', Kind.TIME, fractionOf(term.literal()));
        }
        throw refusal(term, "a time");
    }

    static String bytes(Term term) {
        if (term.kind() == Kind.BYTES || term.kind() == Kind.NULL) {
            return term.sql() + "::bytea";
        }
        Term text = text(term);
        boolean utf8 = text.collation() != null
                ? text.collation().isUtf8()
                : !term.kind().isText() || isAscii(term);
        if (!utf8) {
            throw new UntranslatableException("the bytes of a text that may not be in UTF-8");
        }
        // Unlike convert_to, this may stand in an index.
        return "decode(replace(" + text.sql() + ", chr(92), chr(92) || chr(92)), 'escape')";
    }

    static boolean isAscii(Term term) {
        return term.literal() != null && term.literal().chars().allMatch(c -> c < 0x80);
    }

    /** Brings the branches of a CASE, IF or COALESCE to one type, and gives the result that type. */
    static Term choice(List<Term> branches, Function<List<String>, String> combine) {
        List<Term> values =
                branches.stream().filter(term -> term.kind() != Kind.NULL).toList();
        Kind kind = commonKind(values);
        List<String> parts = branches.stream()
                .map(term -> term.kind() == Kind.NULL
                        ? "NULL"
                        : switch (kind) {
                            case TEXT -> text(term).sql();
                            case INTEGER, UNSIGNED, DECIMAL -> number(term).sql();
                            case DOUBLE -> number(term).sql() + "::float8";
                            case DATETIME -> local(term);
                            default -> term.sql();
                        })
                .toList();
        int scale = widestScale(values);
        return kind == Kind.NULL
                ? Term.NULL
                : new Term(
                        combine.apply(parts),
                        kind,
                        scale,
                        values.stream().mapToInt(Term::digits).max().orElse(0),
                        values.stream().allMatch(term -> term.printable() && term.scale() == scale),
                        TextCollation.common(values),
                        null);
    }

    static int widestScale(List<Term> terms) {
        return terms.stream().anyMatch(term -> term.scale() == Term.FLOATING)
                ? Term.FLOATING
                : terms.stream().mapToInt(Term::scale).max().orElse(0);
    }

    private static Kind commonKind(List<Term> values) {
        List<Kind> kinds = values.stream().map(Term::kind).distinct().sorted().toList();
        Kind widest = kinds.isEmpty() ? Kind.NULL : kinds.get(kinds.size() - 1);
        if (widest.isText()) {
            return Kind.TEXT;
        } else if (widest == Kind.ASSERTION) {
            throw new UntranslatableException("JSON_VALID inside another expression");
        } else if (kinds.size() <= 1) {
            return widest == Kind.BOOLEAN ? Kind.INTEGER : widest;
        } else if (kinds.stream().allMatch(Kind::isNumber)) {
            return widest == Kind.UNSIGNED ? Kind.DECIMAL : widest;
        } else if (kinds.stream().allMatch(Kind::isDate)) {
            return Kind.DATETIME;
        }
        throw new UntranslatableException("a choice between the types " + kinds);
    }

    private static int fractionOf(String literal) {
        return literal.contains(".") ? literal.length() - literal.indexOf('.') - 1 : 0;
    }
}
