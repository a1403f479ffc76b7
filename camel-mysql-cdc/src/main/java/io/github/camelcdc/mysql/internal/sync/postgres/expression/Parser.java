package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import io.github.camelcdc.mysql.internal.table.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads one expression by MySQL's precedence of operators, and translates each part as soon as it is complete. */
final class Parser {
    private static final int MOST_NESTED = 100;

    /** Some translations repeat an operand, so nesting them multiplies the length. */
    private static final int LONGEST_SQL = 200_000;

    private static final Set<String> COMPARISONS = Set.of("=", "<>", "!=", "<", "<=", ">", ">=", "<=>");

    private final Tokens tokens;
    private final Function<String, Term> columns;
    private final SourceBehavior source;
    private int depth;

    private Parser(String sql, Function<String, Term> columns, SourceBehavior source) {
        this.tokens = new Tokens(sql);
        this.columns = columns;
        this.source = source;
    }

    static Term parse(String sql, Function<String, Term> columns, SourceBehavior source) {
        Parser parser = new Parser(sql, columns, source);
        Term term = parser.expression();
        parser.tokens.expect("");
        return term;
    }

    private Term expression() {
        if (++depth > MOST_NESTED) {
            throw new UntranslatableException("more than " + MOST_NESTED + " levels of parentheses");
        }
        Term term = exclusiveOr();
        while (tokens.accept("or")) {
            term = Comparisons.or(term, exclusiveOr());
        }
        if (term.sql().length() > LONGEST_SQL) {
            throw new UntranslatableException("too many nested functions");
        }
        depth--;
        return term;
    }

    private Term exclusiveOr() {
        Term term = conjunction();
        while (tokens.accept("xor")) {
            term = Term.condition(Conversions.truth(term) + " <> " + Conversions.truth(conjunction()));
        }
        return term;
    }

    private Term conjunction() {
        Term term = negation();
        while (tokens.accept("and")) {
            term = Comparisons.and(term, negation());
        }
        return term;
    }

    private Term negation() {
        if (tokens.accept("not")) {
            return Comparisons.not(negation());
        }
        Term term = predicate();
        while (true) {
            if (tokens.accept("is")) {
                term = is(term);
            } else if (COMPARISONS.contains(tokens.peek())) {
                term = Comparisons.compare(tokens.next().replace("!=", "<>"), term, predicate(), source);
            } else {
                return term;
            }
        }
    }

    private Term is(Term term) {
        boolean negated = tokens.accept("not");
        Term test;
        if (tokens.accept("null", "unknown")) {
            test = Functions.isNull(term);
        } else if (tokens.peek().matches("true|false")) {
            test = Term.condition(Conversions.truth(term) + " IS " + tokens.word());
        } else {
            throw tokens.unexpected();
        }
        return negated ? Comparisons.not(test) : test;
    }

    private Term predicate() {
        Term term = sum();
        boolean negated = tokens.accept("not");
        if (tokens.accept("in")) {
            tokens.expect("(");
            term = Comparisons.in(
                    Stream.concat(Stream.of(term), arguments().stream()).toList());
        } else if (tokens.accept("between")) {
            Term least = sum();
            tokens.expect("and");
            term = Comparisons.between(term, least, predicate());
        } else if (tokens.accept("like")) {
            term = Comparisons.like(term, sum());
        } else if (tokens.accept("regexp", "rlike")) {
            term = Comparisons.regexp(term, sum());
        } else if (negated) {
            throw tokens.unexpected();
        }
        return negated ? Comparisons.not(term) : term;
    }

    private Term sum() {
        Term term = product();
        while (tokens.peek().matches("[-+]")) {
            String sign = tokens.next();
            term = tokens.accept("interval")
                    ? DateFunctions.add(term, sign, expression(), tokens.word())
                    : Arithmetic.apply(sign, term, product(), source);
        }
        return term;
    }

    private Term product() {
        Term term = unary();
        while (tokens.peek().matches("[*/%]|div|mod")) {
            term = Arithmetic.apply(tokens.next().toUpperCase(Locale.ROOT).replace("MOD", "%"), term, unary(), source);
        }
        return term;
    }

    private Term unary() {
        if (tokens.accept("-")) {
            return Arithmetic.negate(unary());
        } else if (tokens.accept("!")) {
            return Comparisons.not(unary());
        }
        Term term = primary();
        return tokens.accept("collate")
                ? Term.text(
                        Conversions.text(term).sql(),
                        new TextCollation(tokens.word().replace("utf8_", "utf8mb3_"), false))
                : term;
    }

    private Term primary() {
        String token = tokens.next();
        String word = token.toLowerCase(Locale.ROOT);
        if (word.equals("(")) {
            return closed(expression());
        } else if (token.length() > 1 && token.startsWith("`")) {
            return columns.apply(Names.unquote(token));
        } else if (token.length() > 1 && token.startsWith("'")) {
            return string(token);
        } else if (word.matches("0x(\\p{XDigit}{2})+|x'(\\p{XDigit}{2})*'")) {
            return Term.of("decode('" + word.substring(2).replace("'", "") + "', 'hex')", Kind.BYTES);
        } else if (word.matches("\\.?\\d[\\d.e+-]*")) {
            return Term.numberLiteral(token);
        } else if (tokens.peek().matches("(?s)'.*'")) {
            return prefixed(word, string(tokens.next()));
        }
        return switch (word) {
            case "null" -> Term.NULL;
            case "true", "false" -> Term.of(word, Kind.BOOLEAN);
            case "case" -> cases();
            default -> {
                if (tokens.accept("(")) {
                    yield call(word);
                } else if (word.matches("current_(timestamp|date|time)")) {
                    yield Functions.call(word, List.of(), source);
                }
                throw new UntranslatableException("the syntax at " + token);
            }
        };
    }

    private static Term string(String token) {
        return Term.textLiteral(Tokens.unquote(token));
    }

    private static Term prefixed(String prefix, Term text) {
        if (prefix.equals("date") || prefix.equals("timestamp")) {
            return Conversions.date(text);
        } else if (prefix.equals("time")) {
            return Conversions.time(text);
        } else if (prefix.startsWith("_utf8")
                || (prefix.matches("_(latin|ascii|cp|gb).*") && Conversions.isAscii(text))) {
            return text;
        }
        throw new UntranslatableException("a literal with the prefix " + prefix);
    }

    private Term cases() {
        Term subject = tokens.peek().equals("when") ? null : expression();
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        while (tokens.accept("when")) {
            conditions.add(subject == null ? expression() : Comparisons.in(List.of(subject, expression())));
            tokens.expect("then");
            results.add(expression());
        }
        results.add(tokens.accept("else") ? expression() : Term.NULL);
        tokens.expect("end");
        return Functions.choose(conditions, results);
    }

    /** Reads what follows the opening parenthesis. */
    private Term call(String name) {
        return switch (name) {
            case "cast" -> closed(cast(expression()));
            case "convert" -> {
                Term text = Conversions.text(expression());
                tokens.expect("using");
                tokens.expect("utf8mb4");
                yield closed(text.collation() == null ? text : Term.text(text.sql(), TextCollation.UNKNOWN));
            }
            case "trim" -> {
                String side = tokens.peek().matches("leading|trailing|both") ? tokens.word() : "both";
                Term first = expression();
                yield closed(
                        tokens.accept("from")
                                ? TextFunctions.trim(side, first, expression())
                                : TextFunctions.trim(side, Term.textLiteral(" "), first));
            }
            case "extract" -> {
                String unit = tokens.word();
                tokens.expect("from");
                yield closed(DateFunctions.extract(unit, expression()));
            }
            case "timestampdiff" -> {
                String unit = tokens.word();
                tokens.expect(",");
                Term from = expression();
                tokens.expect(",");
                yield closed(DateFunctions.difference(unit, from, expression()));
            }
            default -> Functions.call(name, tokens.accept(")") ? List.of() : arguments(), source);
        };
    }

    private Term cast(Term term) {
        tokens.expect("as");
        String type = tokens.word();
        List<Integer> sizes =
                tokens.accept("(") ? arguments().stream().map(Term::integer).toList() : List.of();
        if (tokens.accept("charset")
                && !tokens.accept("utf8mb4", "utf8mb3", "utf8")
                && term.kind().isText()) {
            throw new UntranslatableException("a cast to the character set " + tokens.word());
        } else if (tokens.peek().matches("latin1|ascii")) {
            tokens.next();
        }
        return Functions.cast(term, type, sizes, source);
    }

    private List<Term> arguments() {
        List<Term> terms = new ArrayList<>();
        do {
            terms.add(expression());
        } while (tokens.accept(","));
        tokens.expect(")");
        return terms;
    }

    private Term closed(Term term) {
        tokens.expect(")");
        return term;
    }
}
