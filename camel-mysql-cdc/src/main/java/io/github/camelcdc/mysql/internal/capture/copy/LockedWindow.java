package io.github.camelcdc.mysql.internal.capture.copy;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.ReadLock;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connections that all see the tables as they were at one offset, for {@code snapshotLocking=tables}. */
public final class LockedWindow {
    private static final Logger LOG = LoggerFactory.getLogger(LockedWindow.class);

    private static final int TABLES_PER_PROBE = 100;

    private final Offset offset;

    /** One connection for each worker, each in a consistent snapshot. */
    final List<WorkerConnection> snapshots;

    /** The tables that are read in those snapshots. */
    final List<TableId> inSnapshots;

    /**
     * The lock on the non-transactional tables. They stay locked until they have been read on the lock's connection.
     */
    final @Nullable ReadLock heldLock;

    private LockedWindow(
            Offset offset, List<WorkerConnection> snapshots, List<TableId> inSnapshots, @Nullable ReadLock heldLock) {
        this.offset = offset;
        this.snapshots = snapshots;
        this.inSnapshots = inSnapshots;
        this.heldLock = heldLock;
    }

    public Offset offset() {
        return offset;
    }

    /**
     * Takes the lock and opens the snapshots. On a failure the connections stay open until the {@link Source} is
     * closed.
     */
    public static LockedWindow open(String name, CopySettings settings, Source source, List<TableDefinition> tables) {
        Map<Boolean, List<TableId>> byReadView = tables.stream()
                .collect(Collectors.partitioningBy(
                        TableDefinition::transactional, Collectors.mapping(TableDefinition::id, Collectors.toList())));
        try {
            List<Connection> connections = new ArrayList<>();
            for (int i = 0; i < settings.workers(); i++) {
                connections.add(source.connect());
            }
            long start = System.nanoTime();
            ReadLock held = lock(
                    source,
                    requireNonNull(byReadView.get(false)),
                    settings.locking().timeout());
            Duration left = settings.locking().timeout().minusNanos(held == null ? 0 : System.nanoTime() - start);
            Offset offset;
            long lockedAt;
            try (ReadLock unused = lock(source, requireNonNull(byReadView.get(true)), left)) {
                lockedAt = System.nanoTime();
                for (Connection connection : connections) {
                    Sql.execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
                }
                offset = Binlog.end(connections.get(0), source.server().dialect());
            }
            LOG.info(
                    "Capture {}: the read lock on {} tables was held for {} ms, after a wait of {} ms, at {}{}",
                    name,
                    tables.size(),
                    TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lockedAt),
                    TimeUnit.NANOSECONDS.toMillis(lockedAt - start),
                    offset,
                    held == null ? "" : "; these stay locked until they are read: " + byReadView.get(false));
            List<WorkerConnection> snapshots = new ArrayList<>();
            for (Connection connection : connections) {
                snapshots.add(WorkerConnection.inSnapshot(source, connection));
            }
            return new LockedWindow(offset, snapshots, requireNonNull(byReadView.get(true)), held);
        } catch (SQLException e) {
            throw source.explain(e);
        }
    }

    /**
     * Whether DDL is waiting for the snapshots' metadata locks, on a server that cannot release those between pages.
     * The table's writers queue behind such DDL, and so does this method's probe query, which is how it is detected.
     */
    public boolean holdsUpDdl(Source source) {
        return source.server().dialect().keepsLocksPastSavepoint()
                && source.query(connection -> {
                    for (List<TableId> batch : Batches.of(inSnapshots, TABLES_PER_PROBE)) {
                        String probe = batch.stream()
                                .map(table -> "SELECT 1 FROM " + table.quoted() + " WHERE FALSE")
                                .collect(Collectors.joining(" UNION ALL "));
                        try {
                            Sql.execute(connection, "SET STATEMENT lock_wait_timeout = 0 FOR " + probe);
                        } catch (SQLException e) {
                            // Any other failure, such as a dropped table, is as good a reason to end the window.
                            return true;
                        }
                    }
                    return false;
                });
    }

    private static @Nullable ReadLock lock(Source source, List<TableId> tables, Duration timeout) {
        return tables.isEmpty()
                ? null
                : ReadLock.acquire(source, tables, timeout.toMillis() < 1 ? Duration.ofMillis(1) : timeout);
    }
}
