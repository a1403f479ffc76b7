package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.testing.Logs;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A cut-over that starts waiting while the target still builds its indexes. */
@Tag("matrix")
class EarlyWaitTest extends WaitTestBase {
    /** Longer than the 30 seconds after which a capture that stores no progress counts as stuck. */
    private static final Duration LONG_BUILD = Duration.ofSeconds(31);

    @Test
    void longBuildOnAnIdleSourceIsAnnouncedAndAwaited() throws Exception {
        Pauses.Watch build = holdBuild();
        Waiting cutover = beginWaiting();
        Awaitility.await().during(LONG_BUILD).atMost(LONG_BUILD.multipliedBy(2)).until(cutover.milestones::isEmpty);

        build.release();
        cutover.awaitReady();
        makeSourceReadOnly();

        assertThat(cutover.result().verification().equal()).isTrue();
    }

    @Test
    void captureThatStopsEndsTheWait() throws Exception {
        holdBuild();
        Waiting cutover = beginWaiting();

        capture.stop();

        assertThat(cutover.refusal()).hasMessageContainingAll("building the indexes", "No capture is running");
    }

    private Pauses.Watch holdBuild() throws Exception {
        sql("CREATE TABLE item (id INT PRIMARY KEY, n INT, KEY (n))", "INSERT INTO item VALUES (1, 1)");
        server.overstateRows(database, "item");
        into(TestTarget.Kind.POSTGRESQL);
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.start();
        build.awaitArrival();
        return build;
    }

    private Waiting beginWaiting() {
        try (Logs logs = new Logs()) {
            Waiting cutover = new Waiting();
            TestCapture.await(() -> logs.text().contains("copied and indexed " + database + ".item"));
            return cutover;
        }
    }
}
