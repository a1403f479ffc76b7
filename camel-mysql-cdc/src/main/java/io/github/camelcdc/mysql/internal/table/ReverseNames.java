package io.github.camelcdc.mysql.internal.table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code tables}, {@code excludeTables} and {@code targetNames} of the capture that runs from the new server back to the old one after a cut-over. Entries with wildcards are reversed too, so that a table which is created on the new server has a name on the old one too.
 *
 * @param targetNames to be read by {@link TargetNames#parseReverse}
 */
public record ReverseNames(String tables, String excludeTables, String targetNames) {
    /** Stands for a wildcard while a pattern is renamed like a table. No name has this character. */
    private static final String ANY = "\0";

    /**
     * Reverses the options of the capture that filled the new server.
     *
     * @param forward gives the new server's name for a name on the old one
     * @param moved the old server's names for the tables that were captured
     * @param views the old server's views and sequences, which need names but are not captured
     * @param present gives the new server's tables that a filter may match
     */
    public static ReverseNames of(
            TableFilter filter,
            @Nullable String targetNames,
            UnaryOperator<TableId> forward,
            List<TableId> moved,
            List<TableId> views,
            Function<TableFilter, List<TableId>> present) {
        Map<TableId, TableId> origins = new LinkedHashMap<>();
        Stream.concat(
                        TargetNames.parse(targetNames).sources().stream().filter(rule -> filter.matches(idOf(rule))),
                        filter.included().stream())
                .filter(NamePattern::hasWildcard)
                .forEach(pattern -> origins.putIfAbsent(forward.apply(idOf(pattern)), idOf(pattern)));
        List<TableId> included = new ArrayList<>(origins.keySet());
        origins.entrySet().removeIf(rule -> !haveLikeWildcards(rule.getKey(), rule.getValue()));

        TargetNames byPattern = TargetNames.parseReverse(rulesOf(origins));
        for (TableId name : Stream.concat(moved.stream(), views.stream()).toList()) {
            if (!byPattern.nameOf(forward.apply(name), false).equals(name)) {
                origins.put(forward.apply(name), name);
            }
        }

        List<TableId> images = moved.stream().map(forward).toList();
        List<NamePattern> patterns = patternsOf(included);
        images.stream().filter(name -> !matches(patterns, name)).forEach(included::add);

        List<TableId> excluded = filter.excluded().stream()
                .map(pattern -> forward.apply(idOf(pattern)))
                .filter(entry -> {
                    List<NamePattern> pattern = patternsOf(List.of(entry));
                    return images.stream().noneMatch(name -> matches(pattern, name));
                })
                .collect(Collectors.toCollection(ArrayList::new));
        // Exclude the new server's tables that match a wildcard but did not come from the old server.
        TableFilter wide = TableFilter.parse(listOf(included), listOf(excluded));
        Set<TableId> known = Set.copyOf(images);
        present.apply(wide).stream()
                .filter(name -> wide.matches(name) && !known.contains(name))
                .forEach(excluded::add);
        return new ReverseNames(listOf(included), listOf(excluded), rulesOf(origins));
    }

    private static boolean matches(List<NamePattern> patterns, TableId name) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(name, false));
    }

    private static boolean haveLikeWildcards(TableId one, TableId other) {
        return piecesOf(one.database()).size() == piecesOf(other.database()).size()
                && piecesOf(one.table()).size() == piecesOf(other.table()).size();
    }

    private static TableId idOf(NamePattern pattern) {
        return new TableId(
                String.join(ANY, pattern.database().pieces()),
                String.join(ANY, pattern.table().pieces()));
    }

    private static List<NamePattern> patternsOf(List<TableId> entries) {
        return NameList.tables("tables", listOf(entries));
    }

    private static String rulesOf(Map<TableId, TableId> origins) {
        return origins.entrySet().stream()
                .map(rule -> textOf(rule.getKey()) + " AS " + textOf(rule.getValue()))
                .collect(Collectors.joining(","));
    }

    private static String listOf(List<TableId> entries) {
        return entries.stream().map(ReverseNames::textOf).collect(Collectors.joining(","));
    }

    private static String textOf(TableId entry) {
        return Stream.of(entry.database(), entry.table())
                .map(name -> piecesOf(name).stream()
                        .map(piece -> piece.isEmpty() ? "" : Names.quote(piece))
                        .collect(Collectors.joining("*")))
                .collect(Collectors.joining("."));
    }

    private static List<String> piecesOf(String name) {
        return List.of(name.split(ANY, -1));
    }
}
