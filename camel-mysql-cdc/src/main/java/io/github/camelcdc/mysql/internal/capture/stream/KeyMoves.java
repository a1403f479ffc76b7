package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.ledger.Cascade;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.RowChange;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out between which keys an ON UPDATE CASCADE moves a table's rows, by following the changed parent columns down
 * to the table's key. A key column whose value cannot be worked out is left open, which only widens the patterns.
 *
 * @param steps all steps of the cascade
 */
record KeyMoves(TableAccess parent, RowChange change, CascadeGraph.Link first, List<CascadeGraph.Step> steps) {

    Cascade.Move of(CascadeGraph.Step step, TableAccess table) {
        Map<Integer, String> from = new HashMap<>();
        Map<Integer, String> to = new HashMap<>();
        List<Index.Part> key = table.keys().index().parts();
        for (int place = 0; place < key.size(); place++) {
            String column = key.get(place).column();
            Set<Integer> origins = new HashSet<>();
            boolean traced = step.changesAny(List.of(column))
                    && key.get(place).prefix() == 0
                    && trace(step.table(), column, origins, new ArrayList<>());
            if (traced && origins.size() == 1) {
                int origin = origins.iterator().next();
                put(to, table, place, origin, change.after());
                // Under a collation, child rows may hold the old value in another spelling, such as 'A' for 'a'.
                if (!table.hasCollatedKey()) {
                    put(from, table, place, origin, change.before());
                }
            }
        }
        return new Cascade.Move(new KeyPattern(from), new KeyPattern(to));
    }

    /** Adds to {@code origins} the parent's columns from which the cascade can copy a value into a column. Returns false if the value that arrives cannot be worked out. */
    private boolean trace(TableDefinition table, String column, Set<Integer> origins, List<ForeignKey> path) {
        for (ForeignKey key : table.foreignKeys()) {
            int place = key.columns().stream().map(table::indexOf).toList().indexOf(table.indexOf(column));
            if (place < 0 || key.onUpdate() != ForeignKey.Action.CASCADE || path.contains(key)) {
                continue;
            }
            String above = key.parentColumns().get(place);
            if (table.id().equals(first.child().id()) && key.equals(first.key())) {
                origins.add(parent.definition().indexOf(above));
            }
            for (CascadeGraph.Step step : steps) {
                if (step.table().id().equals(key.parent()) && step.changesAny(List.of(above))) {
                    path.add(key);
                    boolean known = trace(step.table(), above, origins, path);
                    path.remove(key);
                    if (!known) {
                        return false;
                    }
                }
            }
        }
        // InnoDB pads or strips a value at each level, so a CHAR on the way may change it.
        Column own = table.columns().get(table.indexOf(column));
        return !origins.isEmpty()
                && origins.stream()
                        .allMatch(origin -> (path.isEmpty()
                                        && table.id().equals(first.child().id()))
                                || new ColumnReference(
                                                parent.definition().columns().get(origin), own)
                                        .isPlain());
    }

    private void put(
            Map<Integer, String> parts, TableAccess table, int place, int origin, @Nullable Object @Nullable [] row) {
        Object value = row == null ? null : row[origin];
        if (row == null || value == null) {
            return;
        }
        TableDefinition child = table.definition();
        ColumnReference reference = new ColumnReference(
                parent.definition().columns().get(origin), child.columns().get(child.keyColumns()[place]));
        Object written = reference.toWrite(value);
        String part = written == null ? null : table.keys().partOf(place, written);
        int[] parentKey = parent.definition().keyColumns();
        for (int i = 0; part == null && reference.isPlain() && i < parentKey.length; i++) {
            if (parentKey[i] == origin && parent.keys().index().parts().get(i).prefix() == 0) {
                part = parent.keys().partsOf(row).get(i);
            }
        }
        if (part != null) {
            parts.put(place, part);
        }
    }
}
