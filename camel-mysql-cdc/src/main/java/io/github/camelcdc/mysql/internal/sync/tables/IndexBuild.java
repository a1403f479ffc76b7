package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.IndexDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to give a table its missing indexes and fresh statistics, on threads and connections of its own. The
 * target's own definition shows which indexes are missing, so an attempt can follow any other, however that ended.
 * Thread-safe.
 */
final class IndexBuild {
    private static final Logger LOG = LoggerFactory.getLogger(IndexBuild.class);
    private static final long CANCEL_AGAIN_MILLIS = 20;

    /** How long a cancelled statement may take to end, before its connection is broken. */
    private static final long CANCEL_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** What all attempts of a session share. */
    record Context(String capture, TargetDatabase database, DdlDialect ddl, PausePoints pausePoints) {}

    /** What an attempt does about the table's writers. */
    enum Mode {
        /** Writers go on during the build. */
        ONLINE,
        /** The build locks the table, and is cancelled as soon as a writer needs it. */
        WHILE_QUIET,
        /** Writers wait until the build ends. */
        BLOCKING
    }

    /** How an attempt ends, unless it fails. */
    enum Outcome {
        COMPLETE,
        /** Only a blocking attempt can build the indexes that are left. */
        INCOMPLETE,
        CANCELLED
    }

    private final Context context;
    private final IndexDialect dialect;
    private final TableId table;
    private final TableLayout layout;
    private final List<IndexSpec> wanted;
    private final Mode mode;
    private final int connections;
    private final BlockedBuildLog blocked;
    private final Set<String> built = ConcurrentHashMap.newKeySet();
    private final Map<Statement, TargetConnection> running = new HashMap<>();
    private final AtomicBoolean cancelled = new AtomicBoolean();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final CompletableFuture<Void> writable = new CompletableFuture<>();
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private final Runnable onWriter = this::onWriter;

    IndexBuild(Context context, StoredTable table, List<IndexSpec> wanted, Mode mode, int connections) {
        this.context = context;
        this.dialect = context.ddl().indexBuilds();
        this.table = table.name();
        this.layout = table.layout(context.ddl());
        this.wanted = wanted;
        this.mode = mode;
        this.connections = connections;
        this.blocked = new BlockedBuildLog(context, table.name());
    }

    /** Starts the attempt. No transaction may be about to write to the table, or it could miss the gate. */
    void start() {
        if (mode != Mode.ONLINE) {
            context.database().gate().close(table, onWriter);
        }
        inThread(blocked::poll);
        inThread(() -> {
            AtomicBoolean complete = new AtomicBoolean();
            work(session -> complete.set(buildAll(session)));
            blocked.end();
            admitWriters();
            Throwable fault = failure.get();
            if (fault != null) {
                outcome.completeExceptionally(fault);
            } else {
                outcome.complete(
                        complete.get() ? Outcome.COMPLETE : cancelled.get() ? Outcome.CANCELLED : Outcome.INCOMPLETE);
            }
        });
    }

    /** The name of the lock that an attempt holds on the target while it builds. */
    static String lockOf(TableId table) {
        return "mysql-cdc-indexes:" + Digests.sha256(table.quoted(), 16);
    }

    CompletableFuture<Outcome> outcome() {
        return outcome;
    }

    int connections() {
        return connections;
    }

    /** How many of the wanted indexes the table is known to have. */
    int built() {
        return built.size();
    }

    /**
     * Cancels the attempt's statements on the server, and returns at once. The cancellation is repeated until the attempt has ended,
     * because a statement that is just being sent misses it.
     */
    void cancel() {
        if (cancelled.getAndSet(true)) {
            return;
        }
        admitWriters();
        long began = System.nanoTime();
        inThread(() -> {
            while (!outcome.isDone()) {
                interruptStatements(System.nanoTime() - began > CANCEL_PATIENCE_NANOS);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(CANCEL_AGAIN_MILLIS));
            }
        });
    }

    private synchronized void interruptStatements(boolean abort) {
        running.forEach((statement, connection) -> {
            try {
                if (abort) {
                    connection.abort();
                } else {
                    statement.cancel();
                }
            } catch (SQLException | RuntimeException e) {
                LOG.debug("Cannot cancel the build of an index of {}", table, e);
            }
        });
    }

    private void onWriter() {
        if (mode == Mode.WHILE_QUIET) {
            cancel();
        } else if (!writable.isDone()) {
            LOG.info(
                    "Capture {}: changes wait for an index of {} that the target cannot build beside writes",
                    context.capture(),
                    table);
            writable.join();
        }
    }

    private void admitWriters() {
        context.database().gate().open(table, onWriter);
        writable.complete(null);
    }

    /**
     * Returns whether the table has all its indexes. It first takes a lock, which a killed process still holds for as long as the server
     * goes on with that process's build.
     */
    private boolean buildAll(TargetConnection connection) {
        String lock = lockOf(table);
        while (!connection.run(
                "wait for an earlier build of " + table, jdbc -> context.ddl().lock(jdbc, lock))) {
            requireNotCancelled();
        }
        Set<String> present =
                connection.run("list the indexes of " + table, jdbc -> dialect.usableIndexes(jdbc, table, layout));
        wanted.stream().map(IndexSpec::name).filter(present::contains).forEach(built::add);
        List<IndexSpec> missing =
                wanted.stream().filter(index -> !built.contains(index.name())).toList();
        Queue<IndexDialect.Build> builds =
                new ConcurrentLinkedQueue<>(dialect.builds(table, layout, present, missing, mode != Mode.ONLINE));
        context.pausePoints().reached(PausePoints.Point.INDEXES_MISSING);
        while (!builds.isEmpty() && builds.element().indexes().isEmpty()) {
            execute(connection, builds.remove().statement());
        }
        List<CompletableFuture<Void>> others = IntStream.range(1, Math.min(connections, builds.size()))
                .mapToObj(unused ->
                        CompletableFuture.runAsync(() -> work(other -> drain(other, builds)), IndexBuild::inThread))
                .toList();
        guard(() -> drain(connection, builds));
        others.forEach(CompletableFuture::join);
        admitWriters();
        requireNotCancelled();
        boolean complete = built.size() == wanted.size();
        if (complete) {
            execute(connection, dialect.analyze(table));
            context.pausePoints().reached(PausePoints.Point.INDEXES_BUILT);
        }
        connection.run("release a lock", jdbc -> {
            context.ddl().unlock(jdbc, lock);
            return true;
        });
        return complete;
    }

    private void drain(TargetConnection connection, Queue<IndexDialect.Build> builds) {
        for (IndexDialect.Build build = builds.poll(); build != null; build = builds.poll()) {
            long began = System.nanoTime();
            execute(connection, build.statement());
            built.addAll(build.indexes());
            LOG.info(
                    "Capture {}: built {} on the target's table {} in {} s",
                    context.capture(),
                    Names.some(build.indexes()),
                    table,
                    TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began));
        }
    }

    /** Runs work on a tuned connection. After a failure or a cancellation the connection is closed, with its settings and locks. */
    private void work(Consumer<TargetConnection> work) {
        guard(() -> {
            try (TargetConnection connection = context.database().connect()) {
                boolean reusable = false;
                try {
                    SqlBuilder undo = connection.run("prepare to index " + table, jdbc -> {
                        jdbc.setAutoCommit(true);
                        return dialect.tune(jdbc);
                    });
                    blocked.watching(connection, () -> work.accept(connection));
                    connection.run("restore the session's settings", jdbc -> {
                        undo.update(jdbc);
                        jdbc.setAutoCommit(false);
                        return true;
                    });
                    reusable = !cancelled.get();
                } finally {
                    if (!reusable) {
                        connection.retire();
                    }
                }
            }
        });
    }

    /** The first failure cancels the other builds. Failures after a cancellation are its result. */
    private void guard(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            if (!cancelled.get()) {
                failure.compareAndSet(null, e);
                cancel();
            }
        }
    }

    private void execute(TargetConnection connection, String sql) {
        connection.runWithoutTimeLimit("build the indexes of " + table, jdbc -> {
            try (Statement statement = jdbc.createStatement()) {
                statement.setEscapeProcessing(false);
                synchronized (this) {
                    requireNotCancelled();
                    running.put(statement, connection);
                }
                try {
                    return statement.execute(sql);
                } finally {
                    synchronized (this) {
                        running.remove(statement);
                    }
                }
            }
        });
    }

    private void requireNotCancelled() {
        if (cancelled.get()) {
            throw new StopSignal.Stopped();
        }
    }

    private static void inThread(Runnable work) {
        Thread thread = new Thread(work, "mysql-cdc-indexes");
        thread.setDaemon(true);
        thread.start();
    }
}
