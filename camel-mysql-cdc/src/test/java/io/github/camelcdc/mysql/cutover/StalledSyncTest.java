package io.github.camelcdc.mysql.cutover;

import static io.github.camelcdc.mysql.model.CutoverMilestone.Stage.CUT_OVER;
import static io.github.camelcdc.mysql.model.CutoverMilestone.Stage.READY;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A cut-over that has warned not to go ahead says when it is ready again. */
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
}
