package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code scripts/benchmark --wide} runs: each shape of data, command and interface, against the plain table. */
public final class WideBenchmark {
    private static final String USAGE = """
            usage: scripts/benchmark [--no-build] --wide [options] [name ...]

              --rows N          rows of the large size, a multiple of 10,000 (200000); the small size has 1,000
              --jvm FLAG        one more flag for the timed JVM; {run} in it becomes the run's name and size
              -o OPTION=VALUE   one more endpoint option for the commands
              --data DIR        keep the loaded source there, and reuse what is there
              --out DIR         where wide.md and the logs go (examples/benchmark/target/results)

            A name picks the rows that contain it, such as json, verify or blobs-sync-mysql, and those that they need:
            """;
    private static final int SMALL_ROWS = 1000;
    private static final long BUFFER_BYTES = 2L << 30;

    /** In the order in which they run: {@code verify} and {@code cutover} use the target that {@code sync} has filled. */
    private static final List<String> WORKS = List.of(("tail split route-uri route-starter route-kamelet"
                    + " check-mysql schema-mysql sync-mysql verify-mysql cutover-mysql"
                    + " check-postgres schema-postgres sync-postgres verify-postgres cutover-postgres")
            .split(" ", -1));

    private record Row(Shape shape, String work) {
        boolean exists() {
            return shape == Shape.PLAIN
                    || (shape == Shape.MANY ? !work.startsWith("route") : work.matches("tail|sync.*|verify.*"));
        }

        Row baseline() {
            return new Row(Shape.PLAIN, work.startsWith("route") ? "route-uri" : work);
        }

        Stream<Row> withPrerequisites() {
            return Stream.of(this, baseline())
                    .flatMap(row -> Stream.of(row, new Row(row.shape, row.work.replaceAll("verify|cutover", "sync"))));
        }

        @Override
        public String toString() {
            return shape + "-" + work;
        }
    }

    private WideBenchmark() {}

    public static void main(String[] words) throws Exception {
        List<Row> all = Stream.of(Shape.values())
                .flatMap(shape -> WORKS.stream().map(work -> new Row(shape, work)))
                .filter(Row::exists)
                .toList();
        List<String> options = new ArrayList<>(List.of("--rows", "200000"));
        List<Row> picked = new ArrayList<>();
        Path root = Path.of(System.getProperty("project.root"));
        Arguments arguments;
        try {
            for (Iterator<String> rest = List.of(words).subList(1, words.length).iterator(); rest.hasNext(); ) {
                String word = rest.next();
                if (word.equals("--help")) {
                    System.out.print(USAGE);
                    all.forEach(row -> System.out.println("  " + row));
                    return;
                } else if (word.matches("--rows|--jvm|-o|--data|--out") && rest.hasNext()) {
                    options.addAll(List.of(word, rest.next()));
                } else if (!picked.addAll(all.stream()
                        .filter(row -> row.toString().contains(word))
                        .flatMap(Row::withPrerequisites)
                        .toList())) {
                    throw new IllegalArgumentException(word + " is no option with a value, and names no row");
                }
            }
            arguments = Arguments.parse(root, options.toArray(String[]::new));
        } catch (IllegalArgumentException e) {
            System.err.println("benchmark: " + e.getMessage() + "; see --wide --help");
            System.exit(2);
            return;
        }
        List<Row> rows = all.stream()
                .filter(row -> picked.isEmpty() || picked.contains(row))
                .toList();
        Path report = Files.createDirectories(arguments.out()).resolve("wide.md");
        Map<Row, List<Double>> seconds = measure(root, arguments, rows);
        System.out.print(Files.readString(Files.writeString(report, markdown(rows, seconds, arguments.rows()))));
        System.exit(seconds.values().stream().anyMatch(times -> times.contains(Double.NaN)) ? 1 : 0);
    }

    /** Each row's seconds at the small and the large size; NaN for a run that failed. */
    private static Map<Row, List<Double>> measure(Path root, Arguments arguments, List<Row> rows) throws Exception {
        Map<Row, List<Double>> seconds = new HashMap<>();
        // The script builds the command line at its first use, which is not to be timed.
        new Peers(arguments.out())
                .run(
                        "mysql-cdc",
                        List.of(List.of(root.resolve("scripts/mysql-cdc").toString(), "--version")));
        try (MySqlServer source = MySqlServer.source(
                        root, arguments.data().map(kept -> kept.resolve("wide-" + arguments.rows())), BUFFER_BYTES);
                MySqlServer mysql = MySqlServer.target(root, BUFFER_BYTES);
                PostgresServer postgres = new PostgresServer(BUFFER_BYTES)) {
            source.deleteBinlog();
            Orders plain = Orders.plain(source, arguments.rows());
            for (int size : List.of(SMALL_ROWS, arguments.rows())) {
                for (Row row : rows) {
                    Orders orders = row.shape().load(plain, size);
                    orders.warm();
                    double time = Double.NaN;
                    try {
                        time = new WideRuns(root, arguments, row.shape(), orders, mysql, postgres).time(row.work());
                        System.err.printf(Locale.ROOT, "%s, %d rows: %.2f s%n", row, size, time);
                    } catch (Exception e) {
                        System.err.println(row + ", " + size + " rows, failed: " + e);
                    }
                    seconds.computeIfAbsent(row, unused -> new ArrayList<>()).add(time);
                }
            }
        }
        return seconds;
    }

    private static String markdown(List<Row> rows, Map<Row, List<Double>> seconds, int largeRows) {
        StringBuilder table = new StringBuilder(String.format(
                Locale.ROOT,
                "| Run | %,d rows | Times plain | %,d rows | Times plain |%n| --- | ---: | ---: | ---: | ---: |%n",
                SMALL_ROWS,
                largeRows));
        for (Row row : rows) {
            table.append("| ").append(row);
            for (int size = 0; size < 2; size++) {
                double time = seconds.get(row).get(size);
                double plain = seconds.get(row.baseline()).get(size);
                table.append(
                        Double.isNaN(time)
                                ? " | failed |"
                                : String.format(Locale.ROOT, " | %.2f s | %.2f", time, time / plain));
            }
            table.append(" |\n");
        }
        return table.toString();
    }
}
