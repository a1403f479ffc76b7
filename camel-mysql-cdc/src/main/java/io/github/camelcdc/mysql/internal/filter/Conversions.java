package io.github.camelcdc.mysql.internal.filter;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Asks a source how it converts literals to a character set or a type. The answers are cached and shared by all tables
 * of that source, so each question is asked once. Thread-safe.
 */
final class Conversions {

    /** The values must not refer to their source, or the weak map could never drop an entry. */
    private static final Map<Source, Conversions> BY_SOURCE = Collections.synchronizedMap(new WeakHashMap<>());

    private final Map<Question, Optional<String>> answers = new ConcurrentHashMap<>();

    private record Question(String sql, String value) {}

    private Conversions() {}

    static Conversions of(Source source) {
        return BY_SOURCE.computeIfAbsent(source, first -> new Conversions());
    }

    /**
     * Returns the text in the form that it has in a key, which for a character set that is not Unicode is one char for
     * each stored byte. Returns null if the character set lacks one of the characters.
     */
    @Nullable
    String storedText(Source source, String charset, String text) {
        if (Charsets.isUnicode(charset)) {
            int highest = Collations.holdsAllOfUnicode(charset) ? Character.MAX_CODE_POINT : Character.MAX_VALUE;
            return text.codePoints().allMatch(code -> code <= highest) ? text : null;
        }
        String stored = "CONVERT(t USING " + Names.quote(charset) + ')';
        String hex =
                ask(source, "IF(HEX(CONVERT(" + stored + " USING utf8mb4)) = HEX(t), HEX(" + stored + "), NULL)", text);
        return hex == null ? null : new String(HexFormat.of().parseHex(hex), StandardCharsets.ISO_8859_1);
    }

    /** The reverse of {@link #storedText}. Bytes that are not a valid character become question marks. */
    String unicodeText(Source source, String charset, String stored) {
        if (Charsets.isUnicode(charset)) {
            return stored;
        }
        String hex = HexFormat.of().formatHex(stored.getBytes(StandardCharsets.ISO_8859_1));
        String text = ask(source, "CONVERT(CONVERT(UNHEX(t) USING " + Names.quote(charset) + ") USING utf8mb4)", hex);
        return text == null ? "?" : text;
    }

    /**
     * Casts a text to a type and returns it as the server then prints it, or returns null if it is not a valid value of
     * that type.
     */
    @Nullable
    String printed(Source source, ColumnType type, String text) {
        return ask(source, "CAST(CAST(t AS " + type.name() + ") AS CHAR)", text);
    }

    /** Has the server evaluate an SQL expression in which {@code t} stands for the value, and caches the result. */
    private @Nullable String ask(Source source, String expression, String value) {
        Question question =
                new Question("SELECT " + expression + " FROM (SELECT CONVERT(? USING utf8mb4) t) literal", value);
        Optional<String> answer = answers.get(question);
        if (answer == null) {
            answer = source.query(connection ->
                    Sql.one(connection, question.sql, row -> Optional.ofNullable(row.getString(1)), question.value));
            answers.put(question, answer);
        }
        return answer.orElse(null);
    }
}
