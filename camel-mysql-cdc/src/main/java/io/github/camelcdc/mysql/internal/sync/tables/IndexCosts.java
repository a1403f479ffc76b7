package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableFit;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Says what the indexes of the tables that a user has made will cost a first copy. The capture never drops those. */
record IndexCosts(TablePlans plans, TargetConnection connection) {
    /** A warning for each large table with indexes that neither changes nor cascades need. */
    List<String> of(List<StoredTable> tables) {
        if (tables.isEmpty()) {
            return List.of();
        }
        Map<TableId, TableSize> sizes = plans.source()
                .source()
                .query(jdbc -> TableSize.estimate(
                        jdbc, tables.stream().map(IndexCosts::sourceOf).toList()));
        Map<TableId, ExistingTable> found = new TableLookup(connection, plans.ddl())
                .definitions(tables.stream().map(StoredTable::name).toList());
        List<String> warnings = new ArrayList<>();
        for (StoredTable table : tables) {
            long rows = requireNonNull(sizes.get(sourceOf(table))).rows();
            ExistingTable existing = found.get(table.name());
            List<String> spare = existing == null || rows < DeferredIndexes.LARGE_TABLE_ROWS
                    ? List.of()
                    : spareIndexes(table, existing);
            if (!spare.isEmpty()) {
                warnings.add(String.format(
                        Locale.ROOT,
                        "The copy of about %,d rows into your table %s also writes about %,d entries, one by one, to its indexes %s."
                                + " Once they outgrow the target's cache, that takes several times as long as building them afterwards."
                                + " Create them after the copy, or let the capture create the table",
                        rows,
                        table.name(),
                        rows * spare.size(),
                        Names.some(spare)));
            }
        }
        return warnings;
    }

    private List<String> spareIndexes(StoredTable table, ExistingTable existing) {
        TableFit fit = table.fit(plans.ddl());
        List<CascadeIndex> cascades = CascadeIndex.neededBy(table.forWriting(plans.ddl()));
        return existing.indexes().stream()
                .filter(index -> !index.primary() && !fit.coversKey(index, existing))
                .filter(index -> cascades.stream()
                        .noneMatch(needed -> needed.existsIn(new ExistingTable(
                                existing.columns(), List.of(index), List.of(), existing.ignoresCase()))))
                .map(ExistingTable.Key::name)
                .sorted()
                .toList();
    }

    private static TableId sourceOf(StoredTable table) {
        return table.model().source().id();
    }
}
