package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.PartitionRemoval;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats a DROP PARTITION or TRUNCATE PARTITION on the target. If the target's table has partitions with the same
 * bounds, it drops or empties those. Otherwise it deletes the rows within the bounds. Either can be done again after a
 * crash, because no later change is written before the checkpoint has passed the statement.
 */
record PartitionRemover(TableKeeper keeper, SourceStatement statement) {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionRemover.class);

    /** Returns whether the statement is such a removal, and the target has lost exactly the rows that the source has. */
    boolean remove(TableRecord stored) {
        TableId id = stored.source();
        TableDefinition table = statement.before().of(id);
        if (table == null
                || !statement.copiesAgain().contains(id)
                || !statement.did(id, Effect.Unlogged.class)
                || stored.rows() != TableRecord.Rows.COMPLETE
                || stored.staging() != null
                || keeper.copies().hasCopy(id)) {
            return false;
        }
        PartitionRemoval removal =
                PartitionRemoval.of(statement.logged(), source().server().dialect());
        if (removal == null) {
            return false;
        }
        DdlRunner runner = keeper.runner();
        TableRecord record = keeper.steps().noteSharing(stored);
        try {
            boolean removed = remove(record, table, removal);
            if (removed) {
                LOG.warn(
                        "Capture {}: deleted rows of the target's table {}, because the source has {} {}",
                        runner.records().capture(),
                        record.table().name(),
                        removal.drops() ? "dropped" : "emptied",
                        removal.names().isEmpty()
                                ? "all its partitions"
                                : "their partitions: " + Names.some(removal.names()));
            }
            return removed;
        } catch (CaptureException e) {
            if (e instanceof UnavailableException && !Refusals.isTooLarge(runner.ddl().sql, e)) {
                throw e;
            }
            LOG.debug("The partitions of {} cannot be removed by their bounds", id, e);
            runner.connection().rollback();
            return false;
        }
    }

    private boolean remove(TableRecord record, TableDefinition table, PartitionRemoval removal) {
        if (removal.names().isEmpty()) {
            keeper.steps().truncate(record);
            keeper.runner().save(RecordUpdate.of(record));
            return true;
        }
        Partitioning partitioning = table.partitioning();
        if (partitioning == null
                || keeper.runner().records().hasChangingStep(keeper.runner().connection())) {
            return false;
        }
        // DROP PARTITION IF EXISTS may name partitions that the table never had.
        List<String> names = removal.names().stream()
                .filter(name -> !removal.drops() || partitioning.has(name))
                .toList();
        PartitionRows rows = names.isEmpty() ? null : PartitionRows.of(table, partitioning, names, source());
        return rows != null
                && (removeOwnPartitions(record, table, new PartitionRemoval(removal.drops(), names), rows)
                        || delete(record, rows));
    }

    private boolean removeOwnPartitions(
            TableRecord record, TableDefinition table, PartitionRemoval removal, PartitionRows rows) {
        DdlDialect ddl = keeper.runner().ddl();
        StoredTable target = record.table();
        LiveTable live = target.model().live();
        String clause = target.layout(ddl).options().partitions();
        if (!target.ours() || live == null || clause.isEmpty()) {
            return false;
        }
        Partitioning own = Partitioning.parse(clause, source().server().dialect());
        if (!rows.equals(PartitionRows.of(table, own, removal.names(), source()))) {
            return false;
        }
        LiveTable left = removal.drops() ? ddl.withoutPartitions(live, removal.names()) : live;
        String sql = "ALTER TABLE " + ddl.sql.quote(target.name()) + (removal.drops() ? " DROP" : " TRUNCATE")
                + " PARTITION " + removal.names().stream().map(ddl.sql::quote).collect(Collectors.joining(", "));
        try {
            keeper.runner()
                    .change(
                            "remove partitions of " + target.name(),
                            List.of(sql),
                            target.name(),
                            RecordUpdate.of(record.withCurrent(
                                    target.withModel(target.model().withLive(left)))));
            return true;
        } catch (RefusedException e) {
            return false;
        }
    }

    private boolean delete(TableRecord record, PartitionRows rows) {
        DdlDialect ddl = keeper.runner().ddl();
        StoredTable target = record.table();
        TableModel model = target.model();
        if (rows.columns().stream().anyMatch(column -> !model.sees(column.name()) || model.isMasked(column.name()))) {
            return false;
        }
        Function<Column, String> quote = column -> ddl.sql.quote(ddl.columnName(model, column.name()));
        // The target may order text and converted values in another way, so they are compared as a row filter does.
        boolean asFilter = rows.columns().stream()
                .anyMatch(column -> column.collation() != null || ddl.conversionOf(model, column) != null);
        String condition = (asFilter
                        ? new PartitionCondition(rows, column -> Names.quote(column.name()), "")
                        : new PartitionCondition(rows, quote, ddl.utcSuffix()))
                .text();
        RowScope scope = TableSteps.scopeOf(record);
        String ambiguous = rows.columns().stream()
                .distinct()
                .flatMap(column -> ambiguousValuesOf(column, quote.apply(column), rows, model))
                .collect(Collectors.joining(" OR "));
        if (condition == null || (!ambiguous.isEmpty() && keeper.rows().hasAny(target, scope, ambiguous))) {
            return false;
        }
        keeper.runner().connection().prepareWrites(List.of(target.name()));
        keeper.rows()
                .delete(target, asFilter ? scope.and(RowScope.of(condition)) : scope, asFilter ? "TRUE" : condition);
        keeper.runner().save(RecordUpdate.of(record));
        return true;
    }

    /** Conditions that find the target's values from which a row's partition on the source cannot be told, such as zero dates. */
    private Stream<String> ambiguousValuesOf(Column column, String name, PartitionRows rows, TableModel model) {
        if (!TableModel.DATES.contains(column.type())) {
            return Stream.empty();
        }
        Stream.Builder<String> conditions = Stream.builder();
        if (model.nullDates() && !model.key().contains(column.name())) {
            conditions.add(name + " IS NULL");
        }
        if (keeper.runner().ddl().hasInvalidDates() && !rows.by().isColumns()) {
            conditions.add(
                    "YEAR(%1$s) = 0 OR MONTH(%1$s) = 0 OR DAY(%1$s) = 0 OR DAY(%1$s) > DAY(LAST_DAY(DATE_FORMAT(%1$s, '%%Y-%%m-01')))"
                            .formatted(name));
        }
        return conditions.build();
    }

    private Source source() {
        return keeper.plans().source().source();
    }
}
