package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Shows a sync's progress: on a terminal as bars that move, and elsewhere as a few plain lines, and none while it is idle. */
final class SyncDisplay {
    private static final int MOST_BARS = 10;
    private static final long PLAIN_COPY_MILLIS = 5000;
    private static final long PLAIN_LAG_MILLIS = 30_000;

    /** A table that is rebuilt again and again, as under a steady cascade, is announced again only after this long without a rebuild. */
    private static final long REBUILD_QUIET_MILLIS = 300_000;

    private final boolean terminal;
    private final Consumer<String> lines;
    private final Consumer<List<String>> panel;
    private final Map<String, Pace> paces = new HashMap<>();
    private final Set<String> copied = new HashSet<>();
    private final Map<String, Long> lastBehindAt = new HashMap<>();
    /** Those of {@link #lastBehindAt} whose first pass has had its line. */
    private final Set<String> announced = new HashSet<>();

    private List<Object> printedStage = List.of();
    private List<Object> printedFigures = List.of();
    private boolean hasCaughtUp;
    private long printedAt;

    /**
     * @param lines prints a line that stays
     * @param panel shows a progress panel in place of the last one
     */
    SyncDisplay(boolean terminal, Consumer<String> lines, Consumer<List<String>> panel) {
        this.terminal = terminal;
        this.lines = lines;
        this.panel = panel;
    }

    void show(CaptureStatus status, long nowMillis) {
        boolean fallsBehind = noteRebuilds(status, nowMillis);
        List<String> current = copies(status.tables(), nowMillis);
        if (current.isEmpty() || !status.ready() || !status.behind().isEmpty()) {
            current.add(state(status));
        }
        status.behind().stream()
                .limit(MOST_BARS)
                .forEach(table -> current.add(table.table() + " is behind: " + Advice.of(table.cause())));
        boolean catchesUp = status.caughtUp() && !hasCaughtUp;
        hasCaughtUp |= catchesUp;

        if (terminal) {
            if (catchesUp) {
                lines.accept("Caught up at " + status.currentPosition());
            }
            panel.accept(current);
        } else if (isWorthPrinting(status, catchesUp || fallsBehind, nowMillis)) {
            current.forEach(lines);
        }
    }

    /** Plain lines come at once for news or another stage, and otherwise at intervals for as long as their figures change. */
    private boolean isWorthPrinting(CaptureStatus status, boolean news, long nowMillis) {
        boolean onlyRebuilds = !lastBehindAt.isEmpty()
                && status.tables().stream().allMatch(table -> table.done() || lastBehindAt.containsKey(nameOf(table)));
        Phase phase = status.phase() == Phase.SNAPSHOT && onlyRebuilds ? Phase.STREAMING : status.phase();
        List<Object> stage = List.of(phase, status.ready());
        // The position is no figure of these, because it also moves with writes to other tables.
        List<Object> figures = List.of(
                status.counts(),
                status.needsRepair(),
                status.lagMillis() / 1000,
                status.phase() == Phase.SNAPSHOT ? status.tables() : List.of());
        long interval = phase == Phase.SNAPSHOT || (!hasCaughtUp && !onlyRebuilds && status.ready())
                ? PLAIN_COPY_MILLIS
                : PLAIN_LAG_MILLIS;
        boolean due = nowMillis - printedAt >= interval && !figures.equals(printedFigures);
        if (!news && !due && stage.equals(printedStage)) {
            return false;
        }
        printedAt = nowMillis;
        printedStage = stage;
        printedFigures = figures;
        return true;
    }

    /** Returns whether a table is behind that has not been so lately. */
    private boolean noteRebuilds(CaptureStatus status, long nowMillis) {
        lastBehindAt.values().removeIf(at -> nowMillis - at > REBUILD_QUIET_MILLIS);
        announced.retainAll(lastBehindAt.keySet());
        int known = lastBehindAt.size();
        status.behind().forEach(table -> lastBehindAt.put(table.table(), nowMillis));
        return lastBehindAt.size() > known;
    }

    void clear() {
        panel.accept(List.of());
    }

    /** Prints a line for each copy that has ended, and returns the progress lines of the running copies. */
    private List<String> copies(List<TableProgress> tables, long nowMillis) {
        List<TableProgress> running = new ArrayList<>();
        for (TableProgress table : tables) {
            String name = nameOf(table);
            if (!table.done()) {
                copied.remove(name);
                running.add(table);
            } else if (copied.add(name)) {
                paces.remove(name);
                if (!lastBehindAt.containsKey(name) || announced.add(name)) {
                    lines.accept("Copied " + name + ": " + Text.count(table.rows(), "row"));
                }
            }
        }
        // A log gets no line for a table that only waits for a worker.
        boolean onlyBegun = !terminal && running.stream().anyMatch(table -> table.rows() > 0);
        List<TableProgress> shown = running.stream()
                .filter(table -> !onlyBegun || table.rows() > 0)
                .filter(table -> table.rows() > 0 || table.estimatedRows() > 0 || running.size() <= MOST_BARS)
                .limit(MOST_BARS)
                .toList();
        int width =
                shown.stream().mapToInt(table -> nameOf(table).length()).max().orElse(0);
        List<String> current = new ArrayList<>();
        for (TableProgress table : shown) {
            if (table.indexes() > 0) {
                current.add(nameOf(table) + ": " + StatusLines.progress(table));
                continue;
            }
            Pace pace = paces.computeIfAbsent(nameOf(table), name -> new Pace());
            pace.add(nowMillis, table.rows());
            current.add(pace.describe(nameOf(table), terminal ? width : 0, table.estimatedRows(), terminal));
        }
        if (running.size() > shown.size()) {
            current.add(
                    Text.count(running.size() - shown.size(), shown.isEmpty() ? "table" : "more table") + " to copy");
        }
        return current;
    }

    private static String state(CaptureStatus status) {

        String doing = status.caughtUp() ? "Caught up" : "Following";
        if (!status.ready()) {
            doing = status.phase() == Phase.RECONNECTING ? "Connecting again" : "Stuck, and trying again";
        }
        return doing + ": lag " + Text.duration(Duration.ofMillis(status.lagMillis())) + ", "
                + Text.count(StatusLines.changes(status), "change") + " applied"
                + (status.currentPosition() == null ? "" : ", at " + status.currentPosition())
                + (status.needsRepair().isEmpty()
                        ? ""
                        : ", " + Text.count(status.needsRepair().size(), "table") + " to repair");
    }

    private static String nameOf(TableProgress table) {
        return table.database() + '.' + table.table();
    }
}
