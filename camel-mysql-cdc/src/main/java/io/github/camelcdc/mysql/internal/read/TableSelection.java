package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Says which tables are captured, and which are only tracked: those that an online migration may swap in, and those
 * whose changes cascade into captured tables. Thread-safe.
 */
public final class TableSelection {
    private final TableFilter filter;
    private final boolean cascades;

    /**
     * The uncaptured parent tables. The set must be complete before the session's stream opens, because the stream asks
     * about each table only once.
     */
    private final Set<TableId> parents = ConcurrentHashMap.newKeySet();

    public TableSelection(TableFilter filter, boolean cascades) {

        this.filter = filter;
        this.cascades = cascades;
    }

    public boolean followsCascades() {
        return cascades;
    }

    public boolean matches(TableId table) {
        return filter.matches(table);
    }

    public boolean mayMatchIn(String database) {
        return filter.mayMatchIn(database);
    }

    /** Whether the stream needs the table's rows. */
    public boolean needsRowsOf(TableId table) {
        return filter.matches(table) || parents.contains(table);
    }

    /** Whether the table's definition is kept. */
    public boolean tracks(TableId table) {
        if (needsRowsOf(table)) {
            return true;
        }
        TableId original = ShadowTables.originalOf(table);
        return original != null && needsRowsOf(original);
    }

    /** Whether the table is not captured, and its rows are needed only for their cascades. */
    public boolean isUncapturedParent(TableId table) {
        return cascades && parents.contains(table);
    }

    public Set<TableId> uncapturedParents() {
        return Set.copyOf(parents);
    }

    /** Tracks the parents of a schema's captured tables, and their parents in turn, if cascades are delivered. */
    public void trackParentsIn(Schema schema) {
        if (cascades) {
            List<TableId> found;
            do {
                found = schema.tables().values().stream()
                        .flatMap(table -> untrackedParentsOf(table).stream())
                        .toList();
            } while (parents.addAll(found));
        }
    }

    /** The tables that cascade into this one, and whose rows the session's stream does not get. */
    public List<TableId> untrackedParentsOf(TableDefinition table) {
        return cascades && (matches(table.id()) || isUncapturedParent(table.id()))
                ? CascadeGraph.actingKeysOf(table).stream()
                        .map(ForeignKey::parent)
                        .filter(parent -> !needsRowsOf(parent))
                        .toList()
                : List.of();
    }

    /** The tables whose changes are delivered. */
    public List<TableId> captured(Definitions definitions) {
        return definitions.schema().tables().keySet().stream()
                .filter(table -> isCaptured(table, definitions))
                .toList();
    }

    public boolean isCaptured(TableId table, Definitions definitions) {
        return filter.matches(table) && !definitions.shadows().contains(table);
    }

    /**
     * Whether a table that has just appeared is the shadow table of an online migration. The name is not enough: {@code
     * _archive_old} is an ordinary table unless {@code archive} exists.
     * A table that the options name without a wildcard is never one.
     */
    public boolean isShadow(TableId table, Predicate<TableId> exists) {
        TableId original = ShadowTables.originalOf(table);
        return original != null && !isNamed(table) && exists.test(original);
    }

    /** Whether the options name the table without a wildcard. */
    public boolean isNamed(TableId table) {
        return filter.names(table);
    }

    /** Tells the user of a table that a wildcard matches, and that is passed over as a shadow. */
    public static String describeShadow(TableId table) {
        return table + " is not delivered, because it is named like an online migration's working table for "
                + ShadowTables.originalOf(table) + ". If it is a table of its own, add " + table + " to tables";
    }
}
