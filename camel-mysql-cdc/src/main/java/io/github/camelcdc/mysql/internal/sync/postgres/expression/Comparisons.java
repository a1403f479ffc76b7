package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates MySQL's comparisons, pattern matches and logical operators. */
final class Comparisons {
    /** The syntax that ICU, PCRE and PostgreSQL read alike. */
    private static final Pattern REGEX_PART = Pattern.compile(
            "\\[\\^?(?:[^\\[\\]\\\\&]|\\\\[\\p{Punct}d]|\\[:(?:alpha|digit|alnum):])++]|[.$]|\\\\[\\p{Punct}d]"
                    + "|(?:[*+?]|\\{\\d{1,2}(?:,\\d{0,2})?})(?![+?*{])|\\((?!\\?)|[^\\[\\\\(*+?{]");

    private static final Pattern DIVISION = Pattern.compile("div\\(|mod\\(| / ");

    private Comparisons() {}

    /** The operator is one of {@code = <> < <= > >= <=>}. */
    static Term compare(String operator, Term left, Term right, SourceBehavior source) {
        List<Term> sides = List.of(left, right);
        boolean numbers = left.kind().isNumber() && right.kind().isNumber();
        int scale = Conversions.widestScale(sides);
        if (numbers && (left.kind() == Kind.DOUBLE || right.kind() == Kind.DOUBLE)) {
            if (scale != Term.FLOATING && !operator.equals("<=>")) {
                // Numbers with a fixed scale, such as a FLOAT(7,2), are equal if they differ by less than half a digit.
                String difference = Arithmetic.apply("-", left, right, source).sql();
                return Term.condition("CASE WHEN abs(%s) < 5e-%d THEN 0 ELSE %1$s END %s 0"
                        .formatted(difference, scale + 1, operator));
            }
        } else if (numbers && source.mariaDb()) {
            sides = sides.stream()
                    .map(side -> side.digits() > side.scale() ? Conversions.shown(side) : side)
                    .toList();
        }
        List<String> keys = keys(sides, !Set.of("=", "<>", "<=>").contains(operator));
        if (operator.equals("<=>")) {
            return Term.condition(keys.get(0) + " IS NOT DISTINCT FROM " + keys.get(1));
        }
        String comparison = keys.get(0) + ' ' + operator + ' ' + keys.get(1);
        // MySQL does not compute the right side if the left is NULL, so a division by zero there is no error.
        return Term.condition(
                source.refusesDivisionByZero()
                                && left.literal() == null
                                && DIVISION.matcher(right.sql()).find()
                        ? "CASE WHEN (" + keys.get(0) + ") IS NOT NULL THEN " + comparison + " END"
                        : comparison);
    }

    /** The first term is the one that is looked for. */
    static Term in(List<Term> terms) {
        List<String> keys = keys(terms, false);
        return Term.condition(keys.get(0) + " IN (" + String.join(", ", keys.subList(1, keys.size())) + ')');
    }

    static Term between(Term value, Term least, Term most) {
        List<String> keys = keys(List.of(value, least, most), true);
        return Term.condition(keys.get(0) + " BETWEEN " + keys.get(1) + " AND " + keys.get(2));
    }

    static Term like(Term value, Term pattern) {
        if (pattern.constant().endsWith("\\")) {
            throw new UntranslatableException("a LIKE pattern that ends in a backslash");
        }
        Term text = Conversions.text(value);
        TextCollation collation = collationOf(List.of(text, pattern));
        boolean ascii = Conversions.isAscii(pattern);
        return Term.condition(collation.characterKey(text.sql(), ascii) + " LIKE "
                + collation.characterKey(Conversions.text(pattern).sql(), ascii));
    }

    /** In MySQL a dot does not match a line break, and a dollar sign also matches before the last one. */
    static Term regexp(Term value, Term pattern) {
        String regex = pattern.constant();
        StringBuilder translated = new StringBuilder();
        Matcher part = REGEX_PART.matcher(regex);
        for (int at = 0; at < regex.length(); at = part.end()) {
            if (!part.region(at, regex.length()).lookingAt()) {
                throw new UntranslatableException("the regular expression " + regex);
            }
            translated.append(
                    switch (part.group()) {
                        case "." -> "[^\\n]";
                        case "$" -> "(?=\\n?$)";
                        default -> part.group();
                    });
        }
        Term text = Conversions.text(value);
        TextCollation collation = collationOf(List.of(text, pattern));
        if (collation.equals(TextCollation.UNKNOWN)) {
            throw new UntranslatableException("REGEXP in an unknown collation");
        }
        return Term.condition(text.sql() + " COLLATE \"" + TextCollation.UNICODE
                + (collation.name().endsWith("_ci") ? "\" ~* " : "\" ~ ") + Quoting.literal(translated.toString()));
    }

    static Term not(Term term) {
        return Term.condition("NOT " + Conversions.truth(term));
    }

    static Term and(Term left, Term right) {
        boolean asserts = left.kind() == Kind.ASSERTION || right.kind() == Kind.ASSERTION;
        return Term.of('(' + check(left) + " AND " + check(right) + ')', asserts ? Kind.ASSERTION : Kind.BOOLEAN);
    }

    static Term or(Term left, Term right) {
        if (left.kind() != Kind.ASSERTION && right.kind() != Kind.ASSERTION) {
            return Term.condition(Conversions.truth(left) + " OR " + Conversions.truth(right));
        }
        Term assertion = left.kind() == Kind.ASSERTION ? left : right;
        String other = Conversions.truth(left.kind() == Kind.ASSERTION ? right : left);
        return assertion.map(sql -> "(CASE WHEN " + other + " IS FALSE THEN " + sql + " ELSE true END)");
    }

    /** The term as the condition of a CHECK. */
    static String check(Term term) {
        return term.kind() == Kind.ASSERTION ? term.sql() : Conversions.truth(term);
    }

    /** PostgreSQL's GREATEST and LEAST skip a NULL, and MySQL's return it. */
    static Term extreme(String function, List<Term> terms) {
        if (terms.stream()
                .anyMatch(term -> !term.kind().isNumber() && !term.kind().isDate() && term.kind() != Kind.TIME)) {
            throw new UntranslatableException(function + " of anything but numbers, dates or times");
        }
        return Conversions.choice(
                terms,
                parts -> "(CASE WHEN num_nulls(%s) = 0 THEN %s(%1$s) END)"
                        .formatted(String.join(", ", parts), function));
    }

    static TextCollation collationOf(List<Term> terms) {
        return Objects.requireNonNullElse(TextCollation.common(terms), TextCollation.UNKNOWN);
    }

    /** Converts operands so that PostgreSQL compares them as MySQL compares the originals. */
    private static List<String> keys(List<Term> terms, boolean ordered) {
        List<Kind> kinds =
                terms.stream().map(Term::kind).filter(kind -> kind != Kind.NULL).toList();
        Function<Term, String> key;
        if (kinds.stream().anyMatch(Kind::isDate)) {
            key = term -> Conversions.date(term).sql();
        } else if (kinds.contains(Kind.TIME)) {
            key = term -> Conversions.time(term).sql();
        } else if (kinds.stream().anyMatch(Kind::isNumber)) {
            key = term -> Conversions.number(term).sql();
        } else if (kinds.contains(Kind.BYTES)) {
            key = Conversions::bytes;
        } else {
            TextCollation collation = collationOf(terms);
            if (ordered && !(collation.isExact() && collation.isUtf8() && !CollationTraits.pads(collation.name()))) {
                throw new UntranslatableException("the order of texts in " + collation.name());
            }
            boolean ascii =
                    Conversions.isAscii(terms.get(0)) || terms.stream().skip(1).allMatch(Conversions::isAscii);
            key = term -> collation.key(Conversions.text(term).sql(), ascii) + (ordered ? " COLLATE \"C\"" : "");
            if (collation.isKnown() && !collation.name().startsWith("latin1")) {
                // The key of a plain literal is known, which keeps the SQL readable.
                Function<Term, String> computed = key;
                key = term -> term.literal() != null && term.literal().matches("([ -~]*[!-~])?")
                        ? Quoting.literal(
                                collation.isExact()
                                        ? term.literal()
                                        : term.literal().toLowerCase(Locale.ROOT))
                        : computed.apply(term);
            }
        }
        return terms.stream().map(key).toList();
    }
}
