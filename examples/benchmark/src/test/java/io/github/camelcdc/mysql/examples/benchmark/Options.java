package io.github.camelcdc.mysql.examples.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** The command line. */
record Options(
        List<Scenario> scenarios,
        int rounds,
        int rows,
        boolean oursOnly,
        boolean loads,
        boolean parts,
        List<String> jvmFlags,
        Optional<Path> data,
        Path out) {

    static final String USAGE = """
            usage: scripts/benchmark [--no-build] [options] [scenario ...]
              --no-build     use the classes of the last run; must come first
              --targets      measure writing to a target instead; must come next, and has a --help of its own
              --rounds N     runs of each contender, of which the median counts (3)
              --scale X      multiplies every row count; 0.01 or more (1)
              --ours         leave out Debezium and the bare loops
              --loads        in place of the scenarios, set production loads against milder ones; writes loads.md
              --parts        in place of the scenarios, set four pods against one on a slow route; writes parts.md
              --jvm FLAG     one more flag for the measured JVMs; {run} in it becomes the run's name and round
              --data DIR     keep the loaded data there, and reuse what is there
              --out DIR      where results.md, results.csv, chart.svg and logs go (examples/benchmark/target/results)
            scenarios, by default all:
            """;

    private static final int FULL_ROWS = 2_000_000;
    /** Divides into whole tables and whole transactions in every data set. */
    private static final int ROW_STEP = 20_000;

    static Options parse(Path root, String... arguments) {
        List<Scenario> scenarios = new ArrayList<>();
        List<String> jvmFlags = new ArrayList<>();
        int rounds = 3;
        double scale = 1;
        boolean oursOnly = false;
        boolean loads = false;
        boolean parts = false;
        Optional<Path> data = Optional.empty();
        Path out = root.resolve("examples/benchmark/target/results");
        for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
            String word = rest.next();
            switch (word) {
                case "--rounds" -> rounds = Integer.parseInt(valueOf(word, rest));
                case "--scale" -> scale = Double.parseDouble(valueOf(word, rest));
                case "--ours" -> oursOnly = true;
                case "--parts" -> parts = true;
                case "--loads" -> loads = true;
                case "--jvm" -> jvmFlags.add(valueOf(word, rest));
                case "--data" -> data = Optional.of(Path.of(valueOf(word, rest)).toAbsolutePath());
                case "--out" -> out = Path.of(valueOf(word, rest));
                default -> scenarios.add(Scenario.named(word));
            }
        }
        int rows = (int) Math.round(scale * FULL_ROWS / ROW_STEP) * ROW_STEP;
        if (rounds < 1 || rows < ROW_STEP) {
            throw new IllegalArgumentException("--rounds must be at least 1, and --scale at least 0.01");
        }
        return new Options(
                scenarios.isEmpty() ? Scenario.ALL : scenarios,
                rounds,
                rows,
                oursOnly,
                loads,
                parts,
                jvmFlags,
                data,
                out);
    }

    double scale() {
        return (double) rows / FULL_ROWS;
    }

    /** Each once, however many scenarios share it. */
    List<Run> runs() {
        return scenarios.stream()
                .flatMap(Scenario::runs)
                .filter(run -> !oursOnly || run.contender == Contender.Kind.OURS)
                .distinct()
                .toList();
    }

    private static String valueOf(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return rest.next();
    }
}
