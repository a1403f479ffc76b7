package io.github.camelcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.ChildCapture;
import io.github.camelcdc.mysql.testing.Oracle;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.Replica;
import io.github.camelcdc.mysql.testing.Replication;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.Writers;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kills, cut connections, server restarts and route failures under writes, in the copy and after it. Each round of six
 * faults is a new capture, and its last two come after the copy.
 * {@code -Dchaos.faults} and {@code -Dchaos.seed} choose a longer or another run.
 */
@Tag("matrix")
class ChaosTest extends CaptureTestBase {
    private static final Logger LOG = LoggerFactory.getLogger(ChaosTest.class);
    private static final int FAULTS_PER_ROUND = 6;
    private static final int ROWS = 1500;
    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final List<Shape> SHAPES =
            List.of(Shape.INTEGER, Shape.TEXT, Shape.COMPOSITE, Shape.PARTITIONED, Shape.MYISAM);
    private static final List<String> OPTIONS = List.of(
            "snapshotLocking=none",
            "snapshotLocking=tables&streamWorkers=4",
            "snapshotLocking=none&streamWorkers=3&batchSize=20",
            "snapshotLocking=tables&batchSize=20");

    private enum Fault {
        KILL,
        CUT,
        RESTART_SERVER,
        FAIL_ROUTE
    }

    static IntStream rounds() {
        return IntStream.range(0, (Integer.getInteger("chaos.faults", 24) + FAULTS_PER_ROUND - 1) / FAULTS_PER_ROUND);
    }

    @ParameterizedTest
    @MethodSource("rounds")
    void replayEqualsTheSource(int round) throws Exception {
        Random random = new Random(new SplittableRandom(SEED * 1000 + round).nextLong());
        use(closeLater(
                random.nextBoolean() ? TestServer.startWithGtids() : TestServer.start(Replication.withoutGtids())));
        SHAPES.forEach(shape -> create(shape, ROWS));
        Proxy proxy = closeLater(new Proxy(server.port()));
        capture.with("pageSize=50&maxRowsPerSecond=4000&checkpointInterval=300&lockTimeout=30s&port=" + proxy.port())
                .with(OPTIONS.get(round % OPTIONS.size()));
        ChildCapture child = closeLater(new ChildCapture(capture.uri(), directory));
        try (Writers unused = new Writers(server, database, SHAPES, ROWS, random.nextLong(), 2)) {
            child.start();
            for (int i = 0; i < FAULTS_PER_ROUND; i++) {
                if (i == FAULTS_PER_ROUND - 2) {
                    TestCapture.await(() -> child.log().contains("the copy is complete"));
                }
                child.awaitProgress();
                Thread.sleep(random.nextInt(700));
                Fault fault = List.of(Fault.KILL, Fault.KILL, Fault.CUT, Fault.RESTART_SERVER, Fault.FAIL_ROUTE)
                        .get(random.nextInt(5));
                LOG.info("Fault {} {} the copy", fault, child.log().contains("the copy is complete") ? "after" : "in");
                switch (fault) {
                    case KILL -> {
                        child.kill();
                        child.start();
                    }
                    case CUT -> proxy.cut();
                    case RESTART_SERVER -> server.restart();
                    case FAIL_ROUTE -> child.failRoute();
                }
            }
            child.awaitProgress();
        }
        child.finish();
        for (Shape shape : SHAPES) {
            assertThat(child.rows(shape.name()))
                    .as(shape.name())
                    .isEqualTo(Oracle.rows(server, database, shape.name()).stream()
                            .map(Replica::text)
                            .sorted()
                            .toList());
        }
    }
}
