package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.OnRouteFailure;
import io.github.camelcdc.mysql.model.OutputFormat;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.support.processor.state.MemoryStateRepository;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tail",
        description = {
            "Print changes from now on.",
            "A pipe gets a JSON object on each line, and a terminal gets readable lines. It stores nothing."
        },
        footerHeading = "%nExample:%n",
        footer = TailCommand.EXAMPLE)
final class TailCommand implements Callable<Integer> {
    static final String EXAMPLE = "  mysql-cdc tail --source mysql://cdc@db --tables shop.orders | jq .after";

    private static final long POLL_MILLIS = 1000;

    /** A copy ends by itself, and a script may be waiting for that. */
    private static final long POLL_MILLIS_OF_COPY = 50;

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.TAIL);

    @Option(names = "--copy", description = "Start with the rows that the tables have.")
    private boolean copy;

    private volatile @Nullable IOException writeFault;

    @Override
    public Integer call() throws Exception {
        boolean terminal = Terminal.OUTPUT.isPresent();
        Function<Object, String> format = formatFor(terminal);
        if (copy) {
            options.overrideFile("snapshotMode");
        }
        if (options.inFile("target").isPresent()) {
            // These are the sync's. The source would disconnect the sync if another replica came with its serverId.
            List.of("serverId", "snapshotMode", "startPosition", "onRouteFailure")
                    .forEach(options::overrideFile);
        }
        try (Capture capture = new Capture(options, null, configuration -> setDefaults(configuration, terminal));
                AutoCloseable watch = Terminal.whenOutputCloses(Shutdown::request)) {
            if (capture.configuration().getCheckpointDirectory() != null) {
                capture.configuration().setCheckpointRepository(null);
            }
            // Force batching, because only a batch's body holds ChangeEvents.
            capture.configuration()
                    .setBatchSize(Math.max(2, capture.configuration().getBatchSize()));
            Shutdown.waitForCommandOnSignal();
            capture.start(route -> route.process(exchange -> print(exchange, format)));
            Messages.line(activity(capture.configuration().getSnapshotMode()) + options.tables() + " on "
                    + options.source() + ". Ctrl-C stops.");
            long pause = capture.configuration().getSnapshotMode() == SnapshotMode.INITIAL_ONLY
                    ? POLL_MILLIS_OF_COPY
                    : POLL_MILLIS;
            boolean running = true;
            while (running && !Shutdown.isRequestedWithin(pause) && writeFault == null) {
                running = isRunning(capture);
            }
        }
        IOException fault = writeFault;
        if (fault != null) {
            Output.throwUnlessClosed(fault);
        }
        return Shutdown.GOOD;
    }

    private static String activity(SnapshotMode mode) {
        return switch (mode) {
            case NO_DATA -> "Following ";
            case INITIAL_ONLY -> "Copying ";
            default -> "Copying and following ";
        };
    }

    /**
     * Whether the capture is still running. A failed write to standard output fails the capture too; this then returns
     * false, so that the caller reports the write's error.
     */
    private boolean isRunning(Capture capture) {
        try {
            return capture.status().phase() != CaptureStatus.Phase.STANDBY;
        } catch (IllegalStateException failed) {
            if (writeFault == null) {
                throw failed;
            }
            return false;
        }
    }

    private void setDefaults(MySqlCdcConfiguration configuration, boolean terminal) {
        configuration.setSnapshotMode(copy ? SnapshotMode.INITIAL : SnapshotMode.NO_DATA);
        configuration.setOutputFormat(terminal ? OutputFormat.MAP : OutputFormat.JSON);
        configuration.setOnRouteFailure(OnRouteFailure.STOP);
        configuration.setBatchSize(256);
        configuration.setBatchTimeout(Duration.ofMillis(5));
        configuration.setCheckpointRepository(new MemoryStateRepository());
    }

    private static Function<Object, String> formatFor(boolean terminal) {
        boolean colours = terminal && System.getenv("NO_COLOR") == null && Terminal.OUTPUT.takesEscapes();
        EventLines lines = new EventLines(ZoneId.systemDefault(), colours);
        return event -> {
            if (event instanceof ChangeEvent change) {
                return lines.of(change);
            }
            return terminal ? Text.harmless(event.toString()) : event.toString();
        };
    }

    private void print(Exchange exchange, Function<Object, String> format) throws IOException {
        List<?> batch = (List<?>) exchange.getMessage().getBody();
        try {
            Output.print(batch.stream().map(format).toList());
        } catch (IOException e) {
            writeFault = e;
            Shutdown.request();
            throw e;
        }
    }
}
