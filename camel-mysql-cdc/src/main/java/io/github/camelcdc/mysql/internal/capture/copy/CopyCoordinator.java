package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.delivery.Skips;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyAction;
import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.read.FilterSettings;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts copies and announces their ends, as the ledger asks. It runs on the stream's thread, between transactions. */
public final class CopyCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(CopyCoordinator.class);

    /** How often to check whether the destination has finished building a table's indexes. */
    private static final long INDEX_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final String name;
    private final boolean includeMarkers;
    private final FilterSettings filters;
    private final StreamSide ledger;
    private final TableAccessCache tables;
    private final WorkerPool workers;
    private final Delivery delivery;
    private final Skips skips;
    private final CopyReport report;
    private final Runnable storeCheckpoint;
    private final CopyUpkeep destination;
    private long indexesPolledAt = System.nanoTime();

    public CopyCoordinator(
            String name,
            boolean includeMarkers,
            FilterSettings filters,
            StreamSide ledger,
            TableAccessCache tables,
            WorkerPool workers,
            Delivery delivery,
            Skips skips,
            CopyReport report,
            Runnable storeCheckpoint,
            CopyUpkeep destination) {
        this.name = name;
        this.includeMarkers = includeMarkers;
        this.filters = filters;
        this.ledger = ledger;
        this.tables = tables;
        this.workers = workers;
        this.delivery = delivery;
        this.skips = skips;
        this.report = report;
        this.storeCheckpoint = storeCheckpoint;
        this.destination = destination;
    }

    /**
     * Starts every copy and announces every end that is due. The end of all copies is not announced while a definition
     * is being looked up.
     */
    public void startAndAnnounce(boolean definitionsPending) {
        if (ledger.snapshotOpen() && System.nanoTime() - indexesPolledAt >= INDEX_POLL_NANOS) {
            indexesPolledAt = System.nanoTime();
            ledger.resumePostponedEnds();
        }
        while (ledger.snapshotOpen()) {
            CopyAction action = startAll(definitionsPending);
            List<CopyStatus> copied = new ArrayList<>();
            while (action instanceof CopyAction.AnnounceTable table) {
                copied.add(table.progress());
                action = startAll(definitionsPending);
            }
            announceTables(copied);
            if (action instanceof CopyAction.EndRefresh refresh) {
                endRefresh(refresh);
            } else if (action instanceof CopyAction.AnnounceEnd end) {
                workers.finish(end);
                if (end.afterCopies()) {
                    mark(Operation.SNAPSHOT_COMPLETED, null);
                }
                ledger.closeSnapshot();
            } else if (copied.isEmpty()) {
                return;
            }
        }
    }

    /** Whether every copy that is left has its rows, and waits for its indexes. */
    public boolean awaitsOnlyIndexes() {
        return ledger.copyProgress().stream().allMatch(copy -> report.isIndexing(copy.table()));
    }

    /** Waits until the route has finished all changes, and stores a checkpoint. Call it between two transactions. */
    public void storeProgress() {
        delivery.drain();
        storeCheckpoint.run();
    }

    /**
     * Starts the copies that are due, and returns the ledger's next action. A copy may turn into a rebuild as it starts. The workers get
     * them all at once, because a locked window's connections are handed out only once.
     */
    private @Nullable CopyAction startAll(boolean definitionsPending) {
        List<CopyAction.Work> work = new ArrayList<>();
        CopyAction action = ledger.nextCopyAction(definitionsPending);
        while (action instanceof CopyAction.Start start) {
            work.addAll(start(start));
            action = ledger.nextCopyAction(definitionsPending);
        }
        if (!work.isEmpty()) {
            Set<TableId> rereads = work.stream()
                    .map(CopyAction.Work::copy)
                    .filter(TableCopy::isReread)
                    .map(TableCopy::table)
                    .collect(Collectors.toSet());
            workers.add(work, this::prepare).forEach((table, size) -> {
                if (!rereads.contains(table)) {
                    report.started(table, size.rows());
                }
            });
        }
        return action;
    }

    private List<CopyAction.Work> start(CopyAction.Start start) {
        delivery.drain();
        // Store the checkpoint first: after a crash, a table must not count as copied when the sink has had its
        // TRUNCATE.
        storeCheckpoint.run();
        // A TRUNCATE carries the old row filter, because it removes the rows that the route got under that filter.
        FilterSettings stored = filters.stored(ledger.rowFilters());
        for (TableCopy copy : start.truncations()) {
            if (destination.truncatesBeforeCopy()) {
                delivery.deliverAlone(
                        Operation.TRUNCATE, copy.table(), details(copy.table(), stored.conditionOf(copy.table())));
            }
            ledger.truncated(copy);
        }
        if (!stored.text().equals(filters.text())) {
            ledger.refiltered(filters.text());
            storeCheckpoint.run();
        }
        List<CopyAction.Work> work = new ArrayList<>();
        for (CopyAction.Work each : start.work()) {
            String obstacle = obstacleTo(each);
            if (obstacle == null) {
                work.add(each);
            } else {
                LOG.warn(
                        "Capture {}: the refresh of {} is given up, because the table has changed. {}",
                        name,
                        each.copy().table(),
                        obstacle);
                ledger.announced(each.copy().table());
            }
        }
        begin(work.stream().filter(each -> each.chunks().isEmpty()).toList());
        work.removeIf(each -> each.copy().isCancelled());
        return work;
    }

    private void prepare(CopyAction.Work work, TableSize size) {
        if (work.chunks().isEmpty() && (!work.copy().isRefresh() || work.copy().isRebuild())) {
            destination.beforeFirstPage(work.copy().table(), size.rows());
        }
    }

    private void begin(List<CopyAction.Work> all) {
        List<TableDefinition> tables = new ArrayList<>();
        for (CopyAction.Work work : all) {
            TableCopy copy = work.copy();
            if (copy.isRebuild() && destination.truncatesBeforeCopy()) {
                Rebuild cause = Objects.requireNonNull(ledger.rebuilds().get(copy.table()));
                ledger.apply(List.of(new TableAction.RecopyWhenDue(copy.table(), cause)), ledger.position());
            } else if (!copy.isRefresh() || copy.isRebuild()) {
                skips.copyBegins(copy.table());
            }
            if (!copy.isRefresh()) {
                tables.add(work.definition());
            }
        }
        destination.beginCopies(tables);
    }

    /**
     * Why a refresh is no longer possible, or null. The refresh was checked when it was requested, but DDL may have
     * changed the table since.
     */
    private @Nullable String obstacleTo(CopyAction.Work work) {
        String condition = work.copy().refreshCondition();
        try {
            if (condition != null && !work.copy().isRebuild()) {
                tables.of(work.definition()).requireRefreshable(condition);
            }
            return null;
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            return e.getMessage();
        }
    }

    private void endRefresh(CopyAction.EndRefresh end) {
        CopyStatus refresh = end.progress();
        if (end.completesCopy()) {
            mark(Operation.TABLE_COPIED, refresh.table());
        }
        if (!refresh.reread()) {
            LOG.info("Capture {}: refreshed {} rows of {}", name, refresh.rows(), refresh.table());
            report.finished(refresh);
        }
        ledger.announced(refresh.table());
        if (refresh.reread()) {
            destination.afterCopy();
        }
    }

    private void announceTables(List<CopyStatus> copies) {
        destination.beforeEnds(copies.stream().map(CopyStatus::table).toList());
        boolean ended = false;
        for (CopyStatus copy : copies) {
            ended |= announceTable(copy);
        }
        if (ended) {
            destination.afterCopy();
        }
    }

    /** Returns whether the table's copy has ended. */
    private boolean announceTable(CopyStatus copy) {
        TableId table = copy.table();
        CopyUpkeep.Indexing indexing = destination.buildIndexes(table);
        report.indexing(table, indexing);
        if (indexing != null) {
            ledger.postponeEnd(table);
            return false;
        }
        if (ledger.isBehind(table)) {
            // Writing a change to a table that is behind may call for another pass.
            delivery.drain();
        }
        if (!end(table)) {
            report.finished(copy);
            return false;
        }
        if (!ledger.isRebuilding(table) || !ledger.owesPass(table)) {
            LOG.info(
                    "Capture {}: {} {}: {} rows in {} chunks",
                    name,
                    ledger.isRebuilding(table) ? "rebuilt" : "copied",
                    table,
                    copy.rows(),
                    copy.chunks());
            if (!ledger.defersMarker(table)) {
                mark(Operation.TABLE_COPIED, table);
            }
            report.finished(new CopyStatus(table, copy.rows(), copy.chunksDone(), copy.chunks(), true, false));
        }
        if (!ledger.owesPass(table)) {
            skips.copyEnded(table);
        }
        ledger.announced(table);
        return true;
    }

    /**
     * Ends a table's copy in the destination, and returns false if another copy has been scheduled. If the target
     * refuses a rebuild that includes skipped rows, the table is copied again without them, and the capture does not
     * stop.
     */
    private boolean end(TableId table) {
        try {
            destination.endCopy(table);
            return true;
        } catch (CaptureException e) {
            if (e instanceof UnavailableException || !skips.noteRebuildRefused(table)) {
                throw e;
            }
            LOG.warn("Capture {}: {}. The table is copied once more, without its skipped rows", name, e.getMessage());
            ledger.apply(List.of(new TableAction.Recopy(table)), ledger.position());
            return false;
        }
    }

    private void mark(Operation marker, @Nullable TableId table) {
        if (includeMarkers) {
            delivery.deliverAlone(marker, table, table == null ? Event.Details.NONE : details(table, null));
        }
    }

    private Event.Details details(TableId table, @Nullable String rowFilter) {
        TableDefinition definition = ledger.definitions().of(table);
        if (definition == null) {
            return new Event.Details(null, null, rowFilter, null);
        }
        return new Event.Details(
                PublicDefinitions.of(definition),
                null,
                rowFilter,
                () -> tables.of(definition).view());
    }
}
