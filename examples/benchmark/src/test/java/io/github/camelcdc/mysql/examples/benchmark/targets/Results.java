package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The measurements of all rounds, and the report on their medians. */
final class Results {
    private record Column(String title, String format, ToDoubleFunction<Measurement> figure) {}

    private static final int MIN_WRITES_PER_SECOND = 950;
    private static final List<Column> COLUMNS = List.of(
            new Column("Rows", "%,.0f", Measurement::rows),
            new Column("Seconds", "%.2f", Measurement::seconds),
            new Column("Rows a second", "%,.0f", run -> run.rows() / run.seconds()),
            new Column("Client CPU (s)", "%.1f", Measurement::clientCpu),
            new Column("Source CPU (s)", "%.1f", Measurement::sourceCpu),
            new Column("Target CPU (s)", "%.1f", Measurement::targetCpu),
            new Column("JVM launch (s)", "%.1f", Measurement::launchSeconds),
            new Column("Writes a second", "%,.0f", Measurement::writesPerSecond),
            new Column("p99 (ms)", "%.1f", Measurement::p99Millis),
            new Column("Live heap (MB)", "%.0f", Measurement::liveMegabytes));

    private final Map<String, List<Measurement>> runs = new LinkedHashMap<>();
    private final List<String> failed = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    /** Does a run and prints its figures. One that fails is noted, and the benchmark goes on. */
    void measure(String run, Callable<Measurement> work) {
        try {
            Measurement measurement = work.call();
            add(run, measurement);
            System.err.println(run + ": "
                    + COLUMNS.stream()
                            .filter(column -> !Double.isNaN(column.figure().applyAsDouble(measurement)))
                            .map(column -> column.title()
                                    + ' '
                                    + format(column.format(), column.figure().applyAsDouble(measurement)))
                            .collect(Collectors.joining("; ")));
        } catch (Exception e) {
            fail(run, e);
        }
    }

    void add(String run, Measurement measurement) {
        runs.computeIfAbsent(run, name -> new ArrayList<>()).add(measurement);
        if (measurement.writesPerSecond() < MIN_WRITES_PER_SECOND) {
            note("In " + run + " the writer fell short of 1,000 transactions a second.");
        }
    }

    void fail(String run, Exception cause) {
        LoggerFactory.getLogger(Results.class).error("{} failed", run, cause);
        failed.add(run);
    }

    void note(String sentence) {
        if (!notes.contains(sentence)) {
            notes.add(sentence);
        }
    }

    boolean anyFailed() {
        return !failed.isEmpty();
    }

    String markdown(Set<Comparison> comparisons) {
        StringBuilder text =
                new StringBuilder("| Work | Ours | Against | Ratio | Target |\n| --- | ---: | ---: | ---: | --- |\n");
        comparisons.forEach(comparison -> text.append(line(comparison)));
        text.append(row(Stream.concat(Stream.of("Run"), COLUMNS.stream().map(Column::title)))
                        .insert(0, '\n'))
                .append("| --- |")
                .append(" ---: |".repeat(COLUMNS.size()))
                .append('\n');
        for (String run : runs.keySet()) {
            text.append(row(Stream.concat(
                    Stream.of(run),
                    COLUMNS.stream().map(column -> format(column.format(), median(run, column.figure()))))));
        }
        text.append('\n');
        notes.forEach(note -> text.append(note).append('\n'));
        if (anyFailed()) {
            text.append("Failed, and left out: ")
                    .append(String.join(", ", failed))
                    .append('\n');
        }
        return text.toString();
    }

    /** A figure that is missing is NaN, and so is a ratio with it. Neither is then called met or missed. */
    private StringBuilder line(Comparison comparison) {
        Column shown = switch (comparison.goal) {
            case FASTER, NO_LONGER -> new Column("", "%.2f s", Measurement::seconds);
            case LATENCY -> new Column("", "%.1f ms", Measurement::p99Millis);
            case HEAP -> new Column("", "%.0f MB", Measurement::liveMegabytes);
        };
        double ours = median(comparison.ourRun(), shown.figure());
        double other = median(comparison.against, shown.figure());
        double ratio = comparison.goal == Comparison.Goal.FASTER ? other / ours : ours / other;
        String limit = format("%.2f", comparison.limit).replaceFirst("\\.00$", "");
        String target = switch (comparison.goal) {
            case FASTER -> "at least " + limit + " times as fast" + missedIf(ratio < comparison.limit);
            case NO_LONGER -> "at most " + limit + " times as long" + missedIf(ratio > comparison.limit);
            case LATENCY -> "under " + limit + " ms" + missedIf(ours >= comparison.limit);
            case HEAP -> "within " + limit + " MB" + missedIf(ours > comparison.limit);
        };
        return row(Stream.of(
                comparison.title,
                format(shown.format(), ours),
                format(shown.format(), other),
                format("%.2f", ratio),
                target + (failed.contains(comparison.toString()) ? ", **failed**" : "")));
    }

    private double median(String run, ToDoubleFunction<Measurement> figure) {
        double[] sorted = runs.getOrDefault(run, List.of()).stream()
                .mapToDouble(figure)
                .sorted()
                .toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static String missedIf(boolean missed) {
        return missed ? ", **missed**" : "";
    }

    private static StringBuilder row(Stream<String> cells) {
        return new StringBuilder(cells.collect(Collectors.joining(" | ", "| ", " |\n")));
    }

    private static String format(String format, double figure) {
        return Double.isNaN(figure) ? "" : String.format(Locale.ROOT, format, figure);
    }
}
