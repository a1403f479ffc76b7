package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.CharsetClause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A server's character sets and collations.
 *
 * @param defaults by character set, its default collation
 * @param widths by character set, the most bytes of a character
 */
record Collations(Map<Integer, String> byId, Map<String, String> defaults, Map<String, Integer> widths) {
    static final String BINARY = "binary";

    static Collations read(Connection connection, Dialect dialect) throws SQLException {
        Map<Integer, String> byId = new HashMap<>();
        Map<String, String> defaults = new HashMap<>();
        Map<String, Integer> widths = new HashMap<>();
        Sql.list(connection, dialect.collationNamesQuery(), row -> Map.entry(row.getInt(1), row.getString(2)))
                .forEach(entry -> byId.put(entry.getKey(), canonical(entry.getValue())));
        String sql = "SELECT DEFAULT_COLLATE_NAME, MAXLEN FROM information_schema.CHARACTER_SETS";
        for (var entry : Sql.list(connection, sql, row -> Map.entry(canonical(row.getString(1)), row.getInt(2)))) {
            defaults.put(charsetOf(entry.getKey()), entry.getKey());
            widths.put(charsetOf(entry.getKey()), entry.getValue());
        }
        return new Collations(byId, defaults, widths);
    }

    /** The one spelling of a character set or a collation, whatever the server's. */
    static String canonical(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equals("utf8") || lower.startsWith("utf8_") ? "utf8mb3" + lower.substring(4) : lower;
    }

    static String charsetOf(String collation) {
        int end = collation.indexOf('_');
        return end < 0 ? collation : collation.substring(0, end);
    }

    /** As they are in a session with this default_collation_for_utf8mb4. */
    Collations withUtf8mb4Default(int id) {
        String collation = byId.get(id);
        if (collation == null || collation.equals(defaults.get("utf8mb4"))) {
            return this;
        }
        Map<String, String> changed = new HashMap<>(defaults);
        changed.put("utf8mb4", collation);
        return new Collations(byId, changed, widths);
    }

    /**
     * The collation that a clause asks for.
     *
     * @param current what holds if the clause says nothing
     * @param inherited what CHARACTER SET DEFAULT stands for
     */
    String resolve(CharsetClause clause, Supplier<String> current, Supplier<String> inherited) {
        String charset = clause.charset();
        String collation = clause.collation();
        boolean partial =
                collation != null && (collation.equals(CharsetClause.DEFAULT) || collation.startsWith("uca1400_"));
        if (collation != null && !partial) {
            return canonical(collation);
        }
        String base = charset == null
                ? current.get()
                : charset.equals(CharsetClause.DEFAULT) ? inherited.get() : defaultOf(canonical(charset));
        if (collation == null) {
            return base;
        }
        // MariaDB has collations that leave the character set to their context.
        return collation.equals(CharsetClause.DEFAULT) ? defaultOf(charsetOf(base)) : charsetOf(base) + '_' + collation;
    }

    int width(@Nullable String charset) {
        return charset == null ? 1 : widths.getOrDefault(charset, 1);
    }

    private String defaultOf(String charset) {
        String collation = defaults.get(charset);
        if (collation == null) {
            throw new DdlException("the server has no character set " + charset);
        }
        return collation;
    }
}
