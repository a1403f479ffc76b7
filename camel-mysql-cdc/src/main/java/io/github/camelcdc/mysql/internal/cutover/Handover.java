package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.AutoIncrement;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.tables.Migrations;
import io.github.camelcdc.mysql.internal.verify.ComparisonConnections;
import io.github.camelcdc.mysql.internal.verify.TargetState;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Verification;
import java.math.BigInteger;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a target fit for the application, by one {@link HandoverPlan}. Doing it again does no harm, whatever has been written since. */
final class Handover {
    private final ComparisonConnections endpoints;
    private final Migration migration;
    private final HandoverPlan plan;

    private Handover(ComparisonConnections endpoints, Migration migration, HandoverPlan plan) {
        this.endpoints = endpoints;
        this.migration = migration;
        this.plan = plan;
    }

    /** Compares the two sides as they are now. It leaves the target as it was. */
    static Handover plan(ComparisonConnections endpoints, TargetState state) {
        SourceConnection source = endpoints.connection();
        Definitions stored = state.definitions();
        Definitions now = new Definitions(
                Schema.EMPTY.with(new DefinitionReader(source.source())
                        .read(source.selection().captured(stored))),
                stored.shadows(),
                stored.formerNames());
        try (TargetConnection connection = endpoints.database().connect()) {
            Migration migration = Migrations.of(
                    connection,
                    endpoints.database().settings(),
                    endpoints.progressTable(),
                    new SourceTables(source.source(), source.options(), () -> now, true),
                    true);
            HandoverPlan plan = HandoverPlanner.plan(
                    connection, migration, endpoints.progressTable().ownTables());
            connection.rollback();
            return new Handover(endpoints, migration, plan);
        }
    }

    /** Adds to the losses the foreign keys that the target has already, and that its rows break. */
    void proveForeignKeys() {
        try (TargetConnection connection = endpoints.database().connect()) {
            connection
                    .runWithoutTimeLimit(
                            "check the foreign keys",
                            jdbc -> connection.dialect().handover().brokenForeignKeys(jdbc, migration))
                    .forEach(plan::add);
        }
    }

    List<Loss> losses() {
        return plan.losses();
    }

    /** Throws the refusal of a cut-over unless the target's account may do all that {@link #finish} will. */
    void requireGrants() {
        if (!plan.missingGrants().isEmpty()) {
            throw missingGrant("the target's account may not add all that the application needs. Run: "
                    + String.join("; ", plan.missingGrants()));
        }
    }

    /** The parameter names the other parts of a split, which may go on running. */
    void requireNoOtherWriter(Set<String> parts) {
        OtherWriters.requireStopped(endpoints, migration, parts, plan);
    }

    /** Where DDL can be rolled back, tries the steps that matter, so that a refusal is known before the cut-over is marked. */
    void rehearse() {
        try (TargetConnection connection = endpoints.database().connect()) {
            if (!connection.ddl().isTransactional()) {
                return;
            }
            for (HandoverPlan.Step step : plan.steps()) {
                try {
                    if (step.ifRefused() != null) {
                        attempt(connection, step);
                        connection.rollback();
                    }
                } catch (CaptureException e) {
                    throw Refusals.isOutOfReach(connection.dialect(), e)
                            ? missingGrant(String.valueOf(e.getMessage()))
                            : e;
                }
            }
        }
    }

    /** Sets the counters and takes the steps. A step that the target refuses becomes a loss or a difference. */
    Cutover finish(
            @Nullable Verification verification, List<Loss> ofSource, List<HandoverPlan.Difference> differences) {
        Map<String, BigInteger> counters = new LinkedHashMap<>();
        WayBackRecorder recorder = new WayBackRecorder(endpoints, migration);
        Cutover.WayBack wayBack;
        try (TargetConnection connection = endpoints.database().connect()) {
            for (Migration.Table table : migration.tables()) {
                ColumnSpec counter = HandoverPlanner.counterOf(table);
                if (counter != null
                        && table.existing() != null
                        && table.existing().column(counter.name()) != null) {
                    counters.put(table.id().toString(), raiseCounter(connection, table, counter.name()));
                }
            }
            take(connection, stage -> stage != HandoverPlan.Stage.LOGIC);
            recorder.noteStart(connection);
            take(connection, stage -> stage == HandoverPlan.Stage.LOGIC);
            wayBack = recorder.finish(connection);
        }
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

    private void take(TargetConnection connection, Predicate<HandoverPlan.Stage> wanted) {
        for (HandoverPlan.Step step : plan.steps()) {
            if (wanted.test(step.stage()) && attempt(connection, step)) {
                connection.commit();
            }
        }
    }

    /** Runs a step without committing it. If the target refuses it, that is noted in the plan, and the result is false. */
    private boolean attempt(TargetConnection connection, HandoverPlan.Step step) {
        String what = "the " + step.kind() + ' ' + step.name();
        try {
            return connection.runWithoutTimeLimit("add " + what, jdbc -> {
                try {
                    for (String statement : step.statements()) {
                        Sql.execute(jdbc, statement);
                    }
                } finally {
                    for (String statement : step.afterwards()) {
                        Sql.execute(jdbc, statement);
                    }
                }
                return true;
            });
        } catch (CaptureException e) {
            if (!Refusals.isRefusal(connection.dialect(), e)) {
                throw e;
            }
            connection.rollback();
            if (!step.instead().isEmpty()) {
                step.instead().forEach(part -> attempt(connection, part));
                return true;
            }
            String said = String.valueOf(Objects.requireNonNull(e.getCause()).getMessage())
                    .lines()
                    .findFirst()
                    .orElse("");
            if (step.ifRefused() != null) {
                plan.add(new Loss(step.ifRefused(), step.name(), "The target refuses " + what + ": " + said));
            } else {
                plan.add(new HandoverPlan.Difference(step.kind(), step.name(), "The target refuses it: " + said));
            }
            return false;
        }
    }

    /** Returns the least id that the target will hand out. */
    private BigInteger raiseCounter(TargetConnection connection, Migration.Table table, String column) {
        BigInteger next = migration.source().query(jdbc -> AutoIncrement.of(jdbc, table.id()));
        BigInteger raised = connection.runWithoutTimeLimit(
                "set the counter of " + table.name(),
                jdbc -> connection.dialect().handover().raiseCounter(jdbc, table.name(), column, next));
        connection.commit();
        return raised;
    }

    private static CutoverRefusedException missingGrant(String why) {
        return new CutoverRefusedException(
                CutoverRefusedException.Reason.MISSING_GRANT, "Cannot cut over, because " + why, null);
    }
}
