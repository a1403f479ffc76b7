package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The graph of the foreign keys whose cascades change captured tables' rows, at one position. Immutable. */
public record CascadeGraph(Definitions definitions, TableSelection selection) {
    /** A foreign key of a captured table, or of an uncaptured table through which cascades reach a captured one. */
    public record Link(TableDefinition child, ForeignKey key) {
        public ForeignKey.Action actionOn(boolean delete) {
            return delete ? key.onDelete() : key.onUpdate();
        }
    }

    /**
     * What a cascade does to one table.
     *
     * @param changedColumns in lower case; empty if rows are deleted
     * @param via the tables between the parent and this one. A sink needs their rows to find the affected rows of this
     *     table
     */
    public record Step(TableDefinition table, Set<String> changedColumns, Set<TableId> via) {
        public boolean changesAny(Collection<String> columns) {
            return columns.stream().anyMatch(column -> changedColumns.contains(column.toLowerCase(Locale.ROOT)));
        }
    }

    private record Kind(TableId table, Set<String> changedColumns) {}

    /** Whether a foreign key action changes child rows. SET DEFAULT does not, because InnoDB treats it as RESTRICT. */
    public static boolean acts(ForeignKey.Action action) {
        return action == ForeignKey.Action.CASCADE || action == ForeignKey.Action.SET_NULL;
    }

    public static boolean acts(ForeignKey key) {
        return acts(key.onDelete()) || acts(key.onUpdate());
    }

    public static List<ForeignKey> actingKeysOf(TableDefinition table) {
        return table.foreignKeys().stream().filter(CascadeGraph::acts).toList();
    }

    /** Whether a foreign key can change the values in its table's rows, as opposed to only deleting them. */
    public static boolean updatesRows(ForeignKey key) {
        return key.onDelete() == ForeignKey.Action.SET_NULL || acts(key.onUpdate());
    }

    /**
     * Whether a cascade into a table can continue, through a self-referencing foreign key, to other rows of that table.
     */
    public static boolean cascadesThroughItself(TableDefinition table) {
        return table.foreignKeys().stream()
                .filter(own -> own.parent().equals(table.id()))
                .anyMatch(own -> table.foreignKeys().stream().anyMatch(first -> setsOff(first, own)));
    }

    private static boolean setsOff(ForeignKey first, ForeignKey next) {
        return (first.onDelete() == ForeignKey.Action.CASCADE && acts(next.onDelete()))
                || (updatesRows(first)
                        && acts(next.onUpdate())
                        && !Collections.disjoint(lowerCase(first.columns()), lowerCase(next.parentColumns())));
    }

    /** The given columns and the generated columns that may depend on them, all in lower case. */
    public static Set<String> withGenerated(TableDefinition table, Collection<String> columns) {
        Set<String> all = lowerCase(columns);
        for (Column column : table.columns()) {
            String expression = column.generation();
            if (expression != null && all.stream().anyMatch(name -> mentions(expression, name))) {
                all.add(column.name().toLowerCase(Locale.ROOT));
            }
        }
        return all;
    }

    private static boolean mentions(String expression, String column) {
        return Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)")
                .matcher(expression)
                .find();
    }

    private static Set<String> lowerCase(Collection<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toCollection(HashSet::new));
    }

    /**
     * The cascading foreign keys that refer directly to a table, from captured tables or from tables that cascade into
     * captured ones.
     */
    public List<Link> linksFrom(TableId parent) {
        List<Link> links = new ArrayList<>();
        for (TableId id : definitions.schema().childrenOf(parent)) {
            TableDefinition child = definitions.of(id);
            if (child != null && (selection.isCaptured(id, definitions) || selection.isUncapturedParent(id))) {
                child.foreignKeys().stream()
                        .filter(key -> key.parent().equals(parent) && acts(key))
                        .forEach(key -> links.add(new Link(child, key)));
            }
        }
        return links;
    }

    /** The foreign keys that a row event may have triggered, without the binlog showing the rows that they changed. */
    public List<Link> linksSetOffBy(Entry.Rows rows) {
        if (!selection.followsCascades()
                || rows.kind() == Entry.Kind.INSERT
                || rows.cascades() != Entry.Cascades.UNLOGGED) {
            return List.of();
        }
        boolean delete = rows.kind() == Entry.Kind.DELETE;
        List<Link> links = linksFrom(rows.table());
        links.removeIf(link -> !acts(link.actionOn(delete)));
        return links;
    }

    /**
     * Whether a sink may lack rows of a table, because its row filter can exclude a row whose children are delivered.
     */
    public boolean mayLackParentRows(TableId table, FilterSettings filters) {
        String condition = filters.conditionOf(table);
        return condition != null
                && !linksFrom(table).stream()
                        .allMatch(link -> condition.equals(
                                        filters.conditionOf(link.child().id()))
                                && filters.columnsOf(table).stream().allMatch(column -> joinsBy(link.key(), column)));
    }

    private static boolean joinsBy(ForeignKey key, String column) {
        return IntStream.range(0, key.parentColumns().size())
                .anyMatch(place -> key.columns().get(place).equalsIgnoreCase(column)
                        && key.parentColumns().get(place).equalsIgnoreCase(column));
    }

    /** The captured tables that any change to a table's rows may reach. */
    public Set<TableId> reachedFrom(TableId parent) {
        Set<TableId> reached = new LinkedHashSet<>();
        for (Link link : linksFrom(parent)) {
            Stream.of(true, false)
                    .flatMap(delete -> stepsOf(link, delete, link.key().parentColumns()).stream())
                    .map(step -> step.table().id())
                    .filter(table -> !selection.isUncapturedParent(table))
                    .forEach(reached::add);
        }
        return reached;
    }

    /**
     * All the steps of the cascade when a link's parent row is deleted, or updated in these columns. The first step is
     * for the link's own table.
     */
    public List<Step> stepsOf(Link link, boolean delete, Collection<String> updated) {
        Map<Kind, Step> steps = new LinkedHashMap<>();
        follow(link, delete, lowerCase(updated), Set.of(), steps);
        return List.copyOf(steps.values());
    }

    /**
     * The tables that must be copied before this one, because cascades reach it through their rows. Tables in a cycle
     * with this one are left out, because neither could go first.
     */
    public Set<TableId> copiedBefore(TableId table) {
        Set<TableId> before = ancestorsOf(definitions, table);
        before.removeIf(ancestor -> parentsOf(definitions, ancestor).isEmpty()
                || ancestorsOf(definitions, ancestor).contains(table));
        return before;
    }

    private void follow(Link link, boolean delete, Set<String> updated, Set<TableId> via, Map<Kind, Step> steps) {
        ForeignKey.Action action = link.actionOn(delete);
        if (!acts(action)) {
            return;
        }
        boolean deletes = delete && action == ForeignKey.Action.CASCADE;
        ForeignKey key = link.key();
        Set<String> changed = deletes
                ? Set.of()
                : withGenerated(
                        link.child(),
                        IntStream.range(0, key.columns().size())
                                .filter(i -> action == ForeignKey.Action.SET_NULL
                                        || updated.contains(
                                                key.parentColumns().get(i).toLowerCase(Locale.ROOT)))
                                .mapToObj(key.columns()::get)
                                .toList());
        // Merge the paths that lead to the same step, and continue only if a path adds a new table. This ends the
        // recursion in a cycle.
        Kind kind = new Kind(link.child().id(), changed);
        Step known = steps.get(kind);
        if (known != null && known.via().containsAll(via)) {
            return;
        }
        Step step = new Step(link.child(), changed, known == null ? via : union(known.via(), via));
        steps.put(kind, step);
        for (Link next : linksFrom(link.child().id())) {
            if (deletes || step.changesAny(next.key().parentColumns())) {
                follow(next, deletes, changed, union(step.via(), Set.of(kind.table())), steps);
            }
        }
    }

    private static Set<TableId> union(Set<TableId> one, Set<TableId> other) {
        return Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
    }

    /** The tables whose changes can cascade into this one. */
    static Set<TableId> ancestorsOf(Definitions definitions, TableId table) {
        Set<TableId> found = new LinkedHashSet<>();
        Deque<TableId> open = new ArrayDeque<>(List.of(table));
        while (!open.isEmpty()) {
            parentsOf(definitions, open.pop()).stream().filter(found::add).forEach(open::add);
        }
        return found;
    }

    private static List<TableId> parentsOf(Definitions definitions, TableId table) {
        TableDefinition definition = definitions.of(table);
        return definition == null
                ? List.of()
                : actingKeysOf(definition).stream().map(ForeignKey::parent).toList();
    }
}
