package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Verification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.camel.CamelExecutionException;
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
    private CaptureOptions options = new CaptureOptions();

    @Mixin
    private RequiredTarget target = new RequiredTarget();

    @Mixin
    private Direction direction = new Direction();

    @Option(
            names = "--accept",
            paramLabel = "KIND,...",
            description =
                    "Go on despite these kinds of loss: unique-keys, foreign-keys, checks, defaults, generated-columns, counters, triggers, events,"
                            + " names, tables, unseen (the source's account may not look) or writable (the source is not read-only).")
    private List<String> accepted = new ArrayList<>();

    @Override
    public Integer call() throws Exception {
        try (Capture capture = new Capture(
                options,
                target.address(),
                direction.with(configuration -> configuration.setAcceptLosses(String.join(",", accepted))))) {
            Output.report(report(capture.compare("cutover", Cutover.class)));
            return Shutdown.GOOD;
        } catch (CamelExecutionException e) {
            if (e.getCause() instanceof CutoverRefusedException refusal) {
                explain(refusal);
                return Shutdown.NOT_READY;
            }
            throw e;
        }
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
                .forEach(group -> group.forEach(each -> grid.add(
                        each.kind(),
                        each.name(),
                        each.equals(group.get(0)) ? Faults.inCommandTerms(each.reason()) : "")));
        return grid;
    }

    private List<String> report(Cutover cutover) {
        List<String> lines = new ArrayList<>();
        Verification verification = cutover.verification();
        if (verification != null) {
            lines.addAll(VerificationReport.of(verification));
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
        lines.add((cutover.repeated() ? "Cut over before: " : "Cut over: ") + direction.to(options, target.address())
                + " is the application's now, and no sync will write to it.");
        return lines;
    }
}
