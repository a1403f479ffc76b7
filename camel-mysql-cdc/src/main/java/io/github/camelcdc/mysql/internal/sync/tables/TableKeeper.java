package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the target's tables in line with the source's. For each event in a table's life it gathers the facts, lets
 * {@link TableNeeds} decide, and has {@link TableSteps} act. It lasts for one call from the stream, on one connection.
 */
record TableKeeper(
        DdlRunner runner,
        TablePlans plans,
        LedgerView copies,
        TableRows rows,
        TableSteps steps,
        TableAdmission admission) {
    static TableKeeper of(DdlRunner runner, LedgerView copies, TableInspector inspector) {
        TablePlans plans = inspector.plans();
        TableRows rows = inspector.rows();
        TableSteps steps = new TableSteps(runner, plans, rows, inspector);
        return new TableKeeper(
                runner, plans, copies, rows, steps, new TableAdmission(runner, plans, copies, inspector, steps));
    }

    static TableNeeds.Copy copyOf(TableId source, LedgerView copies) {
        if (copies.awaitsCopy(source)) {
            return TableNeeds.Copy.SCHEDULED;
        }
        return copies.hasCopy(source) ? TableNeeds.Copy.RUNNING : TableNeeds.Copy.NONE;
    }

    /**
     * Adapts a recorded table to the source's definition. Returns whether its rows must be copied again.
     *
     * @param lineage null if no statement made the change
     * @param redefined whether a statement may have changed what the definition does not hold, such as a comment
     */
    boolean follow(TableDefinition table, TableAlterer.@Nullable Lineage lineage, boolean redefined) {
        TableId source = table.id();
        TableRecord record = runner.known().require(source);
        TableNeeds.Staging staging = admission.wasInterrupted(source)
                ? TableNeeds.Staging.LOST
                : record.staging() == null ? TableNeeds.Staging.NONE : TableNeeds.Staging.PRESENT;
        TableModel model = plans.modelOf(table, record);
        boolean sameShape = model.equals(record.current().model()) && !(redefined && model.live() != null);
        if (sameShape) {
            // Share the stream's equal definition, so that the one loaded from the records need not stay in memory.
            runner.known()
                    .apply(RecordUpdate.of(record.withCurrent(record.current().withModel(model))));
        }
        boolean needsCopy = steps.run(
                plans.needs().onDefinition(record.rows(), staging, copyOf(source, copies), sameShape),
                record,
                table,
                lineage);
        if (!needsCopy && !copies.awaitsCopy(source)) {
            indexForCascades(source);
        }
        // Indexes are built at the end of a copy, so a table that has lost its copy needs another.
        return needsCopy || (runner.known().require(source).current().indexesDeferred() && !copies.hasCopy(source));
    }

    /** Sets up a table that the source has just created, and that is therefore empty. */
    void startEmpty(TableDefinition table) {
        admission.admit(List.of(table), false);
        steps.run(plans.needs().onCreation(), runner.known().require(table.id()), table, null);
        indexForCascades(table.id());
    }

    void beginCopy(TableDefinition table) {
        TableId source = table.id();
        TableRecord known = runner.known().of(source);
        if (known == null || !runner.exists(steps.dropStaging(known).table().name())) {
            admission.admit(List.of(table), false);
        }
        TableRecord stored = steps.noteSharing(runner.known().require(source));
        // Until the copy ends, the capture owns the rows of both its former filter and its current one.
        TableRecord record = stored.withScope(stored.scope().or(plans.scopeOf(source)));
        boolean hasRows = rows.hasAny(record.table(), TableSteps.scopeOf(record));
        steps.run(plans.needs().onCopyStart(record.rows(), hasRows), record, table, null);
        indexForCascades(source);
    }

    /** @param outdated whether some of the copy's rows are known to be out of date, so that another copy follows */
    void endCopy(TableId source, boolean outdated) {
        try {
            Optional.ofNullable(runner.known().of(source)).ifPresent(steps::complete);
        } catch (CaptureException e) {
            // Ignore a refusal if another copy follows: an outdated row may hold a unique value that another row needs.
            if (!outdated || !Refusals.isRefusal(runner.ddl().sql, e)) {
                throw e;
            }
            runner.connection().rollback();
        }
        TableRecord record = runner.known().of(source);
        if (!outdated && record != null && record.table().indexesDeferred()) {
            // Its unique indexes were left to a later pass, and that pass has filled a staging table instead.
            new DeferredIndexes(runner, steps).restore(record);
        }
    }

    private void indexForCascades(TableId source) {
        new CascadeIndexes(runner, plans).addMissing(source);
    }

    /** Handles a table that no longer exists on the source. */
    void remove(TableId source) {
        TableRecord known = runner.known().of(source);
        if (known == null) {
            return;
        }
        TableRecord record = steps.noteSharing(steps.dropStaging(known));
        TableId name = record.table().name();
        List<TableStep> needed = plans.needs()
                .onRemoval(
                        record.rows(),
                        plans.mayDropOrRename(record),
                        () -> !(runner.ddl().isTransactional() && runner.hasDependents(name)),
                        () -> runner.exists(name),
                        () -> rows.hasAny(record.table(), RowScope.ALL));
        steps.run(needed, record, null, null);
    }
}
