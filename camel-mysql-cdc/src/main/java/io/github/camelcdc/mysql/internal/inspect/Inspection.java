package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.model.Finding;
import java.util.List;

/** Runs every check, whatever the earlier ones have found. */
public final class Inspection {
    private Inspection() {}

    public static List<Finding> of(CaptureSettings settings) {
        Findings ofSource = new Findings(Finding.Side.SOURCE);
        try (Source source = new Source(settings.source())) {
            boolean maySeeStatus = new ServerInspection(source, ofSource).run();
            new TableInspection(settings, source, ofSource).run(maySeeStatus);
        } catch (CaptureException e) {
            ofSource.unreachable(e);
        }
        return ofSource.list();
    }
}
