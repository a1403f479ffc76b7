package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A waiting cut-over under writes, cascades and DDL. It is stopped at each of its steps, loses its connections and its sync,
 * and meets planted damage. {@code -Dchaos.seed} chooses another run.
 */
@Tag("matrix")
class WaitChaosTest extends WaitTestBase {
    private final Random random = new Random(Long.getLong("chaos.seed", 1));

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void endsWithAnEqualTarget(TestTarget.Kind kind) throws Exception {
        into(kind);
        createShop();
        sql("CREATE TABLE fixed (id INT PRIMARY KEY, n INT)", "INSERT INTO fixed VALUES (1, 1)");
        Proxy proxy = proxyTheTarget();
        capture.start().catchUp();
        Waiting cutover;
        try (SteadyWriter unused = new SteadyWriter(server, database, 100, this::write)) {
            stopAt(capture.pauses.hold(PausePoints.Point.SOURCE_READ), new Waiting(), proxy);
            cutover = new Waiting().awaitReady();
            damage("UPDATE $.fixed SET n = 2");
            assertThat(cutover.refusal()).hasMessageContaining("fixed (0 missing, 0 extra, 1 different");
            repair();
            cutover = new Waiting().awaitReady();
            stopAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED), cutover, proxy);

            cutover = new Waiting().awaitReady();
            sql(
                    "ALTER TABLE line ADD note INT DEFAULT 7",
                    "CREATE TABLE late (id INT AUTO_INCREMENT PRIMARY KEY)",
                    "INSERT INTO late VALUES (5)");
            cutover.awaitRounds();
            proxy.cut();
            capture.restart();
            cutover.awaitRounds();
        }
        capture.catchUp();
        Pauses.Watch proven = capture.pauses.hold(PausePoints.Point.PROVEN_EQUAL);
        makeSourceReadOnly();
        stopAt(proven, cutover, proxy);
        sql("INSERT INTO late VALUES (6)");
        assertTargetEqualsSource();
        for (PausePoints.Point point : List.of(PausePoints.Point.CUT_OVER, PausePoints.Point.HANDED_OVER)) {
            Pauses.Watch held = capture.pauses.hold(point);
            stopAt(held, new Waiting(), proxy);
        }

        assertThat(new Waiting().result().counters()).containsEntry(database + ".late", BigInteger.valueOf(7));
        target.assertEquals(server, database);
        assertThatThrownBy(() -> damage("INSERT INTO $.line (orders) VALUES (404)"))
                .hasMessageContaining("part");
        assertThatThrownBy(() -> damage("INSERT INTO $.customer (age) VALUES (-1)"))
                .hasMessageContaining("adult");
    }

    /** The cut-over cannot reach the target to clean up, as after a kill. */
    private void stopAt(Pauses.Watch point, Waiting cutover, Proxy proxy) {
        cutover.heldAt(point);

        proxy.refuse(1040, "Closed");
        cutover.close();
        proxy.admit();
    }

    private String write(long count) {
        int id = 1 + random.nextInt(30);
        return switch (random.nextInt(8)) {
            case 0 -> "DELETE FROM customer WHERE id = " + id;
            case 1, 2 -> "INSERT IGNORE INTO customer (id, age) VALUES (" + id + ", " + count + ")";
            case 3, 4 ->
                "INSERT IGNORE INTO orders (customer, seller) SELECT id, " + (1 + random.nextInt(30))
                        + " FROM customer WHERE id = " + id;
            case 5 -> "INSERT INTO line (orders) SELECT id FROM orders ORDER BY id DESC LIMIT 2";
            case 6 -> "UPDATE IGNORE orders SET customer = " + id + " ORDER BY id LIMIT 1";
            default -> "INSERT INTO visit VALUES (" + id + ")";
        };
    }
}
