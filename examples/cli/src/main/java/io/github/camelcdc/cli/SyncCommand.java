package io.github.camelcdc.cli;

import io.github.camelcdc.cli.http.ListenAddress;
import io.github.camelcdc.cli.http.StatusServer;
import io.github.camelcdc.cli.http.SyncDescription;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.OnRouteFailure;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sync",
        description = {
            "Copy the tables to a target, and keep it equal.",
            "The target holds the progress, so after Ctrl-C or a crash the same command resumes."
        },
        footerHeading = "%nExample:%n",
        footer = SyncCommand.EXAMPLE)
final class SyncCommand implements Callable<Integer> {
    static final String EXAMPLE = "  mysql-cdc sync --source mysql://cdc@db --tables 'shop.*' \\%n"
            + "      --target postgresql://etl@dw/shop";

    private static final long POLL_MILLIS = 250;

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.SYNC);

    @Mixin
    private RequiredTarget target = new RequiredTarget(options);

    @Mixin
    private Direction direction = new Direction();

    @Option(names = "--until-caught-up", description = "End once the tables are copied and the target has caught up.")
    private boolean untilCaughtUp;

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            description =
                    "Serve a status page, /status, /metrics and /health. It is read-only, and on loopback unless a host is given.")
    private @Nullable String http;

    @Override
    public Integer call() throws Exception {
        boolean caughtUp;
        SyncDisplay display = new SyncDisplay(Terminal.ERROR.takesEscapes(), Messages::line, Messages::showPanel);
        // A command that should end must not wait for ever on a row that the target refuses.
        OnRouteFailure onFailure = untilCaughtUp ? OnRouteFailure.STOP : OnRouteFailure.RETRY;
        if (untilCaughtUp) {
            options.overrideFile("onRouteFailure");
        }
        try (Capture capture = new Capture(
                        options,
                        target.address(),
                        direction.with(configuration -> configuration.setOnRouteFailure(onFailure)));
                StatusServer server = serve()) {
            Shutdown.endOnSignal(untilCaughtUp ? Shutdown.NOT_READY : Shutdown.GOOD);
            capture.useStoredOptions(cause -> {
                if (server != null) {
                    server.showWait(Advice.of(cause));
                }
            });
            Shutdown.waitForCommandOnSignal();
            capture.start(route -> route.to(capture.uriOf("apply")));
            Messages.line("Syncing " + options.tables() + " from " + direction.from(options, target.address()) + " to "
                    + direction.to(options, target.address()));
            if (server != null) {
                server.watch(capture::monitor);
            }
            caughtUp = follow(capture, display, server);
        } catch (Exception e) {
            Main.fail(e);
            if (untilCaughtUp && Faults.describe(e).startsWith("Could not write the ")) {
                Messages.line(
                        "To pass over that event, run sync without --until-caught-up, which prints the command for it.");
            }
            direction.remind(e, target.address());
            return Shutdown.FAILED;
        } finally {
            display.clear();
        }
        Messages.line(caughtUp ? "Done. The same command goes on from here." : "Stopped. The same command resumes.");
        return caughtUp || !untilCaughtUp ? Shutdown.GOOD : Shutdown.NOT_READY;
    }

    /** Starts the HTTP server, or returns null if none is asked for. */
    private @Nullable StatusServer serve() throws IOException, GeneralSecurityException {
        ListenAddress address = options.merged(
                        "http", http == null ? null : ListenAddress.parse(http), text -> ListenAddress.parse(text))
                .orElse(null);
        if (address == null) {
            return null;
        }
        Address to = target.address();
        StatusServer server = new StatusServer(
                address,
                new SyncDescription(
                        options.name(),
                        direction.from(options, to).toString(),
                        direction.to(options, to).toString(),
                        options.tables(),
                        words -> direction.commandLine(words, options, to),
                        Advice::of));
        Messages.line("The status page is at " + server.url());
        return server;
    }

    /** Returns true if the work is done, and false if it was told to stop or cannot finish. */
    private boolean follow(Capture capture, SyncDisplay display, @Nullable StatusServer server) throws Exception {
        CatchUp catchUp = new CatchUp(capture.inspector()::binlogEnd);
        List<CaptureStatus.FailingEvent> stuckOn = List.of();
        do {
            CaptureStatus status = capture.status();
            if (server != null) {
                server.show(Advice.of(status));
            }
            display.show(status, System.nanoTime() / 1_000_000);
            if (status.failingEvents().size() == 1 && !status.failingEvents().equals(stuckOn)) {
                stuckOn = status.failingEvents();
                // The key is a row's data, which stays out of the log.
                Messages.line("The sync is stuck. Fix the cause, or pass over the event with: "
                        + direction.commandLine(List.of("skip", stuckOn.get(0).id()), options, target.address()));
            }
            if (status.phase() == Phase.STANDBY || (untilCaughtUp && catchUp.isReached(status))) {
                return true;
            }
            if (untilCaughtUp && catchUp.isStalled(status)) {
                Messages.error(
                        "Caught up, but rows of " + String.join(", ", status.needsRepair())
                                + " were skipped. Run verify to see whether the target still lacks them, and verify --repair to write them");
                return false;
            }
        } while (!Shutdown.isRequestedWithin(POLL_MILLIS));
        return false;
    }
}
