package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives source tables their tables on the target: it checks them, and then creates, adopts or renames each. */
final class TableAdmission {
    private static final Logger LOG = LoggerFactory.getLogger(TableAdmission.class);

    private final DdlRunner runner;
    private final KnownTables known;
    private final TablePlans plans;
    private final LedgerView copies;
    private final TableInspector inspector;
    private final TableSteps steps;

    /** The tables whose rebuilds have lost their staging tables. */
    private final Set<TableId> interrupted = new HashSet<>();

    TableAdmission(DdlRunner runner, TablePlans plans, LedgerView copies, TableInspector inspector, TableSteps steps) {
        this.runner = runner;
        this.known = runner.known();
        this.plans = plans;
        this.copies = copies;
        this.inspector = inspector;
        this.steps = steps;
    }

    /** Gives each table its table on the target. If one is refused, it throws before it has changed any. */
    void admit(List<TableDefinition> tables, boolean firstStart) {
        Set<TableId> ids = tables.stream().map(TableDefinition::id).collect(Collectors.toSet());
        Map<TableId, TableId> others = new HashMap<>();
        Map<TableId, TableId> formerUsers = new HashMap<>();
        for (TableRecord record : known.all()) {
            TableId source = record.source();
            boolean live = plans.source().isCaptured(source)
                    && (copies.definitions().of(source) != null || copies.hasCopy(source));
            if (!ids.contains(source)) {
                (live ? others : formerUsers).put(record.table().name(), source);
            }
        }
        List<TableInspector.Finding> findings = inspector.inspect(
                tables, known::of, others, record -> firstStart || record.rows() == TableRecord.Rows.FOREIGN);
        TableInspector.requireNoRefusal(findings.stream()
                .flatMap(finding -> finding.refusals().stream())
                .toList());
        List<TableInspector.Finding> joining = findings.stream()
                .filter(finding -> firstStart || known.of(finding.source().id()) == null)
                .toList();
        inspector.requireGrants(joining.stream()
                .flatMap(finding -> Stream.ofNullable(finding.found()))
                .toList());
        runAll(findings, formerUsers, firstStart);
        requireNoRival(joining);
        // A table without a key comes first, since a second writer would double its rows.
        runner.connection()
                .markTables(findings.stream()
                        .sorted(Comparator.comparing(finding -> finding.source().key() != null))
                        .map(TableInspector.Finding::name)
                        .toList());
    }

    /** Whether this admission has found that a table's rebuild has lost its staging table. */
    boolean wasInterrupted(TableId source) {
        return interrupted.contains(source);
    }

    /**
     * Whether tables may be renamed to these names without colliding with a captured table on the source or with
     * another capture.
     */
    boolean mayUse(Set<TableId> names) {
        return (names.stream().noneMatch(plans.source().options().tables()::matches)
                        || inspector.relationToSource() == null)
                && inspector.owners().claimsOn(List.copyOf(names)).isEmpty();
    }

    /** Takes each table's steps. Plain creations and adoptions are gathered, so that they share their round trips. */
    private void runAll(List<TableInspector.Finding> findings, Map<TableId, TableId> formerUsers, boolean firstStart) {
        Map<TableId, TableRecord.Rows> created = new HashMap<>();
        List<TableRecord> adopted = new ArrayList<>();
        for (TableInspector.Finding finding : findings) {
            TableId source = finding.source().id();
            inspector.owners().release(finding.abandoned());
            Optional.ofNullable(formerUsers.get(finding.name())).map(known::of).ifPresent(steps::forget);
            List<TableStep> needed = decide(finding, firstStart);
            TableRecord old = known.of(source);
            // A new record replaces the old one, so only a table that is left over needs the step that forgets it.
            boolean plain = !needed.isEmpty()
                    && (old == null || old.withoutStaging().leftovers().isEmpty())
                    && !plans.scopeOf(source).isFiltered();
            TableStep last = plain ? needed.get(needed.size() - 1) : null;
            if (last instanceof TableStep.Adopt adopt) {
                adopted.add(recordOf(requireNonNull(finding.found()), adopt.rows()));
            } else if (last instanceof TableStep.Create create
                    && old == null
                    && plans.proven().writableDatabases.contains(finding.name().database())) {
                created.put(source, create.rows());
            } else {
                run(needed, finding);
            }
        }
        if (!adopted.isEmpty()) {
            runner.save(RecordUpdate.of(adopted));
        }
        createAll(
                findings.stream()
                        .filter(finding -> created.containsKey(finding.source().id()))
                        .toList(),
                source -> requireNonNull(created.get(source)));
    }

    private List<TableStep> decide(TableInspector.Finding finding, boolean firstStart) {
        TableId source = finding.source().id();
        TableRecord record = known.of(source);
        TableNeeds.Known knowledge;
        if (record == null) {
            knowledge = TableNeeds.Known.NOTHING;
        } else if (firstStart) {
            knowledge = TableNeeds.Known.FAILED_START;
        } else {
            knowledge = record.table().name().equals(finding.name())
                    ? TableNeeds.Known.SAME_NAME
                    : TableNeeds.Known.OTHER_NAME;
        }
        return plans.needs()
                .onAdmission(
                        knowledge,
                        finding.found() != null,
                        () -> stagingOf(known.require(source)),
                        TableKeeper.copyOf(source, copies),
                        () -> steps.isOursAlone(known.require(source))
                                && runner.exists(known.require(source).table().name()));
    }

    private TableNeeds.Staging stagingOf(TableRecord record) {
        if (record.staging() == null) {
            return TableNeeds.Staging.NONE;
        }
        return runner.exists(record.current().name()) ? TableNeeds.Staging.PRESENT : TableNeeds.Staging.LOST;
    }

    private void run(List<TableStep> needed, TableInspector.Finding finding) {
        TableId source = finding.source().id();
        for (TableStep step : needed) {
            if (step instanceof TableStep.Keep) {
                TableRecord record = known.require(source);
                runner.save(record.withTables(requireNonNull(finding.found()), record.staging()));
            } else if (step instanceof TableStep.CopyAgain) {
                interrupted.add(source);
            } else if (step instanceof TableStep.Adopt adopt) {
                runner.save(recordOf(requireNonNull(finding.found()), adopt.rows()));
            } else if (step instanceof TableStep.Create create) {
                steps.exclusively(source, finding.name(), () -> create(finding, create.rows()));
                if (plans.proven().writableDatabases.add(finding.name().database())) {
                    inspector.requireGrants(known.require(source).table());
                }
            } else if (step instanceof TableStep.Rename rename) {
                if (!rename(known.require(source), finding.name())) {
                    run(rename.otherwise(), finding);
                }
            } else {
                steps.run(List.of(step), known.require(source), finding.source(), null);
            }
        }
    }

    private void createAll(List<TableInspector.Finding> findings, Function<TableId, TableRecord.Rows> rows) {
        if (findings.size() > 1) {
            new TableBatches(runner, plans)
                    .create(
                            findings,
                            table -> recordOf(
                                    table, rows.apply(table.model().source().id())));
        }
        for (TableInspector.Finding finding : findings) {
            if (known.of(finding.source().id()) == null) {
                create(finding, rows.apply(finding.source().id()));
            } else {
                logCreation(finding);
            }
        }
    }

    private void create(TableInspector.Finding finding, TableRecord.Rows rows) {
        TableId source = finding.source().id();
        if (plans.scopeOf(source).isFiltered() && runner.exists(finding.name())) {
            // Another capture that shares the table has been quicker.
            admit(List.of(finding.source()), false);
            return;
        }
        new TableMaker(runner)
                .create(
                        finding.name(),
                        plans.liveModelOf(finding.source(), null, false),
                        table -> recordOf(table, rows));
        logCreation(finding);
    }

    private void logCreation(TableInspector.Finding finding) {
        LOG.info("Capture {}: created the target's table {}", runner.records().capture(), finding.name());
        new TableMaker(runner).logLeftOut(known.require(finding.source().id()).table(), List.of());
    }

    private boolean rename(TableRecord record, TableId name) {
        StoredTable table = record.table();
        boolean renamed = new TableRenamer(runner)
                .rename(Map.of(record, record.withTables(table.named(name), record.staging())), List.of());
        if (renamed) {
            LOG.info(
                    "Capture {}: renamed the target's table {} to {}",
                    runner.records().capture(),
                    table.name(),
                    name);
        }
        return renamed;
    }

    private TableRecord recordOf(StoredTable table, TableRecord.Rows rows) {
        return new TableRecord(
                table,
                null,
                rows,
                List.of(),
                plans.scopeOf(table.model().source().id()),
                TableRecord.Notes.NONE);
    }

    /**
     * Throws if another capture has claimed one of these tables at the same time. Both found it free, but each has
     * stored its record by now, so at least one sees the other.
     */
    private void requireNoRival(List<TableInspector.Finding> joining) {
        Owners owners = inspector.owners();
        Map<TableId, List<Owners.Claim>> claims = owners.claimsOn(
                joining.stream().map(TableInspector.Finding::name).toList());
        List<Owners.Refusal> refusals = new ArrayList<>();
        for (TableInspector.Finding finding : joining) {
            TableId source = finding.source().id();
            Owners.Refusal refusal = owners.judge(
                            claims.getOrDefault(finding.name(), List.of()), true, source, plans.scopeOf(source), false)
                    .refusal();
            if (refusal != null) {
                steps.forget(known.require(source));
                refusals.add(refusal);
            }
        }
        TableInspector.requireNoRefusal(List.copyOf(owners.explain(refusals).values()));
    }
}
