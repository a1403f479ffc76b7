package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.Verification;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a comparison of all tables up to date while the source is written, in rounds. One thread uses it.
 *
 * <p>Every row has either been found equal since its last change, or is in the {@link Backlog}. At first all tables are
 * in the backlog. A round takes the backlog, waits until the target has applied those changes, and compares the rows. So
 * once the source is at rest, a round that leaves the backlog empty proves the two sides equal.
 */
public final class RunningComparison implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningComparison.class);
    private static final long TICK_NANOS = Duration.ofSeconds(1).toNanos();
    private static final Duration LEAST_QUIET = Duration.ofSeconds(2);
    private static final int MOST_FAILURES = 3;

    /** The writes to the target that are not the capture's. Tables have their names on the source. */
    public interface ForeignWrites {
        /** Watches all of the capture's tables from now on. */
        void cover();

        /** The tables that have been written since the last call. */
        Set<TableId> take();

        /** The tables that are not watched, and so must be compared in full once the source is at rest. */
        List<TableId> unwatched();
    }

    private final VerifySession session;
    private final SourceAndTarget sides;
    private final Findings findings;
    private final Comparison comparison;
    private final Backlog backlog;
    private final CascadeTracer tracer;
    private final Map<TableId, Integer> failures = new HashMap<>();
    private List<TableId> present;
    private Backlog.@Nullable Work taken;
    private long tickedAt = System.nanoTime();
    private Duration lastRecheck = Duration.ZERO;

    RunningComparison(VerifySession session, Findings findings, Backlog backlog) {
        this.session = session;
        this.sides = session.sides();
        this.findings = findings;
        this.comparison = new Comparison(session, findings, false);
        this.backlog = backlog;
        this.tracer = new CascadeTracer(session, backlog);
        this.present = session.tablesAtStart();
        present.forEach(backlog::add);
    }

    /**
     * Compares what has changed. Returns false, having compared nothing, if the target makes no progress.
     *
     * @param atRest whether the source has stopped changing, so that nothing may be put off
     * @param watch runs a few times a second, and may throw to end the session
     */
    public boolean round(boolean atRest, ForeignWrites foreign, Runnable watch) {
        long began = System.nanoTime();
        Runnable tick = () -> {
            watch.run();
            if (System.nanoTime() - tickedAt > TICK_NANOS) {
                session.trimLog();
                collect(foreign);
                tickedAt = System.nanoTime();
            }
        };
        Backlog.Work work = takeWork(atRest, foreign, tick);
        if (work == null) {
            return false;
        }
        List<TableId> whole = work.tables().isEmpty() ? List.of() : startOver(work.tables(), foreign);
        comparison.compareAgain(whole, work.rows(), backlog, tick);
        work.rows().values().forEach(ChangedKeys::close);
        taken = null;
        tick.run();
        if (!atRest) {
            Stream.concat(whole.stream(), work.rows().keySet().stream()).forEach(this::retryIfIncomplete);
            postponeUnseenCascades();
            foreign.unwatched().forEach(backlog::postpone);
        }
        lastRecheck = whole.isEmpty() ? Duration.ofNanos(System.nanoTime() - began) : lastRecheck;
        return true;
    }

    /** Notes what others have written to the target, and returns whether every change so far has been compared. */
    public boolean isSettled(ForeignWrites foreign) {
        foreign.take().forEach(backlog::add);
        return backlog.isEmpty();
    }

    /** Whether only changed rows and {@linkplain #postponed postponed} tables are left to compare. */
    public boolean hasComparedAllTables() {
        return !backlog.hasTables();
    }

    /** Whether a table differs, or cannot be compared, so that further rounds are of no use. */
    public boolean hasFailed() {
        return present.stream()
                .map(findings.tallies()::get)
                .filter(Objects::nonNull)
                .map(Tally::result)
                .anyMatch(table -> table.outcome() == Verification.Outcome.DIFFERENT
                        || (!table.equal() && !backlog.has(new TableId(table.database(), table.table()))));
    }

    /** How long the last round took that compared only changed rows. */
    public Duration lastRecheck() {
        return lastRecheck;
    }

    /** The tables that will be compared in full once the source is at rest, each with how long that took before. */
    public Map<TableId, Duration> postponed() {
        return backlog.postponed().stream()
                .filter(findings::isFinished)
                .collect(Collectors.toMap(table -> table, comparison::durationOf));
    }

    /** A number that rises with each statement that may have changed the captured databases' schema. */
    public long schemaChanges() {
        return backlog.schemaChanges();
    }

    /** Whether a table was written after an offset; with {@code onlyUnchecked}, only with {@code foreign_key_checks} off. */
    public boolean hasChangedAfter(TableId table, Offset offset, boolean onlyUnchecked) {
        return backlog.hasChangedAfter(table, offset, onlyUnchecked);
    }

    /** Looks in information_schema for DDL that bypassed the binlog. The next round compares a new table, and a changed one fails. */
    public void checkDefinitions() {
        present = session.tablesOf(sides.target().latest());
        present.stream().filter(table -> !findings.isFinished(table)).forEach(backlog::add);
        comparison.requireDefinitionsCurrent(
                present.stream().filter(findings::isFinished).toList());
    }

    public Verification result() {
        return comparison.conclude(sides.target().latest(), present, List.of(), false);
    }

    @Override
    public void close() {
        tracer.close();
        if (taken != null) {
            taken.rows().values().forEach(ChangedKeys::close);
        }
    }

    /** Takes the backlog, and waits until both sides show its changes. Work that has to wait is kept for the next call. */
    private Backlog.@Nullable Work takeWork(boolean atRest, ForeignWrites foreign, Runnable tick) {
        if (taken == null) {
            if (!awaitTarget(atRest, tick)) {
                return null;
            }
            collect(foreign);
            taken = backlog.take(
                    table -> atRest ? Duration.ZERO : quietFor(table),
                    sides.target().latest().copying());
        }
        try {
            if (!awaitTarget(false, tick)) {
                return null;
            }
            sides.visibleNow();
            if (!taken.tables().isEmpty() || !taken.rows().isEmpty()) {
                tracer.renewView();
            }
            return taken;
        } catch (TableComparisonEnded e) {
            throw new UnavailableException(String.valueOf(e.getMessage()), null);
        }
    }

    private boolean awaitTarget(boolean endOfCopies, Runnable tick) {
        BinlogWatcher.Write last = sides.binlog().lastWrite();
        if (endOfCopies) {
            sides.target().read();
        }
        return sides.target()
                .await(
                        state -> state.has(last)
                                && (!endOfCopies || state.copying().isEmpty()),
                        tick);
    }

    private void collect(ForeignWrites foreign) {
        foreign.take().forEach(backlog::add);
        sides.target().latest().copying().forEach(backlog::postpone);
        tracer.advance();
    }

    /** A table that keeps changing is not read over and over, since only its last comparison counts. */
    private Duration quietFor(TableId table) {
        return Collections.max(List.of(LEAST_QUIET, comparison.durationOf(table)));
    }

    /** Prepares to compare some tables in full, and returns those that still exist. */
    private List<TableId> startOver(Set<TableId> tables, ForeignWrites foreign) {
        foreign.cover();
        TargetState state = sides.target().latest();
        present = session.tablesOf(state);
        List<TableId> existing = present.stream().filter(tables::contains).toList();
        List<TableId> again = existing.stream().filter(findings::isFinished).toList();
        if (!again.isEmpty()) {
            LOG.debug("Capture {}: comparing {} again", session.settings().name(), Names.some(again));
        }
        return existing;
    }

    private void retryIfIncomplete(TableId table) {
        Tally tally = findings.tallies().get(table);
        Verification.Outcome outcome =
                tally == null ? Verification.Outcome.BEHIND : tally.result().outcome();
        if (outcome == Verification.Outcome.EQUAL || outcome == Verification.Outcome.DIFFERENT) {
            failures.remove(table);
        } else if (!backlog.has(table) && failures.merge(table, 1, Integer::sum) < MOST_FAILURES) {
            backlog.add(table);
        }
    }

    /** With {@code includeCascades=false} nothing shows which rows a cascade has changed. */
    private void postponeUnseenCascades() {
        if (!session.connection().selection().followsCascades()) {
            sides.target().latest().definitions().schema().tables().values().stream()
                    .filter(table -> !CascadeGraph.actingKeysOf(table).isEmpty())
                    .forEach(table -> backlog.postpone(table.id()));
        }
    }
}
