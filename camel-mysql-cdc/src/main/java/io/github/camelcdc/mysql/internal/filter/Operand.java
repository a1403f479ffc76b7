package io.github.camelcdc.mysql.internal.filter;

import io.github.camelcdc.mysql.internal.table.Names;

/** One side of a comparison. */
sealed interface Operand permits Operand.ColumnName, Literal {
    String text();

    /** As {@link #text}, but with no character of a string that a URI, a placeholder or a file's format could change. */
    default String portableText() {
        return text();
    }

    /** Backticks are kept in the text, because the name may be a word that the server reserves. */
    record ColumnName(String name, boolean quoted) implements Operand {
        @Override
        public String text() {
            return quoted ? Names.quote(name) : name;
        }
    }
}
