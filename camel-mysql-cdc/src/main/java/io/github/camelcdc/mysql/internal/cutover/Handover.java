package io.github.camelcdc.mysql.internal.cutover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.AutoIncrement;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.product.Counter;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.records.EarlyAdditions;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.sync.tables.Migrations;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.ComparisonConnections;
import io.github.camelcdc.mysql.internal.verify.TargetState;
import io.github.camelcdc.mysql.internal.verify.VerifySession;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import io.github.camelcdc.mysql.model.Verification;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one {@link HandoverPlan}, which makes the target ready for the application. It is safe to repeat, even after writes to the target. */
final class Handover {
    private static final Logger LOG = LoggerFactory.getLogger(CutoverRun.class);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(5);

    /** About what the server takes for an ALTER that changes only the catalog. */
    private static final Duration PER_STATEMENT = Duration.ofMillis(15);

    private static final long ROWS_REWRITTEN_PER_MILLI = 100;

    private final VerifySession session;
    private final ComparisonConnections connections;
    private final Migration migration;
    private final HandoverPlan plan;
    private final List<StoredObject> objects;
    private final StepRunner runner;
    private final WayBackRecorder recorder;
    private final Map<String, BigInteger> counters = new LinkedHashMap<>();
    private List<HandoverPlan.Step> validation = List.of();
    private List<HandoverPlan.Step> leftOfWatch = List.of();
    private Duration rehearsal = Duration.ZERO;

    private Handover(VerifySession session, Migration migration, List<StoredObject> objects, HandoverPlan plan) {
        this.session = session;
        this.connections = session.connections();
        this.migration = migration;
        this.objects = objects;
        this.plan = plan;
        this.runner = new StepRunner(connections.database(), session.threads(), plan);
        this.recorder = new WayBackRecorder(connections, migration);
    }

    /**
     * Plans the hand-over from both servers' present definitions. It leaves the target as it was.
     *
     * @param ahead whether the source is still being written
     */
    static Handover plan(VerifySession session, boolean ahead) {
        ComparisonConnections connections = session.connections();
        TargetState state = session.sides().target().latest();
        SourceConnection source = connections.connection();
        Definitions stored = state.definitions();
        Definitions now = new Definitions(
                Schema.EMPTY.with(new DefinitionReader(source.source())
                        .read(source.selection().captured(stored))),
                stored.shadows(),
                stored.formerNames());
        try (TargetConnection connection = connections.database().connect()) {
            Migration migration = Migrations.of(
                    connection,
                    connections.database().settings(),
                    connections.progressTable(),
                    new SourceTables(source.source(), source.options(), () -> now, true),
                    true);
            List<StoredObject> objects = objectsOf(migration);
            HandoverPlan plan = HandoverPlanner.plan(
                    connection, migration, connections.progressTable().ownTables(), new HandoverPlan(ahead));
            connection.rollback();
            return new Handover(session, migration, objects, plan);
        }
    }

    /** Whether the source has the stored objects that it had for the plan. The binlog does not show every change of them. */
    boolean hasSameObjects() {
        return objects.equals(objectsOf(migration));
    }

    List<HandoverPlan.Proof> proofs() {
        return plan.proofs();
    }

    /** Runs some of the plan's proofs. A failed proof adds its loss to the plan. If it has no loss, the plan is wrong, and the result is false. */
    boolean prove(Predicate<HandoverPlan.Proof> wanted) {
        try (TargetConnection connection = connections.database().connect()) {
            for (HandoverPlan.Proof proof :
                    plan.proofs().stream().filter(wanted).toList()) {
                if (!connection
                        .runWithoutTimeLimit("check the rows", jdbc -> Sql.list(jdbc, proof.query(), row -> true))
                        .isEmpty()) {
                    if (proof.loss() == null) {
                        return false;
                    }
                    plan.add(proof.loss());
                }
            }
            return true;
        }
    }

    List<Loss> losses() {
        return plan.losses();
    }

    /** Throws the refusal of a cut-over unless the target's account may do all that {@link #handOver} will. */
    void requireGrants() {
        if (!plan.missingGrants().isEmpty()) {
            throw Refusal.of(
                    Reason.MISSING_GRANT,
                    "the target's account may not add all that the application needs. Run: "
                            + String.join("; ", plan.missingGrants()));
        }
    }

    /** @param parts the capture names of a split's other parts, which may go on running */
    void requireNoOtherWriter(Set<String> parts) {
        OtherWriters.requireStopped(connections, migration, parts, plan);
    }

    /** Where DDL can be rolled back, tries each step whose refusal would be a loss, so that the loss is known before the target is marked as cut over. */
    void rehearse() {
        long began = System.nanoTime();
        try {
            if (runner.isTransactional()) {
                runner.rehearse(plan.steps().stream()
                        .filter(step -> step.ifRefused() != null)
                        .toList());
            }
        } catch (CaptureException e) {
            throw Refusals.isOutOfReach(connections.database().dialect(), e)
                    ? Refusal.of(Reason.MISSING_GRANT, String.valueOf(e.getMessage()))
                    : e;
        }
        rehearsal = Duration.ofNanos(System.nanoTime() - began);
    }

    /**
     * Takes the plan's early steps, and returns whether it has any. If so, the plan is outdated afterwards.
     *
     * @param sourceChanged whether the source's schema has changed since the plan, so that a step may add what it has dropped
     */
    boolean takeEarlySteps(BooleanSupplier sourceChanged) {
        List<HandoverPlan.EarlyStep> early = plan.earlySteps();
        ProgressTable progress = connections.progressTable();
        EarlyAdditions notes = new EarlyAdditions(TableRecords.beside(progress.location(), progress.capture()));
        try (TargetConnection connection = connections.database().connect()) {
            for (HandoverPlan.EarlyStep step : early) {
                session.sides().pausePoints().reached(PausePoints.Point.EARLY_STEP);
                if (!notes.add(
                        connection,
                        step.table(),
                        step.undo(),
                        sourceChanged,
                        () -> runner.take(List.of(step.step())))) {
                    break;
                }
            }
        }
        return !early.isEmpty();
    }

    /** The source's tables whose rows the hand-over reads or writes. */
    List<TableId> rewritten() {
        return plan.rewritten();
    }

    /** About how long {@link #handOver} will take. */
    Duration expectedDuration() {
        List<HandoverPlan.Step> steps = plan.steps();
        int raised = countedTables().size();
        if (runner.isTransactional()) {
            return rehearsal.plusMillis(raised + migration.tables().size());
        }
        long ofTables = raised
                + steps.stream()
                        .filter(step -> step.table() != null)
                        .mapToLong(step -> step.statements().size())
                        .sum();
        long others = steps.stream()
                .filter(step -> step.table() == null)
                .mapToLong(step -> step.statements().size())
                .sum();
        long rows = migration.source().query(jdbc -> TableSize.estimate(jdbc, rewritten())).values().stream()
                .mapToLong(TableSize::rows)
                .sum();
        return PER_STATEMENT
                .plus(roundTrip())
                .multipliedBy(
                        others + ofTables / runner.lanesFor(migration.tables().size()))
                .plusMillis(rows / ROWS_REWRITTEN_PER_MILLI);
    }

    /** Sets the counters, and takes the steps that the application needs. */
    void handOver() {
        List<HandoverPlan.Step> removal = TargetWrites.removal(
                connections.database(), session, migration.tables().stream().map(Migration.Table::name));
        leftOfWatch = removal.stream()
                .filter(step -> step.stage() == HandoverPlan.Stage.VALIDATION)
                .toList();
        StepRunner.takeAside(
                connections.database(),
                session.threads(),
                removal.stream()
                        .filter(step -> step.stage() != HandoverPlan.Stage.VALIDATION)
                        .toList());
        raiseCounters();
        List<HandoverPlan.Step> steps = plan.steps();
        runner.take(steps.stream()
                .filter(step -> step.stage().compareTo(HandoverPlan.Stage.LOGIC) < 0)
                .toList());
        try (TargetConnection connection = connections.database().connect()) {
            recorder.noteStart(connection);
        }
        runner.take(steps.stream()
                .filter(step -> step.stage() == HandoverPlan.Stage.LOGIC)
                .toList());
        validation = steps.stream()
                .filter(step -> step.stage() == HandoverPlan.Stage.VALIDATION)
                .toList();
    }

    /** Does what is left after {@link #handOver}, while the application uses the target. */
    Cutover finish(
            @Nullable Verification verification, List<Loss> ofSource, List<HandoverPlan.Difference> differences) {
        Cutover.WayBack wayBack;
        try (TargetConnection connection = connections.database().connect()) {
            wayBack = recorder.finish(connection);
        }
        runner.takeSlow(validation);
        removeRestOfWatch();
        differences.forEach(plan::add);
        Set<String> lostKeys = plan.losses().stream()
                .filter(loss -> loss.kind() == LossKind.FOREIGN_KEYS)
                .map(Loss::name)
                .collect(Collectors.toSet());
        return new Cutover(
                verification,
                Collections.unmodifiableMap(counters),
                migration.tables().stream()
                        .flatMap(table -> table.model().source().foreignKeys().stream()
                                .map(key -> ForeignKeys.nameOf(table, key)))
                        .filter(name -> !lostKeys.contains(name))
                        .toList(),
                Losses.published(
                        Stream.concat(plan.losses().stream(), ofSource.stream()).toList()),
                plan.differences().stream()
                        .map(each -> new Cutover.Omission(each.kind(), each.name(), each.advice()))
                        .toList(),
                wayBack);
    }

    /** Drops the watch's triggers, which has to wait for the transactions on their tables. A trigger that stayed would fail once its definer is dropped. */
    private void removeRestOfWatch() {
        while (true) {
            try {
                StepRunner.takeAside(connections.database(), session.threads(), leftOfWatch);
                return;
            } catch (UnavailableException e) {
                if (!Refusals.isContention(connections.database().dialect(), e)) {
                    throw e;
                }
                LOG.info(
                        "Capture {}: an open transaction on the target keeps the triggers named mysql_cdc_watch_... from being dropped. Trying again",
                        session.settings().name());
                session.sides().stop().sleep(BETWEEN_TRIES.toMillis());
            }
        }
    }

    private List<Migration.Table> countedTables() {
        return migration.tables().stream()
                .filter(table -> {
                    ColumnSpec counter = HandoverPlanner.counterOf(table);
                    return counter != null
                            && table.existing() != null
                            && table.existing().column(counter.name()) != null;
                })
                .toList();
    }

    private void raiseCounters() {
        List<Migration.Table> tables = countedTables();
        Map<TableId, BigInteger> onSource = migration
                .source()
                .query(jdbc -> AutoIncrement.of(
                        jdbc, tables.stream().map(Migration.Table::id).toList()));
        List<Counter> wanted = tables.stream()
                .map(table -> new Counter(
                        table.name(),
                        requireNonNull(HandoverPlanner.counterOf(table)).name(),
                        requireNonNull(onSource.get(table.id()))))
                .toList();
        Counter.Raise raise;
        try (TargetConnection connection = connections.database().connect()) {
            raise = connection.runWithoutTimeLimit(
                    "read the counters", jdbc -> connection.dialect().handover().raise(jdbc, wanted));
        }
        runner.take(raise.steps());
        tables.forEach(table ->
                counters.put(table.id().toString(), requireNonNull(raise.next().get(table.name()))));
    }

    private Duration roundTrip() {
        try (TargetConnection connection = connections.database().connect()) {
            long began = System.nanoTime();
            connection.rollback();
            return Duration.ofNanos(System.nanoTime() - began);
        }
    }

    private static List<StoredObject> objectsOf(Migration migration) {
        return migration.source().query(jdbc -> StoredObjects.list(jdbc, migration.databases()));
    }
}
