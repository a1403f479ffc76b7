package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.CharsetClause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A server's character sets and collations.
 *
 * @param defaults by character set, its default collation
 * @param widths by character set, the most bytes of a character
 * @param utf8 the character set that a statement means by that name
 */
public record Collations(
        Map<Integer, String> byId, Map<String, String> defaults, Map<String, Integer> widths, String utf8) {
    public static final String BINARY = "binary";

    public static Collations read(Connection connection, Dialect dialect) throws SQLException {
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
        String utf8 = Sql.one(connection, "SELECT CHARSET(CONVERT('' USING utf8))", row -> row.getString(1));
        return new Collations(byId, defaults, widths, canonical(utf8));
    }

    /** The canonical name of a character set or a collation, which is the same for every server. */
    static String canonical(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equals("utf8") || lower.startsWith("utf8_") ? "utf8mb3" + lower.substring(4) : lower;
    }

    public static String charsetOf(String collation) {
        int end = collation.indexOf('_');
        return end < 0 ? collation : collation.substring(0, end);
    }

    /** The collations as they are in a session with this default_collation_for_utf8mb4. */
    public Collations withUtf8mb4Default(int id) {
        String collation = byId.get(id);
        if (collation == null || collation.equals(defaults.get("utf8mb4"))) {
            return this;
        }
        Map<String, String> changed = new HashMap<>(defaults);
        changed.put("utf8mb4", collation);
        return new Collations(byId, changed, widths, utf8);
    }

    /** The collations as they are in a session in which the name utf8 means utf8mb4, or does not. */
    public Collations withUtf8AsUtf8mb4(boolean utf8mb4) {
        return new Collations(byId, defaults, widths, utf8mb4 ? "utf8mb4" : "utf8mb3");
    }

    public static boolean holdsAllOfUnicode(String charset) {
        return List.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030").contains(charset);
    }

    public static boolean holdsBasicPlane(String charset) {
        return charset.equals("utf8mb3") || charset.equals("ucs2") || holdsAllOfUnicode(charset);
    }

    /** Whether one character set has every character of another. */
    public static boolean holds(String charset, String other) {
        return charset.equals(other)
                || holdsAllOfUnicode(charset)
                || (holdsBasicPlane(charset) && !holdsAllOfUnicode(other))
                || (other.equals("ascii") && !charset.equals("swe7"));
    }

    /**
     * The collation that a clause asks for.
     *
     * @param current what holds if the clause says nothing
     * @param inherited what CHARACTER SET DEFAULT stands for
     */
    public String resolve(CharsetClause clause, Supplier<String> current, Supplier<String> inherited) {
        String charset = clause.charset();
        String collation = clause.collation();
        boolean partial =
                collation != null && (collation.equals(CharsetClause.DEFAULT) || collation.startsWith("uca1400_"));
        if (collation != null && !partial) {
            return meaningOf(collation);
        }
        String base = charset == null
                ? current.get()
                : charset.equals(CharsetClause.DEFAULT) ? inherited.get() : defaultOf(meaningOf(charset));
        if (collation == null) {
            return base;
        }
        // MariaDB has collations that leave the character set to their context.
        return collation.equals(CharsetClause.DEFAULT) ? defaultOf(charsetOf(base)) : charsetOf(base) + '_' + collation;
    }

    public int width(@Nullable String charset) {
        return charset == null ? 1 : widths.getOrDefault(charset, 1);
    }

    private String meaningOf(String written) {
        return written.equals("utf8") || written.startsWith("utf8_") ? utf8 + written.substring(4) : written;
    }

    private String defaultOf(String charset) {
        String collation = defaults.get(charset);
        if (collation == null) {
            throw new DdlException("the server has no character set " + charset);
        }
        return collation;
    }
}
