package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the indexes off a large table that is about to be filled, because sorting the full table once is several times
 * faster than adding each row to each index. The table was created with all of them, so the target is known to accept
 * them. {@link IndexBuilds} puts them back.
 */
record DeferredIndexes(DdlRunner runner, TableSteps steps) {
    private static final Logger LOG = LoggerFactory.getLogger(DeferredIndexes.class);

    /** The source's estimate from which a table is large. A table of this size is indexed in a fraction of a second either way. */
    static final long LARGE_TABLE_ROWS = 20_000;

    /**
     * The indexes that a table can do without while it is filled. It keeps its key, the indexes for cascades and, if it
     * has no key, one by which changes find their rows.
     *
     * @param filtered whether other captures may come to write to the table. It then keeps all that would make them
     *     wait, and the unique indexes, which refuse a row at once if another capture's row has its value
     */
    static List<IndexSpec> of(StoredTable table, DdlDialect ddl, boolean filtered) {
        TableLayout layout = table.layout(ddl);
        List<IndexSpec> needed = new ArrayList<>(table.indexesForCascades(ddl));
        if (table.model().key().isEmpty()) {
            layout.indexes().stream()
                    .filter(index -> index.method().isEmpty())
                    .limit(1)
                    .forEach(needed::add);
        }
        return layout.indexes().stream()
                .filter(index -> !index.key()
                        && !needed.contains(index)
                        && ddl.indexBuilds().canDefer(layout, index))
                .filter(index -> !filtered || (!index.unique() && index.method().isEmpty()))
                .toList();
    }

    /** Whether a copy is filling a table that the capture has created. */
    static boolean isFilling(TableRecord record) {
        return record.current().ours() && (record.staging() != null || record.rows() == TableRecord.Rows.PARTIAL);
    }

    /** The record goes first, so that no index is ever missing without it. An account that may not drop the indexes keeps them. */
    void drop(TableRecord record) {
        if (record.staging() == null && !steps.isOursAlone(record)) {
            return;
        }
        StoredTable table = record.current();
        runner.save(record.withCurrent(table.withIndexesDeferred(true)));
        List<IndexSpec> deferred = of(table, runner.ddl(), record.scope().isFiltered());
        try {
            alter(table, deferred, List.of());
        } catch (RuntimeException e) {
            if (!(e instanceof RefusedException) && !Refusals.isOutOfReach(runner.ddl().sql, e)) {
                throw e;
            }
            runner.connection().rollback();
            LOG.warn(
                    "Capture {}: {} is filled with its indexes in place, which is slower. {}",
                    runner.records().capture(),
                    table.name(),
                    e.getMessage());
        }
    }

    /** Builds all of a table's indexes at once, on this thread. A unique index that other captures may rely on stays in place meanwhile. */
    void restore(TableRecord record) {
        StoredTable table = record.current();
        alter(
                table,
                secondaryOf(table, runner.ddl()).stream()
                        .filter(index -> runner.ddl().indexBuilds().canDefer(table.layout(runner.ddl()), index))
                        .filter(index -> !(index.unique() && record.scope().isFiltered()))
                        .toList(),
                List.of());
        StoredTable whole = table;
        try {
            alter(whole, List.of(), missingIn(whole, runner.inspect(table.name())));
        } catch (RefusedException e) {
            // An ALTER during the copy has changed a column so that the target cannot index it.
            TableMaker maker = new TableMaker(runner);
            whole = new TableAlterer(runner, maker, steps.rows())
                    .altered(table, table.model(), maker.refusedFeatures(table.name(), table.model()));
            alter(whole, List.of(), missingIn(whole, runner.inspect(table.name())));
            maker.logLeftOut(whole, table.layout(runner.ddl()).leftOut());
        }
        runner.save(record.withCurrent(whole.withIndexesDeferred(false)));
    }

    static List<IndexSpec> secondaryOf(StoredTable table, DdlDialect ddl) {
        return table.layout(ddl).indexes().stream()
                .filter(index -> !index.key())
                .toList();
    }

    private List<IndexSpec> missingIn(StoredTable table, ExistingTable found) {
        return secondaryOf(table, runner.ddl()).stream()
                .filter(index -> !found.hasIndexNamed(index.name()))
                .toList();
    }

    private void alter(StoredTable table, List<IndexSpec> dropped, List<IndexSpec> added) {
        if (dropped.isEmpty() && added.isEmpty()) {
            return;
        }
        TableLayout layout = table.layout(runner.ddl());
        TableChange change = new TableChange(
                layout,
                layout.withoutIndexes(dropped::contains),
                List.of(),
                List.of(),
                dropped.stream()
                        .map(index -> new TableChange.DroppedIndex(index.name(), false, false))
                        .toList(),
                added,
                false,
                false,
                true);
        runner.execute(
                "change the indexes of " + table.name(),
                runner.ddl().alter(table.name(), change.withIndexesOf(runner.inspect(table.name()))));
        runner.connection().commit();
    }
}
