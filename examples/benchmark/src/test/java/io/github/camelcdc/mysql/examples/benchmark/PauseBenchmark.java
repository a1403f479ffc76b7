package io.github.camelcdc.mysql.examples.benchmark;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/**
 * What {@code scripts/benchmark --pause} runs: the time from the source turning read-only to the hand-over of a waiting
 * cut-over. The sync and the cut-over share this JVM.
 */
public final class PauseBenchmark {
    private static final String USAGE = """
            usage: scripts/benchmark [--no-build] --pause [ROWS,ROWS,... [TABLES [TARGET,...]]]
              ROWS    sizes of the table that gets 1,000 writes a second, on loopback (100000,10000000)
              TABLES  tables with a counter and a foreign key each, with both servers 20 ms away; 0 for none (1000)
              TARGET  8.4, mariadb or postgresql (all three)
            """;
    private static final Duration DISTANCE = Duration.ofMillis(20);
    private static final long WRITING_AFTER_READY_MILLIS = 3000;
    private static final int ROWS_PER_INSERT = 100_000;

    private record Scenario(
            String title, String database, Duration distance, int writesPerSecond, LongFunction<String> write) {}

    private PauseBenchmark() {}

    public static void main(String[] words) throws Exception {
        List<String> given =
                Stream.of(words).filter(word -> !word.equals("--pause")).toList();
        if (!String.join(" ", given).matches("|[1-9]\\d{0,8}(,[1-9]\\d{0,8})*( \\d{1,5}( [\\w.,]+)?)?")) {
            System.err.print(USAGE);
            System.exit(given.contains("--help") ? 0 : 2);
        }
        try (TestServer source = TestServer.start("--innodb-buffer-pool-size=2G", "--max-connections=500")) {
            List<Scenario> scenarios = new ArrayList<>();
            for (String rows : (given.isEmpty() ? "100000,10000000" : given.get(0)).split(",", -1)) {
                scenarios.add(ofRows(source, Integer.parseInt(rows)));
            }
            int tables = given.size() > 1 ? Integer.parseInt(given.get(1)) : 1000;
            if (tables > 0) {
                scenarios.add(ofTables(source, tables));
            }
            System.out.println("| Target | Source | Expected pause | Pause |\n| --- | --- | --- | --- |");
            for (String product : (given.size() > 2 ? given.get(2) : "8.4,mariadb,postgresql").split(",", -1)) {
                for (Scenario scenario : scenarios) {
                    try (TestTarget target = TestTarget.of(product)) {
                        System.out.printf(
                                "| %s | %s | %s |%n", product, scenario.title(), run(source, target, scenario));
                    }
                }
            }
        }
        System.exit(0);
    }

    private static Scenario ofRows(TestServer source, int rows) {
        String database = source.newDatabase();
        source.executeIn(
                database,
                "CREATE TABLE customer (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40) NOT NULL)",
                "CREATE TABLE orders (id BIGINT AUTO_INCREMENT PRIMARY KEY, customer INT NOT NULL, total DECIMAL(12, 2) NOT NULL CHECK (total >= 0),"
                        + " note VARCHAR(80), FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE)",
                "SET cte_max_recursion_depth = 1000",
                "INSERT INTO customer WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) SELECT i, MD5(i) FROM n");
        for (int done = 0; done < rows; done += ROWS_PER_INSERT) {
            source.executeIn(
                    database,
                    "SET sql_log_bin = 0",
                    "INSERT INTO orders SELECT %d + (b.id - 1) * 1000 + a.id, a.id, a.id / 7, a.name FROM customer b STRAIGHT_JOIN customer a ORDER BY b.id, a.id LIMIT %d"
                            .formatted(done, Math.min(ROWS_PER_INSERT, rows - done)));
        }
        return new Scenario(
                "%,d rows, 1,000 writes a second".formatted(rows),
                database,
                Duration.ZERO,
                1000,
                count -> count % 4 == 0
                        ? "INSERT INTO orders (customer, total) VALUES (" + (1 + count % 1000) + ", 1)"
                        : "UPDATE orders SET total = total + 1 WHERE id = " + (1 + count * 7919 % rows));
    }

    private static Scenario ofTables(TestServer source, int tables) {
        String database = source.newDatabase();
        for (int i = 0; i < tables; i++) {
            // The second row's id is used up, so that the target's counter has to be raised.
            source.executeIn(
                    database,
                    "CREATE TABLE t%d (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, parent INT UNSIGNED, n INT, FOREIGN KEY (parent) REFERENCES t%d (id))"
                            .formatted(i, i - i % 10),
                    "INSERT INTO t" + i + " VALUES (1, 1, 0), (2, 1, 0)",
                    "DELETE FROM t" + i + " WHERE id = 2");
        }
        return new Scenario(
                "%,d tables 20 ms away, 10 writes a second".formatted(tables),
                database,
                DISTANCE,
                10,
                count -> "UPDATE t" + count * 7919 % tables + " SET n = n + 1");
    }

    private static String run(TestServer source, TestTarget target, Scenario scenario) throws Exception {
        BlockingQueue<CutoverMilestone> milestones = new LinkedBlockingQueue<>();
        try (Proxy toSource = new Proxy(source.port());
                Proxy toTarget = new Proxy(target.port());
                CamelContext context = new DefaultCamelContext()) {
            boolean near = scenario.distance().isZero();
            String uri =
                    "mysql-cdc:pause?host=127.0.0.1&username=root&sslMode=DISABLED&port=%d&tables=%s.*&targetUrl=RAW(%s)&targetUsername=%s"
                            .formatted(
                                    near ? source.port() : toSource.port(),
                                    scenario.database(),
                                    target.url(near ? target.port() : toTarget.port()),
                                    target.superuser());
            RouteBuilder.addRoutes(context, routes -> routes.from(uri).to("mysql-cdc:pause?action=apply"));
            context.start();
            ProducerTemplate camel = context.createProducerTemplate();
            while (!camel.requestBody("mysql-cdc:pause?action=status", null, CaptureStatus.class)
                    .caughtUp()) {
                Thread.sleep(200);
            }
            toSource.delay(scenario.distance());
            toTarget.delay(scenario.distance());
            Consumer<CutoverMilestone> listener = milestones::add;
            CompletableFuture<Cutover> cutover;
            CutoverMilestone ready;
            try (SteadyWriter unused =
                    new SteadyWriter(source, scenario.database(), scenario.writesPerSecond(), scenario.write())) {
                cutover = camel.asyncRequestBodyAndHeader(
                        "mysql-cdc:pause?action=cutover&waitForReadOnly=true",
                        null,
                        MySqlCdcConstants.MILESTONES,
                        listener,
                        Cutover.class);
                ready = await(CutoverMilestone.Stage.READY, milestones, cutover);
                Thread.sleep(WRITING_AFTER_READY_MILLIS);
            }
            long began = System.nanoTime();
            source.execute("SET GLOBAL super_read_only = ON");
            await(CutoverMilestone.Stage.CUT_OVER, milestones, cutover);
            double pause = (System.nanoTime() - began) / 1e9;
            cutover.join();
            return "%.1f s | %.1f s".formatted(ready.pause().toMillis() / 1e3, pause);
        } finally {
            source.execute("SET GLOBAL read_only = OFF");
        }
    }

    private static CutoverMilestone await(
            CutoverMilestone.Stage stage,
            BlockingQueue<CutoverMilestone> milestones,
            CompletableFuture<Cutover> cutover)
            throws InterruptedException {
        while (true) {
            CutoverMilestone next = milestones.poll(100, TimeUnit.MILLISECONDS);
            if (next != null && next.stage() == stage) {
                return next;
            } else if (cutover.isCompletedExceptionally()) {
                cutover.join();
            }
        }
    }
}
