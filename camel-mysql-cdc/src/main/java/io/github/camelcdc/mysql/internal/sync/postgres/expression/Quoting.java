package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import io.github.camelcdc.mysql.internal.table.TableId;

/** Quotes identifiers and string literals for PostgreSQL. */
public final class Quoting {
    private Quoting() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String table(TableId table) {
        return name(table.database()) + '.' + name(table.table());
    }

    /**
     * A literal without backslash escapes, for SQL that only our own sessions parse. They have {@code standard_conforming_strings} on.
     * A layout's defaults need this form, because they are compared with those that the server prints.
     */
    public static String plainLiteral(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }

    /** A literal that means the same whatever {@code standard_conforming_strings} is. The application's sessions parse trigger bodies. */
    public static String literal(String text) {
        String escaped = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
        return (escaped.equals(text) ? "'" : "E'") + escaped.replace("'", "''") + '\'';
    }
}
