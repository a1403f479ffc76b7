package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Says which instance of a capture answers requests, and how that instance was last doing.
 *
 * @param instance the token that marks the session on which it reads requests
 * @param at when this was written, in epoch milliseconds by the target's clock
 * @param status without the progress of tables, so that it stays small
 */
public record Heartbeat(String instance, State state, long at, CaptureStatus status) {
    public static final Duration INTERVAL = Duration.ofSeconds(15);

    /** How others can tell whether the instance still runs. */
    public enum State {
        /** It runs for as long as it has a session on the target. */
        CONNECTED,
        /** It borrows connections from a pool, so it runs for as long as its heartbeats come. */
        POOLED,
        ENDED
    }

    public boolean isAlive(TargetDatabase database, TargetConnection connection, long now) {
        return switch (state) {
            case CONNECTED -> database.hasSessionsOf(instance, connection);
            case POOLED -> isRecent(now);
            case ENDED -> false;
        };
    }

    /** False once the next heartbeat is overdue. */
    public boolean isRecent(long now) {
        return now - at < 2 * INTERVAL.toMillis();
    }

    String toText() {
        return new JsonObject()
                .put("instance", instance)
                .put("state", state.name())
                .put("at", Long.toString(at))
                .put("status", status.toJson())
                .toString();
    }

    /** Null if the text is damaged, since the next heartbeat replaces it. */
    static @Nullable Heartbeat parse(String text) {
        try {
            JsonObject json = JsonObject.parse(text);
            return new Heartbeat(
                    json.string("instance"),
                    State.valueOf(json.string("state")),
                    Long.parseLong(json.string("at")),
                    CaptureStatus.fromJson(json.string("status")));
        } catch (IOException | IllegalArgumentException e) {
            return null;
        }
    }
}
