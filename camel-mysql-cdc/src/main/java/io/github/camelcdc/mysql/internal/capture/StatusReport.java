package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.copy.CopyReport;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.delivery.LagClock;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Puts a capture's status together. Thread-safe. */
public final class StatusReport {
    private final String name;
    private final CaptureCounters counters;
    private final CopyReport copies;

    StatusReport(String name, CaptureCounters counters, CopyReport copies) {
        this.name = name;
        this.counters = counters;
        this.copies = copies;
    }

    /** The status of a capture that is not running here. */
    public static CaptureStatus standby(String name) {
        return new StatusReport(name, new CaptureCounters(), new CopyReport())
                .of(new Health(Phase.STANDBY, true, false, false), new Risks(Headroom.UNKNOWN, Map.of()), null, null);
    }

    /**
     * How the capture is doing.
     *
     * @param atEnd whether the route has finished all that the binlog holds
     * @param settled whether, in addition, no copy is running and no table definition waits to be checked
     */
    record Health(Phase phase, boolean ready, boolean atEnd, boolean settled) {}

    /**
     * What an operator may have to act on: the time until the binlog may be purged, and the tables that need a rebuild.
     */
    record Risks(long binlogHeadroomMillis, Map<TableId, Rebuild> needsRepair) {}

    CaptureStatus of(Health health, Risks risks, @Nullable SessionProbe session, @Nullable Checkpoint stored) {
        Position position = stored == null ? null : stored.position();
        LedgerView.Current current = session != null
                ? session.current()
                : position == null ? null : new LedgerView.Current(position.offset(), position.timestamp());
        List<CaptureStatus.TableBehind> behind = risks.needsRepair().entrySet().stream()
                .map(table -> new CaptureStatus.TableBehind(
                        table.getKey().toString(),
                        table.getValue().cause(),
                        table.getValue().since()))
                .sorted(Comparator.comparing(CaptureStatus.TableBehind::table))
                .toList();
        return new CaptureStatus(
                name,
                health.phase(),
                health.ready(),
                health.settled() && health.phase() == Phase.STREAMING,
                current == null ? null : current.offset().toString(),
                current == null ? 0 : current.timestamp(),
                position == null ? null : position.offset().toString(),
                position == null ? 0 : position.timestamp(),
                position == null ? null : position.gtidSet(),
                health.phase() == Phase.STANDBY ? 0 : lagMillis(health, behind, session, current),
                copies.tables(session == null ? List.of() : session.copies()),
                counters.events(),
                counters.retries(),
                counters.skipped(),
                counters.reconnects(),
                counters.lastError(),
                risks.binlogHeadroomMillis(),
                counters.failingEvents(),
                behind.stream().map(CaptureStatus.TableBehind::table).toList(),
                counters.adjusted(),
                behind);
    }

    /**
     * The replication lag: the age of the oldest change that the route has not finished, whether it is queued, failing, still unread, or waiting for its table's rebuild.
     */
    private long lagMillis(
            Health health,
            List<CaptureStatus.TableBehind> behind,
            @Nullable SessionProbe session,
            LedgerView.@Nullable Current current) {
        long since = behind.stream()
                .mapToLong(CaptureStatus.TableBehind::since)
                .filter(time -> time > 0)
                .reduce(counters.lag().oldestWaiting(), Math::min);
        if (!health.atEnd()) {
            since = LongStream.of(
                            since,
                            counters.lag().waitingSince(current == null ? 0 : current.timestamp()),
                            counters.oldestFailingCommit(),
                            session == null ? LagClock.NOTHING_WAITING : session.oldestUnread())
                    // The position of a first start has no commit time, which is given as 0.
                    .filter(time -> time > 0)
                    .min()
                    .orElse(LagClock.NOTHING_WAITING);
        }
        return Math.max(0, System.currentTimeMillis() - since);
    }
}
