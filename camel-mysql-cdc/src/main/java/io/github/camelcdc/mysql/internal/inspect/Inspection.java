package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.model.Finding;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs every check, whatever the earlier ones have found. */
public final class Inspection {
    private Inspection() {}

    /** The source's findings come first. */
    public static List<Finding> of(CaptureSettings settings, @Nullable TargetSettings target) {
        Findings ofSource = new Findings(Finding.Side.SOURCE);
        Findings ofTarget = new Findings(Finding.Side.TARGET);
        Consumer<@Nullable SourceTables> checkTarget = tables -> {
            if (target != null) {
                new TargetInspection(settings.name(), target, ofTarget, ofSource).run(tables);
                if (ofTarget.list().stream().noneMatch(finding -> finding.severity() == Finding.Severity.UNREACHABLE)) {
                    TlsInspection.ofTarget(target, ofTarget);
                }
            }
        };
        try (Source source = new Source(settings.source())) {
            boolean maySeeStatus = new ServerInspection(source, ofSource).run();
            TlsInspection.ofSource(source, ofSource);
            SourceTables tables = new TableInspection(settings, source, ofSource).run(maySeeStatus, target != null);
            tables.captured()
                    .forEach(table -> tables.options()
                            .describeComputedColumns(table, Map.of())
                            .forEach(ofSource::note));
            checkTarget.accept(tables);
        } catch (CaptureException e) {
            ofSource.unreachable(e);
            checkTarget.accept(null);
        }
        return Stream.concat(ofSource.list().stream(), ofTarget.list().stream()).toList();
    }
}
