package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.ReadSettings;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceHost;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The binlog watcher, the change log and the target's progress for one request. A session lasts until the request ends
 * or loses a connection.
 */
public final class VerifySession implements AutoCloseable {
    static final long LOG_BYTES = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 8);

    private final ComparisonConnections connections;
    private final Executor threads;
    private final StopSignal stop;

    private final SourceConnection connection;

    private final SourceAndTarget sides;
    private final List<TableId> tablesAtStart;
    private final List<CompletableFuture<Void>> running = new ArrayList<>();

    /**
     * Starts to follow the binlog from the target's position.
     *
     * @param underComparison the tables whose changes must be kept
     */
    VerifySession(
            ComparisonConnections connections,
            Executor threads,
            PausePoints pausePoints,
            StopSignal stop,
            Predicate<TableId> underComparison,
            ChangeObserver observer) {
        this.connections = connections;
        this.threads = threads;
        this.stop = stop;
        this.connection = connections.connection();
        Position start = resume(connections.first().position());
        TargetProgress progress = new TargetProgress(
                connections.database(),
                connections.progressTable(),
                connections.first(),
                start,
                connections.settings().checkpointInterval(),
                stop);
        // List the tables before the watcher notes where the binlog ends, so that their CREATE statements lie before
        // that end.
        this.tablesAtStart = tablesOf(progress.latest());
        ChangeLog log = new ChangeLog(start.offset(), LOG_BYTES);
        BinlogWatcher binlog = new BinlogWatcher(
                connection,
                start,
                new ChangeRecorder(
                        connection,
                        connections.first().definitions(),
                        log,
                        underComparison,
                        connections.pairs()::formOf,
                        observer),
                stop);
        this.sides = new SourceAndTarget(connections.database(), progress, binlog, log, stop, pausePoints);
        CompletableFuture<Void> unused = run(binlog::follow);
    }

    public ComparisonConnections connections() {
        return connections;
    }

    public ReadSettings settings() {
        return connections.settings();
    }

    public SourceConnection connection() {
        return connection;
    }

    public Source source() {
        return connection.source();
    }

    public ProgressTable progressTable() {
        return connections.progressTable();
    }

    public TablePairs pairs() {
        return connections.pairs();
    }

    public SourceAndTarget sides() {
        return sides;
    }

    public List<TableId> tablesAtStart() {
        return tablesAtStart;
    }

    /** The captured tables, sorted by name, that exist on the source now or in the given state of the target. */
    List<TableId> tablesOf(TargetState state) {
        TableSelection selection = connection.selection();
        Set<TableId> onSource = Set.copyOf(listSourceTables());
        Stream<TableId> unknown = onSource.stream()
                .filter(table -> selection.isCaptured(table, state.definitions())
                        && !selection.isShadow(table, onSource::contains));
        return Stream.concat(selection.captured(state.definitions()).stream(), unknown)
                .distinct()
                .sorted(Migration.ORDER)
                .toList();
    }

    /**
     * Throws if an entry of {@code tables} matches nothing, because a mistyped name would otherwise be reported as
     * equal.
     */
    public void requireTablesMatched() {
        Set<TableId> known =
                new LinkedHashSet<>(connections.first().schema().tables().keySet());
        known.addAll(listSourceTables());
        connection.options().tables().requireMatches(known, new SourceHost(source()));
    }

    /** The captured tables that have left the source without a statement in the binlog, each with a message that says what to do. */
    public Map<TableId, String> vanishedTables() {
        TargetState state = sides.target().latest();
        Set<TableId> onSource = Set.copyOf(listSourceTables());
        List<TableId> gone = new ArrayList<>(connection.selection().captured(state.definitions()));
        gone.removeIf(onSource::contains);
        // Between the two renames of a swap, a table is away under a working table's name.
        onSource.forEach(table -> gone.remove(ShadowTables.originalOf(table)));
        if (!gone.isEmpty()) {
            // Opening the tables waits for a DROP or RENAME that is under way, and not yet in the binlog.
            new DefinitionReader(source()).readCommitted(gone).forEach(table -> gone.remove(table.id()));
            sides.binlog().fence();
        }
        return gone.stream()
                .filter(table -> sides.log().barrierAfter(table, state.position()) == null)
                .collect(Collectors.toMap(
                        table -> table,
                        table -> "The source does not show " + table + ", and its binlog has no DROP for"
                                + " it. Either the account has lost its grant on it, or it was dropped under sql_log_bin=0. If it was dropped, let"
                                + " the capture drop the target's table too. For that, run on the source: DROP TABLE IF EXISTS "
                                + table.quoted()));
    }

    /** Runs work on another thread. Whatever it throws ends the session. */
    public CompletableFuture<Void> run(Runnable work) {
        CompletableFuture<Void> started = stop.run(threads, work);
        running.removeIf(CompletableFuture::isDone);
        running.add(started);
        return started;
    }

    public Executor threads() {
        return threads;
    }

    /** Waits until the log has all that the target lacked when the session began. */
    public void awaitStart(Runnable meanwhile) {
        for (int tries = 1; !sides.binlog().hasPassedStart(); tries++) {
            stop.sleep(Math.min(tries, 100));
            meanwhile.run();
        }
    }

    /** Drops the changes that both the target and every reader of the source have. */
    void trimLog() {
        sides.binlog().advanceSettled();
        Offset settled = sides.binlog().settled();
        Offset position = sides.target().read().position();
        if (settled != null) {
            sides.log().trim(Offsets.min(settled, position));
        }
    }

    /** Ends the session, and waits for its threads. */
    @Override
    public void close() {
        stop.request();
        running.forEach(CompletableFuture::join);
    }

    private List<TableId> listSourceTables() {
        return source().query(jdbc -> InformationSchema.tables(jdbc, connection.selection()::mayMatchIn));
    }

    private Position resume(Position stored) {
        try {
            return connection.binlog().resume(stored);
        } catch (BinlogGoneException e) {
            throw new TargetTooFarBehind(
                    stored,
                    connection.selection().captured(connections.first().definitions()),
                    e,
                    connections.cutOver());
        }
    }
}
