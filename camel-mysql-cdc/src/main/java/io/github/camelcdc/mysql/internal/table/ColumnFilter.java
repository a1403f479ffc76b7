package io.github.camelcdc.mysql.internal.table;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns are delivered, and how: the options {@code includeColumns}, {@code excludeColumns} and {@code maskColumns}. Immutable.
 *
 * <p>A table that no entry of includeColumns names keeps all its columns, and an exclusion beats an inclusion. Column
 * names ignore case, as they do on the server.
 */
public final class ColumnFilter {
    private final List<NamePattern> included;
    private final List<NamePattern> excluded;
    private final List<NamePattern> masked;
    private final boolean ignoreCase;

    private ColumnFilter(
            List<NamePattern> included, List<NamePattern> excluded, List<NamePattern> masked, boolean ignoreCase) {
        this.masked = masked;
        this.included = included;
        this.excluded = excluded;
        this.ignoreCase = ignoreCase;
    }

    public static ColumnFilter parse(@Nullable String include, @Nullable String exclude, @Nullable String mask) {
        return new ColumnFilter(
                NameList.columns("includeColumns", include),
                NameList.columns("excludeColumns", exclude),
                NameList.columns("maskColumns", mask),
                false);
    }

    /** Whether the names of databases and tables ignore case too. */
    public ColumnFilter ignoringCase(boolean ignore) {
        return new ColumnFilter(included, excluded, masked, ignore);
    }

    public boolean isEmpty() {
        return included.isEmpty() && excluded.isEmpty() && !hasMasks();
    }

    public boolean excludes(TableId table, Collection<String> names) {
        return names.stream().anyMatch(name -> names(excluded, table, name));
    }

    public boolean hasMasks() {
        return !masked.isEmpty();
    }

    public boolean masks(TableId table, Collection<String> names) {
        return names.stream().anyMatch(name -> names(masked, table, name));
    }

    /** Whether a column is delivered, given its name and any that it had before. */
    public boolean keeps(TableId table, Collection<String> names) {
        return !excludes(table, names)
                && (names.stream().anyMatch(name -> names(included, table, name))
                        || included.stream().noneMatch(pattern -> pattern.matches(table, ignoreCase)));
    }

    /** Whether an entry matches this column. */
    public boolean mentions(TableId table, String column) {
        return names(excluded, table, column) || names(included, table, column) || names(masked, table, column);
    }

    /** Whether an entry applies to the first table and not to the second. */
    public boolean mentionsApartFrom(TableId table, TableId other) {
        return Stream.of(included, excluded, masked)
                .flatMap(List::stream)
                .anyMatch(pattern -> pattern.matches(table, ignoreCase) && !pattern.matches(other, ignoreCase));
    }

    /** Refuses an entry that matches no column: a misspelt one would let out the values it was meant to hold back. */
    public void requireMatches(Map<TableId, List<String>> columnsByTable) {
        included.forEach(pattern -> requireMatch("includeColumns", pattern, columnsByTable));
        excluded.forEach(pattern -> requireMatch("excludeColumns", pattern, columnsByTable));
        masked.forEach(pattern -> requireMatch("maskColumns", pattern, columnsByTable));
    }

    private void requireMatch(String option, NamePattern pattern, Map<TableId, List<String>> columnsByTable) {
        for (Map.Entry<TableId, List<String>> table : columnsByTable.entrySet()) {
            if (pattern.matches(table.getKey(), ignoreCase)
                    && table.getValue().stream()
                            .anyMatch(column -> pattern.column().matches(column, true))) {
                return;
            }
        }
        // Wildcards stay as they were typed, so that only the literal names are compared.
        Set<String> candidates = new LinkedHashSet<>();
        columnsByTable.forEach((table, columns) -> columns.forEach(column -> candidates.add(String.join(
                ".",
                spelt(pattern.database(), table.database()),
                spelt(pattern.table(), table.table()),
                spelt(pattern.column(), column)))));
        candidates.remove(pattern.plain());
        String near = Names.nearest(pattern.plain(), candidates);
        throw new CaptureException("The entry '" + pattern.text() + "' in " + option
                + " matches no column of a captured table. "
                + (near == null ? "Correct or remove it" : "Did you mean " + near + '?'));
    }

    private static String spelt(NamePattern.Part part, String name) {
        return part.isLiteral() ? name : part.toString();
    }

    private boolean names(List<NamePattern> patterns, TableId table, String column) {
        for (NamePattern pattern : patterns) {
            if (pattern.column().matches(column, true) && pattern.matches(table, ignoreCase)) {
                return true;
            }
        }
        return false;
    }
}
