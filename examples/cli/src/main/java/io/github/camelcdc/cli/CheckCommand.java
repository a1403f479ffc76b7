package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.Finding.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "check",
        description = {
            "List all that is wrong or risky, each with its fix.",
            "It changes nothing. The exit status is 1 if there is a problem, and 0 if there are only risks."
        },
        footerHeading = "%nExample:%n",
        footer = CheckCommand.EXAMPLE)
final class CheckCommand implements Callable<Integer> {
    static final String EXAMPLE = "  mysql-cdc check --source mysql://cdc@db --tables 'shop.*'";

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.CHECK);

    @Mixin
    private RequiredTarget givenTarget = new RequiredTarget(options);

    @Mixin
    private Direction direction = new Direction();

    @Override
    public Integer call() throws Exception {
        Address target = givenTarget.ifGiven().orElse(null);
        List<Finding> findings;
        try (Capture capture = new Capture(options, target, direction.with(configuration -> {}))) {
            useStoredOptions(capture);
            findings = capture.inspector().check();
        }
        List<String> lines = new ArrayList<>(section(findings, Finding.Side.SOURCE, "Source " + options.source()));
        if (target != null) {
            lines.addAll(section(findings, Finding.Side.TARGET, "Target " + target));
        }
        List<Finding> unreachable = withSeverity(findings, Severity.UNREACHABLE);
        int problems = withSeverity(findings, Severity.PROBLEM).size();
        if (unreachable.isEmpty()) {
            lines.add((problems == 0 ? "Ready: " : "Not ready: ") + Text.count(problems, "problem") + ", "
                    + Text.count(withSeverity(findings, Severity.RISK).size(), "risk") + '.');
        }
        List<Finding> losses = withSeverity(findings, Severity.LOSS);
        if (!losses.isEmpty()) {
            lines.add("A cut-over would refuse. Fix each LOSS, or give it --accept "
                    + losses.stream()
                            .map(loss -> loss.message().split(":", 2)[0])
                            .distinct()
                            .collect(Collectors.joining(",")));
        }
        Output.report(lines);
        unreachable.forEach(finding ->
                Messages.error(Advice.of(finding.message() + ' ' + String.join("; ", finding.statements()))
                        .strip()));
        if (!unreachable.isEmpty()) {
            return Shutdown.FAILED;
        }
        return problems == 0 ? Shutdown.GOOD : Shutdown.NOT_READY;
    }

    /** The findings about one server. Each SQL statement has a line of its own, so that it can be pasted. */
    private static List<String> section(List<Finding> findings, Finding.Side side, String heading) {
        List<Finding> all =
                findings.stream().filter(finding -> finding.side() == side).toList();
        List<Finding> shown = all.stream()
                .filter(finding -> finding.severity() != Severity.UNREACHABLE)
                .toList();
        if (shown.isEmpty()) {
            return all.isEmpty() ? List.of(heading, "  Nothing to report.", "") : List.of();
        }
        List<String> lines = new ArrayList<>(List.of(heading));
        for (Finding finding : shown) {
            String message = Advice.of(finding.message()).replace('\n', ' ');
            lines.add("  %-10s %s%s".formatted(finding.severity(), message, message.matches("(?s).*[:?.]") ? "" : "."));
            finding.statements().forEach(statement -> lines.add(" ".repeat(15) + statement + ';'));
        }
        lines.add("");
        return lines;
    }

    private static void useStoredOptions(Capture capture) throws InterruptedException {
        capture.configuration().setWaitForSource(false);
        try {
            capture.useStoredOptions();
        } catch (IllegalArgumentException wrongOption) {
            throw wrongOption;
        } catch (RuntimeException unreadable) {
            // The check reads the same records, and reports the fault beside the source's findings.
            Messages.trace(unreadable);
        }
    }

    private static List<Finding> withSeverity(List<Finding> findings, Severity severity) {
        return findings.stream()
                .filter(finding -> finding.severity() == severity)
                .toList();
    }
}
