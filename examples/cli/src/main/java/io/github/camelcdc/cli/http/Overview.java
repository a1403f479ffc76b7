package io.github.camelcdc.cli.http;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.VerificationSummary;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.camel.util.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** Writes the JSON that page.js shows. Each list is cut short, so its size does not grow with the number of tables. */
record Overview(SyncDescription sync, History history) {
    private static final int MOST_BARS = 60;
    private static final int MOST_ITEMS = 20;

    /** Tables that are being indexed come first, then those that have rows, then those that wait. */
    private static final Comparator<TableProgress> BUSIEST_FIRST =
            Comparator.comparing(table -> table.indexes() > 0 ? 0 : table.rows() > 0 ? 1 : 2);

    /** @param survey null while the sync is starting */
    String toJson(CaptureStatus status, long takenAt, boolean stale, @Nullable TargetSurvey survey) {
        JsonObject json = new JsonObject();
        json.put("name", sync.name());
        json.put("source", sync.source());
        json.put("target", sync.target());
        json.put("selection", sync.tables());
        json.put("time", System.currentTimeMillis());
        json.put("takenAt", takenAt);
        json.put("stale", stale);
        json.put("starting", survey == null);
        putStatus(json, status);
        json.put("rowsPerSecond", history.recentRowsPerSecond());
        json.put(
                "history",
                history.points().stream()
                        .map(point -> List.of(point.time(), point.lagMillis(), point.rowsPerSecond()))
                        .toList());
        json.put("verification", survey == null ? null : verification(survey.verification()));
        json.put("losses", survey == null ? null : losses(survey.losses()));
        json.put("verifyCommand", sync.command().apply(List.of("verify")));
        json.put("repairCommand", sync.command().apply(List.of("verify", "--repair")));
        return json.toJson();
    }

    private void putStatus(JsonObject json, CaptureStatus status) {
        json.put("phase", status.phase().name());
        json.put("ready", status.ready());
        json.put("caughtUp", status.caughtUp());
        json.put("lagMillis", status.lagMillis());
        json.put("binlogHeadroomMillis", status.binlogHeadroomMillis());
        json.put("position", status.currentPosition());
        json.put("counts", status.counts());
        json.put("retries", status.retries());
        json.put("skipped", status.skipped());
        json.put("adjusted", status.adjusted());
        json.put("reconnects", status.reconnects());
        json.put("lastError", status.lastError());
        json.put("copy", copy(status.tables()));
        json.put("stuck", some(status.failingEvents(), MOST_ITEMS, this::stuck));
        json.put("behind", some(status.behind(), MOST_ITEMS, table -> List.of(table.table(), table.cause())));
    }

    private static JsonObject copy(List<TableProgress> tables) {
        List<TableProgress> running = tables.stream()
                .filter(table -> !table.done())
                .sorted(BUSIEST_FIRST)
                .toList();
        JsonObject json = some(running, MOST_BARS, Overview::bar);
        json.put("done", tables.size() - running.size());
        json.put("rows", tables.stream().mapToLong(TableProgress::rows).sum());
        json.put(
                "rowsLeft",
                running.stream()
                        .mapToLong(table -> Math.max(0, table.estimatedRows() - table.rows()))
                        .sum());
        return json;
    }

    private static JsonObject bar(TableProgress table) {
        JsonObject json = new JsonObject();
        json.put("name", table.database() + '.' + table.table());
        json.put("rows", table.rows());
        json.put("estimatedRows", table.estimatedRows());
        json.put("indexesBuilt", table.indexesBuilt());
        json.put("indexes", table.indexes());
        return json;
    }

    private JsonObject stuck(FailingEvent event) {
        JsonObject json = new JsonObject();
        json.put("operation", event.operation());
        json.put("table", event.table() == null ? null : event.database() + '.' + event.table());
        json.put("key", event.key());
        json.put("command", sync.command().apply(List.of("skip", event.id())));
        return json;
    }

    private static @Nullable JsonObject verification(@Nullable VerificationSummary summary) {
        if (summary == null) {
            return null;
        }
        JsonObject json = new JsonObject();
        json.put("time", summary.time());
        json.put("equal", summary.equal());
        json.put("behind", summary.behind());
        json.put("tables", summary.tables());
        json.put("notCompared", summary.notCompared());
        json.put("leftOut", summary.leftOut());
        json.put("rows", summary.rows());
        json.put("missing", summary.missing());
        json.put("extra", summary.extra());
        json.put("different", summary.different());
        json.put("repaired", summary.repaired());
        return json;
    }

    private @Nullable JsonObject losses(TargetSurvey.@Nullable Losses losses) {
        if (losses == null) {
            return null;
        }
        String kinds = losses.findings().stream()
                .map(loss -> loss.message().split(": ", 2)[0])
                .distinct()
                .collect(Collectors.joining(","));
        JsonObject json = some(losses.findings(), MOST_ITEMS, this::loss);
        json.put("time", losses.time());
        json.put("failure", worded(losses.failure()));
        json.put("acceptCommand", sync.command().apply(List.of("cutover", "--accept", kinds)));
        return json;
    }

    private JsonObject loss(Finding loss) {
        String[] kindAndReason = loss.message().split(": ", 2);
        JsonObject json = new JsonObject();
        json.put("kind", kindAndReason[0]);
        json.put("reason", worded(kindAndReason[1]));
        json.put("statements", loss.statements());
        return json;
    }

    private @Nullable String worded(@Nullable String message) {
        return message == null ? null : sync.wording().apply(message);
    }

    /** The first few of a list as {@code items}, and its whole size as {@code count}. */
    private static <T> JsonObject some(List<T> all, int most, Function<T, Object> toJson) {
        JsonObject json = new JsonObject();
        json.put("count", all.size());
        json.put("items", all.stream().limit(most).map(toJson).toList());
        return json;
    }
}
