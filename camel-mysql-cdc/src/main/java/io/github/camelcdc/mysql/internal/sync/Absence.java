package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.Heartbeat;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.RecordsFinder;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says why no capture answers: it has never run on this target, has ended, or was cut over. It only reads. */
record Absence(ProgressTable progress, TargetSettings target, TargetConnection connection) {

    /** Times are by the target's clock. */
    String describe(@Nullable Heartbeat last, long now) {
        String capture = "capture named " + progress.capture();
        if (!progress.exists(connection) || progress.revision(connection) == 0) {
            List<String> others = otherCaptures();
            return "No " + capture + " has run on the target " + target
                    + (others.isEmpty() ? "" : ". Give the name of one that has: " + Names.some(others));
        } else if (progress.hasConnectedOwner(connection)) {
            return "A " + capture + " is connected to the target " + target
                    + ", but takes no requests. It is still starting, cannot write there, or is of an older release. Read its log";
        }
        long seen = Math.max(last == null ? 0 : last.at(), progress.savedAt(connection));
        return "No " + capture + " is running on the target " + target
                + (seen == 0
                        ? ""
                        : ". It was last seen at " + Instant.ofEpochMilli(seen).truncatedTo(ChronoUnit.SECONDS) + ", "
                                + age(now - seen) + " ago")
                + ending(last);
    }

    private String ending(@Nullable Heartbeat last) {
        if (progress.isCutOver(connection)) {
            return ". The target has been cut over";
        } else if (last == null) {
            return "";
        } else if (last.state() != Heartbeat.State.ENDED) {
            return ". It was killed, or has lost the target";
        }
        return last.status().phase() == Phase.FAILED
                ? ". It failed: " + last.status().lastError()
                : ". It was stopped";
    }

    /** Those whose records lie elsewhere come with the option that finds them. */
    private List<String> otherCaptures() {
        List<String> found = new ArrayList<>();
        for (TableId table : RecordsFinder.checkpointTables(connection)) {
            try {
                String option = table.equals(progress.location()) ? "" : " (with checkpointTable=" + table + ')';
                RecordsFinder.captures(connection, table).forEach(name -> found.add(name + option));
            } catch (CaptureException e) {
                if (!Refusals.isOutOfReach(connection.dialect(), e)) {
                    throw e;
                }
                connection.rollback();
            }
        }
        return found;
    }

    private static String age(long millis) {
        Duration age = Duration.ofMillis(Math.max(0, millis));
        if (age.toHours() >= 48) {
            return age.toDays() + " days";
        }
        return age.toMinutes() >= 120
                ? age.toHours() + " h"
                : age.toSeconds() >= 120 ? age.toMinutes() + " min" : age.toSeconds() + " s";
    }
}
