package io.github.camelcdc.mysql.internal.monitoring;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.camel.console.DevConsole;
import org.apache.camel.util.json.JsonArray;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.jspecify.annotations.Nullable;

/** The page of Camel's dev console that shows all captures of a Camel context, whatever their components are named. */
final class CaptureConsole implements DevConsole {
    private final Supplier<List<CaptureStatus>> source;

    CaptureConsole(Supplier<List<CaptureStatus>> source) {
        this.source = source;
    }

    @Override
    public String getGroup() {
        return "camel";
    }

    @Override
    public String getId() {
        return "mysql-cdc";
    }

    @Override
    public String getDisplayName() {
        return "MySQL CDC";
    }

    @Override
    public String getDescription() {
        return "Phase, positions, lag and progress of each capture";
    }

    @Override
    public boolean supportMediaType(MediaType mediaType) {
        return true;
    }

    @Override
    public Object call(MediaType mediaType, Map<String, Object> options) {
        List<CaptureStatus> statuses = source.get();
        if (mediaType == MediaType.JSON) {
            return new JsonObject(Map.of(
                    "captures",
                    new JsonArray(statuses.stream().map(CaptureConsole::json).toList())));
        }
        return statuses.stream().map(CaptureConsole::text).collect(Collectors.joining("\n"));
    }

    private static JsonObject json(CaptureStatus status) {
        return Jsoner.deserialize(status.toJson(), new JsonObject());
    }

    private static String text(CaptureStatus status) {
        return "Capture " + status.name() + ": " + status.phase()
                + (status.ready() ? ", ready" : ", not ready")
                + (status.caughtUp() ? ", caught up" : "")
                + "\n    Position: " + position(status.currentPosition(), status.currentTime())
                + "\n    Checkpoint: " + position(status.checkpointPosition(), status.checkpointTime())
                + "\n    GTID set: " + Objects.toString(status.gtidSet(), "none")
                + "\n    Lag: " + status.lagMillis() + " ms"
                + "\n    Binlog headroom: " + headroom(status.binlogHeadroomMillis())
                + "\n    Events: " + status.counts()
                + "\n    Retries: " + status.retries()
                + "\n    Skipped: " + status.skipped()
                + "\n    Reconnects: " + status.reconnects()
                + "\n    Last error: " + Objects.toString(status.lastError(), "none") + "\n"
                + (status.needsRepair().isEmpty()
                        ? ""
                        : "    Needs repair: " + String.join(", ", status.needsRepair()) + "\n")
                + status.behind().stream()
                        .map(table -> "        " + table.table() + ": " + table.cause() + "\n")
                        .collect(Collectors.joining())
                + status.failingEvents().stream().map(CaptureConsole::text).collect(Collectors.joining())
                + status.tables().stream().map(CaptureConsole::text).collect(Collectors.joining());
    }

    private static String text(TableProgress table) {
        String progress = table.done()
                ? " rows, copied"
                : table.indexes() > 0
                        ? " rows, " + table.indexesBuilt() + " of " + table.indexes() + " indexes built"
                        : " of about " + table.estimatedRows() + " rows, " + table.chunksDone() + " of "
                                + table.chunks() + " chunks";
        return "    Table " + table.database() + "." + table.table() + ": " + table.rows() + progress + "\n";
    }

    private static String position(@Nullable String position, long time) {
        return Objects.toString(position, "none") + (time == 0 ? "" : " at " + Instant.ofEpochMilli(time));
    }

    private static String text(FailingEvent event) {
        return "    Failing event " + event.id() + ": " + event.operation()
                + (event.table() == null ? "" : " of " + event.database() + "." + event.table())
                + (event.key() == null ? "" : ", key " + event.key()) + "\n";
    }

    private static String headroom(long millis) {
        return millis < 0 ? "unknown" : millis == Long.MAX_VALUE ? "unlimited" : millis / 1000 + " s";
    }
}
