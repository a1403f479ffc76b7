package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.FilterSettings;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adapts a checkpoint to changed options. A table is copied from its start again if its row filter has changed.
 */
final class OptionChanges {
    private static final Logger LOG = LoggerFactory.getLogger(OptionChanges.class);

    private final String name;
    private final SelectionSettings options;
    private final TableSelection selection;
    private final boolean copiesAutomatically;

    OptionChanges(String name, SelectionSettings options, TableSelection selection, boolean copiesAutomatically) {
        this.name = name;
        this.options = options;
        this.selection = selection;
        this.copiesAutomatically = copiesAutomatically;
    }

    Checkpoint applyTo(Checkpoint from) {
        Map<TableId, Checkpoint.Copy> copies = from.copiesByTable();
        List<TableId> refiltered = refiltered(from);
        for (TableId table : refiltered) {
            Checkpoint.Copy begun = copies.get(table);
            if (copiesAutomatically || (begun != null && (!begun.isRefresh() || begun.rebuild() != null))) {
                LOG.info("Capture {}: the filter on {} has changed, so the table is copied again", name, table);
                copies.put(table, Checkpoint.Copy.again(table));
            } else {
                // Restart any refresh, because its key ranges were planned for the old filter.
                copies.computeIfPresent(table, (unused, refresh) -> refresh.restarted());
                LOG.warn(
                        "Capture {}: the filter on {} has changed. With snapshotMode=noData it is not copied; use action=snapshot",
                        name,
                        table);
            }
        }
        // Drop these definitions so that they are read again: the new filter may name a column that was added after the
        // checkpoint's position.
        Schema schema = from.schema()
                .without(refiltered.stream().filter(copies::containsKey).toList());
        return new Checkpoint(
                        from.position(),
                        from.partial(),
                        from.selection(),
                        new Definitions(schema, from.shadows(), from.formerNames()),
                        from.copies(),
                        from.snapshotOpen(),
                        from.clean(),
                        from.rowFilters(),
                        Map.of())
                .withCopies(List.copyOf(copies.values()));
    }

    private List<TableId> refiltered(Checkpoint from) {
        if (from.rowFilters().equals(options.rows().text())) {
            return List.of();
        }
        FilterSettings stored = options.rows().stored(from.rowFilters());
        return from.schema().tables().keySet().stream()
                .filter(table -> selection.matches(table)
                        && !from.shadows().contains(table)
                        && !Objects.equals(
                                stored.conditionOf(table), options.rows().conditionOf(table)))
                .toList();
    }
}
