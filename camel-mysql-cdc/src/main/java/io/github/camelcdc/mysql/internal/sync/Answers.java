package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@link RemoteCapture} and {@link RequestServer} say to each other: the actions' names, and the form of each answer. */
final class Answers {
    static final String STATUS = "status";
    static final String SKIP = "skip";
    static final String REFRESH = "refresh";
    static final String SNAPSHOT = "snapshot";

    /** A comparison begins. The request's id names it. */
    static final String COMPARING = "comparing";

    /** A comparison has found tables equal. The body is JSON with the comparison's id and the tables. */
    static final String COMPARED = "compared";

    private static final int MOST_ENTRIES_IN_BRIEF = 10;

    private Answers() {}

    static JsonObject refusal(String message) {
        return new JsonObject().put("refusal", message);
    }

    /** Returns the answer, or throws if it is a refusal. */
    static JsonObject accepted(JsonObject answer) {
        if (answer.has("refusal")) {
            throw new CaptureException(answer.string("refusal"));
        }
        return answer;
    }

    static JsonObject of(CaptureStatus status) {
        return new JsonObject().put("status", status.toJson());
    }

    static CaptureStatus status(JsonObject answer) {
        return CaptureStatus.fromJson(answer.string("status"));
    }

    static JsonObject of(List<String> tables) {
        return new JsonObject().put("tables", tables);
    }

    static List<String> tables(JsonObject answer) {
        return Objects.requireNonNullElse(answer.stringsOrNull("tables"), List.of());
    }

    static JsonObject of(FailingEvent event) {
        return new JsonObject()
                .put("id", event.id())
                .put("operation", event.operation())
                .put("database", event.database())
                .put("table", event.table())
                .put("key", event.key());
    }

    static FailingEvent event(JsonObject answer) {
        return new FailingEvent(
                answer.string("id"),
                answer.string("operation"),
                answer.stringOrNull("database"),
                answer.stringOrNull("table"),
                answer.stringOrNull("key"));
    }

    /** A status of bounded size: it has no table's progress, and only the first entries of the other lists. */
    static CaptureStatus brief(CaptureStatus status, Phase phase, boolean ready, @Nullable String lastError) {
        return new CaptureStatus(
                status.name(),
                phase,
                ready,
                false,
                status.currentPosition(),
                status.currentTime(),
                status.checkpointPosition(),
                status.checkpointTime(),
                status.gtidSet(),
                phase == Phase.STANDBY ? 0 : status.lagMillis(),
                List.of(),
                status.counts(),
                status.retries(),
                status.skipped(),
                status.reconnects(),
                lastError,
                phase == Phase.STANDBY ? -1 : status.binlogHeadroomMillis(),
                first(status.failingEvents()),
                first(status.needsRepair()),
                status.adjusted(),
                first(status.behind()));
    }

    private static <T> List<T> first(List<T> entries) {
        return entries.stream().limit(MOST_ENTRIES_IN_BRIEF).toList();
    }
}
