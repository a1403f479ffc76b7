package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of a stored object, split into tokens. A change replaces some tokens and leaves all else as it was written. */
final class ObjectText {

    private static final String COMMENT = "/\\*M?!\\d*|/\\*.*?\\*/|(?:#|--(?=\\s))[^\\n]*+";
    private static final String WORD = "[\\w$[^\\x00-\\x7F]]++";

    /**
     * @param text a name without its quotes, or anything else as it is written
     * @param name whether it is a word or a quoted name
     */
    record Token(int start, int end, String text, boolean name, boolean quoted) {

        /** Whether it is this keyword or symbol. */
        boolean is(String keyword) {
            return !quoted && text.equalsIgnoreCase(keyword);
        }
    }

    private record Replacement(int end, String text) {}

    private final String sql;
    private final List<Token> tokens = new ArrayList<>();
    private final Map<Integer, Replacement> replacements = new TreeMap<>();

    ObjectText(String sql, String sqlMode) {
        this.sql = sql;
        boolean escapes = !sqlMode.contains("NO_BACKSLASH_ESCAPES");
        boolean ansi = sqlMode.contains("ANSI_QUOTES");
        String names = quoted('`', false) + (ansi ? '|' + quoted('"', false) : "");
        String strings = quoted('\'', escapes) + '|' + quoted('"', escapes);
        Matcher next = Pattern.compile("(?s)(" + COMMENT + ")|(" + names + ")|(" + strings + ")|(" + WORD + ")|\\S")
                .matcher(sql);
        while (next.find()) {
            String text = next.group();
            if (next.group(2) != null) {
                String quote = text.substring(0, 1);
                String name = text.substring(1, text.length() - 1).replace(quote + quote, quote);
                tokens.add(new Token(next.start(), next.end(), name, true, true));
            } else if (next.group(1) == null) {
                tokens.add(new Token(next.start(), next.end(), text, next.group(4) != null, next.group(3) != null));
            }
        }
    }

    private static String quoted(char quote, boolean escapes) {
        return (escapes ? "Q(?:[^Q\\\\]++|\\\\.|QQ)*+Q" : "Q(?:[^Q]++|QQ)*+Q").replace('Q', quote);
    }

    int size() {
        return tokens.size();
    }

    /** An empty token if the place is outside the text. */
    Token at(int place) {
        return place >= 0 && place < tokens.size()
                ? tokens.get(place)
                : new Token(sql.length(), sql.length(), "", false, false);
    }

    /** The place of the first such keyword at or after a place, or {@link #size} if there is none. */
    int find(String keyword, int from) {
        int place = from;
        while (place < size() && !at(place).is(keyword)) {
            place++;
        }
        return place;
    }

    /** The first two parts of a name with a dot that starts at this place, or null if none does. */
    @Nullable
    TableId qualifiedAt(int place) {
        return at(place).name()
                        && !at(place - 1).is(".")
                        && at(place + 1).is(".")
                        && at(place + 2).name()
                ? new TableId(at(place).text(), at(place + 2).text())
                : null;
    }

    /** The first two parts of each name with a dot. They may be a database and a table, or a table and a column. */
    List<TableId> qualifiedNames() {
        return IntStream.range(0, size())
                .boxed()
                .flatMap(place -> Stream.ofNullable(qualifiedAt(place)))
                .distinct()
                .toList();
    }

    /** Replaces the tokens from one place to another, both included. */
    void replace(int first, int last, String text) {
        replacements.put(at(first).start(), new Replacement(at(last).end(), text));
    }

    /** The text with the replacements. */
    String sql() {
        StringBuilder changed = new StringBuilder();
        int done = 0;
        for (Map.Entry<Integer, Replacement> each : replacements.entrySet()) {
            changed.append(sql, done, each.getKey()).append(each.getValue().text());
            done = each.getValue().end();
        }
        return changed.append(sql, done, sql.length()).toString();
    }
}
