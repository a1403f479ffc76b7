package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.target.sql.TargetConnection;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Verification;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to cut over. It proves that the source stands still and that the target is equal, and marks the target as cut over,
 * which keeps every capture out. Only then does it set counters and add foreign keys, which would get in a capture's way. Those
 * steps can be repeated, so after a kill the next attempt finds the mark and finishes them.
 */
final class CutoverRun {
    private static final Logger LOG = LoggerFactory.getLogger(CutoverRun.class);

    /** A small database is compared in less time than lies between two writes of a quiet application. */
    private static final Duration LEAST_QUIET = Duration.ofSeconds(2);

    private static final Duration LOOK_AT_SOURCE_EVERY = Duration.ofMillis(50);

    private final VerifySession session;
    private final Sides sides;
    private final Findings findings;

    CutoverRun(VerifySession session, Findings findings) {
        this.session = session;
        this.sides = session.sides();
        this.findings = findings;
    }

    Cutover run() {
        long began = System.nanoTime();
        requireAllTables();
        awaitLastChange();
        Verification result = new Comparison(session, findings, false).run(table -> true, this::requireQuiet);
        while (System.nanoTime() - began < LEAST_QUIET.toNanos()) {
            requireQuiet();
            sides.stop().sleep(LOOK_AT_SOURCE_EVERY.toMillis());
        }
        sides.binlog().fence();
        requireQuiet();
        requireNothingPrepared();
        if (!result.equal()) {
            throw new CutoverRefusedException(
                    CutoverRefusedException.Reason.NOT_EQUAL,
                    "Cannot cut over, because the sides differ or could not be compared: " + Summary.of(result)
                            + ". Mend the rows with action=repair, and ask again",
                    result);
        }
        try (TargetConnection connection = sides.database().connect()) {
            session.progressTable().lockPosition(connection);
            session.progressTable().markCutOver(connection);
            if (!requireNonNull(session.progressTable().read(connection))
                    .copies()
                    .isEmpty()) {
                throw new CutoverRefusedException(
                        CutoverRefusedException.Reason.TARGET_BEHIND,
                        "Cannot cut over, because the capture has begun to copy a table again. Ask again when that has ended",
                        result);
            }
            sides.binlog().fence();
            requireQuiet();
            connection.commit();
        }
        LOG.info(
                "Capture {}: the target {} is equal at {}, and is now cut over",
                session.settings().name(),
                sides.database().settings(),
                result.position());
        sides.pausePoints().reached(PausePoints.Point.CUT_OVER);
        return new Handover(session.endpoints(), sides.target().latest().definitions()).finish(result);
    }

    /** The mark stops the whole capture, so a part of its tables is not enough. */
    private void requireAllTables() {
        List<TableId> others = session.pairs().onTarget().stream()
                .filter(table -> sides.target().latest().definitions().of(table) != null
                        && !session.connection().selection().matches(table))
                .toList();
        if (!others.isEmpty()) {
            throw new CaptureException("Cannot cut over, because the capture also copies " + Names.some(others)
                    + ". Give tables and excludeTables as the capture has them");
        }
    }

    private void awaitLastChange() {
        session.awaitStart(this::requireQuiet);
        BinlogWatcher.Write last = sides.binlog().lastWriteBeforeStart();
        Predicate<TargetState> complete = state ->
                state.copying().isEmpty() && (last == null || !state.position().isBefore(last.at()));
        if (!sides.target().await(complete, this::requireQuiet)) {
            requireQuiet();
            TargetState state = sides.target().latest();
            throw new CutoverRefusedException(
                    CutoverRefusedException.Reason.TARGET_BEHIND,
                    "Cannot cut over, because the target is behind: "
                            + (state.copying().isEmpty() && last != null
                                    ? "it is at " + state.position() + " and lacks a change of " + last.table() + " at "
                                            + last.at()
                                    : "the copy of " + Names.some(state.copying()) + " has not ended")
                            + (sides.target().hasCapture()
                                    ? ". Its capture is running and gets no further; its status says why"
                                    : ". No capture is running; start it, let it catch up, and ask again"),
                    null);
        }
    }

    /** The application may already count on such a transaction, whose rows would never reach the target. */
    private void requireNothingPrepared() {
        String xid = sides.binlog().preparedWrite();
        if (xid != null) {
            throw new CutoverRefusedException(
                    CutoverRefusedException.Reason.SOURCE_WRITTEN,
                    "Cannot cut over, because the source is still being written: the XA transaction " + xid
                            + " is prepared. End it with XA COMMIT or XA ROLLBACK, and ask again",
                    null);
        }
    }

    private void requireQuiet() {
        BinlogWatcher.Write write = sides.binlog().firstWriteAfterStart();
        if (write != null) {
            throw new CutoverRefusedException(
                    CutoverRefusedException.Reason.SOURCE_WRITTEN,
                    "Cannot cut over, because the source is still being written: " + write.table() + " changed at "
                            + write.at()
                            + ". Stop the writers, for example with SET GLOBAL read_only = ON, and ask again",
                    null);
        }
    }
}
