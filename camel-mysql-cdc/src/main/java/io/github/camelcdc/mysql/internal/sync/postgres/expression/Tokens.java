package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over the tokens of an expression as information_schema prints it. A token keeps its quotes. */
final class Tokens {
    private static final Pattern TOKEN =
            Pattern.compile("(?s)\\s*+(`(?:[^`]++|``)*+`|[xXbB]?'(?:[^'\\\\]++|\\\\.|'')*+'|0x\\p{XDigit}++"
                    + "|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?|\\w++|<=>|<>|[<>!]=|<<|>>|\\|\\||->>?|\\S)");

    private final List<String> tokens;
    private int at;

    Tokens(String sql) {
        this.tokens = TOKEN.matcher(sql).results().map(token -> token.group(1)).toList();
    }

    /** The next token in lower case, or an empty text at the end. */
    String peek() {
        return at < tokens.size() ? tokens.get(at).toLowerCase(Locale.ROOT) : "";
    }

    String next() {
        if (at == tokens.size()) {
            throw unexpected();
        }
        return tokens.get(at++);
    }

    String word() {
        return next().toLowerCase(Locale.ROOT);
    }

    /** Consumes the next token if it is one of these. */
    boolean accept(String... any) {
        boolean found = List.of(any).contains(peek());
        at += found ? 1 : 0;
        return found;
    }

    void expect(String token) {
        if (!accept(token)) {
            throw unexpected();
        }
    }

    UntranslatableException unexpected() {
        return new UntranslatableException(
                at < tokens.size() ? "the syntax at " + tokens.get(at) : "an incomplete text");
    }

    /** The value of a token in single quotes. */
    static String unquote(String token) {
        return Pattern.compile("(?s)''|\\\\(.)")
                .matcher(token.substring(1, token.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? "'"
                                : SqlText.unescape(escape.group(1).codePointAt(0))));
    }
}
