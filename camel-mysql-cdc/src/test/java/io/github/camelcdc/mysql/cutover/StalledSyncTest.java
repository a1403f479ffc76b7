package io.github.camelcdc.mysql.cutover;

import static io.github.camelcdc.mysql.model.CutoverMilestone.Stage.CUT_OVER;
import static io.github.camelcdc.mysql.model.CutoverMilestone.Stage.READY;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.testing.Logs;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a cut-over does while the sync stores no checkpoint. */
@Tag("matrix")
class StalledSyncTest extends WaitTestBase {
    @Test
    void readyIsRepeatedOnceTheSyncHasCaughtUp() throws Exception {
        sql("CREATE TABLE item (id INT PRIMARY KEY)");
        into(TestTarget.Kind.POSTGRESQL);
        capture.start().catchUp();
        Waiting cutover = new Waiting().awaitReady();
        capture.stop();
        sql("INSERT INTO item VALUES (1)");
        cutover.awaitRounds();
        assertThat(cutover.milestones).hasSize(1);

        capture.start();
        TestCapture.await(() -> cutover.milestones.size() > 1);
        makeSourceReadOnly();

        assertThat(cutover.result().verification().equal()).isTrue();
        assertThat(cutover.milestones).extracting(CutoverMilestone::stage).containsExactly(READY, READY, CUT_OVER);
    }

    @Test
    void readOnlySourceWaitsForAnIndexBuildLongerThanForAStalledSync() throws Exception {
        sql("CREATE TABLE item (id INT PRIMARY KEY, n INT, KEY (n))", "INSERT INTO item VALUES (1, 1), (2, 2)");
        server.overstateRows(database, "item");
        into(TestTarget.Kind.POSTGRESQL);
        Logs logs = closeLater(new Logs());
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.start();
        build.awaitArrival();
        makeSourceReadOnly();

        Waiting cutover = new Waiting();
        // The line is repeated after 30 seconds, which is as long as a stalled sync is waited for.
        String line = "The target is building the indexes of " + database + ".item";
        TestCapture.await(() -> logs.text().indexOf(line) < logs.text().lastIndexOf(line));
        build.release();

        assertThat(cutover.result().verification().equal()).isTrue();
        assertThat(cutover.milestones.get(0).sourceReadOnly()).isTrue();
        assertThat(logs.text()).doesNotContain("make the source read-only");
    }
}
