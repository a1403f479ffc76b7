package io.github.camelcdc.mysql.examples.benchmark;

import com.sun.management.OperatingSystemMXBean;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.Proxy;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.logging.LogManager;
import org.slf4j.LoggerFactory;

/** What {@code scripts/benchmark} runs. It fails if a run does, but not if a target is missed. */
public final class Benchmark {
    private static final Path ROOT = Path.of(System.getProperty("project.root"));
    private static final long MEMORY =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    private static final long STORED_BYTES_PER_ROW = 260;
    private static final long SPARE_POOL_BYTES = 256L << 20;
    private static final Duration REMOTE_DELAY = Duration.ofMillis(2);
    private static final long REMOTE_BYTES_PER_SECOND = 1_000_000;

    private final Options options;
    private final Path directory;

    private Benchmark(Options options, Path directory) {
        this.options = options;
        this.directory = directory;
    }

    public static void main(String[] arguments) {
        LogManager.getLogManager().reset(); // silences the binlog library
        int status = 1;
        try {
            status = run(arguments);
        } catch (Exception e) {
            LoggerFactory.getLogger(Benchmark.class).error("The benchmark failed", e);
        } finally {
            // The contenders that marked their positions may have left threads behind.
            System.exit(status);
        }
    }

    private static int run(String[] arguments) throws Exception {
        if (List.of(arguments).contains("--help")) {
            System.out.print(Options.USAGE);
            Scenario.ALL.forEach(scenario -> System.out.printf("  %-17s %s%n", scenario.name(), scenario.title()));
            return 0;
        }
        Options options;
        try {
            options = Options.parse(ROOT, arguments);
        } catch (IllegalArgumentException e) {
            System.err.println("benchmark: " + e.getMessage() + "; see --help");
            return 2;
        }
        if (options.parts()) {
            new PartsBenchmark(options).run();
            return 0;
        }
        if (options.loads()) {
            new LoadBenchmark(options).run();
            return 0;
        }
        if (options.data().isPresent()) {
            return new Benchmark(options, options.data().get().resolve(options.rows() + "-rows")).run();
        }
        Path directory = ROOT.resolve("examples/benchmark/target/data");
        Directories.delete(directory);
        try {
            return new Benchmark(options, directory).run();
        } finally {
            Directories.delete(directory);
        }
    }

    private int run() throws Exception {
        Set<DataSet> sets = EnumSet.noneOf(DataSet.class);
        options.runs().forEach(run -> sets.add(run.data));
        long bytes = sets.stream().mapToLong(data -> data.size(options.rows())).sum() * STORED_BYTES_PER_ROW;
        long pool = Math.min(bytes + SPARE_POOL_BYTES, MEMORY / 2);
        List<String> failed = new ArrayList<>();
        try (Server server = new Server(ROOT, directory, pool)) {
            new Loader(server.port, directory, options.rows()).load(sets);
            Results results = new Results();
            for (int round = 1; round <= options.rounds(); round++) {
                for (Run run : options.runs()) {
                    String name = run + "-" + round;
                    measure(run, name, server.port)
                            .ifPresentOrElse(found -> results.add(run, found), () -> failed.add(name));
                }
            }
            String report = new Report(options.scenarios(), results).markdown()
                    + '\n'
                    + conditions(server.port, pool)
                    + (failed.isEmpty() ? "" : "Failed, and left out: " + String.join(", ", failed) + '\n');
            Files.writeString(options.out().resolve("results.md"), report);
            Files.writeString(options.out().resolve("results.csv"), results.toCsv());
            Files.writeString(options.out().resolve("chart.svg"), new Chart(options.scenarios(), results).svg());
            System.out.print(report);
            System.err.println("Written to " + options.out());
        }
        return failed.isEmpty() ? 0 : 1;
    }

    private Optional<Measurement> measure(Run run, String name, int port) throws IOException, InterruptedException {
        Path log = Files.createDirectories(options.out().resolve("logs")).resolve(name + ".log");
        Path state = directory.resolve("state");
        Directories.delete(state);
        Files.createDirectories(state);
        if (run.work.resumes()) {
            Directories.copyFiles(run.contender.markIn(directory, run.data), state);
        }
        try (Proxy proxy = run.work == Run.Work.REMOTE_COPY ? slowProxy(port) : null;
                Writer unused = run.work.underWrites() ? new Writer(port, options.rows()) : null) {
            Process trial = new ProcessBuilder(command(run, name, proxy == null ? port : proxy.port(), state))
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            if (trial.waitFor() != 0) {
                System.err.println(name + " failed:\n" + Files.readString(log));
                return Optional.empty();
            }
        }
        Measurement found = Measurement.fromCsv(Files.readString(state.resolve(Trial.RESULT)));
        System.err.println(Report.format("%-20s %s, %.1f CPU s", name, Report.headline(found), found.cpuSeconds()));
        return Optional.of(found);
    }

    private List<String> command(Run run, String name, int port, Path state) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + run.heap(),
                "-Xmx" + run.heap(),
                "-XX:+UseParallelGC",
                // A virtual machine can take seconds to map a heap at first use, which is no contender's work.
                "-XX:+AlwaysPreTouch"));
        options.jvmFlags().forEach(flag -> command.add(flag.replace("{run}", name)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Trial.class.getName()));
        command.addAll(List.of(run.name(), String.valueOf(port), String.valueOf(options.rows()), state.toString()));
        return command;
    }

    private static Proxy slowProxy(int port) {
        Proxy proxy = new Proxy(port);
        proxy.delay(REMOTE_DELAY);
        proxy.limit(REMOTE_BYTES_PER_SECOND);
        return proxy;
    }

    private String conditions(int port, long pool) throws SQLException {
        try (Connection connection = Server.connect(port, "")) {
            return Report.format(
                    "Medians of %d. %d cores and %.0f GB, shared by the JVMs and MySQL %s (buffer pool %.1f GB). Java %s.%n",
                    options.rounds(),
                    Runtime.getRuntime().availableProcessors(),
                    MEMORY / 1e9,
                    Sql.one(connection, "SELECT VERSION()", row -> row.getString(1)),
                    pool / 1e9,
                    System.getProperty("java.version"));
        }
    }
}
