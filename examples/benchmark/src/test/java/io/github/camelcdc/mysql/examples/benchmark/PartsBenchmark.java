package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcSplitter;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;

/**
 * Sets four pods against one, on a route that waits a millisecond for each row. A pod is a JVM with one part and default
 * options. The clock runs from when the pods are given their URIs until the last has had all its rows, after each has
 * copied a small table to load its code. Leases are left out, since no row passes through them.
 */
final class PartsBenchmark {
    private static final int PODS = 4;
    private static final double TARGET = 3.4;
    private static final int FULL_ROWS = 120_000;
    private static final int WARM_UP_ROWS = 2_000;

    private final Options options;
    private final Path state;
    private final int rows;

    PartsBenchmark(Options options) {
        this.options = options;
        this.state = options.out().resolve("state");
        this.rows = (int) (FULL_ROWS * options.scale());
    }

    void run() throws Exception {
        try (TestServer server = TestServer.startWithGtids()) {
            Files.createDirectories(options.out());
            String database = server.newDatabase();
            load(server, database);
            String source = "?host=127.0.0.1&port=" + server.port()
                    + "&username=root&sslMode=DISABLED&includeMarkers=true&tables=" + database;
            List<Double> alone = new ArrayList<>();
            List<Double> together = new ArrayList<>();
            for (int round = 1; round <= options.rounds(); round++) {
                alone.add(measure(source, 1));
                together.add(measure(source, PODS));
            }
            String report = markdown(median(alone), median(together))
                    + Report.format(
                            "%nMedians of %d, with %,d rows, on MySQL %s.%n",
                            options.rounds(), rows, server.value("SELECT VERSION()"));
            Files.writeString(options.out().resolve("parts.md"), report);
            System.out.print(report);
        }
    }

    private void load(TestServer server, String database) {
        server.executeIn(
                database,
                "CREATE TABLE digits (n INT)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE thousand SELECT a.n * 100 + b.n * 10 + c.n AS n FROM digits a, digits b, digits c",
                "CREATE TABLE documents (id BIGINT PRIMARY KEY, body VARCHAR(200) NOT NULL)",
                "CREATE TABLE warm_up LIKE documents",
                "INSERT INTO documents SELECT id, REPEAT(MD5(id), 6) FROM (SELECT a.n * 1000 + b.n + 1 AS id"
                        + " FROM thousand a, thousand b) numbers WHERE id <= " + rows + " ORDER BY id",
                "INSERT INTO warm_up SELECT * FROM documents LIMIT " + WARM_UP_ROWS,
                "ANALYZE TABLE documents");
    }

    /** Returns the rows a second. */
    private double measure(String source, int count) throws Exception {
        Directories.delete(state);
        List<String> filters = split(source + ".documents", count);
        List<Process> pods = new ArrayList<>();
        try {
            for (int part = 0; part < count; part++) {
                pods.add(startPod());
                send(pods.get(part), "warm-up-" + part, source + ".warm_up");
            }
            for (Process pod : pods) {
                awaitAnswer(pod);
            }
            long start = System.nanoTime();
            for (int part = 0; part < count; part++) {
                send(pods.get(part), "part-" + part, source + ".documents&rowFilters=RAW(" + filters.get(part) + ')');
            }
            requireEveryRowOnce(pods);
            double seconds = (System.nanoTime() - start) / 1e9;
            System.err.println(Report.format("Pods: %d, in %.2f s", count, seconds));
            return rows / seconds;
        } finally {
            pods.forEach(pod -> pod.destroyForcibly().onExit().join());
            Directories.delete(state);
        }
    }

    private void requireEveryRowOnce(List<Process> pods) throws IOException {
        long copied = 0;
        long ids = 0;
        for (Process pod : pods) {
            String[] answer = awaitAnswer(pod).split(" ", 2);
            copied += Long.parseLong(answer[0]);
            ids += Long.parseLong(answer[1]);
        }
        if (copied != rows || ids != rows * (rows + 1L) / 2) {
            throw new IllegalStateException("The pods got " + copied + " rows, and not each of " + rows + " once");
        }
    }

    private static List<String> split(String query, int parts) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            return new MySqlCdcSplitter(context.getEndpoint("mysql-cdc:split" + query, MySqlCdcEndpoint.class))
                    .split(parts);
        }
    }

    /** The optimising compiler is off, as the pods share the cores here, and a route that waits gains nothing from it. */
    private Process startPod() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1"));
        command.addAll(options.jvmFlags());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), SlowPod.class.getName()));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private void send(Process pod, String name, String query) throws IOException {
        Writer input = pod.outputWriter(UTF_8);
        input.write("mysql-cdc:" + name + query + "&checkpointDirectory=RAW(" + state + ")\n");
        input.flush();
    }

    private static String awaitAnswer(Process pod) throws IOException {
        String answer = pod.inputReader(UTF_8).readLine();
        if (answer == null) {
            throw new IOException("A pod has ended before its copy did");
        }
        return answer;
    }

    private static double median(List<Double> rates) {
        return rates.stream().sorted().toList().get((rates.size() - 1) / 2);
    }

    private static String markdown(double alone, double together) {
        return Report.format(
                "| Work | Four pods, rows a second | One pod | Ratio | Target | Met |%n"
                        + "| --- | ---: | ---: | ---: | --- | --- |%n"
                        + "| A copy through a route that waits 1 ms a row | %,.0f | %,.0f | %.2f | at least %s | %s |%n",
                together, alone, together / alone, TARGET, together / alone >= TARGET ? "yes" : "no");
    }
}
