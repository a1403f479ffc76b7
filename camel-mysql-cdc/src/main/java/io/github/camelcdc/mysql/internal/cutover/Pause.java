package io.github.camelcdc.mysql.internal.cutover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.verify.RunningComparison;
import io.github.camelcdc.mysql.internal.verify.SourceAndTarget;
import io.github.camelcdc.mysql.internal.verify.Summary;
import io.github.camelcdc.mysql.internal.verify.TablePairs;
import io.github.camelcdc.mysql.internal.verify.Verifier;
import io.github.camelcdc.mysql.internal.verify.VerifySession;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import io.github.camelcdc.mysql.model.Verification;
import java.util.Collection;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Proves, while the application stands still, that nothing more can come from the source and that the target is equal. Then it
 * marks the target as cut over. It compares only what the {@link RunningComparison} has left, which after a {@link Wait} is
 * the last few rows.
 */
record Pause(
        Verifier verifier,
        VerifySession session,
        RunningComparison rows,
        TargetWrites others,
        SourceAtRest source,
        Preparation preparation) {
    private static final Logger LOG = LoggerFactory.getLogger(CutoverRun.class);

    /** With the source at rest, only another writer on the target leaves something for a further round. */
    private static final int MOST_ROUNDS = 5;

    /**
     * Returns the comparison that allowed the mark, or throws the refusal of the cut-over.
     *
     * @param openAtStart the source's transactions that had uncommitted changes when it should have come to rest
     * @param watch runs a few times a second, and may throw to end the session
     */
    Verification run(Set<String> openAtStart, Runnable watch) {
        requireOtherPartsEqual();
        for (int round = 1; round <= MOST_ROUNDS; round++) {
            long schemaChanges = rows.schemaChanges();
            if (!rows.round(true, others, watch)) {
                source.requireNoWriteSoFar();
                throw CatchUp.refusal(session.sides());
            }
            checkDefinitions();
            source.awaitQuiet();
            preparation.checkWritable(openAtStart);
            preparation.requireAccepted();
            source.requireNothingToCome();
            requireNoFailure();
            if (!rows.isSettled(others)) {
                continue;
            }
            Verification result = rows.result();
            if (!result.equal()) {
                throw notEqual(result);
            }
            if (prepare(schemaChanges) && mark(result)) {
                LOG.info(
                        "Capture {}: the target {} is equal at {}, and is marked as cut over",
                        session.settings().name(),
                        session.sides().database().settings(),
                        result.position());
                return result;
            }
        }
        throw Refusal.of(
                Reason.NOT_EQUAL,
                "the tables or their definitions keep changing" + describeOthers() + ". Stop that, and ask again");
    }

    /**
     * Plans again if the plan is outdated, and returns whether the plan now holds.
     *
     * @param schemaChanges what {@link RunningComparison#schemaChanges} gave before the target last caught up
     */
    boolean prepare(long schemaChanges) {
        return (preparation.isCurrent(others.redefinitions()) && preparation.prove())
                || (preparation.plan(schemaChanges, others.redefinitions()) && preparation.prove());
    }

    /** Looks for DDL that was kept out of the binlog. */
    void checkDefinitions() {
        requireNoneVanished(session);
        rows.checkDefinitions();
    }

    void requireNoFailure() {
        if (rows.hasFailed()) {
            throw notEqual(rows.result());
        }
    }

    /** The application needs whole tables, so the rows of the other parts of a split must be right too. */
    void requireOtherPartsEqual() {
        if (!preparation.hasOtherParts()) {
            return;
        }
        for (TablePairs.OtherPart other : session.pairs().otherParts()) {
            Verification theirs = other.cutOver() ? null : verifier.verify(other);
            if (theirs != null && !theirs.equal()) {
                throw Refusal.of(
                        theirs.behind() ? Reason.TARGET_BEHIND : Reason.NOT_EQUAL,
                        "the capture " + other.capture()
                                + " writes other rows of the same tables, and for those " + Summary.of(theirs)
                                + ". Bring that capture up to date, and ask again",
                        theirs);
            }
        }
    }

    static void requireNoneVanished(VerifySession session) {
        Collection<String> vanished = session.vanishedTables().values();
        if (!vanished.isEmpty()) {
            throw new CutoverRefusedException(
                    Reason.NOT_EQUAL, "Cannot cut over. " + String.join("\n", vanished), null);
        }
    }

    /** Returns false if something has changed at the last moment, and must be compared first. */
    private boolean mark(Verification result) {
        SourceAndTarget sides = session.sides();
        sides.pausePoints().reached(PausePoints.Point.PROVEN_EQUAL);
        try (TargetConnection connection = sides.database().connect()) {
            session.progressTable().lockPosition(connection);
            session.progressTable().markCutOver(connection);
            if (!requireNonNull(session.progressTable().read(connection))
                    .copies()
                    .isEmpty()) {
                throw Refusal.of(
                        Reason.TARGET_BEHIND,
                        "the capture has begun to copy a table again. Ask again when that has ended",
                        result);
            }
            sides.binlog().fence();
            source.requireNoWriteSoFar();
            if (!rows.isSettled(others) || !preparation.isCurrent(others.redefinitions())) {
                return false;
            }
            connection.commit();
            others.leaveToHandover();
            return true;
        }
    }

    private CutoverRefusedException notEqual(Verification result) {
        return Refusal.of(
                Reason.NOT_EQUAL,
                "the sides differ or could not be compared: " + Summary.of(result)
                        + describeOthers()
                        + (result.notCompared().isEmpty()
                                ? ". Make the target's rows the source's with action=repair, and ask again"
                                : ""),
                result);
    }

    private String describeOthers() {
        return others.written().isEmpty()
                ? ""
                : ". During the cut-over, " + Names.some(others.written())
                        + " was altered on the target, or written by another client";
    }
}
