package io.github.camelcdc.mysql.internal.capture.tables;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the options that name a column follow it when it, or its table, is renamed or cloned. Otherwise a rename would
 * let out an excluded or masked value. Immutable.
 *
 * <p>Only names that an option mentions are remembered, so there are few. None is ever forgotten: a statement
 * may have concerned only a temporary table, and a table that is restored from a dump holds the same secrets. Columns are kept in lower case.
 */
public record ColumnLineage(ColumnFilter filter, Map<ColumnId, Set<ColumnId>> formerNames) {
    private static final Logger LOG = LoggerFactory.getLogger(ColumnLineage.class);

    /** In place of a column's name, for a table's own former names. */
    private static final String WHOLE_TABLE = "";

    /** In place of a column's name, none of which ends in a space, for the columns of a definition that is lost. */
    private static final String LOST_COLUMNS = " ";

    public boolean keeps(TableId table, String column) {
        Set<String> names = namesOf(table, column);
        return namesOf(table).stream().allMatch(name -> filter.keeps(name, names));
    }

    public boolean excludes(TableId table, String column) {
        Set<String> names = namesOf(table, column);
        return namesOf(table).stream().anyMatch(name -> filter.excludes(name, names));
    }

    public boolean masks(TableId table, String column) {
        Set<String> names = namesOf(table, column);
        return namesOf(table).stream().anyMatch(name -> filter.masks(name, names));
    }

    /** Whether the route does not see a column's values. The key is always delivered as it is. */
    public boolean hides(TableDefinition table, String column) {
        return isHidden(table.id(), column)
                && IntStream.of(table.keyColumns()).noneMatch(slot -> slot == table.indexOf(column));
    }

    /** The table's name, followed by those that it had. */
    public Set<TableId> namesOf(TableId table) {
        Set<TableId> names = new LinkedHashSet<>(List.of(table));
        formerNames
                .getOrDefault(new ColumnId(table, WHOLE_TABLE), Set.of())
                .forEach(former -> names.add(former.table()));
        return names;
    }

    /** The column's name, followed by those that it had. */
    public Set<String> namesOf(TableId table, String column) {
        Set<String> names = new LinkedHashSet<>(List.of(column));
        formerNames.getOrDefault(id(table, column), Set.of()).forEach(former -> names.add(former.column()));
        return names;
    }

    /** The lineage after the moves of one statement. The shadows are the tables of online migrations before it. */
    public ColumnLineage after(List<Move> moves, Set<TableId> shadows) {
        if (filter.isEmpty() || moves.isEmpty()) {
            return this;
        }
        Map<ColumnId, Set<ColumnId>> next = new HashMap<>(formerNames);

        for (Move move : moves) {
            TableId original = shadows.contains(move.from()) ? ShadowTables.originalOf(move.from()) : null;
            follow(move.from(), move, next);
            if (original != null) {
                // A migration's copy has the original's columns, although no statement says so.
                follow(original, move, next);
            }
        }
        return next.equals(formerNames) ? this : new ColumnLineage(filter, Map.copyOf(next));
    }

    /** The lineage once a table's definition is given up. If the table has a hidden column, its columns' names are kept. */
    public ColumnLineage afterLosing(TableDefinition lost) {
        TableId table = lost.id();
        if (filter.isEmpty() || lost.columns().stream().noneMatch(column -> isHidden(table, column.name()))) {
            return this;
        }
        Map<ColumnId, Set<ColumnId>> next = new HashMap<>(formerNames);
        next.put(
                new ColumnId(table, LOST_COLUMNS),
                lost.columns().stream()
                        .map(column -> id(table, column.name()))
                        .collect(Collectors.toUnmodifiableSet()));
        return new ColumnLineage(filter, Map.copyOf(next));
    }

    /**
     * The lineage once a lost definition has been read from the catalogue, with no statement to show what happened. If a
     * hidden column is gone, any new column may be that one under another name, so each is hidden too.
     */
    public ColumnLineage afterFinding(TableDefinition found) {
        TableId table = found.id();
        Set<ColumnId> before = formerNames.get(new ColumnId(table, LOST_COLUMNS));
        if (before == null) {
            return this;
        }
        Map<ColumnId, Set<ColumnId>> next = new HashMap<>(formerNames);
        next.remove(new ColumnId(table, LOST_COLUMNS));
        List<String> gone = before.stream()
                .map(ColumnId::column)
                .filter(name -> found.indexOf(name) < 0 && isHidden(table, name))
                .toList();
        for (Column column : found.columns()) {
            if (!gone.isEmpty() && !before.contains(id(table, column.name()))) {
                LOG.warn(
                        "{}.{} may be {} under a new name, so the column options treat it alike",
                        table,
                        column.name(),
                        String.join(" or ", gone));
                gone.forEach(name -> remember(table, name, id(table, column.name()), next));
            }
        }
        return new ColumnLineage(filter, Map.copyOf(next));
    }

    private boolean isHidden(TableId table, String column) {
        return !keeps(table, column) || masks(table, column);
    }

    private void follow(TableId from, Move move, Map<ColumnId, Set<ColumnId>> next) {
        Map<String, String> renamed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (!from.equals(move.to())) {
            for (TableId name : namesOf(from)) {
                if (filter.mentionsApartFrom(name, move.to())) {
                    add(next, new ColumnId(move.to(), WHOLE_TABLE), new ColumnId(name, WHOLE_TABLE));
                }
            }
            formerNames.keySet().stream()
                    .filter(id -> id.table().equals(from) && !id.column().isBlank())
                    .forEach(id -> renamed.put(id.column(), id.column()));
        }
        renamed.putAll(move.renamedColumns());
        renamed.forEach((old, name) -> remember(from, old, id(move.to(), name), next));
    }

    /** Gives a column those names of an old one that an option mentions. */
    private void remember(TableId oldTable, String oldColumn, ColumnId column, Map<ColumnId, Set<ColumnId>> next) {
        for (String name : namesOf(oldTable, oldColumn)) {
            boolean mentioned = filter.mentions(column.table(), name)
                    || namesOf(oldTable).stream().anyMatch(table -> filter.mentions(table, name));
            if (mentioned && !name.equalsIgnoreCase(column.column())) {
                add(next, column, id(oldTable, name));
            }
        }
    }

    private static void add(Map<ColumnId, Set<ColumnId>> names, ColumnId current, ColumnId former) {
        Set<ColumnId> all = new HashSet<>(names.getOrDefault(current, Set.of()));
        all.add(former);
        names.put(current, Set.copyOf(all));
    }

    private static ColumnId id(TableId table, String column) {
        return new ColumnId(table, column.toLowerCase(Locale.ROOT));
    }
}
