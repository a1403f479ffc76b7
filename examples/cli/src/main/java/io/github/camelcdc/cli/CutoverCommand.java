package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Verification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.camel.CamelExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cutover",
        description = {
            "Hand the target over, once the source is read-only.",
            "It waits for the last change, verifies, and adds the counters, foreign keys and the rest of the schema. No sync writes to the"
                    + " target afterwards. The exit status is 1 if it refuses."
        },
        footerHeading = "%nExample:%n",
        footer = CutoverCommand.EXAMPLE)
final class CutoverCommand implements Callable<Integer> {
    static final String EXAMPLE = "  mysql-cdc cutover --source mysql://cdc@db --tables 'shop.*' \\%n"
            + "      --target postgresql://etl@dw/shop";

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.CUTOVER);

    @Mixin
    private RequiredTarget target = new RequiredTarget(options);

    @Mixin
    private Direction direction = new Direction();

    @Option(
            names = "--accept",
            paramLabel = "KIND,...",
            description =
                    "Go on despite these kinds of loss: unique-keys, foreign-keys, checks, defaults, generated-columns, counters, triggers, events,"
                            + " names, tables, unseen (the source's account may not look) or writable (the source is not read-only).")
    private List<String> accepted = new ArrayList<>();

    @Option(
            names = "--wait",
            description =
                    "Start while the application runs. Verify and prepare everything, print 'Ready to cut over', and hand over"
                            + " within seconds once the source is read-only.")
    private boolean waits;

    private volatile CutoverMilestone.@Nullable Stage reached;

    @Override
    public Integer call() throws Exception {
        if (!accepted.isEmpty()) {
            options.overrideFile("acceptLosses");
        }
        if (waits) {
            options.overrideFile("waitForReadOnly");
        }
        try (Capture capture = new Capture(options, target.address(), direction.with(configuration -> {
            configuration.setAcceptLosses(String.join(",", accepted));
            configuration.setWaitForReadOnly(waits);
        }))) {
            waits = capture.configuration().isWaitForReadOnly();
            capture.refuseContradictions(options);
            Shutdown.onSignal(capture::endActions);
            Output.report(report(capture.compare("cutover", this::announce, Cutover.class)));
            return Shutdown.GOOD;
        } catch (CamelExecutionException e) {
            if (e.getCause() instanceof CutoverRefusedException refusal) {
                explain(refusal);
                direction.remind(refusal, target.address());
                return Shutdown.NOT_READY;
            } else if (Shutdown.isRequestedWithin(0)) {
                Messages.error(
                        reached == CutoverMilestone.Stage.CUT_OVER
                                ? "Interrupted after the hand-over, so the application may use the target. Run the cut-over again to finish it"
                                : "Interrupted. Run the cut-over again. The sync goes on, unless the hand-over had begun");
                return Shutdown.FAILED;
            }
            throw e;
        }
    }

    /** Without {@code --wait} the report ends with the hand-over, so it is only noted here. */
    private void announce(CutoverMilestone milestone) {
        String pause = String.format(
                Locale.ROOT, "%.1f s", Math.max(100, milestone.pause().toMillis()) / 1000.0);
        List<String> lines = new ArrayList<>();
        if (milestone.stage() == CutoverMilestone.Stage.READY) {
            Address source = direction.from(options, target.address());
            lines.add(
                    milestone.sourceReadOnly()
                            ? "Ready to cut over. The hand-over begins, since " + source
                                    + " is read-only already. It should take " + pause + '.'
                            : "Ready to cut over. Stop the application, and make " + source
                                    + " read-only. The expected pause is " + pause + '.');
            milestone.notes().forEach(note -> lines.add("  " + Advice.of(note)));
        } else if (waits) {
            // A run that only finishes an earlier one is never ready, and has seen no pause.
            lines.add(
                    reached == null
                            ? "Cut over before: " + handedOver()
                            : "Cut over: " + handedOver() + " The pause took " + pause + '.');
            lines.add("");
        } else {
            Messages.line("The application may use the target from here on. The pause took " + pause + '.');
        }
        reached = milestone.stage();
        try {
            Output.report(lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String handedOver() {
        return direction.to(options, target.address()) + " is the application's now, and no sync will write to it.";
    }

    private static void explain(CutoverRefusedException refusal) throws IOException {
        Verification verification = refusal.verification();
        if (verification != null) {
            Output.report(VerificationReport.of(verification));
        }
        Messages.error(Faults.describe(refusal));
    }

    /** A table of omissions, grouped by reason. Each reason is shown once, beside the first name that it applies to. */
    private static Grid grouped(String heading, List<Cutover.Omission> omissions) {
        Grid grid = new Grid(heading, "Name", "");
        omissions.stream()
                .collect(Collectors.groupingBy(
                        each -> List.of(each.kind(), each.reason()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(group -> group.forEach(each ->
                        grid.add(each.kind(), each.name(), each.equals(group.get(0)) ? Advice.of(each.reason()) : "")));
        return grid;
    }

    private List<String> report(Cutover cutover) {
        List<String> lines = new ArrayList<>();
        Verification verification = cutover.verification();
        if (verification != null) {
            lines.addAll(VerificationReport.of(verification));
            if (waits) {
                lines.add(
                        "Rows were counted when each table was compared in full. Later changes were compared, but not counted.");
            }
            lines.add("");
        }
        Grid counters = new Grid("Table", "Next id");
        new TreeMap<>(cutover.counters()).forEach(counters::add);
        Grid keys = new Grid("Foreign keys on the target");
        cutover.foreignKeys().forEach(keys::add);
        Grid differences = grouped("Difference", cutover.differences());
        Grid losses = grouped("Accepted loss", cutover.losses());
        List.of(counters, keys, differences, losses).forEach(grid -> lines.addAll(grid.paragraph()));
        lines.addAll(Direction.wayBack(cutover, options, target.address()));
        lines.add(
                waits
                        ? "The cut-over is complete."
                        : (cutover.repeated() ? "Cut over before: " : "Cut over: ") + handedOver());
        return lines;
    }
}
