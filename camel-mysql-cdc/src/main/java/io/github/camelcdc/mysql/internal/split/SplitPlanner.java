package io.github.camelcdc.mysql.internal.split;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.filter.RowFilters;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceHost;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which rows of each table go to which part. Where possible, a table is cut into one key range for each part.
 * Each other table goes whole to one part, chosen so that the parts get about the same number of rows from such tables.
 * Tables that are created later go to the first part.
 */
public final class SplitPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(SplitPlanner.class);
    private static final int MAX_PARTS = 1024;
    private static final String ALL_ROWS = "TRUE";
    private static final String NO_ROWS = "FALSE";
    private static final Comparator<TableId> BY_NAME =
            Comparator.comparing(TableId::database).thenComparing(TableId::table);

    private final Source source;
    private final SelectionSettings options;
    private final String checkpointTable;

    /**
     * Creates a planner.
     *
     * @param checkpointTable the value of that option. The table is left out, because a capture would refuse a filter
     *     for it
     */
    public SplitPlanner(Source source, SelectionSettings options, String checkpointTable) {
        this.source = source;
        this.options = options.on(source.server(), List.of());
        this.checkpointTable = checkpointTable;
    }

    public static void requireValid(int parts) {
        if (parts < 1 || parts > MAX_PARTS) {
            throw new IllegalArgumentException("The number of parts is " + parts + "; give 1 to " + MAX_PARTS);
        }
    }

    /** Returns the value of {@code rowFilters} for each part. */
    public List<String> split(int parts) {
        if (options.rows().filters().hasEntryForOthers()) {
            throw new CaptureException("rowFilters has an entry for " + RowFilters.OTHERS + ", which the parts need for"
                    + " themselves. Name its tables, or split without it");
        }
        List<TableDefinition> tables = capturedTables();
        List<List<TableId>> whole =
                new ArrayList<>(source.server().logsCascades() ? List.of() : CascadeChains.of(tables));
        whole.forEach(chain ->
                LOG.warn("One part gets the whole of {}, because foreign keys cascade into those rows", chain));
        Set<TableId> chained = whole.stream().flatMap(List::stream).collect(Collectors.toSet());

        Map<TableId, List<String>> conditions = new TreeMap<>(BY_NAME);
        TableCutter cutter = new TableCutter(source, options.rows().filters());
        for (TableDefinition table : tables) {
            if (!chained.contains(table.id())) {
                List<String> ranges = parts == 1 ? List.of() : cutter.cut(table, parts);
                if (ranges.isEmpty()) {
                    whole.add(List.of(table.id()));
                } else {
                    conditions.put(table.id(), ranges);
                }
            }
        }
        conditions.putAll(shareOut(whole, parts));
        return IntStream.range(0, parts)
                .mapToObj(part -> line(conditions, part))
                .toList();
    }

    private List<TableDefinition> capturedTables() {
        Set<TableId> visible = new HashSet<>(
                source.query(connection -> InformationSchema.tables(connection, options.tables()::mayMatchIn)));
        options.tables().requireMatches(visible, new SourceHost(source));
        TableSelection selection = new TableSelection(options.tables(), false);
        List<TableId> captured = visible.stream()
                .filter(table -> options.tables().matches(table) && !selection.isShadow(table, visible::contains))
                .toList();
        options.rows().filters().requireMatches(captured);
        Privileges.requireReadable(source, captured);
        return new DefinitionReader(source)
                        .read(captured.stream()
                                .filter(table -> !holdsCheckpoints(table))
                                .toList())
                        .stream()
                        .sorted(Comparator.comparing(TableDefinition::id, BY_NAME))
                        .toList();
    }

    /**
     * Whether a table seems to be the checkpoint table, judging by its name. If it turns out to be an ordinary table,
     * the entry for OTHER TABLES gives it to the first part.
     */
    private boolean holdsCheckpoints(TableId table) {
        return options.tables().hasWildcards()
                && (checkpointTable.equals(table.table()) || checkpointTable.equals(table.toString()));
    }

    /**
     * Gives each group of tables, largest first, to the part that has received the fewest rows from such groups so far.
     */
    private Map<TableId, List<String>> shareOut(List<List<TableId>> groups, int parts) {
        Map<TableId, TableSize> sizes = source.query(connection -> TableSize.estimate(
                connection, groups.stream().flatMap(List::stream).toList()));
        Comparator<List<TableId>> bySize = Comparator.comparingLong(group -> weightOf(group, sizes));
        List<Long> loads = new ArrayList<>(Collections.nCopies(parts, 0L));
        Map<TableId, List<String>> conditions = new TreeMap<>(BY_NAME);
        for (List<TableId> group : groups.stream().sorted(bySize.reversed()).toList()) {
            int owner = loads.indexOf(Collections.min(loads));
            loads.set(owner, loads.get(owner) + weightOf(group, sizes));
            List<String> ofGroup = IntStream.range(0, parts)
                    .mapToObj(part -> part == owner ? ALL_ROWS : NO_ROWS)
                    .toList();
            group.forEach(table -> conditions.put(table, ofGroup));
        }
        return conditions;
    }

    /**
     * Returns the rows in a group, plus one for each table, so that many empty tables are spread over the parts too.
     */
    private static long weightOf(List<TableId> group, Map<TableId, TableSize> sizes) {
        return group.stream()
                .map(sizes::get)
                .filter(Objects::nonNull)
                .mapToLong(size -> size.rows() + 1)
                .sum();
    }

    private String line(Map<TableId, List<String>> conditions, int part) {
        List<String> entries = new ArrayList<>(options.rows().filters().entryTexts());
        conditions.forEach((table, ranges) -> entries.add(
                RowFilters.nameOf(table) + " WHERE " + (part < ranges.size() ? ranges.get(part) : NO_ROWS)));
        if (options.tables().hasWildcards()) {
            entries.add(RowFilters.OTHERS + " WHERE " + (part == 0 ? ALL_ROWS : NO_ROWS));
        }
        for (String entry : entries) {
            if (entry.lines().count() > 1) {
                throw new CaptureException("A name in \"" + entry + "\" holds a line break, so the filter does not fit"
                        + " on one line. Rename it, or put its table in excludeTables");
            }
        }
        return String.join("; ", entries);
    }
}
