package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.Backoff;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.ReadSettings;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.VerificationNote;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.Verification;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares one capture's target with its source while both change, and repairs it. Thread-safe.
 *
 * <p>A first pass compares the two sides page by page as they are. Most rows are equal, and need nothing more. A row
 * that seems to differ may only have a change on its way to the target, so it is rechecked. The capture stores its
 * position in the transactions that write its rows, so one read view of the target gives both the row and the exact
 * position at which it should equal the source's. The row is then read on the source, and moved to that position with
 * the changes in the binlog: forward by their after images, back by their before images. A difference that remains is
 * real, however busy the row is. A repair locks the checkpoint instead of opening a read view, and writes the row as it
 * was at that position, so the stream goes on from there as if nothing had been wrong.
 *
 * <p>The binlog does not show what cascades and statements did to rows. {@link History} says when a row is certain in
 * spite of a cascade, and after a statement {@link TableComparison} waits for the target to apply it.
 */
public final class Verifier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Verifier.class);

    /** The comparison fails after this many sessions in a row were lost without finishing a table. */
    private static final int MOST_LOST_SESSIONS = 6;

    /** A session that has lasted this long does not count as lost, since a cut-over may wait for days. */
    private static final Duration LONG_SESSION = Duration.ofMinutes(10);

    private final ReadSettings settings;
    private final TargetSettings target;
    private final Executor threads;
    private final PausePoints pausePoints;
    private final StopSignal closed = new StopSignal();
    private final Set<StopSignal> sessions = ConcurrentHashMap.newKeySet();

    /**
     * @param threads a pool that grows as needed
     */
    public Verifier(ReadSettings settings, TargetSettings target, Executor threads, PausePoints pausePoints) {
        this.settings = settings;
        this.target = target;
        this.threads = threads;
        this.pausePoints = pausePoints;
    }

    /**
     * The options, by name, that decide which values a capture writes. Null if the target has no checkpoint of that
     * capture.
     */
    public static @Nullable Map<String, String> storedOptions(String capture, TargetSettings target) {
        try (TargetDatabase database = Products.database(target);
                TargetConnection connection = database.connect()) {
            ProgressTable progress = new ProgressTable(capture, database);
            Checkpoint checkpoint = progress.exists(connection) ? progress.read(connection) : null;
            if (checkpoint == null) {
                return null;
            }
            // The checkpoint keeps the former filters until the copies for the new ones have begun, so the notes come
            // first.
            Map<String, String> options = new HashMap<>(Map.of("rowFilters", checkpoint.rowFilters()));
            Optional.ofNullable(new CaptureNotes(capture, progress.location()).options(connection))
                    .ifPresent(options::putAll);
            return options;
        }
    }

    /**
     * Compares tables, and with {@code repair} writes the rows that differ.
     *
     * @param wanted null for all
     */
    public Verification verify(@Nullable TableFilter wanted, boolean repair, Consumer<Verification.Progress> listener) {
        Findings findings = new Findings(settings.name(), listener);
        Predicate<TableId> mayBeWanted = wanted == null ? table -> true : wanted.ignoringCase(true)::matches;
        Verification result;
        try {
            result = inSessions(findings, (connections, stop) -> {
                if (repair) {
                    try (TargetConnection connection = connections.database().connect()) {
                        RepairRefusedException.throwIfDue(connections.progressTable(), target, connection);
                    }
                    RepairRefusedException.throwIfPartIsCutOver(
                            connections.pairs().otherParts());
                }
                try (VerifySession session = new VerifySession(
                        connections,
                        threads,
                        pausePoints,
                        stop,
                        table -> mayBeWanted.test(table) && !findings.isFinished(table),
                        ChangeObserver.NONE)) {
                    session.requireTablesMatched();
                    Predicate<TableId> chosen = table -> true;
                    if (wanted != null) {
                        TableFilter named =
                                wanted.ignoringCase(session.source().server().lowerCaseTableNames() != 0);
                        named.requireCaptured(session.tablesAtStart(), settings.name());
                        chosen = named::matches;
                    }
                    return new Comparison(session, findings, repair).run(chosen);
                }
            });
        } catch (TargetTooFarBehind e) {
            if (wanted != null) {
                wanted.ignoringCase(true).requireCaptured(e.tables, settings.name());
            }
            result = new Verification(
                    e.tables.stream()
                            .filter(mayBeWanted)
                            .map(table -> new Verification.Table(
                                    table.database(),
                                    table.table(),
                                    Verification.Outcome.BEHIND,
                                    e.getMessage(),
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    List.of()))
                            .toList(),
                    e.position,
                    true);
        }
        LOG.info("Capture {}: {}", settings.name(), Summary.of(result));
        return result;
    }

    /**
     * Runs work in a session that compares all tables, and again in a new one after a lost connection. Writes to the source
     * between two sessions go unnoticed, so each session starts its comparison from nothing.
     *
     * @throws TargetTooFarBehind if the binlog after the target's position is gone
     */
    public <T> T inOneSession(
            Consumer<Verification.Progress> listener, BiFunction<VerifySession, RunningComparison, T> work) {
        return inSessions(new Findings(settings.name(), listener), (connections, stop) -> {
            try (Backlog backlog = new Backlog(VerifySession.LOG_BYTES / 2);
                    VerifySession session =
                            new VerifySession(connections, threads, pausePoints, stop, table -> true, backlog);
                    RunningComparison comparison =
                            new RunningComparison(session, new Findings(settings.name(), listener), backlog)) {
                return work.apply(session, comparison);
            }
        });
    }

    /** Compares the rows that another part of the same split has written to the tables that it shares. */
    public Verification verify(TablePairs.OtherPart other) {
        try (Verifier theirs = new Verifier(settings.named(other.capture()), target, threads, pausePoints)) {
            closed.onRequest(theirs::close);
            String tables = other.tables().stream().map(TableId::quoted).collect(Collectors.joining(","));
            return theirs.verify(TableFilter.parse(tables, null), false, progress -> {});
        }
    }

    /** Leaves a summary in the target's records for the status page, if the account may write there. */
    public void record(Verification result) {
        try (TargetDatabase database = Products.database(target);
                TargetConnection connection = database.connect()) {
            new VerificationNote(new ProgressTable(settings.name(), database)).write(connection, result);
        } catch (CaptureException e) {
            LOG.info("Capture {}: the result is not stored in the target. {}", settings.name(), e.getMessage());
        }
    }

    /** Ends the requests that are under way. */
    @Override
    public void close() {
        closed.request();
        sessions.forEach(StopSignal::request);
    }

    private <T> T inSessions(Findings findings, BiFunction<ComparisonConnections, StopSignal, T> work) {
        Backoff backoff = new Backoff(Duration.ofSeconds(3));
        try {
            for (int lost = 1; ; lost++) {
                int finished = findings.finishedTables();
                long began = System.nanoTime();
                try {
                    return inSession(work);
                } catch (UnavailableException e) {
                    boolean lasted = System.nanoTime() - began > LONG_SESSION.toNanos();
                    lost = lasted || findings.finishedTables() > finished ? 1 : lost;
                    if (lost == MOST_LOST_SESSIONS) {
                        throw e;
                    }
                    LOG.warn(
                            "Capture {}: the comparison will go on after a fault: {}", settings.name(), e.getMessage());
                    closed.sleep(backoff.next());
                }
            }
        } catch (StopSignal.Stopped e) {
            throw new CaptureException("The comparison for capture " + settings.name()
                    + " has ended early, because Camel is stopping. Ask again");
        }
    }

    private <T> T inSession(BiFunction<ComparisonConnections, StopSignal, T> work) {
        StopSignal stop = new StopSignal();
        sessions.add(stop);
        try {
            closed.check();
            return work.apply(ComparisonConnections.open(settings, target, threads, stop), stop);
        } catch (RuntimeException e) {
            // If a failure on another thread has stopped the session, throw that one: this thread's is only its
            // consequence.
            Throwable first = stop.failure();
            closed.check();
            if (first instanceof Error error) {
                throw error;
            }
            throw first instanceof RuntimeException fault ? fault : e;
        } finally {
            stop.request();
            sessions.remove(stop);
        }
    }
}
