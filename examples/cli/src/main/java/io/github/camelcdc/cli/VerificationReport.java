package io.github.camelcdc.cli;

import static java.util.stream.Collectors.joining;

import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.model.Verification.Sample;
import io.github.camelcdc.mysql.model.Verification.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A comparison as a person reads it: a line for each table, some rows that differ, and the verdict last. */
final class VerificationReport {
    private VerificationReport() {}

    static List<String> of(Verification result) {
        Grid tables = new Grid("Table", "Rows", "Missing", "Extra", "Different", "Result");
        Grid samples = new Grid("Table", "Row", "Key", "Columns");
        List<String> reasons = new ArrayList<>();
        for (Table table : result.tables()) {
            String name = table.database() + '.' + table.table();
            tables.add(name, table.rows(), table.missing(), table.extra(), table.different(), inWords(table.outcome()));
            table.samples()
                    .forEach(row ->
                            samples.add(name, inWords(row.kind()), keyOf(row), String.join(", ", row.columns())));
            String reason = table.reason();
            if (reason != null) {
                reasons.add(name + ": " + Advice.of(reason));
            }
        }
        List<String> lines = new ArrayList<>(tables.paragraph());
        lines.addAll(samples.paragraph());
        if (!reasons.isEmpty()) {
            lines.addAll(reasons);
            lines.add("");
        }
        if (result.behind()) {
            lines.add("The target is behind: it lacks the changes after " + result.position()
                    + ", and is not getting them.");
        }
        lines.add(verdict(result));
        return lines;
    }

    private static String verdict(Verification result) {
        String size = Text.count(result.rows(), "row") + " in "
                + Text.count(result.tables().size(), "table");
        if (result.equal()) {
            return "Equal: " + size
                    + (result.repaired() == 0 ? "" : ", after " + Text.count(result.repaired(), "repair"))
                    + ", as of "
                    + result.position() + '.';
        }
        long differing = result.tables().stream()
                .filter(table -> table.outcome() == Verification.Outcome.DIFFERENT)
                .count();
        long rowsLeft = result.missing() + result.extra() + result.different() - result.repaired();
        String notCompared = Text.count(result.notCompared().size(), "table") + " could not be compared in full.";
        if (differing == 0 && rowsLeft == 0) {
            return result.notCompared().isEmpty()
                    ? "Not equal: the target is behind. Start its sync, or see why that is stuck, and verify again."
                    : "Not verified: " + notCompared;
        }
        return "Not equal: " + Text.number(result.missing()) + " missing, " + Text.number(result.extra()) + " extra, "
                + Text.number(result.different()) + " different."
                + (result.notCompared().isEmpty() ? "" : ' ' + notCompared)
                + (result.repaired() == 0 && rowsLeft > 0 ? adviceToRepair(result) : "");
    }

    private static String adviceToRepair(Verification result) {
        return " verify --repair writes those rows"
                + (result.extra() == 0
                        ? "."
                        : ", and deletes the " + Text.count(result.extra(), "row") + " that only the target has.");
    }

    private static String keyOf(Sample row) {
        return row.key().entrySet().stream()
                .map(part -> part.getKey() + '=' + quotedIfNeeded(part.getValue()))
                .collect(joining(" "));
    }

    /** Quotes a key value that is empty or has a space, because a trailing space could not be seen otherwise. */
    private static String quotedIfNeeded(String value) {
        return value.isEmpty() || value.contains(" ") ? "'" + value + "'" : value;
    }

    private static String inWords(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
