package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.Verification.Progress;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Shows how far a comparison has got: on a terminal as a bar, and elsewhere as a line every few seconds. */
final class ComparisonDisplay implements Consumer<Progress>, AutoCloseable {
    private static final long PLAIN_NANOS = Duration.ofSeconds(5).toNanos();

    private final boolean terminal = Terminal.ERROR.takesEscapes();
    private long printedAt = System.nanoTime();

    @Override
    public void accept(Progress progress) {
        int percent = Text.percent(progress.rows(), progress.estimatedRows());
        String timeLeft = progress.millisLeft() < 0
                ? "time left unknown"
                : Text.duration(Duration.ofMillis(progress.millisLeft())) + " left";
        String figures = Text.number(progress.rowsPerSecond()) + " rows/s, " + timeLeft + ", "
                + Text.count(progress.differences(), "difference");
        if (terminal) {
            Messages.showPanel(List.of("Comparing " + Text.bar(percent) + ' ' + figures));
        } else if (System.nanoTime() - printedAt >= PLAIN_NANOS) {
            printedAt = System.nanoTime();
            Messages.event("Comparing: " + percent + "%, " + figures);
        }
    }

    @Override
    public void close() {
        Messages.showPanel(List.of());
    }
}
