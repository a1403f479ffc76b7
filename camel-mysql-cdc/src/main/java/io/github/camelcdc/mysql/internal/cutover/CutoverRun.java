package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.BinlogWatcher;
import io.github.camelcdc.mysql.internal.verify.RunningComparison;
import io.github.camelcdc.mysql.internal.verify.SourceAndTarget;
import io.github.camelcdc.mysql.internal.verify.TargetTooFarBehind;
import io.github.camelcdc.mysql.internal.verify.Verifier;
import io.github.camelcdc.mysql.internal.verify.VerifySession;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import io.github.camelcdc.mysql.model.Verification;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to cut over. It plans the hand-over, refuses what would be lost, and has a {@link Pause} prove the target equal
 * and mark it as cut over, which keeps every capture out. Only after that does it add counters, foreign keys and triggers,
 * which would get in a capture's way. Those steps can be repeated, so after a kill the next attempt finds the mark and
 * finishes them, provided that the source has not been written since.
 */
public final class CutoverRun {
    /**
     * What is asked for.
     *
     * @param waits whether to prepare while the source is written, and hand over once that is read-only
     * @param onForeignWrite runs when another client may have written to the target, and may throw a refusal
     */
    public record Request(
            Set<LossKind> accepted,
            boolean waits,
            Consumer<Verification.Progress> progress,
            Consumer<CutoverMilestone> milestones,
            Runnable onForeignWrite) {}

    private final Verifier verifier;
    private final VerifySession session;
    private final SourceAndTarget sides;
    private final RunningComparison rows;
    private final Request request;
    private final SourceAtRest source;
    private final Preparation preparation;
    private final Milestones milestones;
    private final CatchUp catchUp;
    private final long began = System.nanoTime();

    private CutoverRun(Verifier verifier, VerifySession session, RunningComparison rows, Request request) {
        this.verifier = verifier;
        this.session = session;
        this.sides = session.sides();
        this.rows = rows;
        this.request = request;
        this.source = new SourceAtRest(session.source(), sides.binlog(), sides.stop());
        this.preparation = new Preparation(
                session,
                rows,
                request.accepted(),
                request.waits() && !session.connections().cutOver());
        this.milestones = new Milestones(session.settings().name(), request.milestones());
        this.catchUp = new CatchUp(session);
    }

    /** Cuts over, or throws a {@link CutoverRefusedException}. */
    public static Cutover cutOver(Verifier verifier, Request request) {
        try {
            return verifier.inOneSession(
                    request.progress(), (session, rows) -> new CutoverRun(verifier, session, rows, request).run());
        } catch (TargetTooFarBehind e) {
            throw new CutoverRefusedException(Reason.TARGET_BEHIND, "Cannot cut over. " + e.getMessage(), null);
        }
    }

    private Cutover run() {
        session.requireTablesMatched();
        requireAllTables();
        if (session.connections().cutOver()) {
            return runAgain();
        }
        Pause.requireNoneVanished(session);
        return request.waits() ? runWaiting() : runAtRest();
    }

    private Cutover runAgain() {
        session.awaitStart(() -> {});
        BinlogWatcher.Write lost = sides.binlog().lastWriteBeforeStart();
        if (lost != null) {
            throw new CutoverRefusedException(
                    Reason.SOURCE_WRITTEN,
                    "Cannot finish the cut-over, because the source has been written since the target was marked as cut over: "
                            + lost.table() + " changed at " + lost.at()
                            + ", and the target will never get that. If the application"
                            + " still runs on the source, migrate anew into other tables, under another capture name",
                    null);
        }
        preparation.checkWritable(Set.of());
        preparation.plan(rows.schemaChanges(), 0);
        source.requireNothingToCome();
        return finish(null, this::elapsed);
    }

    private Cutover runAtRest() {
        Set<String> openAtStart = SourceLosses.openWriters(session.source());
        // A writable source is refused anyway. So plan without waiting for the target, only to name all losses in that
        // refusal.
        if (preparation.checkWritable(Set.of())) {
            source.requireReplicaCaughtUp();
            catchUp.awaitAll(source::requireNoWriteSoFar);
        }
        preparation.plan(rows.schemaChanges(), 0);
        Verification result;
        try (TargetWrites others = new TargetWrites(session, request.waits(), request.onForeignWrite())) {
            result = new Pause(verifier, session, rows, others, source, preparation)
                    .run(openAtStart, source::requireNoWriteSoFar);
        }
        return finish(result, this::elapsed);
    }

    private Cutover runWaiting() {
        ReadOnlySwitch readOnly = new ReadOnlySwitch(session);
        if (readOnly.isOn() && source.isReplica()) {
            throw SourceAtRest.refusal(
                    "the source is a read-only replica, which does not show when the application stops writing"
                            + " to its primary. Make the primary read-only, and cut over without waiting");
        }
        long schemaChanges;
        do {
            session.awaitStart(() -> {});
            catchUp.awaitCopies(readOnly);
            sides.binlog().fence();
            schemaChanges = rows.schemaChanges();
            catchUp.awaitAll(() -> {});
        } while (!preparation.plan(schemaChanges, 0));
        Verification result;
        try (TargetWrites others = new TargetWrites(session, request.waits(), request.onForeignWrite())) {
            result = new Wait(new Pause(verifier, session, rows, others, source, preparation), readOnly, milestones)
                    .run();
        }
        return finish(result, readOnly::onFor);
    }

    private Cutover finish(@Nullable Verification result, Supplier<Duration> pause) {
        if (result != null) {
            sides.pausePoints().reached(PausePoints.Point.CUT_OVER);
        }
        Handover handover = preparation.handover();
        List<HandoverPlan.Difference> differences = source.differences();
        handover.handOver();
        List<Loss> unforeseen = Losses.blocking(handover.losses(), request.accepted());
        if (!unforeseen.isEmpty()) {
            throw new CaptureException("The target is marked as cut over, but it is not ready for the application:\n"
                    + Losses.describe(unforeseen)
                    + "\nFix that and run the cut-over again, or go on regardless with acceptLosses="
                    + Losses.kindsOf(Stream.concat(handover.losses().stream(), preparation.ofSource().stream())
                            .toList()));
        }
        requireNoLostWrite();
        milestones.cutOver(pause.get());
        sides.pausePoints().reached(PausePoints.Point.HANDED_OVER);
        Cutover done = handover.finish(result, preparation.ofSource(), differences);
        requireNoLostWrite();
        return done;
    }

    /** {@code read_only} does not keep every account from writing. */
    private void requireNoLostWrite() {
        sides.binlog().fence();
        BinlogWatcher.Write lost = source.lateWrite();
        if (lost != null) {
            throw new CaptureException("The target is marked as cut over, but " + lost.table()
                    + " was changed on the source after that, at " + lost.at()
                    + ". The target lacks that change. Carry it over yourself before the application uses the target");
        }
    }

    /** The request must name all of the capture's tables, because a cut-over stops the whole capture. */
    private void requireAllTables() {
        List<TableId> others = session.pairs().onTarget().keySet().stream()
                .filter(table -> sides.target().latest().definitions().of(table) != null
                        && !session.connection().selection().matches(table))
                .sorted(Migration.ORDER)
                .toList();
        if (!others.isEmpty()) {
            throw new CaptureException("Cannot cut over, because the capture also copies " + Names.some(others)
                    + ". Give tables and excludeTables as the capture has them");
        }
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - began);
    }
}
