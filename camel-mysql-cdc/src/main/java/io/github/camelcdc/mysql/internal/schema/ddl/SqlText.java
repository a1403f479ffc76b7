package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.ListIterator;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes tokens back as SQL that is valid in the default sql_mode, whatever sql_mode they were parsed in. */
public final class SqlText {
    private static final Pattern UTF8_BYTES =
            Pattern.compile("[\\xC2-\\xDF][\\x80-\\xBF]|[\\xE0-\\xEF][\\x80-\\xBF]{2}|[\\xF0-\\xF4][\\x80-\\xBF]{3}");

    /** A quoted name, or a string with its character set prefix. */
    private static final Pattern QUOTED = Pattern.compile("(?s)`[^`]*+`|(_[a-z0-9]++)?'((?:[^'\\\\]++|\\\\.)*+)'");

    /** A group that is being written: its tokens, and an iterator at the next one to write. */
    private record OpenGroup(List<Token> tokens, ListIterator<Token> rest) {
        OpenGroup(List<Token> tokens) {
            this(tokens, tokens.listIterator());
        }
    }

    private SqlText() {}

    /** Returns a text as a quoted string, escaped as information_schema escapes an ENUM label. Checkpoints store row filters with such strings, so the escapes must never change. */
    public static String literal(String text) {
        return '\''
                + text.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\0", "\\0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '\'';
    }

    /** What a character stands for after a backslash in a string. */
    public static String unescape(int escaped) {
        return switch (escaped) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + (char) escaped;
            default -> Character.toString(escaped);
        };
    }

    /** Fixes an expression that was read from information_schema. MySQL 8 garbles it: it adds a second layer of escapes,
     * and shows each byte of a non-ASCII character as a separate character.
     */
    public static String fromInformationSchema(String printed, Dialect dialect) {
        if (!dialect.escapesExpressionsTwice()) {
            return printed;
        }
        String sql = QUOTED.matcher(printed.replaceAll("\\\\(.)", "$1"))
                .replaceAll(quoted -> Matcher.quoteReplacement(withExactBytes(quoted, dialect)));
        return UTF8_BYTES
                .matcher(sql)
                .replaceAll(bytes ->
                        new String(bytes.group().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8));
    }

    /** Statements are sent in UTF-8, so a string in another character set is written in hex unless it is ASCII. */
    private static String withExactBytes(MatchResult quoted, Dialect dialect) {
        String prefix = quoted.group(1);
        if (prefix == null
                || prefix.startsWith("_utf8")
                || quoted.group(2).chars().allMatch(c -> c < 0x80)) {
            return quoted.group();
        }
        String bytes = tokens('\'' + quoted.group(2) + '\'', dialect).get(0).text();
        return prefix + " 0x" + HexFormat.of().formatHex(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }

    /**
     * Returns an expression with its columns renamed.
     *
     * @param newNames returns the new name of a renamed column, and any other word unchanged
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

    /**
     * Writes tokens as SQL. It uses its own stack and not recursion, because MySQL prints a sum of a thousand terms
     * with a thousand nested parentheses.
     */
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
        // The lexer takes any word after a dot for a name, even the digits of ".5". Those must not be quoted.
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
