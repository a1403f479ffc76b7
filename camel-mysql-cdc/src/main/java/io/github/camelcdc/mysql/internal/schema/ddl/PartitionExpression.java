package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What a table is partitioned by, in a form that does not depend on how a server prints it.
 *
 * @param shape in upper case, without spaces and with a question mark for each column, as in {@code TO_DAYS(?)}
 * @param columns the name for each question mark, in lower case
 */
public record PartitionExpression(String shape, List<String> columns) {
    public static PartitionExpression parse(String sql, Dialect dialect) {
        List<Token> tokens = SqlText.tokens(sql, dialect);
        while (tokens.size() == 1 && tokens.get(0).isGroup()) {
            tokens = tokens.get(0).children();
        }
        List<String> columns = new ArrayList<>();
        return new PartitionExpression(shapeOf(tokens, columns), List.copyOf(columns));
    }

    /** Whether it is one or more plain columns. */
    public boolean isColumns() {
        return shape.matches("[?,]+");
    }

    private static String shapeOf(List<Token> tokens, List<String> columns) {
        StringBuilder shape = new StringBuilder();
        for (Tokens in = new Tokens(tokens); in.hasMore(); ) {
            Token token = in.next();
            boolean isFunction = in.peek().isGroup();
            if (token.isGroup()) {
                shape.append('(').append(shapeOf(token.children(), columns)).append(')');
            } else if (token.is("MOD") && !isFunction) {
                shape.append('%');
            } else if (token.kind() == Token.Kind.QUOTED_NAME
                    || (token.kind() == Token.Kind.WORD
                            && !isFunction
                            && !token.keyword().matches("\\d+|DIV"))) {
                shape.append('?');
                columns.add(token.text().toLowerCase(Locale.ROOT));
            } else {
                shape.append(SqlText.of(List.of(token)).toUpperCase(Locale.ROOT));
            }
        }
        return shape.toString();
    }
}
