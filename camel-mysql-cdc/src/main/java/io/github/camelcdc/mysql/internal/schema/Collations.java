package io.github.camelcdc.mysql.internal.schema;

import java.util.Locale;

/** The names of character sets and collations. */
final class Collations {
    private Collations() {}

    /** The one spelling of a character set or a collation, whatever the server's. */
    static String canonical(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equals("utf8") || lower.startsWith("utf8_") ? "utf8mb3" + lower.substring(4) : lower;
    }

    static String charsetOf(String collation) {
        int end = collation.indexOf('_');
        return end < 0 ? collation : collation.substring(0, end);
    }
}
