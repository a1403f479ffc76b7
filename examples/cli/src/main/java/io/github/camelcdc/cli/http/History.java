package io.github.camelcdc.cli.http;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The lag and the rate of the last hour. Thread-safe. */
final class History {
    private static final long KEPT_MILLIS = Duration.ofHours(1).toMillis();
    private static final int MOST_POINTS = 240;
    private static final int RECENT_SECONDS = 3;

    /** The highest lag and the mean rate between the point before and this one. */
    record Point(long time, long lagMillis, double rowsPerSecond) {}

    private record Sample(long time, long lagMillis, long rows) {}

    private final Deque<Sample> samples = new ArrayDeque<>();

    /** Keeps one sample for each second. {@code rows} is a total, which falls only when the capture starts again. */
    synchronized void add(long time, long lagMillis, long rows) {
        // A clock that was set back leaves samples in the future.
        while (!samples.isEmpty() && samples.getLast().time() > time) {
            samples.removeLast();
        }
        if (samples.isEmpty() || time / 1000 > samples.getLast().time() / 1000) {
            samples.addLast(new Sample(time, lagMillis, rows));
        }
        while (time - samples.getFirst().time() > KEPT_MILLIS) {
            samples.removeFirst();
        }
    }

    /** Oldest first. The points cover fixed spans of the clock, so that a chart keeps its shape as it moves. */
    synchronized List<Point> points() {
        List<Sample> all = List.copyOf(samples);
        long span = 1000L * (all.size() / MOST_POINTS + 1);
        List<Point> points = new ArrayList<>();
        for (int from = 0, to = 1; to < all.size(); to++) {
            if (to == all.size() - 1
                    || all.get(to + 1).time() / span != all.get(to).time() / span) {
                points.add(pointOf(all.subList(from, to + 1)));
                from = to;
            }
        }
        return points;
    }

    synchronized double recentRowsPerSecond() {
        List<Sample> all = List.copyOf(samples);
        return all.size() < 2
                ? 0
                : pointOf(all.subList(Math.max(0, all.size() - 1 - RECENT_SECONDS), all.size()))
                        .rowsPerSecond();
    }

    /** The first sample is only the baseline. */
    private static Point pointOf(List<Sample> run) {
        Sample first = run.get(0);
        Sample last = run.get(run.size() - 1);
        long lag = run.stream().skip(1).mapToLong(Sample::lagMillis).max().orElseThrow();
        long rows = Math.max(0, last.rows() - first.rows());
        return new Point(last.time(), lag, Math.round(10_000.0 * rows / (last.time() - first.time())) / 10.0);
    }
}
