package io.github.camelcdc.mysql.examples.benchmark.targets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The work that {@link WideBenchmark} times on one shape at one size. Each run is a new process, timed from its launch, and
 * throws if its result is wrong.
 */
record WideRuns(
        Path root, Arguments arguments, Shape shape, Orders orders, MySqlServer mysql, PostgresServer postgres) {
    private static final long UNTIL_EXIT = Long.MAX_VALUE;
    private static final int LONGEST_RUN_MINUTES = 20;

    /** @param head the start of what the process wrote to standard output */
    private record Output(double seconds, long lines, String head) {}

    /** Returns the seconds that the work took. */
    double time(String work) throws Exception {
        Database target = work.endsWith("postgres") ? postgres : mysql;
        return switch (work.split("-", -1)[0]) {
            case "tail" -> tail(work);
            case "split" -> requireLines(2, command(work, UNTIL_EXIT, "--parts=2"));
            case "check" -> {
                target.clear();
                yield command(work, UNTIL_EXIT, to(target)).seconds();
            }
            case "schema" -> {
                target.clear();
                Output script = command(work, UNTIL_EXIT, to(target));
                require(true, script.head().contains("CREATE TABLE"));
                yield script.seconds();
            }
            case "sync" -> sync(work, target);
            case "verify" -> command(work, UNTIL_EXIT, to(target)).seconds();
            case "cutover" -> cutOver(work, target);
            default -> route(work);
        };
    }

    private double tail(String work) throws Exception {
        MySqlServer source = orders.source();
        if (shape != Shape.BACKLOG) {
            long rows = Long.parseLong(totals(source).split(" ", -1)[0]);
            return requireLines(rows, command(work, UNTIL_EXIT, "-o", "snapshotMode=initialOnly"));
        }
        String status = "SHOW BINARY LOG STATUS";
        String start = source.value(status) + ':' + source.values(status, 2).get(0);
        orders.update(orders.rows(), 100, false);
        return requireLines(orders.rows(), command(work, orders.rows(), "-o", "startPosition=" + start));
    }

    private double sync(String work, Database target) throws Exception {
        target.clear();
        if (shape == Shape.BACKLOG) {
            command(work, UNTIL_EXIT, to(target), "--until-caught-up");
            orders.update(orders.rows(), 100, false);
        }
        Output output = command(work, UNTIL_EXIT, to(target), "--until-caught-up");
        require(totals(orders.source()), totals(target));
        return output.seconds();
    }

    private double cutOver(String work, Database target) throws Exception {
        orders.source().execute("SET GLOBAL super_read_only = ON");
        try {
            return command(work, UNTIL_EXIT, to(target)).seconds();
        } finally {
            orders.source().execute("SET GLOBAL read_only = OFF");
        }
    }

    /** Runs {@link CountingRoute} on the class path of the example for that interface, until it has the last row. */
    private double route(String work) throws Exception {
        boolean spring = work.equals("route-starter");
        Path example = root.resolve(spring ? "examples/spring-boot/target" : "examples/camel-k/target");
        String options = "host=127.0.0.1&username=root&sslMode=DISABLED&port=%d&tables=%s&checkpointDirectory=%s"
                .formatted(
                        orders.source().port(),
                        orders.table(),
                        Files.createTempDirectory(arguments.out(), "checkpoints"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                String.join(
                        ":",
                        root.resolve("examples/benchmark/target/test-classes").toString(),
                        example.resolve("classes").toString(),
                        Files.readString(example.resolve("example.classpath"))),
                "-Dbenchmark.rows=" + orders.rows()));
        command.addAll(jvmFlags(work));
        if (spring) {
            for (String option : options.split("&", -1)) {
                command.add("-Dcamel.component.mysql-cdc." + option);
            }
            command.addAll(List.of(
                    "-Dbenchmark.from=mysql-cdc:wide",
                    "io.github.camelcdc.examples.springboot.ShopApplication",
                    "--spring.main.sources=" + CountingRoute.class.getName(),
                    "--camel.main.route-filter-exclude-pattern=shop",
                    "--spring.main.web-application-type=none",
                    "--spring.main.banner-mode=off",
                    "--camel.main.run-controller=true",
                    "--logging.level.root=error"));
        } else {
            String from = work.equals("route-uri")
                    ? "mysql-cdc:wide?"
                    : "kamelet:mysql-cdc-source?name=wide&outputFormat=map&";
            command.addAll(List.of(
                    "-Dbenchmark.from=" + from + options,
                    "-Dcamel.main.routesBuilderClasses=" + CountingRoute.class.getName(),
                    "org.apache.camel.main.Main"));
        }
        Output output = run(work, command, 1);
        require(orders.rows() * (orders.rows() + 1L) / 2 + "\n", output.head());
        return output.seconds();
    }

    private Output command(String work, long lines, String... more) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "SOURCE_PASSWORD=",
                "TARGET_PASSWORD=",
                "JAVA_OPTS=" + String.join(" ", jvmFlags(work)),
                root.resolve("scripts/mysql-cdc").toString(),
                work.split("-", -1)[0],
                "--source=" + address(orders.source()),
                "--tables=" + orders.database() + ".*"));
        command.addAll(List.of(more));
        shape.endpointOptions(orders).forEach(option -> command.addAll(List.of("-o", option)));
        arguments.endpointOptions().forEach(option -> command.addAll(List.of("-o", option)));
        return run(work, command, lines);
    }

    /** Reads a process's output through a pipe, until it has written so many lines or has exited with 0. */
    private Output run(String work, List<String> command, long wantedLines) throws Exception {
        Path log = arguments.out().resolve(nameOf(work) + ".log");
        Stopwatch.awaitIdle(orders.source(), work.endsWith("postgres") ? postgres : mysql);
        long began = System.nanoTime();
        Process process =
                new ProcessBuilder(command).redirectError(log.toFile()).start();
        CompletableFuture.delayedExecutor(LONGEST_RUN_MINUTES, TimeUnit.MINUTES).execute(process::destroy);
        try {
            InputStream pipe = process.getInputStream();
            ByteArrayOutputStream head = new ByteArrayOutputStream();
            byte[] buffer = new byte[1 << 16];
            long lines = 0;
            for (int length; lines < wantedLines && (length = pipe.read(buffer)) >= 0; ) {
                head.write(buffer, 0, head.size() < buffer.length ? length : 0);
                for (int i = 0; i < length; i++) {
                    lines += buffer[i] == '\n' ? 1 : 0;
                }
            }
            if (lines < wantedLines && process.waitFor() != 0) {
                throw new IOException(
                        "Exit status " + process.exitValue() + "; see " + log + '\n' + head.toString(UTF_8));
            }
            return new Output((System.nanoTime() - began) / 1e9, lines, head.toString(UTF_8));
        } finally {
            process.destroy();
            process.waitFor();
        }
    }

    /** The number of delivered rows, and the sum of a column that the backlog changes. */
    private String totals(Database server) {
        return server.value(shape.tables().stream()
                .map(table -> "SELECT customer_id FROM " + orders.database() + '.' + table
                        + (server.equals(orders.source()) ? " WHERE " + shape.condition() : ""))
                .collect(joining(" UNION ALL ", "SELECT CONCAT(COUNT(*), ' ', SUM(customer_id)) FROM (", ") t")));
    }

    private String to(Database target) {
        return "--target=" + (target instanceof MySqlServer server ? address(server) : postgres.address());
    }

    private String address(MySqlServer server) {
        return "mysql://root@127.0.0.1:" + server.port() + "?sslMode=" + shape.sslMode();
    }

    private List<String> jvmFlags(String work) {
        return arguments.jvmFlags().stream()
                .map(flag -> flag.replace("{run}", nameOf(work)))
                .toList();
    }

    private String nameOf(String work) {
        return shape + "-" + work + '-' + orders.rows();
    }

    private static double requireLines(long expected, Output output) {
        require(expected + " lines", output.lines() + " lines");
        return output.seconds();
    }

    private static void require(Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new IllegalStateException("Expected " + expected + ", but found " + found);
        }
    }
}
