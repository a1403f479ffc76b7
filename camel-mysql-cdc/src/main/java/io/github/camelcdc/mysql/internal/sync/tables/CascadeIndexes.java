package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a table the {@linkplain CascadeIndex indexes that cascades need}, where it has none that serves. They are in no
 * record: the target's own definition shows which exist, so each call can be repeated after a crash.
 */
record CascadeIndexes(DdlRunner runner, TablePlans plans) {
    private static final Logger LOG = LoggerFactory.getLogger(CascadeIndexes.class);

    /** Adds the missing indexes to the table that gets a source table's rows. It commits. */
    void addMissing(TableId source) {
        TableRecord record = runner.known().of(source);
        if (record == null
                || record.rows() == TableRecord.Rows.FOREIGN
                || plans.source().source().server().logsCascades()) {
            return;
        }
        StoredTable table = record.current();
        DdlDialect ddl = runner.ddl();
        for (CascadeIndex index : neededBy(table)) {
            if (!table.ours()
                    || table.layout(ddl).indexes().stream().noneMatch(own -> index.isServedBy(own, ddl.sql))) {
                ExistingTable found = runner.inspect(table.name());
                if (!index.existsIn(found)) {
                    attempt(table.name(), List.of(ddl.addCascadeIndex(table.name(), found, index, table.tag())));
                }
            }
        }
    }

    /** Drops the indexes on folded values if a new model changes them, since they could make the ALTER fail. It commits. */
    void dropOutdated(StoredTable table, TableModel model) {
        DdlDialect ddl = runner.ddl();
        List<CascadeIndex> folded = neededBy(table).stream()
                .filter(index -> !index.folded().isEmpty())
                .toList();
        if (!folded.isEmpty() && !neededBy(table.withModel(model)).containsAll(folded) && runner.exists(table.name())) {
            attempt(table.name(), ddl.sql.dropFoldedIndexes(table.name(), runner.inspect(table.name())));
        }
    }

    private List<CascadeIndex> neededBy(StoredTable table) {
        return table.model().source().foreignKeys().isEmpty()
                ? List.of()
                : CascadeIndex.neededBy(table.forWriting(runner.ddl()));
    }

    /** Cascades are exact without the indexes, so an account that may not alter the table can still sync it. */
    private void attempt(TableId table, List<String> statements) {
        try {
            runner.execute("index " + table + " for cascades", statements);
            runner.connection().commit();
        } catch (RuntimeException e) {
            if (!(e instanceof RefusedException) && !Refusals.isOutOfReach(runner.ddl().sql, e)) {
                throw e;
            }
            runner.connection().rollback();
            LOG.warn(
                    "Capture {}: the target refuses to change the indexes by which cascades find the rows of {}, so they may scan it. As the table's owner, run: {}",
                    runner.records().capture(),
                    table,
                    String.join("; ", statements));
        }
    }
}
