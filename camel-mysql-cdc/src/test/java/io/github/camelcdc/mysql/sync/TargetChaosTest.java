package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.testing.ChildCapture;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.Replication;
import io.github.camelcdc.mysql.testing.Saboteur;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import io.github.camelcdc.mysql.testing.Writers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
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
 * Faults on both sides of each kind of target, under writes and schema changes, in the copy and after it. Each round is a new
 * capture. {@code -Dchaos.faults} gives the number for each kind, and {@code -Dchaos.seed} chooses another run.
 */
@Tag("matrix")
class TargetChaosTest extends VerifyTestBase {
    private static final Logger LOG = LoggerFactory.getLogger(TargetChaosTest.class);
    private static final int FAULTS = Integer.getInteger("chaos.faults", 8);
    private static final int FAULTS_PER_ROUND = Math.min(FAULTS, 25);
    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final int ROWS = 1100;
    private static final String TO_CARD =
            ", FOREIGN KEY (card) REFERENCES hidden.card (id) ON DELETE CASCADE ON UPDATE CASCADE)";
    private static final List<Shape> SHAPES =
            List.of(Shape.INTEGER, Shape.TEXT, Shape.COMPOSITE, Shape.PARTITIONED, Shape.KEYLESS);

    /** One comes before each fault, and the last leaves the tables as the first needs them. */
    private static final List<String> STATEMENTS = List.of(
            "ALTER TABLE changing ADD c INT NOT NULL DEFAULT 7",
            "ALTER TABLE changing CHANGE a b INT, CHANGE b a INT",
            "CREATE TABLE clone LIKE changing; INSERT INTO clone SELECT * FROM changing WHERE id < 50",
            "ALTER TABLE changing MODIFY c BIGINT, ADD INDEX (c), ADD at DATETIME(6) DEFAULT CURRENT_TIMESTAMP(6)",
            "ALTER TABLE clone RENAME TO renamed",
            "TRUNCATE renamed; INSERT INTO renamed (id) VALUES (1)",
            "ALTER TABLE changing DROP c, DROP at",
            "DROP TABLE renamed");

    private enum Fault {
        KILL,
        SECOND_INSTANCE,
        CUT_SOURCE,
        CUT_TARGET,
        LOSE_COMMIT_REPLY,
        RESTART_SOURCE,
        RESTART_TARGET,
        FAIL_ROUTE
    }

    private ChildCapture child;
    private Proxy toSource;
    private Proxy toTarget;

    static Stream<Object[]> rounds() {
        return IntStream.range(0, (FAULTS + FAULTS_PER_ROUND - 1) / FAULTS_PER_ROUND)
                .boxed()
                .flatMap(round -> Stream.of(TestTarget.Kind.values()).map(kind -> new Object[] {kind, round}));
    }

    static Stream<Object[]> roundsOfBothDialects() {
        return rounds().filter(round -> round[0] != TestTarget.Kind.MARIADB);
    }

    @ParameterizedTest
    @MethodSource("rounds")
    void targetEndsEqualAndNeverShowsHalfATransaction(TestTarget.Kind kind, int round) throws Exception {
        run(kind, round, false);
    }

    @ParameterizedTest
    @MethodSource("roundsOfBothDialects")
    void verifyRaisesNoFalseAlarmAndRepairMendsPlantedDamage(TestTarget.Kind kind, int round) throws Exception {
        run(kind, round, true);
    }

    private void run(TestTarget.Kind kind, int round, boolean damaged) throws Exception {
        Random random = new Random(
                new SplittableRandom(SEED * 1000 + round + kind.name().hashCode()).nextLong());
        use(closeLater(
                random.nextBoolean() ? TestServer.startWithGtids() : TestServer.start(Replication.withoutGtids())));
        into(closeLater(new TestTarget(kind)));
        createTables();
        toSource = closeLater(new Proxy(server.port()));
        toTarget = proxyTheTarget();
        capture.with(
                        "targetUrl",
                        "RAW(" + target.url(toTarget.port()) + (target.isPostgres() ? "?prepareThreshold=0)" : ")"))
                .with("pageSize=50&batchSize=" + (round % 2 == 0 ? 30 : 1000)
                        + "&maxRowsPerSecond=1500&checkpointInterval=300&port=" + toSource.port());
        startChild();
        Random writes = new Random(random.nextLong());
        try (Writers unused = new Writers(server, database, SHAPES, ROWS, random.nextLong(), 20);
                SteadyWriter unusedToo = new SteadyWriter(
                        server, database, 30, count -> "CALL shop(" + writes.nextInt(1_000_000) + ")");
                Saboteur unusedSaboteur = damaged
                        ? new Saboteur(
                                target,
                                database,
                                SEED + round,
                                action -> askElsewhere(action + "&snapshotWorkers=2", Verification.class))
                        : null) {
            List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
            for (int i = 0; i < FAULTS_PER_ROUND; i++) {
                if (i % faults.size() == 0) {
                    Collections.shuffle(faults, random);
                }
                child.awaitProgress();
                sql(STATEMENTS.get(i % STATEMENTS.size()).split("; ", -1));
                Thread.sleep(random.nextInt(random.nextBoolean() ? 60 : 400));
                inflict(faults.get(i % faults.size()));
            }
            child.awaitProgress();
        }
        child.finish();
        target.assertEquals(server, database);
        assertThat(target.value(
                        target.isPostgres()
                                ? "SELECT COUNT(*) FROM pg_index JOIN pg_class c ON c.oid = indrelid WHERE indisvalid AND relnamespace = ?::regnamespace AND relname IN ('changing', 'customer', 'visit')"
                                : "SELECT COUNT(*) FROM information_schema.STATISTICS WHERE SEQ_IN_INDEX = 1 AND TABLE_SCHEMA = ? AND TABLE_NAME IN ('changing', 'customer', 'visit')",
                        database))
                .isEqualTo(server.value(
                        "SELECT COUNT(*) FROM information_schema.STATISTICS WHERE SEQ_IN_INDEX = 1 AND TABLE_SCHEMA = '"
                                + database + "' AND TABLE_NAME IN ('changing', 'customer', 'visit')"));
    }

    private void inflict(Fault fault) throws Exception {
        LOG.info("Fault {}", fault);
        switch (fault) {
            case KILL -> {
                child.kill();
                startChild();
            }
            case SECOND_INSTANCE -> {
                ChildCapture first = child;
                startChild();
                child.awaitProgress();
                assertThat(first.awaitFailure()).contains("Another instance has taken over");
            }
            case CUT_SOURCE -> toSource.cut();
            case CUT_TARGET -> toTarget.cut();
            case LOSE_COMMIT_REPLY -> {
                toTarget.loseReplyTo("COMMIT");
                TestCapture.await(toTarget::hasLostReply);
            }
            case RESTART_SOURCE -> server.restart();
            case RESTART_TARGET -> target.restart();
            case FAIL_ROUTE -> child.failRoute();
        }
        if (child.log().contains("copied " + database + ".debit")
                && child.log().contains("copied " + database + ".credit")) {
            assertThat(target.value("SELECT (SELECT COUNT(*) FROM %s.debit) - (SELECT COUNT(*) FROM %s.credit)"
                            .formatted(database, database)))
                    .isEqualTo("0");
        }
    }

    private void startChild() throws IOException {
        child = closeLater(new ChildCapture(capture.uri(), Files.createTempDirectory(directory, "child")));
        child.start();
    }

    private void createTables() {
        SHAPES.forEach(shape -> create(shape, ROWS));
        sql(
                "CREATE TABLE changing (id INT PRIMARY KEY, a INT, b INT, KEY (a), KEY (b, a))",
                "INSERT INTO changing SELECT id, id, -id FROM by_integer WHERE id < 300",
                "CREATE TABLE customer (id INT PRIMARY KEY, code INT UNIQUE)",
                "INSERT INTO customer SELECT id, id FROM by_integer WHERE id < 200",
                "CREATE TABLE orders (id INT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE line (id INT PRIMARY KEY, order_id INT, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE SET NULL)",
                "CREATE TABLE debit (id INT AUTO_INCREMENT PRIMARY KEY, n INT)",
                "CREATE TABLE credit LIKE debit",
                "INSERT INTO orders SELECT id, id % 200 FROM by_integer WHERE id < 600",
                "INSERT INTO line SELECT id, id FROM orders",
                // Cascades through a table that is not captured keep these three tables being rebuilt.
                "CREATE DATABASE hidden",
                "CREATE TABLE hidden.card (id INT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES "
                        + database + ".customer (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE visit (id INT PRIMARY KEY, code INT UNIQUE, card INT" + TO_CARD,
                "CREATE TABLE coupon (id VARCHAR(9) PRIMARY KEY, code INT UNIQUE, card INT" + TO_CARD,
                "CREATE TABLE swipe (id INT, code INT, card INT" + TO_CARD,
                "INSERT INTO hidden.card SELECT id, id FROM customer",
                "INSERT INTO visit SELECT id, id, id FROM customer",
                "INSERT INTO coupon SELECT * FROM visit",
                "INSERT INTO swipe SELECT * FROM visit",
                """
            CREATE PROCEDURE shop(r INT) BEGIN
              DECLARE EXIT HANDLER FOR 1213 ROLLBACK;
              START TRANSACTION;
              INSERT INTO debit (n) VALUES (r);
              UPDATE changing SET a = r WHERE id = r % 300;
              UPDATE IGNORE customer SET code = r DIV 13 % 300 WHERE id = r DIV 3 % 200;
              CASE r DIV 1000 % 10
                WHEN 0 THEN DELETE FROM customer WHERE id = r % 200;
                WHEN 1 THEN UPDATE IGNORE customer SET id = r DIV 7 % 200 WHERE id = r % 200;
                WHEN 2 THEN INSERT IGNORE INTO customer VALUES (r % 200, r DIV 17 % 300);
                ELSE
                  INSERT IGNORE INTO orders VALUES (r % 600, r DIV 7 % 200);
                  UPDATE IGNORE line SET order_id = r % 600 WHERE id = r DIV 11 % 600;
                        INSERT IGNORE INTO hidden.card VALUES (r % 200, r DIV 7 % 200);
                        INSERT IGNORE INTO visit VALUES (r DIV 3 % 300, r DIV 5 % 300, r % 200);
                        INSERT IGNORE INTO coupon VALUES (r DIV 3 % 300, r DIV 5 % 300, r % 200);
                        INSERT IGNORE INTO swipe VALUES (r % 3, r % 5, r % 200);
                        UPDATE swipe SET code = r % 7 WHERE card = r DIV 3 % 200;
              END CASE;
              INSERT INTO credit (n) VALUES (r);
              COMMIT;
            END""");
        // These get their indexes after their rows.
        List.of("changing", "customer", "visit").forEach(table -> server.overstateRows(database, table));
    }
}
