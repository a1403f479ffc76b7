package io.github.camelcdc.examples.recipes;

import io.github.camelcdc.mysql.model.CaptureStatus;
import java.time.Duration;
import java.time.Instant;
import org.apache.camel.ProducerTemplate;

/** Finds the moment at which an application can move from the source to the system that a capture fills. */
final class CutOver {
    private CutOver() {}

    /** Call it once the writers have stopped. If it returns true, the route has finished all that they committed. */
    static boolean awaitCaughtUp(ProducerTemplate camel, String capture, Duration limit) throws InterruptedException {
        Instant deadline = Instant.now().plus(limit);
        String status = "mysql-cdc:" + capture + "?action=status";
        while (!camel.requestBody(status, null, CaptureStatus.class).caughtUp()) {
            if (Instant.now().isAfter(deadline)) {
                return false;
            }
            Thread.sleep(100);
        }
        return true;
    }
}
