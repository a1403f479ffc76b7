package io.github.camelcdc.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "split",
        description = {
            "Print row filters that cut the tables into even key ranges.",
            "Each line is a value of rowFilters for one capture. Together they hold every row exactly once."
        },
        footerHeading = "%nExample:%n",
        footer = SplitCommand.EXAMPLE)
final class SplitCommand implements Callable<Integer> {
    static final String EXAMPLE = "  mysql-cdc split --source mysql://cdc@db --tables shop.orders --parts 6 > parts%n"
            + "  mysql-cdc tail --source mysql://cdc@db --tables shop.orders \\%n"
            + "      -o \"rowFilters=$(sed -n 2p parts)\"";

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.SPLIT);

    @Option(names = "--parts", required = true, paramLabel = "N", description = "How many filters to print.")
    private int parts;

    @Override
    public Integer call() throws Exception {
        List<String> filters;
        try (Capture capture = new Capture(options, null, configuration -> {})) {
            filters = capture.splitter().split(parts);
        }
        try {
            Output.print(filters);
        } catch (IOException e) {
            Output.throwUnlessClosed(e);
        }
        return Shutdown.GOOD;
    }
}
