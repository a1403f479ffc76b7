package io.github.camelcdc.mysql.internal.filter;

import io.github.camelcdc.mysql.internal.table.MissingTableException;
import io.github.camelcdc.mysql.internal.table.NameList;
import io.github.camelcdc.mysql.internal.table.NamePattern;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which condition applies to which table: the option {@code rowFilters}. Immutable. */
public final class RowFilters {
    private final List<Entry> entries;
    private final boolean ignoreCase;

    /** Entries without a wildcard are looked up by their name in lower case, as there may be thousands. */
    private final Map<String, List<Entry>> byName = new HashMap<>();

    private final List<Entry> wildcards = new ArrayList<>();

    private record Entry(int place, NamePattern tables, Condition condition) {}

    private RowFilters(List<Entry> entries, boolean ignoreCase) {
        this.entries = entries;
        this.ignoreCase = ignoreCase;
        for (Entry entry : entries) {
            if (entry.tables.hasWildcard()) {
                wildcards.add(entry);
            } else {
                byName.computeIfAbsent(lower(entry.tables.plain()), name -> new ArrayList<>())
                        .add(entry);
            }
        }
    }

    /** Reads entries such as {@code shop.orders WHERE tenant_id = 7}, with semicolons between them. */
    public static RowFilters parse(@Nullable String option) {
        Lexer lexer = new Lexer(Objects.requireNonNullElse(option, ""), "rowFilters");
        List<Entry> entries = new ArrayList<>();
        while (lexer.startEntry()) {
            List<NamePattern> patterns = NameList.tables("rowFilters", lexer.readTables());
            if (patterns.isEmpty()) {
                throw lexer.refuse("names no table before WHERE");
            }
            Condition condition = new Condition(new Parser(lexer).readCondition());
            patterns.forEach(pattern -> entries.add(new Entry(entries.size(), pattern, condition)));
        }
        return new RowFilters(entries, false);
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** For a server whose lower_case_table_names is not 0. */
    public RowFilters ignoringCase(boolean ignore) {
        return new RowFilters(entries, ignore);
    }

    /** Refuses an entry that matches no captured table, since the rows that it should hold back would be delivered. */
    public void requireMatches(Collection<TableId> captured) {
        Set<Integer> used = new HashSet<>();
        captured.forEach(table -> entriesFor(table).forEach(entry -> used.add(entry.place)));
        for (Entry entry : entries) {
            if (!used.contains(entry.place)) {
                throw new MissingTableException("The entry for '" + entry.tables.text()
                        + "' in rowFilters matches no captured table. " + advice(entry.tables, captured));
            }
        }
    }

    /** The conditions of all entries that match the table, joined by AND; null if there is none. */
    public @Nullable Condition conditionFor(TableId table) {
        List<Condition> conditions =
                entriesFor(table).map(Entry::condition).distinct().toList();
        return conditions.isEmpty() ? null : Condition.allOf(conditions);
    }

    private Stream<Entry> entriesFor(TableId table) {
        List<Entry> named = byName.getOrDefault(lower(table.database() + '.' + table.table()), List.of());
        return Stream.concat(named.stream(), wildcards.stream())
                .filter(entry -> entry.tables.matches(table, ignoreCase))
                .sorted(Comparator.comparingInt(Entry::place));
    }

    private static String advice(NamePattern pattern, Collection<TableId> captured) {
        List<TableId> otherCase =
                captured.stream().filter(table -> pattern.matches(table, true)).toList();
        if (!otherCase.isEmpty()) {
            return "Letter case matters on this server: did you mean " + Names.some(otherCase) + '?';
        }
        String near = Names.nearest(
                pattern.plain(),
                captured.stream()
                        .flatMap(table -> Stream.of(table.toString(), table.database() + ".*"))
                        .toList());
        return (near == null ? "" : "Did you mean " + near + "? ")
                + "Correct or remove the entry, or add its table to tables";
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
