package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.capture.copy.CopyCoordinator;
import io.github.camelcdc.mysql.internal.capture.copy.DeferredChanges;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.capture.stream.BetweenTransactions;
import io.github.camelcdc.mysql.internal.capture.stream.BinlogFollower;
import io.github.camelcdc.mysql.internal.capture.stream.CascadeCheck;
import io.github.camelcdc.mysql.internal.capture.stream.CascadeHandler;
import io.github.camelcdc.mysql.internal.capture.stream.CascadeLimits;
import io.github.camelcdc.mysql.internal.capture.stream.ChangeGate;
import io.github.camelcdc.mysql.internal.capture.stream.DecodedAhead;
import io.github.camelcdc.mysql.internal.capture.stream.DefinitionAudit;
import io.github.camelcdc.mysql.internal.capture.stream.DefinitionLookAhead;
import io.github.camelcdc.mysql.internal.capture.stream.DefinitionReads;
import io.github.camelcdc.mysql.internal.capture.stream.DefinitionWarnings;
import io.github.camelcdc.mysql.internal.capture.stream.DefinitionWatch;
import io.github.camelcdc.mysql.internal.capture.stream.ForeignKeyCorrection;
import io.github.camelcdc.mysql.internal.capture.stream.ForeignKeySweep;
import io.github.camelcdc.mysql.internal.capture.stream.PartialRows;
import io.github.camelcdc.mysql.internal.capture.stream.RowDecoders;
import io.github.camelcdc.mysql.internal.capture.stream.RowHandler;
import io.github.camelcdc.mysql.internal.capture.stream.StatementEvents;
import io.github.camelcdc.mysql.internal.capture.stream.StatementHandler;
import io.github.camelcdc.mysql.internal.capture.stream.StatementPlanner;
import io.github.camelcdc.mysql.internal.capture.stream.StatementScan;
import io.github.camelcdc.mysql.internal.capture.stream.StreamControl;
import io.github.camelcdc.mysql.internal.capture.stream.TableActionRunner;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.capture.stream.TransactionHandler;
import io.github.camelcdc.mysql.internal.capture.stream.UnknownTables;
import io.github.camelcdc.mysql.internal.capture.stream.UnloggedRows;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.ShadowDetector;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.StatementInterpreter;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Wires together the classes that run on the stream's thread, for one session. */
record StreamAssembly(BinlogFollower follower, List<Supplier<BooleanSupplier>> pendingDefinitionWork) {
    /** The parts of the session that the stream's classes work with. Each of them is given only those that it needs. */
    record Parts(
            StreamSide ledger,
            Wakeup pageChanges,
            TableAccessCache tables,
            Delivery delivery,
            DeferredChanges deferred,
            CopyCoordinator copies,
            StreamControl control,
            TableUpkeep upkeep) {}

    static StreamAssembly of(
            CaptureSettings settings,
            SourceConnection connection,
            SessionStart start,
            Parts parts,
            CaptureServices shared,
            StopSignal stop) {
        String name = settings.name();
        Source source = connection.source();
        SchemaTracker tracker = connection.tracker();
        TableSelection selection = connection.selection();
        SelectionSettings options = connection.options();
        TablePolicy policy = settings.stream().policy();
        StreamSide ledger = parts.ledger();

        DefinitionReader informationSchema = new DefinitionReader(source);
        DefinitionReads lookUps =
                new DefinitionReads(source, tracker, ledger, shared.threads().service(), stop);
        DefinitionReads checks =
                new DefinitionReads(source, tracker, ledger, shared.threads().service(), stop);
        DefinitionLookAhead lookAhead =
                new DefinitionLookAhead(informationSchema, new StatementScan(connection.binlog(), stop), tracker);
        UnknownTables unknown = new UnknownTables(
                name, policy, selection, options.columns(), ledger, informationSchema, lookUps, lookAhead);
        TableActionRunner actions = new TableActionRunner(name, ledger, parts.control(), unknown, parts.upkeep());
        ForeignKeyCorrection correction = new ForeignKeyCorrection(selection, policy, ledger, parts.tables());
        DefinitionAudit audit =
                new DefinitionAudit(policy, selection, ledger, informationSchema, checks, actions, correction);
        ForeignKeySweep sweep = new ForeignKeySweep(
                options.cascades(), ledger, informationSchema, shared.threads().service(), stop);
        start.unknown().forEach(unknown::lookUp);
        selection.uncapturedParents().stream()
                .filter(parent -> ledger.definitions().of(parent) == null)
                .forEach(unknown::lookUp);
        Stream.concat(selection.captured(ledger.definitions()).stream(), selection.uncapturedParents().stream())
                .filter(table -> !start.adopted().contains(table))
                .forEach(audit::check);

        TableUpkeep upkeep = parts.upkeep();
        ShadowDetector shadows = new ShadowDetector(
                selection, table -> ledger.definitions().of(table) != null || ledger.hasCopy(table), informationSchema);
        UnloggedRows unlogged = new UnloggedRows(policy, selection, ledger, actions);

        CascadeHandler cascades = new CascadeHandler(
                options,
                selection,
                policy,
                ledger,
                parts.tables(),
                actions,
                parts.delivery(),
                upkeep,
                new CascadeLimits(upkeep, options.rows(), selection, ledger),
                new CascadeCheck(ledger, informationSchema, lookAhead, audit, correction, actions));
        RowDecoders decoders = new RowDecoders(
                source.server().dialect(),
                new RowDecoders.Adoption(start.adopted(), start.binlogEnd()),
                ledger,
                parts.tables(),
                shadows,
                unknown,
                audit,
                unlogged);
        DecodedAhead decoded = new DecodedAhead();
        RowHandler rows = new RowHandler(
                selection,
                ledger,
                decoders,
                decoded,
                new PartialRows(name, policy, connection, ledger, unlogged),
                new ChangeGate(ledger, parts.pageChanges(), parts.deferred(), parts.delivery(), stop),
                cascades,
                upkeep);
        StatementHandler statements = new StatementHandler(
                new StatementPlanner(connection, new StatementInterpreter(connection, shadows), policy, ledger),
                actions,
                new StatementEvents(settings.stream().includeDdl(), options, tracker, ledger, parts.delivery()),
                ledger,
                parts.tables(),
                unknown,
                audit,
                cascades,
                upkeep,
                shared.counters());
        BinlogFollower follower = new BinlogFollower(
                settings.stream().snapshotMode(),
                source.settings().address(),
                ledger,
                decoded,
                new TransactionHandler(ledger, rows, statements, unlogged, parts.delivery()),
                new BetweenTransactions(
                        ledger, shared.requests(), actions, parts.copies(), unknown, audit, sweep, cascades, upkeep),
                new DefinitionWatch(
                        ledger,
                        selection,
                        new DefinitionWarnings(name, source.server(), options, selection),
                        shared.report()),
                shared.counters(),
                stop);
        shared.counters()
                .lag()
                .beginSession(() -> Math.min(
                        parts.delivery().oldestWaiting(), parts.deferred().oldestWaiting()));
        return new StreamAssembly(follower, List.of(sweep::swept, audit::allChecked, lookUps::allAnswered));
    }
}
