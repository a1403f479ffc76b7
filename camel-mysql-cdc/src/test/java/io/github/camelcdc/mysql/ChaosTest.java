package io.github.camelcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.ChildCapture;
import io.github.camelcdc.mysql.testing.Oracle;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.Replication;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.Writers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kills, cut connections, server restarts and route failures under writes, in the copy and after it. Each round of six
 * faults is a new capture, and its last two come after the copy. Before each fault, a table that is not captured is
 * cloned, and the clone before it is renamed.
 * {@code -Dchaos.faults} and {@code -Dchaos.seed} choose a longer or another run.
 */
@Tag("matrix")
class ChaosTest extends CaptureTestBase {
    private static final Logger LOG = LoggerFactory.getLogger(ChaosTest.class);
    private static final int FAULTS_PER_ROUND = 6;
    private static final int ROWS = 1100;
    /** Their definitions all differ, and are too many for the checkpoint's root. */
    private static final int SMALL_TABLES = 60;

    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final List<Shape> SHAPES = List.of(
            Shape.INTEGER, Shape.TEXT, Shape.UUID, Shape.COMPOSITE, Shape.PARTITIONED, Shape.MYISAM, Shape.KEYLESS);
    private static final List<String> OPTIONS = List.of(
            "snapshotLocking=auto&snapshotWorkers=16",
            "snapshotLocking=tables&streamWorkers=4",
            "snapshotLocking=auto&streamWorkers=3&batchSize=20",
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
        createSmallTables();
        sql(
                "CREATE TABLE wide (id INT PRIMARY KEY, n INT, body LONGBLOB)",
                "INSERT INTO wide SELECT id, 0, REPEAT('w', IF(id = 150, 100000, 10)) FROM by_integer WHERE id < 300");
        String templates = server.newDatabase();
        Shape.INTEGER.create(server, templates, 20);
        Proxy proxy = closeLater(new Proxy(server.port()));
        capture.with("pageSize=50&maxRowsPerSecond=4000&checkpointInterval=300&lockTimeout=30s&port=" + proxy.port())
                .with(OPTIONS.get(round % OPTIONS.size()));
        ChildCapture child = closeLater(new ChildCapture(capture.uri(), directory));
        try (Writers unused = new Writers(server, database, SHAPES, ROWS, random.nextLong(), 2);
                SteadyWriter unusedToo =
                        new SteadyWriter(server, database, 5, count -> "UPDATE wide SET n = n + 1 WHERE id = 150")) {
            child.start();
            for (int i = 0; i < FAULTS_PER_ROUND; i++) {
                if (i == FAULTS_PER_ROUND - 2) {
                    TestCapture.await(() -> child.log().contains("the copy is complete"));
                }
                child.awaitProgress();
                cloneAndRename(templates + '.' + Shape.INTEGER.name(), i);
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
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).anyMatch(file -> file.toString().endsWith(".part"));
        }
        for (Shape shape : SHAPES) {
            String table = shape.name();
            assertThat(shape.equals(Shape.KEYLESS) ? child.rowsWithoutKey(table) : child.rows(table))
                    .as(table)
                    .isEqualTo(sourceRows(table));
        }
        List<String> others = new ArrayList<>(List.of("wide", "clone" + (FAULTS_PER_ROUND - 1)));
        IntStream.range(0, SMALL_TABLES).forEach(i -> others.add("small" + i));
        for (int i = 0; i < FAULTS_PER_ROUND - 1; i++) {
            others.add("renamed" + i);
            assertThat(child.rows("clone" + i)).as("clone" + i).isEmpty();
        }
        for (String table : others) {
            assertThat(child.rows(table)).as(table).isEqualTo(sourceRows(table));
        }
    }

    private void createSmallTables() {
        sql(IntStream.range(0, SMALL_TABLES)
                .boxed()
                .flatMap(i -> Stream.of(
                        "CREATE TABLE small" + i + " (id INT PRIMARY KEY, a" + i + " INT, b TEXT, c DATE, d CHAR(3))",
                        "INSERT INTO small" + i + " (id) VALUES (" + i + ")"))
                .toArray(String[]::new));
    }

    private void cloneAndRename(String template, int number) {
        sql(
                "CREATE TABLE clone" + number + " LIKE " + template,
                "INSERT INTO clone" + number + " SELECT * FROM " + template);
        if (number > 0) {
            // MariaDB logs RENAME TABLE alike for temporary tables, which the capture must treat with suspicion.
            sql(
                    "ALTER TABLE clone" + (number - 1) + " RENAME TO renamed" + (number - 1),
                    "UPDATE renamed" + (number - 1) + " SET n = 1 WHERE id < 10");
        }
    }

    private List<String> sourceRows(String table) {
        return Oracle.rows(server, database, table).stream()
                .map(ChildCapture::text)
                .sorted()
                .toList();
    }
}
