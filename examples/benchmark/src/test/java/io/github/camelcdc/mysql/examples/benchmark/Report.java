package io.github.camelcdc.mysql.examples.benchmark;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The results as two Markdown tables: the scenarios against their targets, and every run's figures. */
record Report(List<Scenario> scenarios, Results results) {

    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    static String headline(Measurement measurement) {
        return measurement.p99Millis() > 0
                ? format("p99 %.1f ms", measurement.p99Millis())
                : format("%,.0f rows/s", measurement.rowsPerSecond());
    }

    String markdown() {
        StringBuilder text = new StringBuilder("""
                | Work | This component | Against | Ratio | Target | Met |
                | --- | ---: | --- | --- | --- | --- |
                """);
        scenarios.forEach(scenario -> text.append(row(scenario)));
        text.append("""

                | Run | Rows | Rows a second | CPU seconds | First row (s) | Peak heap (MB) |
                | --- | ---: | ---: | ---: | ---: | ---: |
                """);
        results.runs().forEach(run -> text.append(row(run, results.median(run).orElseThrow())));
        return text.toString();
    }

    private String row(Scenario scenario) {
        Optional<Measurement> subject = results.median(scenario.subject());
        Optional<Measurement> baseline = results.median(scenario.baseline());
        Optional<Double> ratio =
                subject.flatMap(ours -> baseline.map(other -> scenario.ratio().of(ours, other)));
        String target = "";
        String met = "";
        if (scenario.target().isPresent()) {
            double goal = scenario.target().getAsDouble();
            target = (scenario.ratio() == Scenario.Ratio.RATE ? "at least " : "at most ")
                    + BigDecimal.valueOf(goal).stripTrailingZeros().toPlainString();
            met = ratio.map(value -> scenario.ratio().meets(value, goal) ? "yes" : "no")
                    .orElse("");
        }
        return cells(
                scenario.title(),
                subject.map(Report::headline).orElse("failed"),
                scenario.baseline() + ": " + baseline.map(Report::headline).orElse("not measured"),
                ratio.map(value -> format("%.2f times %s", value, scenario.ratio().label))
                        .orElse(""),
                target,
                met);
    }

    private static String row(Run run, Measurement median) {
        return cells(
                run.toString(),
                format("%,d", median.rows()),
                format("%,.0f", median.rowsPerSecond()),
                format("%.1f", median.cpuSeconds()),
                format("%.1f", median.firstRowSeconds()),
                format("%.0f", median.heapMegabytes()));
    }

    private static String cells(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
