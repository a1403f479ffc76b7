package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Takes many tables through the usual steps of a first copy at once, so that they share their round trips. It handles only the plain
 * case: a table that is not shared, has no rows, and is not being rebuilt. Its callers take each remaining table through
 * {@link TableNeeds} by itself, which also finds the cause of any refusal.
 */
record TableBatches(DdlRunner runner, TablePlans plans) {

    /** A new table holds about ten of PostgreSQL's few thousand locks until the commit. */
    private static final int TABLES_PER_TRANSACTION = 100;

    private static final int TABLES_PER_INTENT = 250;
    /** The records of a batch are stored as one text, which must fit max_allowed_packet. */
    private static final int COLUMNS_PER_BATCH = 4000;

    /**
     * Creates tables in databases that exist. A table that it leaves has no record afterwards.
     *
     * @param recordOf gives the record to store for a new table
     */
    void create(List<TableInspector.Finding> tables, Function<StoredTable, TableRecord> recordOf) {
        DdlDialect ddl = runner.ddl();
        Map<TableId, String> texts =
                textsOf(tables.stream().map(TableInspector.Finding::source).toList());
        List<TableRecord> batch = new ArrayList<>();
        int columns = 0;
        for (TableInspector.Finding table : tables) {
            TableModel model = plans.liveModelOf(
                    table.source(), null, false, texts.get(table.source().id()));
            runner.prepareTypes(model, null);
            batch.add(recordOf.apply(StoredTable.ours(ddl, table.name(), model, StoredTable.newTag(), Set.of())));
            columns += model.columns().size();
            if (batch.size() == (ddl.isTransactional() ? TABLES_PER_TRANSACTION : TABLES_PER_INTENT)
                    || columns >= COLUMNS_PER_BATCH) {
                runner.createMany(List.copyOf(batch));
                batch.clear();
                columns = 0;
            }
        }
        if (!batch.isEmpty()) {
            runner.createMany(batch);
        }
    }

    /** Records the start of the copies whose tables are empty and already fit their definitions. Returns those tables. */
    Set<TableId> beginCopies(List<TableDefinition> tables, TableRows rows) {
        Map<TableId, TableDefinition> plain = new LinkedHashMap<>();
        tables.stream().filter(table -> isPlain(table.id())).forEach(table -> plain.put(table.id(), table));
        if (plain.size() < 2) {
            return Set.of();
        }
        Map<TableId, String> texts = textsOf(List.copyOf(plain.values()));
        List<TableRecord> records =
                plain.keySet().stream().map(runner.known()::require).toList();
        Set<TableId> empty = rows.emptyAmong(List.copyOf(runner.existing(records)));
        List<TableRecord> begun = records.stream()
                .filter(record -> empty.contains(record.table().name()))
                .filter(record -> record.table()
                        .model()
                        .equals(plans.liveModelOf(
                                requireNonNull(plain.get(record.source())), record, true, texts.get(record.source()))))
                .map(record -> record.withRows(TableRecord.Rows.PARTIAL))
                .toList();
        runner.save(RecordUpdate.of(begun));
        begun.forEach(record -> new CascadeIndexes(runner, plans).addMissing(record.source()));
        return begun.stream().map(TableRecord::source).collect(Collectors.toSet());
    }

    /** Records tables as complete whose copies have ended. */
    void endCopies(List<TableId> tables) {
        List<TableRecord> ended = tables.stream()
                .filter(this::isPlain)
                .map(runner.known()::require)
                .filter(record -> record.rows() == TableRecord.Rows.PARTIAL)
                .map(record -> record.withRows(TableRecord.Rows.COMPLETE))
                .toList();
        if (!ended.isEmpty()) {
            runner.save(RecordUpdate.of(ended));
        }
    }

    private boolean isPlain(TableId source) {
        TableRecord record = runner.known().of(source);
        return record != null
                && record.staging() == null
                && record.leftovers().isEmpty()
                && !record.table().indexesDeferred()
                && !record.scope().isFiltered()
                && !plans.scopeOf(source).isFiltered();
    }

    private Map<TableId, String> textsOf(List<TableDefinition> tables) {
        return runner.ddl()
                .readTexts(
                        plans.source().source(),
                        tables.stream().map(TableDefinition::id).toList());
    }
}
