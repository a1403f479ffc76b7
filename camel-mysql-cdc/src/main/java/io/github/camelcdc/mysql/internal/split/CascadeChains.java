package io.github.camelcdc.mysql.internal.split;

import io.github.camelcdc.mysql.internal.capture.tables.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the tables that one part must have whole. The binlog shows only the row where a cascade starts, and a sink
 * finds the rest among its own rows. Those must all be of the same moment, which rows of different parts are not.
 */
final class CascadeChains {
    private CascadeChains() {}

    /** The tables that receive cascades. Those that pass them on to each other are in one group. */
    static List<List<TableId>> of(List<TableDefinition> tables) {
        Set<TableId> receivers = tables.stream()
                .filter(table -> !parentsOf(table).isEmpty())
                .map(TableDefinition::id)
                .collect(Collectors.toSet());
        List<Set<TableId>> chains = new ArrayList<>();
        for (TableDefinition table : tables) {
            Set<TableId> chain = new LinkedHashSet<>(parentsOf(table));
            chain.retainAll(receivers);
            if (receivers.contains(table.id())) {
                chain.add(table.id());
                List<Set<TableId>> touched = chains.stream()
                        .filter(other -> !Collections.disjoint(chain, other))
                        .toList();
                chains.removeAll(touched);
                touched.forEach(chain::addAll);
                chains.add(chain);
            }
        }
        return chains.stream().map(List::copyOf).toList();
    }

    private static List<TableId> parentsOf(TableDefinition table) {
        return table.foreignKeys().stream()
                .filter(CascadeGraph::acts)
                .map(ForeignKey::parent)
                .toList();
    }
}
