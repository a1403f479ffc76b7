package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.BinlogWatcher;
import io.github.camelcdc.mysql.internal.verify.SourceAndTarget;
import io.github.camelcdc.mysql.internal.verify.TargetState;
import io.github.camelcdc.mysql.internal.verify.VerifySession;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits until the sync has brought the target up to date, and logs what it is waiting for. One thread uses it. */
final class CatchUp {
    private static final Logger LOG = LoggerFactory.getLogger(CutoverRun.class);
    private static final long LOOK_NANOS = Duration.ofSeconds(3).toNanos();
    private static final long REPEAT_NANOS = Duration.ofSeconds(30).toNanos();

    private final VerifySession session;
    private final SourceAndTarget sides;
    private long lookedAt = System.nanoTime();
    private long loggedAt;
    private String logged = "";

    CatchUp(VerifySession session) {
        this.session = session;
        this.sides = session.sides();
    }

    /** Waits until all tables are copied and indexed. While the application runs, a connected sync may take as long as it likes. */
    void awaitCopies(ReadOnlySwitch readOnly) {
        while (!await(state -> state.copying().isEmpty(), () -> {})) {
            if (readOnly.isOn() || !sides.target().hasCapture()) {
                throw refusal(sides);
            }
        }
    }

    /**
     * Waits until the target has all copies, and every change that has been read from the binlog.
     *
     * @param watch runs a few times a second, and may throw to end the wait
     */
    void awaitAll(Runnable watch) {
        session.awaitStart(watch);
        BinlogWatcher.Write last = sides.binlog().lastWrite();
        if (!await(state -> state.copying().isEmpty() && state.has(last), watch)) {
            watch.run();
            throw refusal(sides);
        }
    }

    static CutoverRefusedException refusal(SourceAndTarget sides) {
        TargetState state = sides.target().latest();
        BinlogWatcher.Write last = sides.binlog().lastWrite();
        String lack = state.copying().isEmpty() && last != null
                ? "it is at " + state.position() + " and lacks a change of " + last.table() + " at " + last.at()
                : "the copy of " + Names.some(state.copying()) + ", which includes building the indexes, has not ended";
        String fix = sides.target().hasCapture()
                ? "Its capture is running and gets no further; its status says why"
                : "No capture is running; start it, let it catch up, and ask again";
        return Refusal.of(Reason.TARGET_BEHIND, "the target is behind: " + lack + ". " + fix);
    }

    private boolean await(Predicate<TargetState> wanted, Runnable watch) {
        return sides.target().await(wanted, () -> {
            watch.run();
            if (System.nanoTime() - lookedAt > LOOK_NANOS) {
                lookAtCopies();
                lookedAt = System.nanoTime();
            }
        });
    }

    /** A sync stores no checkpoint while it builds an index, which may take hours. So a running build counts as progress. */
    private void lookAtCopies() {
        Set<TableId> copying = sides.target().latest().copying();
        if (copying.isEmpty()) {
            return;
        }
        List<TableId> indexing = session.pairs().beingIndexed(copying);
        if (!indexing.isEmpty()) {
            sides.target().noteProgress();
        }
        String message = "the cut-over waits until the sync has copied and indexed " + Names.some(copying)
                + (indexing.isEmpty() ? "" : ". The target is building the indexes of " + Names.some(indexing))
                + (SourceLosses.isReadOnly(session.source()) ? "" : ". Do not make the source read-only yet");
        if (!message.equals(logged) || System.nanoTime() - loggedAt > REPEAT_NANOS) {
            LOG.warn("Capture {}: {}", session.settings().name(), message);
            logged = message;
            loggedAt = System.nanoTime();
        }
    }
}
