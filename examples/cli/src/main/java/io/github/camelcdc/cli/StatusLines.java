package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A status for a person: the state, the figures, and then whatever needs them, with the command for it. */
final class StatusLines {
    private static final int MOST_ENTRIES = 10;

    private StatusLines() {}

    /** @param command completes the first words of a command with the arguments that find this sync */
    static List<String> of(CaptureStatus status, Function<List<String>, String> command) {
        List<String> lines = new ArrayList<>();
        if (status.phase() == Phase.STANDBY) {
            lines.add("Sync " + status.name() + ": not running");
            addText(lines, status.lastError());
            return lines;
        }
        lines.add("Sync " + status.name() + ": " + state(status));
        figures(status, lines);
        copies(status.tables(), lines);
        if (!status.behind().isEmpty()) {
            lines.add("");
            addSome(lines, status.behind(), "table", table -> table.table() + " needs repair: " + table.cause());
            lines.add(
                    "A rebuild ends by itself. If a table stays listed after a skip, fix the cause and run verify --repair.");
        }
        if (status.lastError() != null) {
            lines.add("");
            addText(lines, (status.ready() ? "Last error, now over: " : "Error: ") + status.lastError());
        }
        if (!status.failingEvents().isEmpty()) {
            lines.add("");
            status.failingEvents().stream().limit(MOST_ENTRIES).forEach(event -> lines.addAll(stuck(event, command)));
            addRest(lines, status.failingEvents().size(), "event");
        }
        return lines;
    }

    private static List<String> stuck(FailingEvent event, Function<List<String>, String> command) {
        return List.of(
                "Stuck on " + describe(event) + ". Fix the cause, or pass over the event with:",
                "  " + command.apply(List.of("skip", event.id())));
    }

    static String describe(FailingEvent event) {
        return "the " + event.operation()
                + (event.table() == null ? "" : " of " + event.database() + '.' + event.table())
                + (event.key() == null ? "" : " with the key " + event.key());
    }

    private static String state(CaptureStatus status) {
        String doing = switch (status.phase()) {
            case SNAPSHOT -> "copying";
            case STREAMING -> status.caughtUp() ? "caught up" : "following";
            case RECONNECTING -> "connecting";
            case SUSPENDED -> "suspended";
            case FAILED, STANDBY -> "failed";
        };
        return (status.failingEvents().isEmpty() ? doing : "stuck") + " (" + status.phase() + "), "
                + (status.ready() ? "ready" : "not ready");
    }

    static long changes(CaptureStatus status) {
        return List.of("INSERT", "UPDATE", "DELETE").stream()
                .mapToLong(operation -> status.counts().getOrDefault(operation, 0L))
                .sum();
    }

    private static void figures(CaptureStatus status, List<String> lines) {
        long headroom = status.binlogHeadroomMillis();
        lines.add("  Lag              " + Text.duration(Duration.ofMillis(status.lagMillis())));
        if (status.currentPosition() != null) {
            lines.add("  Position         " + status.currentPosition());
        }
        lines.add("  Binlog headroom  "
                + (headroom < 0
                        ? "unknown"
                        : headroom == Long.MAX_VALUE ? "unlimited" : Text.duration(Duration.ofMillis(headroom))));
        lines.add("  Since its start  " + Text.count(status.counts().getOrDefault("READ", 0L), "row") + " copied, "
                + Text.count(changes(status), "change") + " applied, " + Text.number(status.skipped()) + " skipped, "
                + Text.count(status.reconnects(), "reconnect"));
    }

    private static void copies(List<TableProgress> tables, List<String> lines) {
        List<TableProgress> running = tables.stream()
                .filter(table -> !table.done())
                .sorted(Comparator.comparingLong(TableProgress::rows).reversed())
                .toList();
        if (!running.isEmpty()) {
            lines.add("");
            lines.add("Copied " + Text.number(tables.size() - running.size()) + " of "
                    + Text.count(tables.size(), "table"));
            addSome(
                    lines,
                    running,
                    "table",
                    table -> "  " + table.database() + '.' + table.table() + ": " + progress(table));
        }
    }

    static String progress(TableProgress table) {
        return Text.count(table.rows(), "row")
                + (table.indexes() > 0
                        ? " copied, building indexes: " + table.indexesBuilt() + " of " + table.indexes()
                        : table.estimatedRows() > 0
                                ? ", " + Text.percent(table.rows(), table.estimatedRows()) + '%'
                                : "");
    }

    private static <T> void addSome(List<String> lines, List<T> entries, String noun, Function<T, String> line) {
        entries.stream().limit(MOST_ENTRIES).map(line).forEach(lines::add);
        addRest(lines, entries.size(), noun);
    }

    private static void addRest(List<String> lines, int entries, String noun) {
        if (entries > MOST_ENTRIES) {
            lines.add("  and " + Text.count(entries - MOST_ENTRIES, "more " + noun) + ", which --json lists");
        }
    }

    private static void addText(List<String> lines, @Nullable String text) {
        if (text != null) {
            text.lines().forEach(lines::add);
        }
    }
}
