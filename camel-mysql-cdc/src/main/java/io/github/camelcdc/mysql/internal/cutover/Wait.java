package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.BinlogWatcher;
import io.github.camelcdc.mysql.internal.verify.RunningComparison;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the comparison and the plan up to date while the application runs, and starts the {@link Pause} once the source is
 * read-only. It runs every check of the pause beforehand, which brings a refusal early and shows how long the pause will be.
 */
final class Wait {
    private static final Logger LOG = LoggerFactory.getLogger(CutoverRun.class);
    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(200);

    /** For how long the binlog is watched after the switch, in case an account with SUPER goes on writing. */
    private static final Duration QUIET_AFTER_SWITCH = Duration.ofMillis(400);

    /** For how long such writes only put the hand-over off. */
    private static final Duration PATIENCE_WITH_WRITERS = Duration.ofSeconds(10);

    private static final Duration SHORT_ROUND = Duration.ofSeconds(1);

    private final Pause pause;
    private final RunningComparison rows;
    private final TargetWrites others;
    private final ReadOnlySwitch readOnly;
    private final Milestones milestones;
    private Duration quiet;
    private @Nullable Duration previousRecheck;
    private Set<TableId> announcedPostponed = Set.of();
    private boolean announcementDue = true;
    private boolean stalled;

    Wait(Pause pause, ReadOnlySwitch readOnly, Milestones milestones) {
        this.pause = pause;
        this.rows = pause.rows();
        this.others = pause.others();
        this.readOnly = readOnly;
        this.milestones = milestones;
        this.quiet = readOnly.isOn() ? SourceAtRest.LEAST_QUIET : QUIET_AFTER_SWITCH;
    }

    /** Returns the comparison that allowed the mark, or throws the refusal of the cut-over. */
    Verification run() {
        while (true) {
            do {
                round();
                pause.session().sides().pausePoints().reached(PausePoints.Point.ROWS_RECHECKED);
                readOnly.await(BETWEEN_ROUNDS);
            } while (!readOnly.isOn() || !milestones.hasAnnouncedReady());
            pause.source().beginRest(quiet);
            try {
                return pause.run(SourceLosses.openWriters(pause.session().source()), () -> {});
            } catch (CutoverRefusedException e) {
                requireWorthWaiting(e);
            }
        }
    }

    private void round() {
        long schemaChanges = rows.schemaChanges();
        if (!rows.round(false, others, () -> {})) {
            noteStall();
            return;
        }
        stalled = false;
        pause.requireNoFailure();
        announcementDue |= !pause.preparation().isCurrent(others.redefinitions())
                || !announcedPostponed.containsAll(rows.postponed().keySet());
        // Once the application waits, the pause does the same work.
        if (announcementDue
                && rows.hasComparedAllTables()
                && hasConverged()
                && !(readOnly.isOn() && milestones.hasAnnouncedReady())) {
            announce(schemaChanges);
        }
    }

    private void noteStall() {
        CutoverRefusedException behind = CatchUp.refusal(pause.session().sides());
        if (readOnly.isOn()) {
            throw behind;
        } else if (!stalled) {
            LOG.warn(
                    "Capture {}: the cut-over waits for the sync, which gets no further. Do not make the source read-only yet",
                    pause.session().settings().name());
        }
        stalled = true;
        announcementDue = true;
        milestones.withdrawReady();
    }

    /** Each round compares what changed during the one before, so they get shorter until they reach a floor. */
    private boolean hasConverged() {
        Duration before = previousRecheck;
        Duration last = rows.lastRecheck();
        previousRecheck = last.isZero() ? null : last;
        return readOnly.isOn()
                || (!last.isZero() && last.compareTo(SHORT_ROUND) < 0)
                || (before != null && last.multipliedBy(3).compareTo(before.multipliedBy(2)) > 0);
    }

    private void announce(long schemaChanges) {
        if (!pause.prepare(schemaChanges)) {
            return;
        }
        Handover handover = pause.preparation().handover();
        long began = System.nanoTime();
        pause.requireOtherPartsEqual();
        pause.checkDefinitions();
        pause.requireNoFailure();
        Duration checks = Duration.ofNanos(System.nanoTime() - began)
                .plus(pause.preparation().repeatedProofs());
        Map<TableId, Duration> postponed = rows.postponed();
        Duration comparing =
                postponed.values().stream().reduce(rows.lastRecheck().multipliedBy(2), Duration::plus);
        announcedPostponed = postponed.keySet();
        announcementDue = false;
        milestones.ready(
                quiet.plus(comparing).plus(checks).plus(handover.expectedDuration()),
                notes(postponed.keySet(), handover.rewritten()),
                readOnly.isOn());
    }

    private List<String> notes(Set<TableId> postponed, List<TableId> rewritten) {
        List<String> notes = new ArrayList<>();
        String blindSpot = others.blindSpot();
        if (blindSpot != null) {
            notes.add("The pause compares the tables that cannot be watched for other writers in full. " + blindSpot);
        }
        List<TableId> changing = postponed.stream()
                .filter(Predicate.not(Set.copyOf(others.unwatched())::contains))
                .sorted(Migration.ORDER)
                .toList();
        if (!changing.isEmpty()) {
            notes.add("The pause compares " + Names.some(changing)
                    + " in full, because the rows that change there cannot be found by key");
        }
        if (!rewritten.isEmpty()) {
            notes.add("The pause reads or rewrites " + Names.some(rewritten)
                    + " in full, for the statements that schema lists");
        }
        return notes;
    }

    /** Throws the refusal, unless the source is writable again or its last writers may be about to stop. */
    private void requireWorthWaiting(CutoverRefusedException refusal) {
        BinlogWatcher.Write late = pause.source().lateWrite();
        if (readOnly.look()) {
            if (late == null || readOnly.onFor().compareTo(PATIENCE_WITH_WRITERS) > 0) {
                throw refusal;
            } else if (quiet.compareTo(SourceAtRest.LEAST_QUIET) < 0) {
                LOG.warn(
                        "Capture {}: {} was written although the source is read-only, as an account with SUPER may. The cut-over waits for that to end",
                        pause.session().settings().name(),
                        late.table());
            }
            quiet = SourceAtRest.LEAST_QUIET;
        }
        pause.preparation().forgetWritable();
    }
}
