package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code scripts/benchmark --targets} runs. It fails if a run does, but not if a goal is missed. */
public final class TargetBenchmark {
    private TargetBenchmark() {}

    public static void main(String[] words) throws Exception {
        if (List.of(words).contains("--help")) {
            System.out.print(Arguments.USAGE);
            for (Comparison comparison : Comparison.values()) {
                System.out.printf("  %-21s %s%n", comparison, comparison.title);
            }
            return;
        }
        Path root = Path.of(System.getProperty("project.root"));
        Arguments arguments;
        try {
            arguments = Arguments.parse(root, words);
            if (!arguments.oursOnly()
                    && arguments.comparisons().stream()
                            .anyMatch(comparison -> comparison.against.endsWith("pgloader"))) {
                Peers.requirePgloader();
            }
        } catch (IllegalArgumentException e) {
            System.err.println("benchmark: " + e.getMessage() + "; see --targets --help");
            System.exit(2);
            return;
        }
        System.exit(run(root, arguments).anyFailed() ? 1 : 0);
    }

    private static Results run(Path root, Arguments arguments) throws Exception {
        Path report = Files.createDirectories(arguments.out()).resolve("targets.md");
        Results results = new Results();
        try (Servers servers = new Servers(root, arguments)) {
            for (int number = 1; number <= arguments.rounds(); number++) {
                Round round = new Round(number, arguments, servers, results);
                for (Comparison comparison : arguments.comparisons()) {
                    try {
                        round.run(comparison);
                    } catch (Exception e) {
                        results.fail(comparison.toString(), e);
                    }
                    // Written as it grows, so that an interrupted benchmark leaves what it has found.
                    Files.writeString(
                            report, results.markdown(arguments.comparisons()) + conditions(arguments, servers));
                }
            }
            System.out.print(Files.readString(report));
            System.err.println("Written to " + report);
        }
        return results;
    }

    private static String conditions(Arguments arguments, Servers servers) {
        return servers.describe()
                + "Java " + Runtime.version() + " on " + Runtime.getRuntime().availableProcessors() + " cores. Rounds: "
                + arguments.rounds()
                + ". Added JVM flags: " + arguments.jvmFlags() + ". Added options: " + arguments.endpointOptions()
                + ".\n";
    }
}
