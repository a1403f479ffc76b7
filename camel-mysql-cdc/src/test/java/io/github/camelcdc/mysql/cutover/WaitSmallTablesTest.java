package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.TestTarget;
import org.junit.jupiter.api.Tag;

/** A waiting cut-over keeps watching the tables that it has found equal in a group. */
@Tag("matrix")
class WaitSmallTablesTest extends WaitTestBase {

    /** The group finds the table equal, because it has read the source before the insert and the target lacks that row. */
    @OnBothDialects
    void aRowThatIsLostBetweenTheTwoReadsOfAGroupIsRefused(TestTarget.Kind kind) throws Exception {
        into(kind);
        for (int i = 0; i < 20; i++) {
            sql("CREATE TABLE t" + i + " (id INT PRIMARY KEY)", "INSERT INTO t" + i + " VALUES (1), (2)");
        }
        capture.start().catchUp();
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.SOURCE_READ);
        Waiting cutover = new Waiting();
        cutover.heldAt(read);
        sql("INSERT INTO t7 VALUES (3)");
        capture.catchUp();
        damageUnseen("DELETE FROM $.t7 WHERE id = 3");
        makeSourceReadOnly();
        read.release();

        assertThat(cutover.refusal())
                .returns(CutoverRefusedException.Reason.NOT_EQUAL, CutoverRefusedException::reason)
                .hasMessageContaining("t7");
    }
}
