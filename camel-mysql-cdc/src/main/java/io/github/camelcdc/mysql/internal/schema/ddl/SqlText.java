package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.Names;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes tokens as SQL that a server reads in its default sql_mode, whatever mode they were read in. */
public final class SqlText {
    private static final int MOST_DEPTH = 1000;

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

    /** An expression as the catalogue prints it, without the second layer of escapes that some servers add. */
    public static String fromCatalogue(String printed, Dialect dialect) {
        return dialect.escapesExpressionsTwice() ? printed.replaceAll("\\\\(.)", "$1") : printed;
    }

    /**
     * The expression after some columns have been renamed.
     *
     * @param newNames gives the new name of a column, and any other word as it is
     */
    public static String renameColumns(String sql, UnaryOperator<String> newNames, Dialect dialect) {
        List<Token> tokens = tokens(sql, dialect);
        String renamed = write(tokens, newNames, 0);
        return renamed.equals(of(tokens)) ? sql : renamed;
    }

    static List<Token> tokens(String sql, Dialect dialect) {
        return new Tokens(new Lexer(sql, new SqlMode(0), dialect)).rest();
    }

    static String of(List<Token> tokens) {
        return write(tokens, UnaryOperator.identity(), 0);
    }

    private static String write(List<Token> tokens, UnaryOperator<String> newNames, int depth) {
        if (depth > MOST_DEPTH) {
            throw new DdlException("an expression is nested too deeply");
        }
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String text = token.text();
            boolean function = i + 1 < tokens.size() && tokens.get(i + 1).isGroup();
            // The lexer takes the digits of .5 for a name, as it does any word after a dot.
            boolean fraction = i > 0 && tokens.get(i - 1).is(".") && text.matches("\\d+(?:[eE]\\d*)?");
            sql.append(i > 0 && token.spaced() ? " " : "")
                    .append(
                            switch (token.kind()) {
                                case GROUP -> '(' + write(token.children(), newNames, depth + 1) + ')';
                                case STRING -> literal(text);
                                case BYTES -> text.isEmpty() ? "x''" : "0x" + text;
                                case QUOTED_NAME -> fraction ? text : Names.quote(newNames.apply(text));
                                case WORD ->
                                    function || newNames.apply(text).equals(text)
                                            ? text
                                            : Names.quote(newNames.apply(text));
                                default -> text;
                            });
        }
        return sql.toString();
    }
}
