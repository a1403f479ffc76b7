package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a statement into tokens on demand, treating comments and quotes as the server did. It never throws. */
final class Lexer {
    private static final Pattern EXECUTABLE_COMMENT = Pattern.compile("/\\*(M?)!(\\d{5,6})?");
    private static final Pattern NUMBERED_BYTES = Pattern.compile("0x\\p{XDigit}+|0b[01]+");

    private final String sql;
    private final SqlMode mode;
    private final Dialect dialect;
    private int at;
    private boolean inExecutableComment;

    Lexer(String sql, SqlMode mode, Dialect dialect) {
        this.sql = sql;
        this.mode = mode;
        this.dialect = dialect;
    }

    /** Returns the next token. Everything between a pair of parentheses is returned as one group token. */
    Token next() {
        Deque<List<Token>> open = new ArrayDeque<>();
        Deque<Token> parentheses = new ArrayDeque<>();
        while (true) {
            int previousEnd = at;
            skipBlanks();
            boolean spaced = at > previousEnd;
            Token token = single().withSpace(spaced);
            if (token.is("(")) {
                open.push(new ArrayList<>());
                parentheses.push(token);
                continue;
            }
            if (!open.isEmpty() && (token.is(")") || token.kind() == Token.Kind.END)) {
                token = Token.group(open.pop()).withSpace(parentheses.pop().spaced());
            }
            if (open.isEmpty()) {
                return token;
            }
            open.element().add(token);
        }
    }

    private Token single() {
        char c = charAt(at);
        if (at >= sql.length() || c == ';') {
            return Token.END;
        }
        if (c == '`' || (c == '"' && mode.ansiQuotes())) {
            return new Token(Token.Kind.QUOTED_NAME, quoted(false));
        }
        if (c == '\'' || c == '"') {
            return new Token(Token.Kind.STRING, quoted(mode.backslashEscapes()));
        }
        int start = at;
        while (isWordPart(charAt(at))) {
            at++;
        }
        if (at == start) {
            return new Token(Token.Kind.SYMBOL, sql.substring(start, ++at));
        }
        Token word = Token.word(sql.substring(start, at));
        if (charAt(at) == '\'' && word.isAny("x", "b")) {
            return bytes(word.is("x"), quoted(false));
        }
        if (c == '0' && NUMBERED_BYTES.matcher(word.text()).matches()) {
            return bytes(charAt(start + 1) == 'x', word.text().substring(2));
        }
        // A word that follows a dot is a name, even if it is reserved.
        return start > 1 && charAt(start - 1) == '.' && !Character.isDigit(charAt(start - 2)) ? word.quoted() : word;
    }

    private static Token bytes(boolean hexadecimal, String digits) {
        if (hexadecimal) {
            return new Token(Token.Kind.BYTES, "0".repeat(digits.length() % 2) + digits);
        }
        String bits = "0".repeat(-digits.length() & 7) + digits;
        StringBuilder hex = new StringBuilder();
        for (int i = 0; i < bits.length(); i += 4) {
            int nibble = bits.substring(i, i + 4).chars().reduce(0, (sum, bit) -> sum * 2 + (bit & 1));
            hex.append(Character.forDigit(nibble, 16));
        }
        return new Token(Token.Kind.BYTES, hex.toString());
    }

    private String quoted(boolean escapes) {
        char quote = sql.charAt(at++);
        StringBuilder text = new StringBuilder();
        while (at < sql.length()) {
            char c = sql.charAt(at++);
            if (c == '\\' && escapes) {
                text.append(SqlText.unescape(charAt(at++)));
            } else if (c != quote) {
                text.append(c);
            } else if (charAt(at) == quote) {
                text.append(sql.charAt(at++));
            } else {
                break;
            }
        }
        return text.toString();
    }

    private void skipBlanks() {
        while (at < sql.length()) {
            char c = sql.charAt(at);
            if (c <= ' ') {
                at++;
            } else if (c == '#' || (sql.startsWith("--", at) && charAt(at + 2) <= ' ')) {
                skipPast("\n");
            } else if (sql.startsWith("/*", at)) {
                openComment();
            } else if (inExecutableComment && sql.startsWith("*/", at)) {
                inExecutableComment = false;
                at += 2;
            } else {
                return;
            }
        }
    }

    private void openComment() {
        Matcher opening = EXECUTABLE_COMMENT.matcher(sql).region(at, sql.length());
        if (opening.lookingAt()) {
            int version = opening.group(2) == null ? 0 : Integer.parseInt(opening.group(2));
            if (dialect.runsComment(version, !opening.group(1).isEmpty())) {
                inExecutableComment = true;
                at = opening.end();
                return;
            }
        }
        at += 2;
        skipPast("*/");
    }

    private void skipPast(String end) {
        int found = sql.indexOf(end, at);
        at = found < 0 ? sql.length() : found + end.length();
    }

    private char charAt(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }

    private static boolean isWordPart(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
