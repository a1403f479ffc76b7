package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.Verification;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = {
            "Compare the target with the source, row by row.",
            "It takes no lock on the source, and works whether or not a sync is running. Give it that sync's source,"
                    + " tables, target and name. The options that shape the rows are read from the target, except maskSecret.",
            "The exit status is 1 unless the two are equal. A target that lacks earlier changes, and does not get them, is not."
        },
        footerHeading = "%nExample:%n",
        footer = VerifyCommand.EXAMPLE)
final class VerifyCommand implements Callable<Integer> {
    static final String EXAMPLE = "  mysql-cdc verify --source mysql://cdc@db --tables 'shop.*' \\%n"
            + "      --target postgresql://etl@dw/shop --repair";

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.VERIFY);

    @Mixin
    private RequiredTarget target = new RequiredTarget(options);

    @Mixin
    private Direction direction = new Direction();

    @Option(
            names = "--repair",
            description = "Write the rows that differ to the target, and delete those that only it has.")
    private boolean repair;

    @Override
    public Integer call() throws Exception {
        Verification result;
        try (Capture capture = new Capture(options, target.address(), direction.with(configuration -> {}))) {
            capture.refuseContradictions(options);
            result = capture.compare(repair ? "repair" : "verify", Verification.class);
        }
        Output.report(VerificationReport.of(result));
        return result.equal() ? Shutdown.GOOD : Shutdown.NOT_READY;
    }
}
