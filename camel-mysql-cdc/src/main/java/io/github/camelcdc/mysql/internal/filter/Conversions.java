package io.github.camelcdc.mysql.internal.filter;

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
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one source makes of literals. All its tables share the answers, so each is asked for once. Thread-safe. */
final class Conversions {
    private static final Set<String> WITH_ALL_CHARACTERS = Set.of("utf8mb4", "utf16", "utf16le", "utf32");

    /** No value refers to its source, so both can be collected. */
    private static final Map<Source, Conversions> BY_SOURCE = Collections.synchronizedMap(new WeakHashMap<>());

    private final Map<Question, Optional<String>> answers = new ConcurrentHashMap<>();

    private record Question(String sql, String value) {}

    private Conversions() {}

    static Conversions of(Source source) {
        return BY_SOURCE.computeIfAbsent(source, first -> new Conversions());
    }

    /**
     * The text as the part of a key in this character set, which outside Unicode has one char for each stored byte. Null
     * if the set lacks one of the characters.
     */
    @Nullable
    String storedText(Source source, String charset, String text) {
        if (Charsets.isUnicode(charset)) {
            int highest = WITH_ALL_CHARACTERS.contains(charset) ? Character.MAX_CODE_POINT : Character.MAX_VALUE;
            return text.codePoints().allMatch(code -> code <= highest) ? text : null;
        }
        String stored = "CONVERT(t USING " + Names.quote(charset) + ')';
        String hex =
                ask(source, "IF(HEX(CONVERT(" + stored + " USING utf8mb4)) = HEX(t), HEX(" + stored + "), NULL)", text);
        return hex == null ? null : new String(HexFormat.of().parseHex(hex), StandardCharsets.ISO_8859_1);
    }

    /** The reverse of {@link #storedText}. Bytes that are no character of the set become question marks. */
    String unicodeText(Source source, String charset, String stored) {
        if (Charsets.isUnicode(charset)) {
            return stored;
        }
        String hex = HexFormat.of().formatHex(stored.getBytes(StandardCharsets.ISO_8859_1));
        String text = ask(source, "CONVERT(CONVERT(UNHEX(t) USING " + Names.quote(charset) + ") USING utf8mb4)", hex);
        return text == null ? "?" : text;
    }

    /** The text as the server prints it once it is a value of the type, or null if it is no such value. */
    @Nullable
    String printed(Source source, ColumnType type, String text) {
        return ask(source, "CAST(CAST(t AS " + type.name() + ") AS CHAR)", text);
    }

    /** The result of an expression in which {@code t} is the value. */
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
