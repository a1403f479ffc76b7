package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The command line. */
record Arguments(
        Set<Comparison> comparisons,
        int rounds,
        int rows,
        int transactionMegabytes,
        boolean heapIntoPostgres,
        boolean oursOnly,
        List<String> jvmFlags,
        List<String> endpointOptions,
        Optional<Path> classes,
        Optional<Path> data,
        Path out) {

    static final String USAGE = """
            usage: scripts/benchmark [--no-build] --targets [options] [comparison ...]
              --no-build          use the classes of the last run; must come first
              --rounds N          runs of each contender, of which the median counts (1)
              --rows N            rows of the orders table, a multiple of 10,000; backlogs grow with it (500000)
              --transaction-mb N  binlog size of the large transaction (1024)
              --heap-postgres     write tenfold and transaction to PostgreSQL, not to MySQL
              --ours              leave out mysqldump, pgloader and replication
              --jvm FLAG          one more flag for our JVM; {run} in it becomes the run's name and round
              -o OPTION=VALUE     one more option for the capture's endpoint
              --classes DIR       put these classes of the component first on our JVM's class path
              --data DIR          keep the loaded source there, and reuse what is there
              --out DIR           where targets.md and the peers' logs go (examples/benchmark/target/results)
            comparisons, by default all; one that is set against another brings that with it:
            """;

    private static final int ROW_STEP = 10_000;

    static Arguments parse(Path root, String... words) {
        Set<Comparison> comparisons = EnumSet.noneOf(Comparison.class);
        int rounds = 1;
        int rows = 500_000;
        int transactionMegabytes = 1024;
        boolean heapIntoPostgres = false;
        boolean oursOnly = false;
        List<String> jvmFlags = new ArrayList<>();
        List<String> endpointOptions = new ArrayList<>();
        Optional<Path> classes = Optional.empty();
        Optional<Path> data = Optional.empty();
        Path out = root.resolve("examples/benchmark/target/results");
        for (Iterator<String> rest = List.of(words).iterator(); rest.hasNext(); ) {
            String word = rest.next();
            switch (word) {
                case "--targets" -> {}
                case "--rounds" -> rounds = count(word, rest);
                case "--rows" -> rows = count(word, rest);
                case "--transaction-mb" -> transactionMegabytes = count(word, rest);
                case "--heap-postgres" -> heapIntoPostgres = true;
                case "--ours" -> oursOnly = true;
                case "--jvm" -> jvmFlags.add(value(word, rest));
                case "-o" -> endpointOptions.add(value(word, rest));
                case "--classes" -> classes = Optional.of(path(word, rest));
                case "--data" -> data = Optional.of(path(word, rest));
                case "--out" -> out = path(word, rest);
                default ->
                    Comparison.named(word)
                            .orElseThrow(() -> new IllegalArgumentException(word + " is no option and no comparison"))
                            .withPrerequisites()
                            .forEach(comparisons::add);
            }
        }
        if (rows % ROW_STEP != 0) {
            throw new IllegalArgumentException("--rows must be a multiple of " + ROW_STEP);
        }
        if (classes.isPresent() && !Files.exists(classes.get())) {
            throw new IllegalArgumentException("--classes names " + classes.get() + ", which does not exist");
        }
        return new Arguments(
                comparisons.isEmpty() ? EnumSet.allOf(Comparison.class) : comparisons,
                rounds,
                rows,
                transactionMegabytes,
                heapIntoPostgres,
                oursOnly,
                jvmFlags,
                endpointOptions,
                classes,
                data,
                out);
    }

    private static int count(String option, Iterator<String> rest) {
        String value = value(option, rest);
        if (!value.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException(option + " needs a whole number above 0, not " + value);
        }
        return Integer.parseInt(value);
    }

    private static Path path(String option, Iterator<String> rest) {
        return Path.of(value(option, rest)).toAbsolutePath();
    }

    private static String value(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return rest.next();
    }
}
