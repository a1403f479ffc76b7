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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parsed option {@code rowFilters}, which says which condition applies to which table. Immutable. */
public final class RowFilters {
    /**
     * The keyword for an entry that applies to every table which no other entry names exactly, such as a table created
     * later.
     */
    public static final String OTHERS = "OTHER TABLES";

    private static final Pattern OTHERS_AS_TYPED = Pattern.compile("(?i)\\s*OTHER\\s+TABLES\\s*");
    private static final Pattern PLAIN_NAME = Pattern.compile("(?i)(?!WHERE$)\\w+");

    private final List<Entry> entries;
    private final List<Condition> ofOthers;
    private final boolean ignoreCase;

    /**
     * The entries without a wildcard, by table name in lower case. They are looked up and not scanned, as there may be
     * thousands.
     */
    private final Map<String, List<Entry>> byName = new HashMap<>();

    private final List<Entry> wildcards = new ArrayList<>();

    private record Entry(int place, NamePattern tables, Condition condition) {}

    private RowFilters(List<Entry> entries, List<Condition> ofOthers, boolean ignoreCase) {
        this.ofOthers = ofOthers;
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
        List<Condition> ofOthers = new ArrayList<>();
        while (lexer.startEntry()) {
            String tables = lexer.readTables();
            if (OTHERS_AS_TYPED.matcher(tables).matches()) {
                ofOthers.add(new Condition(new Parser(lexer).readCondition()));
                continue;
            }
            List<NamePattern> patterns = NameList.tables("rowFilters", tables);
            if (patterns.isEmpty()) {
                throw lexer.refuse("names no table before WHERE");
            }
            Condition condition = new Condition(new Parser(lexer).readCondition());
            patterns.forEach(pattern -> entries.add(new Entry(entries.size(), pattern, condition)));
        }
        return new RowFilters(entries, ofOthers, false);
    }

    /** Returns a table's name as it is written in an entry, with backticks where needed. */
    public static String nameOf(TableId table) {
        return Stream.of(table.database(), table.table())
                .map(name -> PLAIN_NAME.matcher(name).matches() ? name : Names.quote(name))
                .collect(Collectors.joining("."));
    }

    public boolean isEmpty() {
        return entries.isEmpty() && ofOthers.isEmpty();
    }

    public boolean hasEntryForOthers() {
        return !ofOthers.isEmpty();
    }

    /**
     * Returns the text of each entry except those for {@link #OTHERS}, with its condition in a form that survives a
     * URI.
     */
    public List<String> entryTexts() {
        return entries.stream()
                .map(entry -> entry.tables.text() + " WHERE " + entry.condition.portableText())
                .toList();
    }

    /**
     * Returns a copy that ignores the case of table names if {@code ignore} is true, as a server does whose
     * lower_case_table_names is not 0.
     */
    public RowFilters ignoringCase(boolean ignore) {
        return new RowFilters(entries, ofOthers, ignore);
    }

    /**
     * Throws if an entry matches no captured table. Such an entry is probably misspelled, and the rows that it should
     * filter out would be delivered.
     */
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
        boolean isOther = hasEntryForOthers() && entriesFor(table).allMatch(entry -> entry.tables.hasWildcard());
        List<Condition> conditions = Stream.concat(
                        entriesFor(table).map(Entry::condition), isOther ? ofOthers.stream() : Stream.empty())
                .distinct()
                .toList();
        return conditions.isEmpty() ? null : Condition.allOf(conditions);
    }

    private Stream<Entry> entriesFor(TableId table) {
        List<Entry> named = byName.getOrDefault(lower(table.database() + '.' + table.table()), List.of());
        return Stream.concat(named.stream(), wildcards.stream())
                .filter(entry -> entry.tables.matches(table, ignoreCase))
                .sorted(Comparator.comparingInt(Entry::place));
    }

    private static String advice(NamePattern pattern, Collection<TableId> captured) {
        String otherCase = pattern.adviceOnCase(captured);
        if (otherCase != null) {
            return otherCase;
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
