package io.github.camelcdc.mysql.examples.benchmark;

import java.util.List;

/** A bar for each contender's rate, in the scenarios that all three take part in. */
record Chart(List<Scenario> scenarios, Results results) {
    private static final int WIDTH = 760;
    private static final int BARS_LEFT = 140;
    private static final int LONGEST_BAR = 480;
    private static final int LINE = 24;

    String svg() {
        List<Scenario> shown = scenarios.stream()
                .filter(scenario -> !scenario.references().isEmpty())
                .toList();
        double fastest = shown.stream()
                .flatMap(Scenario::runs)
                .flatMap(run -> results.median(run).stream())
                .mapToDouble(Measurement::rowsPerSecond)
                .max()
                .orElse(1);
        StringBuilder body = new StringBuilder();
        int y = 0;
        for (Scenario scenario : shown) {
            y += LINE + LINE / 3;
            body.append(
                    Report.format("  <text x=\"16\" y=\"%d\" font-weight=\"bold\">%s</text>\n", y, scenario.title()));
            for (Run run : scenario.runs().filter(results.runs()::contains).toList()) {
                y += LINE;
                body.append(bar(run.contender, results.median(run).orElseThrow(), fastest, y));
            }
        }
        return Report.format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14">
                  <title>Rows a second, by contender</title>
                  <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """, WIDTH, y + LINE, body);
    }

    private static String bar(Contender.Kind contender, Measurement median, double fastest, int y) {
        long length = Math.round(LONGEST_BAR * median.rowsPerSecond() / fastest);
        String colour = switch (contender) {
            case OURS -> "#e97826";
            case DEBEZIUM -> "#4a6fa5";
            case BARE -> "#b0b0b0";
        };
        return Report.format(
                """
                  <text x="16" y="%d">%s</text>
                  <rect x="%d" y="%d" width="%d" height="18" fill="%s"/>
                  <text x="%d" y="%d">%s</text>
                """,
                y,
                contender.label,
                BARS_LEFT,
                y - 14,
                length,
                colour,
                BARS_LEFT + length + 8,
                y,
                Report.headline(median));
    }
}
