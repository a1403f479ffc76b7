package io.github.camelcdc.mysql.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The keys that have given values in some of their columns: one row, or all rows that refer to one parent. Its text
 * is stored as the condition of a refresh, and starts with a character that no user's condition can start with.
 *
 * @param parts the {@link Key#parts() parts} that are given, by their place in the key
 */
public record KeyPattern(Map<Integer, String> parts) {

    public static final KeyPattern ALL = new KeyPattern(Map.of());

    private static final String START = "#";

    /** The pattern of a single key. */
    public static KeyPattern of(List<String> key) {
        SortedMap<Integer, String> parts = new TreeMap<>();
        key.forEach(part -> parts.put(parts.size(), part));
        return new KeyPattern(parts);
    }

    /** The pattern that gives a key's parts at some places. */
    public static KeyPattern of(List<String> key, Set<Integer> places) {
        return new KeyPattern(places.stream().collect(Collectors.toMap(place -> place, key::get)));
    }

    /** Whether a refresh's condition is the text of patterns. */
    public static boolean isText(String condition) {
        return condition.startsWith(START);
    }

    /** Reads the texts of one or more patterns, which follow each other without a separator. */
    public static List<KeyPattern> parse(String texts) {
        return Arrays.stream(texts.substring(1).split(START, -1))
                .map(text -> new KeyPattern(Arrays.stream(text.split("&"))
                        .filter(part -> !part.isEmpty())
                        .map(part -> part.split("=", 2))
                        .collect(Collectors.toMap(
                                part -> Integer.valueOf(part[0]), part -> URLDecoder.decode(part[1], UTF_8)))))
                .toList();
    }

    /** Such as {@code #0=eu&1=7}. */
    public String text() {
        return new TreeMap<>(parts)
                .entrySet().stream()
                        .map(part -> part.getKey() + "=" + URLEncoder.encode(part.getValue(), UTF_8))
                        .collect(Collectors.joining("&", START, ""));
    }

    /** Whether a key can match both patterns. */
    public boolean overlaps(KeyPattern other) {
        return parts.entrySet().stream()
                .allMatch(part -> part.getValue().equals(other.parts.getOrDefault(part.getKey(), part.getValue())));
    }
}
