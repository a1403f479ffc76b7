package io.github.camelcdc.mysql.internal.split;

import io.github.camelcdc.mysql.internal.read.CascadeGraph;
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
 * Finds the tables that must not be divided among parts, because foreign keys cascade into them. The binlog shows only
 * the row at which a cascade starts, and the receiver of the events finds the other affected rows among those that it
 * holds. That works only if all those rows are from the same moment, which rows from different parts are not.
 */
final class CascadeChains {
    private CascadeChains() {}

    /**
     * Returns the tables that foreign keys cascade into, in groups. Tables are in the same group if a cascade passes
     * from one to the other.
     */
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
        return CascadeGraph.actingKeysOf(table).stream().map(ForeignKey::parent).toList();
    }
}
