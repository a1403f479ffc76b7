package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.ReplicaStatus;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.verify.BinlogWatcher;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Proves that no further change can come from the source. Each method throws the refusal of a cut-over if it cannot. */
final class SourceAtRest {
    /** A parallel replica updates its position only a few times a second. */
    private static final Duration REPLICA_PATIENCE = Duration.ofSeconds(2);

    /** How long the binlog is watched at least. A small database's comparison could otherwise end between two of the application's writes. */
    static final Duration LEAST_QUIET = Duration.ofSeconds(2);

    private static final long POLL_MILLIS = 20;

    private final Source source;
    private final BinlogWatcher binlog;
    private final StopSignal stop;
    private Offset since;
    private long quietUntil = System.nanoTime() + LEAST_QUIET.toNanos();

    SourceAtRest(Source source, BinlogWatcher binlog, StopSignal stop) {
        this.source = source;
        this.binlog = binlog;
        this.stop = stop;
        this.since = binlog.endAtStart();
    }

    /** Counts only the writes from now on, and has {@link #awaitQuiet} watch for them for so long. */
    void beginRest(Duration quiet) {
        quietUntil = System.nanoTime() + quiet.toNanos();
        since = binlog.fence();
    }

    /** Watches the binlog for a while, unless nothing can write to the source. */
    void awaitQuiet() {
        boolean sealed = System.nanoTime() - quietUntil > 0 || isSealed();
        while (!sealed && System.nanoTime() - quietUntil < 0) {
            requireNoWriteSoFar();
            stop.sleep(POLL_MILLIS);
        }
    }

    boolean isReplica() {
        return !runningChannels().isEmpty();
    }

    /** The last write since the source should have come to rest, as far as the binlog has been read. */
    BinlogWatcher.@Nullable Write lateWrite() {
        BinlogWatcher.Write write = binlog.lastWrite();
        return write != null && since.isBefore(write.at()) ? write : null;
    }

    /** Whether nothing can write to the source. A replica, group replication and Galera apply writes in spite of super_read_only. */
    private boolean isSealed() {
        return SourceLosses.stopsEveryAccount(source)
                && !isReplica()
                && source.query(jdbc -> Sql.list(
                                jdbc,
                                "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('wsrep_on', 'group_replication_group_name') AND Value NOT IN ('', 'OFF')",
                                row -> true))
                        .isEmpty();
    }

    /** No captured row has changed since the source should have come to rest, as far as the binlog has been read. */
    void requireNoWriteSoFar() {
        BinlogWatcher.Write write = lateWrite();
        if (write != null) {
            throw refusal(
                    "the source is still being written: " + write.table() + " changed at " + write.at()
                            + ". Stop the writers, and ask again. read_only does not stop replication or an account with SUPER");
        }
    }

    /** No captured row has changed up to this moment, and no change is on its way. */
    void requireNothingToCome() {
        requireReplicaCaughtUp();
        binlog.fence();
        requireNoWriteSoFar();
        // The application may already count on such a transaction, whose rows would never reach the target.
        String xid = binlog.preparedWrite();
        if (xid != null) {
            throw refusal("the source is still being written: the XA transaction " + xid
                    + " is prepared. End it with XA COMMIT or XA ROLLBACK, and ask again");
        }
    }

    /** Refuses a replica that is behind or stopped, which would otherwise look just like a source at rest. */
    void requireReplicaCaughtUp() {
        List<ReplicaStatus.Channel> first = runningChannels();
        List<ReplicaStatus.Channel> now = first;
        long deadline = System.nanoTime() + REPLICA_PATIENCE.toNanos();
        for (int place = 0; place < first.size(); place++) {
            ReplicaStatus.Place received = first.get(place).received();
            while (now.size() != first.size() || now.get(place).applied().compareTo(received) < 0) {
                if (System.nanoTime() - deadline > 0) {
                    throw refusal("the source is a replica that is behind: it has received the changes of "
                            + first.get(place).primary() + " up to " + received + ", and applied them up to "
                            + first.get(place).applied()
                            + ". Make the primary read-only, let the replica catch up, and ask again");
                }
                stop.sleep(POLL_MILLIS);
                now = runningChannels();
            }
        }
    }

    /** What only the user can know: a replica does not show whether its primary is read-only. */
    List<HandoverPlan.Difference> differences() {
        return runningChannels().stream()
                .map(
                        channel -> new HandoverPlan.Difference(
                                "primary",
                                channel.primary(),
                                "The source is its replica, and cannot show whether it is read-only. What is written there from now on never reaches the target"))
                .toList();
    }

    private List<ReplicaStatus.Channel> runningChannels() {
        ReplicaStatus status =
                source.query(jdbc -> ReplicaStatus.read(jdbc, source.server().dialect()));
        if (status.hidden()) {
            throw Refusal.of(
                    Reason.MISSING_GRANT,
                    "the source is a replica, and its account may not see whether that is behind. Run: "
                            + Privileges.grant(source, "SLAVE MONITOR", "*.*"));
        }
        for (ReplicaStatus.Channel channel : status.channels()) {
            if (!channel.receiving() || !channel.applying()) {
                throw refusal("the source is a replica that is not " + (channel.receiving() ? "applying" : "receiving")
                        + " the changes of " + channel.primary()
                        + ", and so may be behind. Start its replication threads, and ask"
                        + " again. If it has been promoted, remove its replication settings with RESET REPLICA ALL");
            }
        }
        return status.channels();
    }

    static CutoverRefusedException refusal(String why) {
        return Refusal.of(Reason.SOURCE_WRITTEN, why);
    }
}
