package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The tables that the account can see at a session's start, compared with those that its checkpoint knows.
 *
 * @param known the checkpoint's definitions of the tables that are still tracked
 * @param unknown the tracked tables that the checkpoint lacks. {@link Discovery} adds the uncaptured parents that it finds
 * @param shadows the shadow tables of online migrations, known or not
 */
record TableInventory(
        Set<TableId> visible, Schema known, Set<TableId> unknown, Set<TableId> shadows, Predicate<TableId> captured) {

    static TableInventory take(Source source, TableSelection selection, Checkpoint from) {
        selection.trackParentsIn(from.schema());
        Set<TableId> visible = new LinkedHashSet<>(
                source.query(connection -> InformationSchema.tables(connection, selection::mayMatchIn)));
        Schema known = from.schema()
                .without(from.schema().tables().keySet().stream()
                        // A shadow that the options have since named joins as a new table.
                        .filter(id -> !selection.tracks(id) || (from.shadows().contains(id) && selection.isNamed(id)))
                        .toList());
        Set<TableId> unknown = new LinkedHashSet<>(visible);
        unknown.removeIf(id -> !selection.tracks(id) || known.tables().containsKey(id));
        Set<TableId> shadows = new HashSet<>(from.shadows());
        shadows.retainAll(known.tables().keySet());
        unknown.stream().filter(id -> selection.isShadow(id, visible::contains)).forEach(shadows::add);
        return new TableInventory(
                visible, known, unknown, shadows, id -> selection.matches(id) && !shadows.contains(id));
    }

    /** The captured tables that exist now. */
    List<TableId> present() {
        return visible.stream().filter(captured).toList();
    }

    /** The captured tables that are new to the checkpoint. */
    List<TableId> joining() {
        return unknown.stream().filter(captured).toList();
    }

    /** The checkpoint's unfinished copies of tables that are still captured, followed by a first copy of each joining table that needs one. */
    List<Checkpoint.Copy> copies(Checkpoint from, Predicate<TableId> needsCopy) {
        Map<TableId, Checkpoint.Copy> copies = from.copiesByTable();
        copies.values().removeIf(copy -> !isStillWanted(copy));
        for (TableId id : joining()) {
            if (needsCopy.test(id)) {
                copies.merge(id, Checkpoint.Copy.first(id), (stored, first) -> stored.isRefresh() ? first : stored);
            }
        }
        return List.copyOf(copies.values());
    }

    private boolean isStillWanted(Checkpoint.Copy copy) {
        TableId id = copy.table();
        return captured.test(id) && (copy.truncateFirst() || known.tables().containsKey(id) || visible.contains(id));
    }
}
