package io.github.camelcdc.mysql.examples.benchmark;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/**
 * What {@code scripts/benchmark --distance} runs: the first copy of many small tables, from the route's start until it has caught up,
 * with the servers on loopback and 20 ms away. Each run has a new target, and all share this JVM.
 */
public final class DistanceBenchmark {

    private static final String USAGE = """
            usage: scripts/benchmark [--no-build] --distance [TABLES [TARGET,...]]
              TABLES  tables of 20 rows each (1000)
              TARGET  8.4, mariadb or postgresql (all three)
            """;
    private static final Duration FAR = Duration.ofMillis(20);
    private static final Duration NEAR = Duration.ZERO;

    private DistanceBenchmark() {}

    public static void main(String[] words) throws Exception {
        List<String> given =
                Stream.of(words).filter(word -> !word.equals("--distance")).toList();
        if (!String.join(" ", given).matches("|[1-9]\\d{0,4}( [\\w.,]+)?")) {
            System.err.print(USAGE);
            System.exit(given.contains("--help") ? 0 : 2);
        }
        try (TestServer source = TestServer.start()) {
            String database = createTables(source, given.isEmpty() ? 1000 : Integer.parseInt(given.get(0)));
            System.out.println(
                    "| Target | Loopback | Target far | Source far | Both far |\n| --- | --- | --- | --- | --- |");
            for (String product : (given.size() > 1 ? given.get(1) : "8.4,mariadb,postgresql").split(",", -1)) {
                double near = seconds(source, database, product, NEAR, NEAR);
                System.out.printf(
                        "| %s | %.1f s | %s | %s | %s |%n",
                        product,
                        near,
                        against(near, seconds(source, database, product, NEAR, FAR)),
                        against(near, seconds(source, database, product, FAR, NEAR)),
                        against(near, seconds(source, database, product, FAR, FAR)));
            }
        }
        System.exit(0);
    }

    private static String against(double near, double far) {
        return "%.1f s, %.1f times".formatted(far, far / near);
    }

    private static String createTables(TestServer source, int tables) {
        String database = source.newDatabase();
        for (int i = 0; i < tables; i++) {
            source.executeIn(
                    database,
                    "CREATE TABLE t" + i
                            + " (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40) NOT NULL, created DATETIME, KEY (name))",
                    "INSERT INTO t" + i + " (name, created) VALUES (UUID(), NOW())" + ", (UUID(), NOW())".repeat(19));
        }
        return database;
    }

    private static double seconds(
            TestServer source, String database, String product, Duration sourceDelay, Duration targetDelay)
            throws Exception {
        try (TestTarget target = TestTarget.of(product);
                Proxy toSource = new Proxy(source.port());
                Proxy toTarget = new Proxy(target.port());
                CamelContext context = new DefaultCamelContext()) {
            toSource.delay(sourceDelay);
            toTarget.delay(targetDelay);
            String uri =
                    "mysql-cdc:many?host=127.0.0.1&username=root&sslMode=DISABLED&port=%d&tables=%s.*&targetUrl=RAW(%s)&targetUsername=%s"
                            .formatted(toSource.port(), database, target.url(toTarget.port()), target.superuser());
            RouteBuilder.addRoutes(context, routes -> routes.from(uri).to("mysql-cdc:many?action=apply"));
            long began = System.nanoTime();
            context.start();
            ProducerTemplate camel = context.createProducerTemplate();
            while (!camel.requestBody("mysql-cdc:many?action=status", null, CaptureStatus.class)
                    .caughtUp()) {
                Thread.sleep(20);
            }
            double seconds = (System.nanoTime() - began) / 1e9;
            target.assertEquals(source, database);
            return seconds;
        }
    }
}
