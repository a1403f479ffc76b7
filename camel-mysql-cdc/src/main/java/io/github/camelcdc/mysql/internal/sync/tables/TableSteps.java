package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out {@link TableStep}s on a table that the capture has a record of. It decides nothing. */
final class TableSteps {
    private static final Logger LOG = LoggerFactory.getLogger(TableSteps.class);

    private final DdlRunner runner;
    private final KnownTables known;
    private final TablePlans plans;
    private final TableRows rows;
    private final TableInspector inspector;
    private final TableAlterer alterer;
    private final TableRebuild rebuild;

    TableSteps(DdlRunner runner, TablePlans plans, TableRows rows, TableInspector inspector) {
        TableMaker maker = new TableMaker(runner);
        this.runner = runner;
        this.known = runner.known();
        this.plans = plans;
        this.rows = rows;
        this.inspector = inspector;
        this.alterer = new TableAlterer(runner, maker, rows);
        this.rebuild = new TableRebuild(runner, maker, alterer, rows);
    }

    /**
     * Returns whether the table must be copied again.
     *
     * @param start the table's record, with any change that the first step is to store
     * @param table the source's definition; null if the source no longer has the table
     * @param lineage null unless a statement changed the definition
     */
    boolean run(
            List<TableStep> steps,
            TableRecord start,
            @Nullable TableDefinition table,
            TableAlterer.@Nullable Lineage lineage) {
        TableRecord record = start;
        for (TableStep step : steps) {
            boolean redefines = step instanceof TableStep.Alter
                    || step instanceof TableStep.Reshape
                    || step instanceof TableStep.BeginRebuild;
            if (redefines && !plans.proven().withoutEarlyAdditions.contains(record.source())) {
                runner.undoEarlyAdditions(record);
            }
            if (step instanceof TableStep.CopyAgain) {
                return true;
            } else if (step instanceof TableStep.Alter) {
                return !alter(record, requireNonNull(table), lineage);
            } else if (step instanceof TableStep.RefuseRows) {
                throw new CaptureException(inspector.hasRows(record.source(), record.table(), scopeOf(record)));
            } else if (step instanceof TableStep.Empty empty) {
                empty(record, empty.cause());
            } else if (step instanceof TableStep.Reshape) {
                reshape(requireNonNull(table));
            } else if (step instanceof TableStep.Note note) {
                runner.save(withPresentScope(record).withRows(note.rows()));
            } else if (step instanceof TableStep.BeginRebuild) {
                beginRebuild(record.withRows(TableRecord.Rows.COMPLETE), requireNonNull(table));
            } else if (step instanceof TableStep.Drop) {
                drop(record);
            } else if (step instanceof TableStep.Forget) {
                forget(record);
            } else {
                throw new IllegalArgumentException(step + " is a step of admission");
            }
            record = Objects.requireNonNullElse(known.of(record.source()), record);
        }
        return false;
    }

    /** Drops the staging table of a rebuild that is given up, and returns the record afterwards. */
    TableRecord dropStaging(TableRecord record) {
        runner.save(record.withoutStaging());
        runner.dropLeftovers(known.require(record.source()));
        return known.require(record.source());
    }

    /** Completes a copy that has ended: it finishes any rebuild, and records the table as complete. */
    void complete(TableRecord record) {
        if (record.staging() != null) {
            exclusively(record.source(), record.table().name(), () -> {
                TableRecord now = noteSharing(record);
                CascadeIndexes indexes = new CascadeIndexes(runner, plans);
                indexes.dropOutdated(now.table(), now.current().model());
                rebuild.finish(now, scopeOfRebuild(now));
                indexes.addMissing(now.source());
            });
            LOG.info(
                    "Capture {}: rebuilt the target's table {}",
                    capture(),
                    record.table().name());
        }
        runner.save(withPresentScope(known.require(record.source())).withRows(TableRecord.Rows.COMPLETE));
    }

    /**
     * Deletes the capture's rows after a TRUNCATE on the source. It does not commit, though a TRUNCATE may commit
     * implicitly.
     */
    void truncate(TableRecord stored) {
        TableRecord record = noteSharing(stored);
        StoredTable staging = record.staging();
        if (staging != null) {
            rows.deleteAll(staging, RowScope.ALL);
        }
        deleteRows(record, TableStep.Cause.TRUNCATED);
    }

    /** As {@link TargetSchema#readOwnRows}. */
    void readOwnRows(TableRecord record, List<TargetColumn> columns, Consumer<@Nullable Object[]> receiver) {
        rows.read(
                record.current(),
                record.staging() != null ? RowScope.ALL : scopeOfRebuild(noteSharing(record)),
                columns,
                receiver);
    }

    TableRows rows() {
        return rows;
    }

    void forget(TableRecord record) {
        runner.dropLeftovers(record.withoutStaging());
        runner.save(RecordUpdate.removing(record.source()));
    }

    boolean isOursAlone(TableRecord record) {
        return plans.mayDropOrRename(record) && !isShared(record);
    }

    /** The record, with the table no longer marked as this capture's alone if another capture has joined it. */
    TableRecord noteSharing(TableRecord record) {
        StoredTable table = record.table();
        return table.ours() && isShared(record) && runner.exists(table.name())
                ? record.withTables(table.asFound(runner.ddl(), runner.inspect(table.name())), record.staging())
                : record;
    }

    /** The rows that the capture may delete. In a table that is its own, that is all of them, whatever its filter is. */
    static RowScope scopeOf(TableRecord record) {
        return record.table().ours() ? RowScope.ALL : record.scope();
    }

    /** Runs work that captures which share a table must not do at the same time. Only a table with a row filter can be shared. */
    void exclusively(TableId source, TableId name, Runnable work) {
        if (plans.scopeOf(source).isFiltered()) {
            runner.holdingTable(name, work);
        } else {
            work.run();
        }
    }

    private boolean alter(TableRecord record, TableDefinition table, TableAlterer.@Nullable Lineage lineage) {
        new CascadeIndexes(runner, plans).dropOutdated(record.current(), plans.modelOf(table, record));
        AtomicBoolean altered = new AtomicBoolean();
        exclusively(
                record.source(),
                record.table().name(),
                () -> altered.set(alterer.alter(
                        noteSharing(record), plans.liveModelOf(table, record, false), lineage, isShared(record))));
        return altered.get();
    }

    private void empty(TableRecord stored, TableStep.Cause cause) {
        TableRecord record = noteSharing(stored);
        runner.save(record);
        if (rows.hasAny(record.table(), scopeOf(record))) {
            // Save the record even if it is unchanged, because the save proves that this instance still owns the
            // checkpoint.
            runner.save(RecordUpdate.of(record));
            deleteRows(record, cause);
            runner.connection().commit();
        }
    }

    private void deleteRows(TableRecord record, TableStep.Cause cause) {
        RowScope scope = scopeOf(record);
        LOG.warn(
                "Capture {}: deleting {} of the target's table {}, {}",
                capture(),
                scope.isFiltered() ? "this capture's rows" : "all rows",
                record.table().name(),
                cause.text);
        rows.deleteAll(record.table(), scope);
    }

    private void reshape(TableDefinition table) {
        TableRecord record = noteSharing(known.require(table.id()));
        TableModel model = plans.liveModelOf(table, record, true);
        if (!model.equals(record.table().model()) && !rows.hasAny(record.table(), scopeOf(record))) {
            exclusively(table.id(), record.table().name(), () -> {
                new CascadeIndexes(runner, plans).dropOutdated(record.table(), model);
                rebuild.createStaging(record.withoutStaging(), model);
                rebuild.finish(known.require(table.id()), scopeOf(record));
            });
        }
    }

    private void beginRebuild(TableRecord record, TableDefinition table) {
        TableModel model = plans.liveModelOf(table, record, true);
        exclusively(table.id(), record.table().name(), () -> {
            new CascadeIndexes(runner, plans).dropOutdated(record.table(), model);
            if (!rebuild.alterInPlace(record, model)) {
                LOG.info(
                        "Capture {}: the target's table {} is replaced by way of a staging table",
                        capture(),
                        record.table().name());
                rebuild.createStaging(record, model);
            }
        });
    }

    private void drop(TableRecord record) {
        TableId name = record.table().name();
        runner.change(
                "drop the table " + name,
                Stream.concat(
                                Stream.of("DROP TABLE IF EXISTS "
                                        + runner.ddl().sql.quote(name)),
                                runner.ddl().dropTypes(record.table().model()).stream())
                        .toList(),
                name,
                RecordUpdate.removing(record.source()));
        LOG.warn(
                "Capture {}: dropped the target's table {}, because the source no longer has {}",
                capture(),
                name,
                record.source());
    }

    private TableRecord withPresentScope(TableRecord record) {
        return record.withScope(plans.scopeOf(record.source()));
    }

    private boolean isShared(TableRecord record) {
        return record.scope().isFiltered() && !sharersOf(record).isEmpty();
    }

    /**
     * The rows that a rebuild may replace. After a change of the filters, rows that this capture once wrote may belong
     * to another capture, and are left alone.
     */
    private RowScope scopeOfRebuild(TableRecord record) {
        RowScope written = scopeOf(record);
        RowScope wanted = plans.scopeOf(record.source());
        if (!written.isFiltered() || !wanted.isFiltered() || written.equals(wanted)) {
            return written;
        }
        return wanted.or(sharersOf(record).stream()
                .filter(other -> other.source().equals(record.source()))
                .map(TableRecord::scope)
                .reduce(written, RowScope::except));
    }

    private Collection<TableRecord> sharersOf(TableRecord record) {
        return runner.records()
                .sharers(runner.connection(), record.table().name())
                .values();
    }

    private String capture() {
        return runner.records().capture();
    }
}
