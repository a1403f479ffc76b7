package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.model.CutoverMilestone;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log and the caller that a cut-over is ready, and that it is done. One thread uses it. */
final class Milestones {
    private static final Logger LOG = LoggerFactory.getLogger(CutoverRun.class);
    private static final Duration NOTICEABLE = Duration.ofSeconds(2);

    private final String capture;
    private final Consumer<CutoverMilestone> listener;
    private @Nullable Duration announced;

    Milestones(String capture, Consumer<CutoverMilestone> listener) {
        this.capture = capture;
        this.listener = listener;
    }

    boolean hasAnnouncedReady() {
        return announced != null;
    }

    /** Announces that the cut-over is ready. It does so again only if the expected pause has doubled or halved. */
    void ready(Duration pause, List<String> notes, boolean sourceReadOnly) {
        Duration known = announced;
        if (known == null || isMuchLonger(pause, known) || isMuchLonger(known, pause)) {
            announced = pause;
            LOG.info(
                    "Capture {}: Ready to cut over. {} {} ms{}",
                    capture,
                    sourceReadOnly
                            ? "The source is read-only already, so the hand-over begins. It should take"
                            : "Stop the application, and make the source read-only. Expect a pause of",
                    pause.toMillis(),
                    notes.stream().map(note -> ". " + note).collect(Collectors.joining()));
            listener.accept(new CutoverMilestone(CutoverMilestone.Stage.READY, pause, notes, sourceReadOnly));
        }
    }

    /** Call it after a warning not to go ahead. The next {@link #ready} is then announced whatever its pause is. */
    void withdrawReady() {
        announced = null;
    }

    void cutOver(Duration pause) {
        LOG.info(
                "Capture {}: Cut over. The application may use the target. The pause took {} ms",
                capture,
                pause.toMillis());
        listener.accept(new CutoverMilestone(CutoverMilestone.Stage.CUT_OVER, pause, List.of(), true));
    }

    private static boolean isMuchLonger(Duration one, Duration other) {
        return one.compareTo(other.multipliedBy(2).plus(NOTICEABLE)) > 0;
    }
}
