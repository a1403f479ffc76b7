package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.ListIterator;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Writes tokens as SQL that a server reads in its default sql_mode, whatever mode they were read in. */
public final class SqlText {
    private static final Pattern UTF8_BYTES =
            Pattern.compile("[\\xC2-\\xDF][\\x80-\\xBF]|[\\xE0-\\xEF][\\x80-\\xBF]{2}|[\\xF0-\\xF4][\\x80-\\xBF]{3}");

    /** The tokens of a group, and the place of the next one to write. */
    private record OpenGroup(List<Token> tokens, ListIterator<Token> rest) {
        OpenGroup(List<Token> tokens) {
            this(tokens, tokens.listIterator());
        }
    }

    private SqlText() {}

    /** A text in quotes, escaped as the catalogue escapes a label. */
    public static String literal(String text) {
        return '\''
                + text.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\0", "\\0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '\'';
    }

    /**
     * An expression as the catalogue prints it, mended where a server garbles it. MySQL 8 adds a second layer of escapes,
     * and prints each byte of a character beyond ASCII as a character of its own.
     */
    public static String fromCatalogue(String printed, Dialect dialect) {
        if (!dialect.escapesExpressionsTwice()) {
            return printed;
        }
        return UTF8_BYTES
                .matcher(printed.replaceAll("\\\\(.)", "$1"))
                .replaceAll(bytes ->
                        new String(bytes.group().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8));
    }

    /**
     * The expression after some columns have been renamed.
     *
     * @param newNames gives the new name of a column, and any other word as it is
     */
    public static String renameColumns(String sql, UnaryOperator<String> newNames, Dialect dialect) {
        List<Token> tokens = tokens(sql, dialect);
        String renamed = write(tokens, newNames);
        return renamed.equals(of(tokens)) ? sql : renamed;
    }

    static List<Token> tokens(String sql, Dialect dialect) {
        return new Tokens(new Lexer(sql, new SqlMode(0), dialect)).rest();
    }

    static String of(List<Token> tokens) {
        return write(tokens, UnaryOperator.identity());
    }

    /** It does not recurse, because MySQL prints a sum of a thousand terms in as many parentheses. */
    private static String write(List<Token> tokens, UnaryOperator<String> newNames) {
        StringBuilder sql = new StringBuilder();
        Deque<OpenGroup> open = new ArrayDeque<>(List.of(new OpenGroup(tokens)));
        while (!open.isEmpty()) {
            OpenGroup group = open.element();
            if (!group.rest().hasNext()) {
                open.pop();
                sql.append(open.isEmpty() ? "" : ")");
                continue;
            }
            int place = group.rest().nextIndex();
            Token token = group.rest().next();
            sql.append(place > 0 && token.spaced() ? " " : "").append(spelling(group.tokens(), place, newNames));
            if (token.isGroup()) {
                open.push(new OpenGroup(token.children()));
            }
        }
        return sql.toString();
    }

    /** The text of one token. For a group, that is its opening parenthesis. */
    private static String spelling(List<Token> tokens, int place, UnaryOperator<String> newNames) {
        Token token = tokens.get(place);
        String text = token.text();
        boolean function = place + 1 < tokens.size() && tokens.get(place + 1).isGroup();
        // The lexer takes the digits of .5 for a name, as it does any word after a dot.
        boolean fraction = place > 0 && tokens.get(place - 1).is(".") && text.matches("\\d+(?:[eE]\\d*)?");
        return switch (token.kind()) {
            case STRING -> literal(text);
            case BYTES -> text.isEmpty() ? "x''" : "0x" + text;
            case QUOTED_NAME -> fraction ? text : Names.quote(newNames.apply(text));
            case WORD -> function || newNames.apply(text).equals(text) ? text : Names.quote(newNames.apply(text));
            default -> text;
        };
    }
}
