package io.github.camelcdc.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "schema",
        description = {
            "Print the DDL that a sync and its cut-over would run.",
            "Comments at the end list the losses and differences, which are left to you. It changes nothing."
        },
        footerHeading = "%nExample:%n",
        footer = SchemaCommand.EXAMPLE)
final class SchemaCommand implements Callable<Integer> {
    static final String EXAMPLE = "  mysql-cdc schema --source mysql://cdc@db --tables 'shop.*' \\%n"
            + "      --target postgresql://etl@dw/shop > shop.sql";

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.SCHEMA);

    @Mixin
    private RequiredTarget target = new RequiredTarget(options);

    @Override
    public Integer call() throws Exception {
        List<String> lines;
        try (Capture capture = new Capture(options, target.address(), configuration -> {})) {
            capture.useStoredOptions();
            lines = List.of(capture.inspector().schema().stripTrailing().split("\n", -1));
        }
        try {
            // Write the statements exactly to a file or a pipe, but escape control characters on a terminal.
            Output.print(
                    Terminal.OUTPUT.isPresent()
                            ? lines.stream().map(Text::harmless).toList()
                            : lines);
        } catch (IOException e) {
            Output.throwUnlessClosed(e);
        }
        return Shutdown.GOOD;
    }
}
