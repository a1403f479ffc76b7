package io.github.camelcdc.mysql.internal.sync;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.Checkpointer;
import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.delivery.BatchLimit;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.delivery.Commits;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.delivery.Receipt;
import io.github.camelcdc.mysql.internal.capture.delivery.Skips;
import io.github.camelcdc.mysql.internal.capture.ledger.CommitSide;
import io.github.camelcdc.mysql.internal.capture.ledger.Mark;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.sync.TargetTransaction.Purpose;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits one session's exchanges to a target, each together with the checkpoint that includes it. So whatever happens,
 * the target's rows and its checkpoint agree.
 *
 * <p>Pages and changes are written concurrently. Only the last step, which stores the checkpoint and commits, is
 * serialized. If that step fails, its outcome is unknown, so the session ends and the next one starts from the target's
 * checkpoint. The session also ends on any temporary failure, and on a failure in a later piece of a large source
 * transaction. Thread-safe.
 */
final class TargetCommits implements Commits {
    private static final Logger LOG = LoggerFactory.getLogger(TargetCommits.class);
    private static final long MAX_UNSAVED_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Function<Purpose, TargetTransaction> transactions;
    private final OversizedBatches oversized;
    private final Checkpointer checkpointer;
    private final Duration interval;
    private final CommitSide ledger;
    private final Wakeup pageChanges;
    private final Delivery.Signals signals;
    private final Skips skips;
    private final CaptureCounters counters;
    private final RebuildPasses passes;
    private final AdjustmentLog adjustments = new AdjustmentLog();

    /** The last mark up to which the target has every change. */
    private final AtomicReference<Mark> written;

    /**
     * The open target transaction that holds the first pieces of a large source transaction. It is null while an
     * exchange is writing to it.
     */
    private final AtomicReference<@Nullable TargetTransaction> unfinished = new AtomicReference<>();

    private volatile boolean ended;

    TargetCommits(
            Function<Purpose, TargetTransaction> transactions,
            OversizedBatches oversized,
            Destination.Progress session,
            Function<RebuildPasses.Writer, RebuildPasses> passes) {
        this.passes = passes.apply(this::writeDifferences);
        this.oversized = oversized;
        this.transactions = transactions;
        this.checkpointer = session.checkpointer();
        this.interval = session.interval();
        this.ledger = session.ledger();
        this.pageChanges = session.pageChanges();
        this.signals = session.signals();
        this.skips = session.skips();
        this.counters = session.counters();
        this.written = new AtomicReference<>(ledger.mark());
    }

    @Override
    public BatchLimit batchLimit() {
        return oversized.limit();
    }

    @Override
    public Receipt ofTransaction(Position end) {
        Mark mark = ledger.markAfter(end);
        return new Receipt(events -> writeChanges(events, mark), dryRun(Purpose.CHANGES));
    }

    /**
     * Waits for all released pages first, because this piece's row locks stay until the source transaction ends. If a
     * page waited for those locks while the stream waited for that page, no server could detect the deadlock.
     */
    @Override
    public Receipt ofTransactionPiece() {
        for (Page page : ledger.releasedPages()) {
            page.markUrgentUnlessRebuild();
            pageChanges.await(1, () -> page.admitsChanges() || ledger.isOver(page));
        }
        return new Receipt(events -> writeChanges(events, null), dryRun(Purpose.CHANGES));
    }

    @Override
    public Receipt ofRows(Page page, TableAccess table, @Nullable Object[] lastRow, long rows) {
        List<String> lastKey = table.isPaged() && !page.chunk().copy().isInOneStatement()
                ? table.keys().partsOf(lastRow)
                : null;
        Purpose purpose = page.chunk().copy().overwritesRows() ? Purpose.REFRESHED_ROWS : Purpose.NEW_ROWS;
        return new Receipt(
                events -> write(purpose, events, () -> ledger.written(page, lastKey, rows)), dryRun(purpose));
    }

    @Override
    public boolean joinsTables() {
        return true;
    }

    @Override
    public Receipt ofPages(List<Delivery.WholePage> pages) {
        List<Runnable> progress = pages.stream()
                .<Runnable>map(each -> {
                    List<String> lastKey = each.table()
                            .keys()
                            .partsOf(each.rows().get(each.rows().size() - 1));
                    return () ->
                            ledger.written(each.page(), lastKey, each.rows().size());
                })
                .toList();
        return new Receipt(
                events -> write(Purpose.NEW_ROWS, events, () -> progress.forEach(Runnable::run)),
                dryRun(Purpose.NEW_ROWS));
    }

    @Override
    public void beforeRebuiltRows(Page page) {
        passes.beforeRows(page);
    }

    @Override
    public void sweep(TableCopy pass) {
        passes.sweep(pass);
    }

    @Override
    public Receipt ofMarker() {
        return new Receipt(events -> write(Purpose.CHANGES, events, () -> {}), dryRun(Purpose.CHANGES));
    }

    @Override
    public void settle(Runnable drain) {
        Mark mark = ledger.mark();
        drain.run();
        advanceTo(mark);
    }

    @Override
    public void store(Delivery delivery) {
        delivery.settle();
        store();
    }

    /** Stores the position that was last settled or written, with the copies as they are now. */
    private void store() {
        write(Purpose.CHECKPOINT, List.of(), () -> {});
    }

    /** Stores the position at each interval, because transactions on uncaptured tables move it without any exchange. */
    @Override
    public void storePeriodically(Delivery delivery) {
        Mark atStore = null;
        long storedAt = System.nanoTime();
        while (true) {
            signals.session().sleep(interval.toMillis());
            delivery.settle();
            Mark mark = requireNonNull(written.get());
            Checkpoint last = requireNonNull(checkpointer.stored());
            Checkpoint now = ledger.checkpoint(mark);
            boolean onlyOwnCommit = atStore != null
                    && mayBeOwnCommit(atStore, mark)
                    && System.nanoTime() - storedAt < MAX_UNSAVED_NANOS;
            if (checkpointer.isStored(onlyOwnCommit ? now.at(last.position(), null) : now)) {
                endSessionOnFault(checkpointer::verifyOwnership);
            } else {
                store();
                atStore = mark;
                storedAt = System.nanoTime();
            }
        }
    }

    /**
     * Whether the only transaction since the last save may be that save itself. If the target is on the source's
     * server, each save appears in the binlog, and must not cause another one. A statement never counts as such a save,
     * even if it leaves equal definitions, as a swap of two identical tables does.
     */
    @SuppressWarnings("ReferenceEquality") // Each statement makes a new instance.
    private static boolean mayBeOwnCommit(Mark atStore, Mark now) {
        return now.commits() == atStore.commits() + 1 && now.definitions() == atStore.definitions();
    }

    @Override
    public @Nullable Checkpoint close(@Nullable Checkpoint reached, boolean drained) {
        adjustments.logTheRest();
        passes.close();
        rollBackUnfinished();
        try {
            if (drained && !ended) {
                advanceTo(ledger.mark());
                store();
            }
        } catch (CaptureException | StopSignal.Stopped e) {
            LOG.debug("The target keeps the checkpoint that came with its last rows", e);
        }
        ended = true;
        return null;
    }

    /**
     * Writes changes, and commits them unless {@code end} is null, which means that more of the source's transaction
     * will follow.
     */
    private void writeChanges(List<ChangeEvent> events, @Nullable Mark end) {
        TargetTransaction earlier = unfinished.getAndSet(null);
        try {
            TargetTransaction transaction = writeIn(earlier, Purpose.CHANGES, events);
            if (end == null) {
                unfinished.set(transaction);
            } else {
                commit(transaction, events, () -> advanceTo(end));
            }
        } catch (RuntimeException | Error e) {
            if (earlier != null && !ended) {
                endSession(
                        e instanceof CaptureException
                                ? new UnavailableException(e.getMessage() + ". The transaction starts again", e)
                                : e);
            }
            throw e;
        }
    }

    private void write(Purpose purpose, List<ChangeEvent> events, Runnable progress) {
        TargetTransaction transaction = writeIn(null, purpose, events);
        if (purpose == Purpose.REFRESHED_ROWS && transaction.isUnchanged()) {
            transaction.close();
        } else {
            commit(transaction, events, progress);
        }
    }

    /** As {@link RebuildPasses.Writer#write}. */
    private void writeDifferences(Purpose purpose, TableCopy pass, Supplier<List<ChangeEvent>> differences) {
        try (TargetTransaction transaction = transactions.apply(purpose)) {
            List<ChangeEvent> events = pass.isCancelled() ? List.of() : differences.get();
            writeIn(transaction, purpose, events);
            if (!events.isEmpty() && !pass.isCancelled()) {
                commit(transaction, events, () -> {});
            }
        }
    }

    /** Writes in the given transaction, or in a new one if that is null. On a failure the transaction is closed. */
    private TargetTransaction writeIn(@Nullable TargetTransaction open, Purpose purpose, List<ChangeEvent> events) {
        TargetTransaction transaction = open;
        try {
            requireNotEnded();
            transaction = open != null ? open : transactions.apply(purpose);
            TargetTransaction writing = transaction;
            oversized.guard(events, () -> writing.write(events, skips.needingRepair()));
            transaction.keep();
            return transaction;
        } catch (RuntimeException | Error e) {
            if (transaction != null) {
                transaction.close();
            }
            if (e instanceof UnavailableException) {
                endSession(e);
            }
            throw e;
        }
    }

    private void commit(TargetTransaction transaction, List<ChangeEvent> events, Runnable progress) {
        try (transaction) {
            endSessionOnFault(() ->
                    checkpointer.saveIn(save -> oversized.guard(events, () -> transaction.commitWith(save)), () -> {
                        requireNotEnded();
                        progress.run();
                        return ledger.checkpoint(requireNonNull(written.get()));
                    }));
            oversized.limit().noteSuccess();
            counters.countAdjusted(transaction.adjustedValues());
            adjustments.note(transaction.adjustedTotals());
        }
    }

    private Predicate<List<ChangeEvent>> dryRun(Purpose purpose) {
        return events -> {
            try (TargetTransaction transaction = transactions.apply(purpose)) {
                transaction.write(events, skips.needingRepair());
                return true;
            } catch (UnavailableException e) {
                throw e;
            } catch (CaptureException e) {
                return false;
            }
        };
    }

    private void advanceTo(Mark mark) {
        written.accumulateAndGet(mark, Mark::orLater);
    }

    private void requireNotEnded() {
        if (ended) {
            throw new UnavailableException(
                    "The capture is stopping or connecting again; what the target lacks will come again", null);
        }
    }

    private void endSessionOnFault(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            endSession(e);
            throw e;
        }
    }

    private void endSession(Throwable cause) {
        if (!ended) {
            ended = true;
            checkpointer.doubt();
            signals.session().fail(cause);
            signals.retries().request();
        }
    }

    private void rollBackUnfinished() {
        TargetTransaction transaction = unfinished.getAndSet(null);
        if (transaction != null) {
            transaction.close();
        }
    }
}
