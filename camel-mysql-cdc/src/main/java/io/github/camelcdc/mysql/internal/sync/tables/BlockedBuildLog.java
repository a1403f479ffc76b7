package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs for which sessions an {@link IndexBuild} is waiting, on a target that lets it wait without a limit. Thread-safe.
 */
final class BlockedBuildLog {
    private static final Logger LOG = LoggerFactory.getLogger(BlockedBuildLog.class);
    private static final long POLL_SECONDS = 2;

    private final IndexBuild.Context context;
    private final TableId table;
    /** For each of the build's connections, the query for the sessions that block it. */
    private final Map<TargetConnection, SqlBuilder> queries = new ConcurrentHashMap<>();

    private final CountDownLatch ended = new CountDownLatch(1);

    BlockedBuildLog(IndexBuild.Context context, TableId table) {
        this.context = context;
        this.table = table;
    }

    /** Watches one of the build's connections for as long as some work runs on it. */
    void watching(TargetConnection building, Runnable work) {
        building.run("prepare to index " + table, context.ddl().indexBuilds()::blockersQuery)
                .ifPresent(query -> queries.put(building, query));
        try {
            work.run();
        } finally {
            queries.remove(building);
        }
    }

    /** Polls until {@link #end}. A session is logged once, when two polls in a row have found it, so that short waits stay quiet. */
    void poll() {
        Set<String> logged = new HashSet<>();
        Set<String> before = Set.of();
        try {
            while (!ended.await(POLL_SECONDS, TimeUnit.SECONDS)) {
                Set<String> now = blockers();
                List<String> lasting = now.stream().filter(before::contains).toList();
                if (logged.addAll(lasting)) {
                    LOG.warn(
                            "Capture {}: the index build on the target's table {} waits for {}. Commit or end that transaction, for example with pg_terminate_backend",
                            context.capture(),
                            table,
                            Names.some(lasting));
                }
                before = now;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void end() {
        ended.countDown();
    }

    private Set<String> blockers() {
        Set<String> found = new TreeSet<>();
        if (!queries.isEmpty()) {
            try (TargetConnection connection = context.database().connect()) {
                queries.values()
                        .forEach(query -> found.addAll(connection.list(
                                "list the sessions that block " + table, query, row -> row.getString(1))));
            } catch (RuntimeException e) {
                // The build itself reports a target that has failed.
                LOG.debug("Cannot list the sessions that block the index build on {}", table, e);
            }
        }
        return found;
    }
}
