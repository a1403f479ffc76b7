package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.util.List;
import java.util.Map;

/** Statuses for the tests of the page and its server. */
public final class Statuses {
    private Statuses() {}

    public static CaptureStatus copying(List<TableProgress> tables) {
        return new CaptureStatus(
                "shop",
                CaptureStatus.Phase.SNAPSHOT,
                true,
                false,
                null,
                0,
                null,
                0,
                null,
                0,
                tables,
                Map.of(),
                0,
                0,
                0,
                null,
                -1,
                List.of(),
                List.of(),
                0);
    }
}
