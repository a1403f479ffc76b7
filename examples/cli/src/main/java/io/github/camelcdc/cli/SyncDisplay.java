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

/** Shows a sync's progress: on a terminal as bars that move, and elsewhere as a few plain lines. */
final class SyncDisplay {
    private static final int MOST_BARS = 10;
    private static final long PLAIN_COPY_MILLIS = 5000;
    private static final long PLAIN_LAG_MILLIS = 30_000;

    private final boolean terminal;
    private final Consumer<String> lines;
    private final Consumer<List<String>> panel;
    private final Map<String, Pace> paces = new HashMap<>();
    private final Set<String> copied = new HashSet<>();
    private Phase lastPhase = Phase.STANDBY;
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
        List<String> current = copies(status.tables(), nowMillis);
        if (current.isEmpty() || !status.ready() || !status.behind().isEmpty()) {
            current.add(state(status));
        }
        status.behind().stream()
                .limit(MOST_BARS)
                .forEach(table -> current.add(table.table() + " is behind: " + table.cause()));
        boolean catchesUp = status.caughtUp() && !hasCaughtUp;
        hasCaughtUp |= catchesUp;
        long interval = status.phase() == Phase.SNAPSHOT || !hasCaughtUp ? PLAIN_COPY_MILLIS : PLAIN_LAG_MILLIS;
        if (terminal) {
            if (catchesUp) {
                lines.accept("Caught up at " + status.currentPosition());
            }
            panel.accept(current);
        } else if (catchesUp || status.phase() != lastPhase || nowMillis - printedAt >= interval) {
            printedAt = nowMillis;
            current.forEach(lines);
        }
        lastPhase = status.phase();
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
                lines.accept("Copied " + name + ": " + Text.count(table.rows(), "row"));
            }
        }
        List<TableProgress> shown = running.stream()
                .filter(table -> table.rows() > 0 || table.estimatedRows() > 0 || running.size() <= MOST_BARS)
                .limit(MOST_BARS)
                .toList();
        int width =
                shown.stream().mapToInt(table -> nameOf(table).length()).max().orElse(0);
        List<String> current = new ArrayList<>();
        for (TableProgress table : shown) {
            if (table.indexes() > 0) {
                current.add(nameOf(table) + ": " + Text.count(table.rows(), "row") + " copied, building indexes: "
                        + table.indexesBuilt() + " of " + table.indexes());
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
        long changes = status.counts().entrySet().stream()
                .filter(count -> Set.of("INSERT", "UPDATE", "DELETE").contains(count.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        String doing = status.caughtUp() ? "Caught up" : "Following";
        if (!status.ready()) {
            doing = status.phase() == Phase.RECONNECTING ? "Connecting again" : "Stuck, and trying again";
        }
        return doing + ": lag " + Text.duration(Duration.ofMillis(status.lagMillis())) + ", "
                + Text.count(changes, "change") + " applied"
                + (status.currentPosition() == null ? "" : ", at " + status.currentPosition())
                + (status.needsRepair().isEmpty()
                        ? ""
                        : ", " + Text.count(status.needsRepair().size(), "table") + " to repair");
    }

    private static String nameOf(TableProgress table) {
        return table.database() + '.' + table.table();
    }
}
