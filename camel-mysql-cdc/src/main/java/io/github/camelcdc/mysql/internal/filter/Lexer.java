package io.github.camelcdc.mysql.internal.filter;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits the text of {@code rowFilters} into entries, table lists and tokens. Strings are read as the server reads them
 * with an empty sql_mode.
 */
final class Lexer {
    static final Token END = new Token.Symbol(";");

    private static final String ALLOWED =
            "Write entries such as shop.orders WHERE tenant_id = 7, with semicolons between"
                    + " them. A condition may compare columns and literals with =, <>, !=, <, <=, >, >=, <=>, IN, BETWEEN and IS"
                    + " NULL, and combine those with AND, OR, NOT and parentheses";
    private static final int LONGEST_EXCERPT = 120;

    /** Includes no-break spaces, and invisible characters such as a byte order mark. */
    private static final String BLANK = "\\s\\p{Z}\\p{Cf}";

    private static final String LETTER = "[\\w$[^\\x00-\\x7F" + BLANK + "\\p{Pi}\\p{Pf}\\p{Sm}\\p{Pd}]]";
    private static final Pattern BLANKS = Pattern.compile("[" + BLANK + "]+");
    private static final Pattern SEPARATORS = Pattern.compile("[;" + BLANK + "]+");
    private static final Pattern WHERE = Pattern.compile("(?i)(?<![^`*" + BLANK + "])WHERE(?!" + LETTER + "|\\.\\D)");
    private static final Pattern WORD = Pattern.compile(LETTER + "+");
    private static final Pattern NUMBER =
            Pattern.compile("(?>(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?)(?!" + LETTER + ")");
    private static final Pattern HEX = Pattern.compile("0x(\\p{XDigit}+)(?!" + LETTER + ")");
    private static final Pattern HEX_STRING = Pattern.compile("[xX]'(\\p{XDigit}*)'");
    private static final Pattern HEX_TEXT = Pattern.compile("(?i)_utf8mb4\\s+x'((?:\\p{XDigit}{2})*+)'");
    private static final Pattern BITS = Pattern.compile("0b([01]+)(?!" + LETTER + ")|[bB]'([01]+)'");
    private static final Pattern SYMBOL = Pattern.compile("(?s)<=>|<>|<=|>=|!=|<<|>>|&&|\\|\\||->>?|--|/\\*|:=|==|.");

    private final String text;
    private final String subject;
    private int entryStart;
    private int at;

    /** Starts at the beginning of a text. {@code subject} names where the text comes from, for error messages. */
    Lexer(String text, String subject) {
        this.text = text;
        this.subject = subject;
    }

    /** Moves to the next entry. Returns false if there is none. */
    boolean startEntry() {
        take(SEPARATORS);
        entryStart = at;
        return at < text.length();
    }

    /**
     * Reads an entry's tables, which is the text before WHERE. Afterwards, the next token is the first of the
     * condition.
     */
    String readTables() {
        String tables = readUpToWhere();
        if (tables == null) {
            throw refuse("has no WHERE");
        }
        return tables;
    }

    /** The current entry, as far as it has been read. */
    String entry() {
        return text.substring(entryStart, at);
    }

    /** Like {@link #readTables}, but returns null if the entry ends without a WHERE. */
    @Nullable
    String readUpToWhere() {
        while (at < text.length() && text.charAt(at) != ';') {
            int end = at;
            if (take(WHERE) != null) {
                return text.substring(entryStart, end);
            }
            if (text.charAt(at) == '`') {
                readQuoted();
            } else {
                at++;
            }
        }
        return null;
    }

    /** The next token, which is {@link #END} at a semicolon and at the end of the text. */
    Token next() {
        take(BLANKS);
        if (at == text.length()) {
            return END;
        }
        char first = text.charAt(at);
        if (first == '`') {
            return new Token.Value(new Operand.ColumnName(readQuoted(), true));
        }
        Literal literal = first == '\'' || first == '"' ? new Literal(Literal.Kind.STRING, readQuoted()) : readDigits();
        if (literal != null) {
            return new Token.Value(literal);
        }
        Matcher word = take(WORD);
        return word != null
                ? new Token.Word(word.group())
                : new Token.Symbol(requireNonNull(take(SYMBOL)).group());
    }

    /**
     * Returns the exception for a mistake in the current entry. {@code fault} continues the sentence "The entry ... in
     * rowFilters".
     */
    CaptureException refuse(String fault) {
        int semicolon = text.indexOf(';', Math.max(entryStart, at - 1));
        String entry = text.substring(entryStart, semicolon < 0 ? text.length() : semicolon)
                .strip();
        String excerpt = entry.length() > LONGEST_EXCERPT ? entry.substring(0, LONGEST_EXCERPT) + "..." : entry;
        return new CaptureException("The entry \"" + excerpt + "\" in " + subject + ' ' + fault + ". " + ALLOWED);
    }

    private @Nullable Literal readDigits() {
        Matcher found = take(HEX);
        if (found != null) {
            return new Literal(Literal.Kind.HEX, found.group(1).toUpperCase(Locale.ROOT));
        }
        found = take(HEX_STRING);
        if (found != null) {
            if (found.group(1).length() % 2 != 0) {
                throw refuse("has an odd number of digits in " + found.group());
            }
            return new Literal(Literal.Kind.HEX_STRING, found.group(1).toUpperCase(Locale.ROOT));
        }
        found = take(HEX_TEXT);
        if (found != null) {
            return new Literal(Literal.Kind.STRING, decodeUtf8(found.group(1)));
        }
        found = take(BITS);
        if (found != null) {
            return new Literal(Literal.Kind.BITS, found.group(found.group(1) != null ? 1 : 2));
        }
        found = take(NUMBER);
        return found == null
                ? null
                : new Literal(
                        found.group(2) == null ? Literal.Kind.EXACT : Literal.Kind.APPROXIMATE,
                        found.group().toLowerCase(Locale.ROOT));
    }

    private String decodeUtf8(String hex) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(HexFormat.of().parseHex(hex)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw refuse("has bytes after _utf8mb4 that are not UTF-8");
        }
    }

    private String readQuoted() {
        char quote = text.charAt(at++);
        StringBuilder value = new StringBuilder();
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next == '\\' && quote != '`' && at < text.length()) {
                value.append(SqlText.unescape(text.charAt(at++)));
            } else if (next != quote) {
                value.append(next);
            } else if (at < text.length() && text.charAt(at) == quote) {
                value.append(text.charAt(at++));
            } else {
                return value.toString();
            }
        }
        throw refuse("has a " + (quote == '`' ? "backtick" : "quote") + " that is never closed");
    }

    /** If the pattern matches at the current position, moves past it and returns the match. Otherwise returns null. */
    private @Nullable Matcher take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length()).useTransparentBounds(true);
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }
}
