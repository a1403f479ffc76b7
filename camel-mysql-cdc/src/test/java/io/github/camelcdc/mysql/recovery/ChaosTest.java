package io.github.camelcdc.mysql.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.CascadingSink;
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
import java.util.function.IntConsumer;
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

    static IntStream quarterOfTheRounds() {
        return rounds().limit((rounds().count() + 3) / 4);
    }

    static IntStream halfTheRounds() {
        return rounds().limit((rounds().count() + 1) / 2);
    }

    @ParameterizedTest
    @MethodSource("rounds")
    void replayEqualsTheSource(int round) throws Exception {
        Random random = startRound(round);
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
            inflictFaults(child, proxy, random, i -> cloneAndRename(templates + '.' + Shape.INTEGER.name(), i));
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

    @ParameterizedTest
    @MethodSource("halfTheRounds")
    void transactionsStayWholeAndCascadesAndFiltersLeaveNoGhost(int round) throws Exception {
        Random random = startRound(round);
        createShop();
        Proxy proxy = closeLater(new Proxy(server.port()));
        capture.with("pageSize=20&maxRowsPerSecond=300&checkpointInterval=300&port=" + proxy.port())
                .with("includeCascades=true&includeMarkers=true&batchBy=transaction&batchSize="
                        + (round % 2 == 0 ? 1 : 50))
                .with("rowFilters=RAW(*.stock WHERE tenant = 1)");
        ChildCapture child = closeLater(new ChildCapture(capture.uri(), directory).keepingBatches());
        Random writes = new Random(random.nextLong());
        try (SteadyWriter unused =
                new SteadyWriter(server, database, 30, count -> "CALL shop(" + writes.nextInt(1_000_000) + ")")) {
            inflictFaults(child, proxy, random, i -> {});
        }
        child.finish();

        CascadingSink sink = new CascadingSink();
        List<List<ChangeEvent>> batches = child.batches();
        batches.forEach(batch -> batch.forEach(sink::apply));
        sink.assertEquals(server, database, "customer", "orders", "line", "debit", "credit");
        sql("DELETE FROM stock WHERE tenant <> 1");
        sink.assertEquals(server, database, "stock");
        assertThat(batches.stream()
                        .dropWhile(batch -> !batch.get(0).operation().equals("SNAPSHOT_COMPLETED"))
                        .filter(batch -> !inserted(batch, "debit").isEmpty()
                                || !inserted(batch, "credit").isEmpty()))
                .isNotEmpty()
                .allSatisfy(batch -> assertThat(inserted(batch, "debit")).isEqualTo(inserted(batch, "credit")));
    }

    @ParameterizedTest
    @MethodSource("quarterOfTheRounds")
    void copiesEndUnderPartialImagesAndCascadesIntoKeys(int round) throws Exception {
        Random random = startRound(round);
        create(Shape.INTEGER, 600);
        String cascades = " ON DELETE CASCADE ON UPDATE CASCADE)";
        sql(
                "CREATE TABLE shop (id INT PRIMARY KEY) SELECT DISTINCT id % 100 AS id FROM by_integer",
                "CREATE TABLE shelf (shop INT, no INT, n INT, PRIMARY KEY (shop, no), FOREIGN KEY (shop) REFERENCES shop (id)"
                        + cascades,
                "CREATE TABLE tree (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES tree (id) ON DELETE CASCADE)",
                "CREATE TABLE account (id INT PRIMARY KEY, n INT DEFAULT 7, mail INT UNIQUE) SELECT id, id AS mail FROM by_integer",
                "INSERT INTO shelf SELECT id % 100, id, 0 FROM by_integer",
                "INSERT INTO tree SELECT a.id, IF(p.id < a.id, p.id, NULL) FROM by_integer a LEFT JOIN by_integer p ON p.id = a.id DIV 3 ORDER BY a.id",
                "DROP TABLE by_integer",
                """
                CREATE PROCEDURE churn(r INT) BEGIN
                  SET binlog_row_image = IF(r % 2, 'MINIMAL', 'FULL');
                  CASE r DIV 1000 % 8
                    WHEN 0 THEN UPDATE IGNORE shop SET id = r DIV 7 % 200 WHERE id = r DIV 2 % 200;
                    WHEN 1 THEN UPDATE shelf SET n = r WHERE no = r DIV 2 % 600;
                    WHEN 2 THEN DELETE FROM tree WHERE id = 100 + r DIV 2 % 500;
                    WHEN 3 THEN DELETE FROM account WHERE id = r DIV 2 % 700;
                    WHEN 4 THEN INSERT IGNORE INTO account (id) VALUES (r DIV 2 % 700);
                    WHEN 5 THEN UPDATE IGNORE account SET mail = r DIV 7 % 900 WHERE id = r DIV 2 % 700;
                    ELSE UPDATE account SET n = r WHERE id = r DIV 2 % 700;
                  END CASE;
                END""");
        Proxy proxy = closeLater(new Proxy(server.port()));
        capture.with("pageSize=20&maxRowsPerSecond=600&checkpointInterval=300&onUnloggedChange=resnapshot&port="
                + proxy.port());
        ChildCapture child = closeLater(new ChildCapture(capture.uri(), directory).keepingBatches());
        Random writes = new Random(random.nextLong());
        try (SteadyWriter unused =
                new SteadyWriter(server, database, 20, count -> "CALL churn(" + writes.nextInt(1_000_000) + ")")) {
            inflictFaults(child, proxy, random, i -> {});
        }
        child.finish();
        CascadingSink sink = new CascadingSink();
        child.batches().forEach(batch -> batch.forEach(sink::apply));
        sink.assertEquals(server, database, "shop", "shelf", "tree", "account");
    }

    private static List<Object> inserted(List<ChangeEvent> batch, String table) {
        return batch.stream()
                .filter(event ->
                        table.equals(event.table()) && event.operation().equals("INSERT"))
                .map(event -> event.after().get("n"))
                .toList();
    }

    private void createShop() {
        create(Shape.INTEGER, 300);
        sql(
                "CREATE TABLE customer (id INT PRIMARY KEY) SELECT id FROM by_integer WHERE id < 100",
                "CREATE TABLE stock (id INT PRIMARY KEY, tenant INT) SELECT id, id % 3 AS tenant FROM by_integer",
                "CREATE TABLE orders (id INT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE line (id INT PRIMARY KEY, order_id INT, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE SET NULL)",
                "CREATE TABLE debit (id INT AUTO_INCREMENT PRIMARY KEY, n INT)",
                "CREATE TABLE credit LIKE debit",
                "INSERT INTO orders SELECT o.id, c.id FROM by_integer o JOIN customer c ON c.id = o.id % 100",
                "INSERT INTO line SELECT id, id FROM orders",
                "DROP TABLE by_integer",
                """
   CREATE PROCEDURE shop(r INT) BEGIN
     START TRANSACTION;
     INSERT INTO debit (n) VALUES (r);
     UPDATE stock SET tenant = r DIV 300 % 3 WHERE id = r % 300;
     CASE r DIV 1000 % 10
       WHEN 0 THEN DELETE FROM customer WHERE id = r % 200;
       WHEN 1 THEN UPDATE IGNORE customer SET id = r DIV 7 % 200 WHERE id = r % 200;
       WHEN 2 THEN INSERT IGNORE INTO customer VALUES (r % 200);
       ELSE
         INSERT IGNORE INTO orders VALUES (r % 300, r DIV 7 % 200);
         UPDATE IGNORE line SET order_id = r % 300 WHERE id = r DIV 11 % 300;
     END CASE;
     INSERT INTO credit (n) VALUES (r);
     COMMIT;
   END""");
    }

    private Random startRound(int round) throws Exception {
        Random random = new Random(new SplittableRandom(SEED * 1000 + round).nextLong());
        use(closeLater(
                random.nextBoolean() ? TestServer.startWithGtids() : TestServer.start(Replication.withoutGtids())));
        return random;
    }

    private void inflictFaults(ChildCapture child, Proxy proxy, Random random, IntConsumer beforeEach)
            throws Exception {
        child.start();
        for (int i = 0; i < FAULTS_PER_ROUND; i++) {
            if (i == FAULTS_PER_ROUND - 2) {
                TestCapture.await(() -> child.log().contains("the copy is complete"));
            }
            child.awaitProgress();
            beforeEach.accept(i);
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
