package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.cutover.HandoverPlanner;
import io.github.camelcdc.mysql.internal.cutover.NoWayBack;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.tables.Migrations;
import io.github.camelcdc.mysql.internal.sync.tables.TargetCheck;
import io.github.camelcdc.mysql.internal.table.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a target: its grants, the capture's progress there, and whether it can take the source's tables. */
final class TargetInspection {
    private final String capture;
    private final TargetSettings settings;
    private final Findings findings;

    private final Findings ofSource;

    TargetInspection(String capture, TargetSettings settings, Findings findings, Findings ofSource) {
        this.ofSource = ofSource;
        this.capture = capture;
        this.settings = settings;
        this.findings = findings;
    }

    /** The source is null if it could not be reached. */
    void run(@Nullable SourceTables source) {
        try (TargetDatabase database = Products.database(settings)) {
            ProgressTable progress = new ProgressTable(capture, database);

            try (TargetConnection connection = database.connect()) {
                new TargetCheck(progress, database).grantsOf(connection, source).forEach(findings::add);
            }
            findings.passes(() -> {
                boolean firstStart = isFirstStart(database, progress);
                if (source != null) {
                    new TargetCheck(progress, database)
                            .problemsOf(source, firstStart)
                            .forEach(findings::add);
                    reportHandover(database, progress, source);
                }
            });
        } catch (CaptureException e) {
            findings.unreachable(e);
        }
    }

    private boolean isFirstStart(TargetDatabase database, ProgressTable progress) {
        try (TargetConnection connection = database.connect()) {
            connection.beginReadView();
            if (!progress.exists(connection) || progress.read(connection) == null) {
                return true;
            }
            if (progress.isCutOver(connection)) {
                findings.problem(progress.cutOverRefusal());
            } else {
                findings.note(
                        "The target has a checkpoint of the capture " + capture + ", so a start goes on from there");
            }
            return false;
        }
    }

    private void reportHandover(TargetDatabase database, ProgressTable progress, SourceTables source) {
        try (TargetConnection connection = database.connect()) {
            Migration migration = Migrations.of(connection, settings, progress, source, false);
            Optional.ofNullable(NoWayBack.reason(connection, progress, source.options(), migration))
                    .ifPresent(reason -> findings.note(NoWayBack.PREFIX + reason));
            HandoverPlan plan = HandoverPlanner.plan(connection, migration, progress.ownTables());
            plan.losses().forEach(loss -> (loss.kind() == LossKind.UNSEEN ? ofSource : findings).loss(loss));
            if (!plan.missingGrants().isEmpty()) {
                findings.risk("The account may not add all that a cut-over will. Run: "
                        + String.join("; ", plan.missingGrants()));
            }
            plan.differences().stream()
                    .collect(Collectors.groupingBy(
                            each -> List.of(each.kind(), each.advice()),
                            LinkedHashMap::new,
                            Collectors.mapping(HandoverPlan.Difference::name, Collectors.toList())))
                    .forEach((group, names) ->
                            findings.difference(group.get(0) + ' ' + Names.some(names) + ": " + group.get(1)));
        }
    }
}
