package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestTarget;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** Counts what the pause asks of the two servers. */
@Tag("matrix")
class PauseCostTest extends WaitTestBase {
    private static final int TABLES = Integer.getInteger("pause.tables", 256);

    /** On each of 16 connections side by side: the login, and one message for the counters and one for the foreign keys. */
    private static final int ON_LANES = 16 * (15 + 2 * 5);

    @ParameterizedTest
    @EnumSource
    void pauseTakesFewRoundTripsAndReadsOnlyChangedRows(TestTarget.Kind kind) throws Exception {
        into(kind);
        createShop();
        for (int i = 0; i < 11; i++) {
            sql("INSERT INTO line (orders) SELECT orders FROM line WHERE orders > 1");
        }
        for (int i = 0; i < TABLES; i++) {
            sql(
                    "CREATE TABLE t" + i
                            + " (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES customer (id)) AUTO_INCREMENT = 9");
        }
        Proxy toSource = closeLater(new Proxy(server.port()));
        capture.start().catchUp();
        Proxy toTarget = proxyTheTarget();
        capture.with("port=" + toSource.port());
        Waiting cutover = new Waiting().awaitReady();
        Pauses.Watch round = cutover.heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
        sql("DELETE FROM customer WHERE id = 1", "UPDATE line SET orders = 3 WHERE id = 2");
        capture.catchUp();
        Pauses.Watch pageRead = capture.pauses.watch(PausePoints.Point.SOURCE_READ);
        Pauses.Watch handedOver = capture.pauses.hold(PausePoints.Point.HANDED_OVER);
        makeSourceReadOnly();

        long before = toTarget.roundTrips();
        long asked = toSource.roundTrips();
        round.release();
        cutover.heldAt(handedOver);

        long onTarget = toTarget.roundTrips() - before;
        long onSource = toSource.roundTrips() - asked;
        LoggerFactory.getLogger(getClass())
                .warn("Round trips into {}: {} to the target, {} to the source", kind, onTarget, onSource);
        assertThat(pageRead.hasArrived()).as("a table was scanned").isFalse();
        assertThat(onTarget).isLessThan(120 + TABLES / 10 + (target.isPostgres() ? 0 : ON_LANES));
        // On a busy machine the pause lasts longer, and polls the source more often.
        assertThat(onSource).isLessThan(TABLES);
        handedOver.release();
        assertThat(cutover.result().foreignKeys()).hasSize(TABLES + 3);
    }
}
