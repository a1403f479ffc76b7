package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.delivery.RouteFailedException;
import io.github.camelcdc.mysql.internal.capture.stream.StatementScan;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Connects to the source, and finds where the next session starts. */
final class SessionFactory {
    private final CaptureSettings settings;
    private final CaptureServices shared;
    private @Nullable Server lastServer;

    SessionFactory(CaptureSettings settings, CaptureServices shared) {
        this.settings = settings;
        this.shared = shared;
    }

    /** Where a session would start. Making a plan changes nothing. */
    record Plan(SourceConnection connection, SessionStart start, boolean firstStart) {
        SourceTables tables(CaptureSettings settings, Supplier<Definitions> definitions) {
            return new SourceTables(
                    connection.source(),
                    connection.options(),
                    definitions,
                    settings.stream().policy().copiesAutomatically());
        }
    }

    /** Plans a start from a checkpoint that another instance may own, and throws whatever would fail that start. */
    Plan rehearse(Checkpoint from, StopSignal stop) {
        Plan plan = plan(from, true, null, stop);
        shared.destination().rehearse(plan.tables(settings, plan.start().checkpoint()::definitions));
        return plan;
    }

    /** Opens a planned session, and returns once its first checkpoint is stored. */
    Session open(Plan plan, Delivery.Signals signals) {
        return new SessionAssembly(settings, shared, plan, signals).open();
    }

    /** Adds the way to remove the checkpoint to a fault that advises it. The code that threw the fault does not know the store. */
    RuntimeException withHowToRemove(RuntimeException fault) {
        return fault instanceof CaptureException
                        && !(fault instanceof RouteFailedException)
                        && String.valueOf(fault.getMessage()).contains("remove the checkpoint")
                ? new CaptureException(
                        fault.getMessage() + ". To remove it, "
                                + shared.destination().store().howToRemove(),
                        fault)
                : fault;
    }

    /** Connects to the source and plans a start. The first three parameters are those of {@link StartFinder#find}. */
    Plan plan(@Nullable Checkpoint from, boolean starting, @Nullable Throwable ended, StopSignal stop) {
        SourceConnection connection = SourceConnection.open(
                settings.reading(),
                shared.destination().ownTables(),
                shared.threads().service(),
                stop);
        Source source = connection.source();
        Discovery discovery = new Discovery(
                settings,
                connection,
                new SelectionChecks(
                        settings.name(), connection, !source.server().equals(lastServer)),
                new StatementScan(connection.binlog(), stop));
        SessionStart start = new StartFinder(
                        settings, connection.binlog(), source.server().dialect(), discovery)
                .find(from, starting, ended);
        lastServer = source.server();
        return new Plan(connection, start, from == null);
    }
}
