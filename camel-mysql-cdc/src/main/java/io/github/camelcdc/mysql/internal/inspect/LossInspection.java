package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.cutover.HandoverPlanner;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.tables.Migrations;
import io.github.camelcdc.mysql.model.Finding;
import java.util.List;
import java.util.stream.Stream;

/** Finds the losses that the two servers' definitions show. It reads no row. */
public final class LossInspection {
    private LossInspection() {}

    /** Throws if a server cannot be reached. */
    public static List<Finding> of(CaptureSettings settings, TargetDatabase database, ProgressTable progress) {
        Findings ofSource = new Findings(Finding.Side.SOURCE);
        Findings ofTarget = new Findings(Finding.Side.TARGET);
        try (Source source = new Source(settings.source());
                TargetConnection connection = database.connect()) {
            SourceTables tables = new TableInspection(settings, source, ofSource).run(false, true);
            Migration migration = Migrations.of(connection, database.settings(), progress, tables, false);
            HandoverPlanner.plan(connection, migration, progress.ownTables(), HandoverPlan.ofDefinitions())
                    .losses()
                    .forEach(loss -> (loss.kind() == LossKind.UNSEEN ? ofSource : ofTarget).loss(loss));
        }
        return Stream.concat(ofSource.list().stream(), ofTarget.list().stream())
                .filter(finding -> finding.severity() == Finding.Severity.LOSS)
                .toList();
    }
}
