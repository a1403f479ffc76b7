package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Partitioning;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A PARTITION BY clause, without the engine and the places of files, which are the target's own.
 *
 * @param method all that precedes the list of partitions; empty if the table has none
 * @param definitions one for each partition that is listed
 */
public record Partitions(String method, List<String> definitions) {
    public static Partitions of(String clause) {
        return of(TableText.words(clause));
    }

    public static Partitions of(List<String> words) {
        boolean listed = !words.isEmpty() && words.get(words.size() - 1).startsWith("(PARTITION ");
        return listed
                ? new Partitions(
                        String.join(" ", words.subList(0, words.size() - 1)), portable(words.get(words.size() - 1)))
                : new Partitions(String.join(" ", words), List.of());
    }

    public String sql() {
        return definitions.isEmpty() ? method : method + ' ' + listOf(definitions);
    }

    /** Whether a row can be without a partition. That is so for RANGE and LIST. */
    boolean isBounded() {
        return isRange() || method.startsWith("PARTITION BY LIST");
    }

    /**
     * Whether these partitions, which the source has now, can hold every row that it had at the stream's position.
     *
     * @param tracked the partitions at that position, or null if they are not known
     * @param before what the target's table has so far
     */
    boolean haveRoomFor(@Nullable Partitioning tracked, Partitions before) {
        if (!isBounded()
                || tracked == null
                || (isRange() && definitions.get(definitions.size() - 1).matches("(?s).* THAN \\(?MAXVALUE.*"))) {
            return true;
        }
        List<String> names = names();
        // The next range takes the rows of one that has been dropped.
        List<String> older = isRange() && method.equals(before.method) ? before.names() : List.of();
        List<String> droppedBelow = older.stream().anyMatch(names::contains)
                ? older.stream().takeWhile(name -> !names.contains(name)).toList()
                : List.of();
        return method.startsWith("PARTITION BY " + tracked.method())
                && tracked.names().stream().allMatch(name -> names.contains(name) || droppedBelow.contains(name));
    }

    /**
     * These partitions, which the source has now, as they were at the stream's position. The target thus keeps a
     * partition until the stream comes to its DROP, and need not move its rows.
     *
     * @param before what the target's table has so far
     */
    Partitions asOf(@Nullable Partitioning tracked, Partitions before) {
        if (tracked == null
                || tracked.bounds().isEmpty()
                || !method.equals(before.method)
                || names().containsAll(tracked.names())) {
            return this;
        }
        Map<String, String> known = before.byName();
        known.putAll(byName());
        return known.keySet().containsAll(tracked.names())
                ? new Partitions(
                        method,
                        tracked.bounds().stream()
                                .map(bound -> requireNonNull(known.get(bound.name())))
                                .toList())
                : this;
    }

    Partitions without(List<String> names) {
        Map<String, String> left = byName();
        names.forEach(left::remove);
        return new Partitions(method, List.copyOf(left.values()));
    }

    private Map<String, String> byName() {
        Map<String, String> byName = new LinkedHashMap<>();
        Iterator<String> names = names().iterator();
        definitions.forEach(definition -> byName.put(names.next(), definition));
        return byName;
    }

    /** The clause of ALTER TABLE that gives a table these partitions. It can follow other clauses, and rewrites the table. */
    public String replacing() {
        return method.isEmpty() ? "REMOVE PARTITIONING" : sql();
    }

    /**
     * The clause that changes other partitions into these, and rewrites only the ones that differ. It must stand alone.
     * It never reorganizes LIST partitions, since the server would delete the rows whose values are not listed.
     */
    String changing(Partitions before) {
        if (!isBounded() || !method.equals(before.method)) {
            return replacing();
        }
        List<String> old = before.definitions;
        int same = 0;
        while (same < Math.min(old.size(), definitions.size()) && old.get(same).equals(definitions.get(same))) {
            same++;
        }
        if (same == old.size()) {
            return "ADD PARTITION " + listOf(definitions.subList(same, definitions.size()));
        } else if (!isRange() || same == definitions.size()) {
            return replacing();
        }
        int oldEnd = old.size();
        int end = definitions.size();
        while (Math.min(oldEnd, end) > same + 1 && old.get(oldEnd - 1).equals(definitions.get(end - 1))) {
            oldEnd--;
            end--;
        }
        return old.subList(same, oldEnd).stream()
                .map(definition -> TableText.words(definition).get(1))
                .collect(Collectors.joining(
                        ", ", "REORGANIZE PARTITION ", " INTO " + listOf(definitions.subList(same, end))));
    }

    /** The names in lower case. Servers quote them differently. */
    List<String> names() {
        return definitions.stream()
                .map(definition ->
                        TableText.unquote(TableText.words(definition).get(1)).toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Whether two servers' texts mean the same partitions. */
    public boolean areAlike(Partitions other) {
        return sql().replaceAll("[`\"()\\s]", "").equalsIgnoreCase(other.sql().replaceAll("[`\"()\\s]", ""));
    }

    private boolean isRange() {
        return method.startsWith("PARTITION BY RANGE");
    }

    private static String listOf(List<String> definitions) {
        return '(' + String.join(", ", definitions) + ')';
    }

    private static List<String> portable(String list) {
        List<String> definitions = new ArrayList<>();
        for (String item : TableText.items(list)) {
            List<String> words = new ArrayList<>(TableText.words(item));
            for (int at = words.size() - 2; at > 2; at--) {
                if (words.get(at).equals("=") && words.get(at - 1).matches("ENGINE|TABLESPACE|DIRECTORY")) {
                    int first = words.get(at - 1).equals("DIRECTORY") ? at - 2 : at - 1;
                    words.subList(first, at + 2).clear();
                    at = first;
                }
            }
            words.replaceAll(word -> word.startsWith("(SUBPARTITION ") ? listOf(portable(word)) : word);
            definitions.add(String.join(" ", words));
        }
        return definitions;
    }
}
