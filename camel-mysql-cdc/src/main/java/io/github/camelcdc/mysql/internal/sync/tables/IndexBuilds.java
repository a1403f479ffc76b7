package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.copy.CopyUpkeep;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds the {@linkplain DeferredIndexes deferred indexes} of one session's tables beside the stream, a few at a time.
 * The stream's thread asks after each table whose rows are all copied, until that table is ready. The copy stays in the
 * checkpoint meanwhile, so the next session asks again after a kill.
 *
 * <p>If the rows do not suit an index, as when a step of the route has made two unique values equal, the table is copied
 * again with its indexes in place. The target then refuses the row itself, and that exchange fails like any other.
 */
public final class IndexBuilds {
    private static final Logger LOG = LoggerFactory.getLogger(IndexBuilds.class);

    /** The most connections that build at once. It is one while rows are being copied, and in the application's own pool. */
    private static final int MOST_CONNECTIONS = 3;

    private static final long FIRST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_RETRY_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** How long a stop waits for the server to confirm that the builds have ended. */
    private static final long STOP_PATIENCE_MILLIS = 1000;

    /** A table that waits for its indexes. */
    private static final class Job {
        IndexBuild.Mode mode;
        List<IndexSpec> wanted;

        /** Whether the unique indexes are left until a pass of a rebuild has corrected the table's stale rows. */
        boolean withoutUnique;

        int built;
        long notBefore = System.nanoTime();
        long retryNanos = FIRST_RETRY_NANOS;

        Job(IndexBuild.Mode mode, List<IndexSpec> wanted) {
            this.mode = mode;
            this.wanted = wanted;
        }
    }

    private final SchemaChanges schema;
    private final IndexBuild.Context context;
    private final Destination.Tables session;
    private final Map<TableId, Job> jobs = new HashMap<>();
    private final Map<TableId, IndexBuild> attempts = new ConcurrentHashMap<>();

    public IndexBuilds(SchemaChanges schema, Destination.Tables session) {
        this.schema = schema;
        this.context = schema.indexContext(session.pausePoints());
        this.session = session;
        session.stop().onRequest(this::cancelAll);
    }

    /** Moves a table's builds on. Returns null once its copy may end, and otherwise how far they are. */
    public CopyUpkeep.@Nullable Indexing advance(TableId table) {
        TableRecord record = schema.recordOf(table);
        if (record == null || !record.current().indexesDeferred()) {
            return null;
        }
        Job job = jobs.computeIfAbsent(table, unused -> newJob(record));
        IndexBuild attempt = attempts.get(table);
        if (attempt != null) {
            job.built = Math.max(job.built, attempt.built());
        }
        if (attempt != null && attempt.outcome().isDone()) {
            attempts.remove(table);
            if (ended(table, job, attempt)) {
                jobs.remove(table);
                return null;
            }
        } else if (attempt == null && System.nanoTime() - job.notBefore >= 0) {
            start(table, job);
        }
        return new CopyUpkeep.Indexing(job.built, job.wanted.size());
    }

    /** Ends the builds of tables that are about to be altered, emptied, renamed or dropped. They start again afterwards. */
    public void cancel(Collection<TableId> tables) {
        List<IndexBuild> cancelled = tables.stream()
                .flatMap(table -> Stream.ofNullable(attempts.get(table)))
                .toList();
        cancelled.forEach(IndexBuild::cancel);
        while (!cancelled.stream().allMatch(attempt -> attempt.outcome().isDone())) {
            session.stop().sleep(5);
        }
        tables.forEach(attempts::remove);
        tables.forEach(jobs::remove);
    }

    /** Ends the builds of tables whose copies have been cancelled or are to start again. */
    public void cancelAbandoned() {
        if (!attempts.isEmpty()) {
            cancel(attempts.keySet().stream()
                    .filter(table ->
                            !session.copies().hasCopy(table) || session.copies().awaitsCopy(table))
                    .toList());
        }
    }

    /** A table that may be shared is built online, since the gate knows nothing of other captures' writers. */
    private Job newJob(TableRecord record) {
        boolean quick = context.ddl().indexBuilds().blockingIsFaster()
                && !record.scope().isFiltered();
        return new Job(
                quick ? IndexBuild.Mode.WHILE_QUIET : IndexBuild.Mode.ONLINE,
                DeferredIndexes.secondaryOf(record.current(), context.ddl()));
    }

    private void start(TableId table, Job job) {
        int used = attempts.values().stream().mapToInt(IndexBuild::connections).sum();
        if (used >= MOST_CONNECTIONS || used >= mostConnections()) {
            return;
        }
        int connections = job.mode == IndexBuild.Mode.WHILE_QUIET
                ? Math.max(1, Math.min(mostConnections() - used, job.wanted.size()))
                : 1;
        // This leaves no write under way, and a kill during the build then costs no row.
        session.stream().storeCheckpoint();
        StoredTable stored = requireNonNull(schema.recordOf(table)).current();
        if (!job.wanted.isEmpty()) {
            LOG.info(
                    "Capture {}: building the indexes of the target's table {}{}",
                    context.capture(),
                    stored.name(),
                    job.mode == IndexBuild.Mode.ONLINE ? " beside its changes" : "");
        }
        IndexBuild attempt = new IndexBuild(context, stored, job.wanted, job.mode, connections);
        attempts.put(table, attempt);
        attempt.start();
        if (session.stop().requested()) {
            attempt.cancel();
        }
    }

    private int mostConnections() {
        boolean scarce = context.database().settings().dataSource() != null
                || session.copies().copyProgress().stream()
                        .anyMatch(copy -> copy.chunks() == 0 ? !copy.done() : copy.chunksDone() < copy.chunks());
        return scarce ? 1 : MOST_CONNECTIONS;
    }

    /** Decides what follows an attempt. Returns whether the table's copy may end. */
    private boolean ended(TableId table, Job job, IndexBuild attempt) {
        IndexBuild.Outcome outcome;
        try {
            outcome = attempt.outcome().join();
        } catch (CompletionException e) {
            failed(table, job, e.getCause() instanceof RuntimeException fault ? fault : e);
            return false;
        }
        if (outcome != IndexBuild.Outcome.COMPLETE) {
            job.mode = outcome == IndexBuild.Outcome.CANCELLED ? IndexBuild.Mode.ONLINE : IndexBuild.Mode.BLOCKING;
            return false;
        }
        if (!job.withoutUnique) {
            schema.noteIndexed(table);
        }
        return true;
    }

    private void failed(TableId table, Job job, RuntimeException fault) {
        if (fault instanceof UnavailableException) {
            report(fault.getMessage() + ". The build is tried again");
            job.notBefore = System.nanoTime() + job.retryNanos;
            job.retryNanos = Math.min(LONGEST_RETRY_NANOS, 2 * job.retryNanos);
        } else if (!Refusals.isRefusal(context.ddl().sql, fault)) {
            throw fault;
        } else if (!job.withoutUnique
                && session.copies().owesPass(table)
                && job.wanted.stream().anyMatch(IndexSpec::unique)) {
            job.withoutUnique = true;
            job.wanted = job.wanted.stream().filter(index -> !index.unique()).toList();
            job.built = 0;
        } else if (job.mode == IndexBuild.Mode.ONLINE
                && !context.ddl().indexBuilds().blockingIsFaster()) {
            // An online ALTER also fails if its log of changes overflows, or shows a duplicate that was rolled back.
            LOG.info(
                    "Capture {}: {}. The build is tried again with the table's writes blocked",
                    context.capture(),
                    causeOf(fault));
            job.mode = IndexBuild.Mode.BLOCKING;
        } else {
            report(causeOf(fault) + ". " + table + " is copied again with its indexes in place");
            jobs.remove(table);
            schema.keepIndexes(table);
            session.stream().copyAgain(List.of(table), session.copies().position());
        }
    }

    /** A refusal's message without its fix, which the capture has no need of. */
    private String causeOf(RuntimeException refusal) {
        String fix = context.ddl().sql.classify((SQLException) requireNonNull(refusal.getCause())).fix;
        return String.valueOf(refusal.getMessage()).replace(". " + fix, "");
    }

    private void report(String message) {
        LOG.warn("Capture {}: {}", context.capture(), message);
        session.counters().noteError(message);
    }

    /** A build that outlives this is ended by the next session, with the other connections of this one. */
    private void cancelAll() {
        attempts.values().forEach(IndexBuild::cancel);
        CompletableFuture.allOf(
                        attempts.values().stream().map(IndexBuild::outcome).toArray(CompletableFuture<?>[]::new))
                .handle((unused, fault) -> true)
                .completeOnTimeout(false, STOP_PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }
}
