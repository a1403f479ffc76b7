package io.github.camelcdc.mysql.examples.benchmark;

import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Sets each load of a production source against a milder one. Both run in this JVM, one after the other, after a small
 * run of each kind has loaded and compiled the code.
 */
final class LoadBenchmark {
    private static final double WARM_UP_SCALE = 0.3;
    private static final Load CLONES = new Load.NewTables(100, true);
    private static final List<Load> WARM_UP = List.of(
            new Load.UuidKey(false, 4000, 5),
            new Load.UuidKey(true, 4000, 5),
            CLONES,
            new Load.NewTables(100, false),
            new Load.ManyTables(300),
            new Load.WideRows(50));
    private static final List<Comparison> COMPARISONS = List.of(
            new Comparison(
                    "CHAR(36) key in the default collation against `_bin`, 400 commits a second, 5 ms away",
                    new Load.UuidKey(false, 400, 5),
                    new Load.UuidKey(true, 400, 5),
                    1.5),
            new Comparison(
                    "The same at 4,000 commits a second, 20 ms away",
                    new Load.UuidKey(false, 4000, 20),
                    new Load.UuidKey(true, 4000, 20),
                    1.5),
            new Comparison(
                    "A backlog with 100 clones of an uncaptured template against plain CREATE TABLE",
                    CLONES,
                    new Load.NewTables(100, false),
                    1.5),
            new Comparison("Ten times that backlog", new Load.NewTables(1000, true), CLONES, 10),
            new Comparison("3,000 tables against 300", new Load.ManyTables(3000), new Load.ManyTables(300), 10),
            new Comparison("Rows of 500 KB against 50 KB", new Load.WideRows(500), new Load.WideRows(50), 10));

    /** The subject should take at most {@code target} times as long as the baseline. */
    private record Comparison(String title, Load subject, Load baseline, double target) {}

    private final Options options;
    private final Path state;
    private final Map<Load, List<Load.Timing>> timings = new LinkedHashMap<>();

    LoadBenchmark(Options options) {
        this.options = options;
        this.state = options.out().resolve("state");
        COMPARISONS.stream()
                .flatMap(comparison -> Stream.of(comparison.baseline(), comparison.subject()))
                .forEach(load -> timings.putIfAbsent(load, new ArrayList<>()));
    }

    void run() throws Exception {
        try (TestServer server = TestServer.startWithGtids(
                "--innodb-buffer-pool-size=1G", "--innodb-file-per-table=OFF", "--innodb-doublewrite=0")) {
            for (Load load : WARM_UP) {
                measure(load, server, WARM_UP_SCALE * options.scale());
            }
            for (int round = 1; round <= options.rounds(); round++) {
                for (Map.Entry<Load, List<Load.Timing>> each : timings.entrySet()) {
                    Load.Timing timing = measure(each.getKey(), server, options.scale());
                    System.err.println(Report.format("%s: %.2f s", each.getKey(), timing.seconds()));
                    each.getValue().add(timing);
                }
            }
            String report = markdown()
                    + Report.format(
                            "%nMedians of %d, at scale %s, on MySQL %s with GTIDs.%n",
                            options.rounds(), options.scale(), server.value("SELECT VERSION()"));
            Files.writeString(options.out().resolve("loads.md"), report);
            System.out.print(report);
        }
    }

    private Load.Timing measure(Load load, TestServer server, double scale) throws Exception {
        Directories.delete(state);
        try {
            return load.measure(new Load.Setting(server, server.newDatabase(), Files.createDirectories(state), scale));
        } finally {
            Directories.delete(state);
        }
    }

    private String markdown() {
        StringBuilder text = new StringBuilder("""
                | Load | Time | Against | Ratio | Target | Met |
                | --- | ---: | ---: | ---: | --- | --- |
                """);
        for (Comparison comparison : COMPARISONS) {
            Load.Timing subject = median(comparison.subject());
            Load.Timing baseline = median(comparison.baseline());
            double ratio = subject.seconds() / baseline.seconds();
            text.append(Report.format(
                    "| %s | %s | %s | %.2f | at most %s | %s |%n",
                    comparison.title(),
                    describe(subject),
                    describe(baseline),
                    ratio,
                    comparison.target(),
                    ratio <= comparison.target() ? "yes" : "no"));
        }
        return text.toString();
    }

    /** Of an even number of rounds, the slower of the middle two. */
    private Load.Timing median(Load load) {
        List<Load.Timing> sorted = timings.get(load).stream()
                .sorted(Comparator.comparingDouble(Load.Timing::seconds))
                .toList();
        return sorted.get(sorted.size() / 2);
    }

    private static String describe(Load.Timing timing) {
        return Report.format("%.2f s", timing.seconds())
                + (timing.commitsPerSecond() > 0
                        ? Report.format(" at %,.0f commits/s", timing.commitsPerSecond())
                        : "");
    }
}
