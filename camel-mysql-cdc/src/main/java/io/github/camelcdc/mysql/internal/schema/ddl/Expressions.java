package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Normalises the expression of a generated column, so that the text in a statement can be compared with the text in
 * information_schema. The normal form has lower-case words, no quotes around names, and parentheses around every binary
 * operation.
 */
public final class Expressions {
    /** The binary operators, from the lowest precedence to the highest. */
    private static final List<Set<String>> PRECEDENCE = List.of(
            Set.of(","),
            Set.of("OR"),
            Set.of("AND"),
            Set.of("=", "<", ">", "<=", ">=", "<>", "!=", "<=>"),
            Set.of("+", "-"),
            Set.of("*", "/", "%", "DIV", "MOD"));

    private static final Set<String> COMPOUND_SYMBOLS = Set.of("<=", ">=", "<>", "!=", "<=>", "->", "->>", "<<", ">>");
    private static final Pattern LITERAL = Pattern.compile("'(?:[^']|'')*+'");
    private static final Pattern WORD = Pattern.compile("\\b\\p{L}\\w*");
    private static final int MAX_DEPTH = 200;

    private Expressions() {}

    /** Returns the normal form of an expression that was read from information_schema. */
    public static String normalize(String printed, Dialect dialect) {
        return normalize(SqlText.tokens(SqlText.fromInformationSchema(printed, dialect), dialect));
    }

    /**
     * Whether two normal forms certainly compute different things. That is only certain if they use the same words and
     * still differ, because the server replaces some functions and operators with equivalent ones when it stores an
     * expression.
     */
    public static boolean surelyDiffer(String one, String other) {
        return words(one).equals(words(other)) && !skeleton(one).equals(skeleton(other));
    }

    /** Whether two normal forms differ at most in their parentheses and spaces. */
    public static boolean areAlike(String one, String other) {
        return skeleton(one).equals(skeleton(other));
    }

    /** Returns all names and keywords in an SQL expression. They include every column that the expression reads. */
    public static List<String> names(String sql, Dialect dialect) {
        return names(SqlText.tokens(sql, dialect));
    }

    static List<String> names(List<Token> tokens) {
        List<String> names = new ArrayList<>();
        for (Deque<Token> unread = new ArrayDeque<>(tokens); !unread.isEmpty(); ) {
            Token token = unread.pop();
            unread.addAll(token.children());
            if (token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.QUOTED_NAME) {
                names.add(token.text());
            }
        }
        return names;
    }

    static String normalize(List<Token> tokens) {
        return render(tokens, 0);
    }

    private static Set<String> words(String expression) {
        return WORD.matcher(LITERAL.matcher(expression).replaceAll(""))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }

    private static String skeleton(String expression) {
        return expression.replace("!=", "<>").replaceAll("[() ]", "");
    }

    private static String render(List<Token> written, int depth) {
        List<Token> tokens = simplified(written);
        if (depth > MAX_DEPTH) {
            return SqlText.of(tokens).replace("`", "");
        }
        if (tokens.size() == 1 && tokens.get(0).isGroup()) {
            return render(tokens.get(0).children(), depth + 1);
        }
        for (Set<String> operators : PRECEDENCE) {
            for (int i = tokens.size() - 2; i > 0; i--) {
                String operator = tokens.get(i).keyword();
                if (operators.contains(operator) && tokens.get(i - 1).kind() != Token.Kind.SYMBOL) {
                    String operation = render(tokens.subList(0, i), depth + 1)
                            + ' '
                            + operator.toLowerCase(Locale.ROOT)
                            + ' '
                            + render(tokens.subList(i + 1, tokens.size()), depth + 1);
                    return operator.equals(",") ? operation : '(' + operation + ')';
                }
            }
        }
        return tokens.stream().map(token -> render(token, depth)).collect(Collectors.joining(" "));
    }

    private static String render(Token token, int depth) {
        return switch (token.kind()) {
            case GROUP -> '(' + render(token.children(), depth + 1) + ')';
            case STRING -> '\'' + token.text().replace("'", "''") + '\'';
            case BYTES -> "0x" + token.text().toLowerCase(Locale.ROOT);
            default -> token.text().toLowerCase(Locale.ROOT);
        };
    }

    /**
     * Merges the symbols of a compound operator into one token, and drops the character set prefix, such as _utf8mb4,
     * that the server puts before a string.
     */
    private static List<Token> simplified(List<Token> written) {
        List<Token> tokens = new ArrayList<>();
        for (Token token : written) {
            int last = tokens.size() - 1;
            String previous = last < 0 ? "" : tokens.get(last).keyword();
            if (token.kind() == Token.Kind.SYMBOL
                    && !previous.isEmpty()
                    && COMPOUND_SYMBOLS.contains(previous + token.text())) {
                tokens.set(last, new Token(Token.Kind.SYMBOL, previous + token.text()));
            } else if (token.kind() == Token.Kind.STRING && previous.startsWith("_")) {
                tokens.set(last, token);
            } else {
                tokens.add(token);
            }
        }
        return tokens;
    }
}
