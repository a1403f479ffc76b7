package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.binlog.wire.BackgroundReader;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.binlog.wire.UnreadableBinlogException;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Returns the committed transactions that follow a position. One thread polls; any thread may close the stream.
 *
 * <p>A transaction is returned only once it has arrived whole, so a lost connection never exposes half a transaction.
 * After a failure the stream cannot be used again: the caller opens a new one at the last position that it finished.
 */
public final class BinlogStream implements AutoCloseable {
    private static final long RECONNECT_PAUSE_MILLIS = 20;

    /** How a stream presents itself to the server. */
    enum Role {
        /** Connects with the capture's server id. The server sends new events as they are written. */
        REPLICA,
        /**
         * Connects with server id 0, so the server disconnects no other reader. The server hangs up at the end of the
         * binlog.
         */
        LOOK_AHEAD
    }

    private final Role role;
    private final Source source;
    private final Charsets charsets;
    private final Executor readerThreads;
    private final DumpSlot dumps;
    private final DumpSlot searchDumps;
    private final Assembler assembler;
    private final PositionTracker tracker;
    private final PrepareSearch search;
    private final ResetDetector resets;
    private final PreparedWork prepared = new PreparedWork();

    /**
     * Held during a poll, so that {@link #close} on another thread never closes a temporary file that the poll is
     * using.
     */
    private final ReentrantLock polling = new ReentrantLock();

    private volatile @Nullable Consumer<Entry.Rows> preview;
    private volatile boolean closed;
    private volatile @Nullable BackgroundReader reader;
    private Iterator<Event> batch = Collections.emptyIterator();

    /** The events of the transaction that the last poll returned. */
    private @Nullable Spool currentSpool;

    private @Nullable CaptureException failure;

    BinlogStream(
            Source source,
            Charsets charsets,
            Executor readerThreads,
            Position from,
            Predicate<TableId> wanted,
            Role role) {
        this.role = role;
        this.source = source;
        this.charsets = charsets;
        this.readerThreads = readerThreads;
        this.dumps = new DumpSlot(source);
        this.searchDumps = new DumpSlot(source);
        this.assembler = new Assembler(wanted);
        this.tracker = new PositionTracker(from, source.server());
        this.resets = new ResetDetector(source, from);
        this.search = new PrepareSearch(source, searchDumps, wanted);
    }

    /**
     * Returns the next transaction, or null if none is complete within the timeout. The call can take longer than the
     * timeout when it has to search for the rows of an XA transaction that was prepared before the stream started.
     *
     * @throws UnavailableException if the connection is lost or the stream is closed
     * @throws BinlogGoneException if the binlog has been purged or reset
     */
    public @Nullable Transaction poll(long millis) throws InterruptedException {
        polling.lock();
        try {
            if (closed) {
                throw DumpSlot.closedFault();
            }
            if (failure != null) {
                throw failure;
            }
            closeCurrentSpool();
            return next(millis);
        } catch (CaptureException e) {
            failure = e;
            throw e;
        } finally {
            polling.unlock();
            if (closed) {
                close();
            }
        }
    }

    /**
     * Returns the current end of the binlog. Unlike {@link Binlog#end}, this also checks that the binlog has not been
     * reset since the stream started, so a position that has reached the result has really caught up. It costs two
     * short queries, and any thread may call it.
     *
     * @throws BinlogGoneException if the binlog has been reset
     */
    public Offset verifiedEnd() {
        return resets.verifiedEnd();
    }

    /**
     * Whether a {@linkplain Position#prepared() prepared XA transaction} changes captured tables. The answer is also
     * true if its rows are no longer in the binlog. This opens a binlog connection of its own, and any thread may call
     * it.
     */
    public boolean mayHaveWantedRows(String xid, Offset preparedAt) throws InterruptedException {
        try (Spool rows = new PrepareSearch(source, new DumpSlot(source), search.wanted()).read(preparedAt, xid)) {
            return rows.size() > 0;
        } catch (BinlogGoneException e) {
            return true;
        }
    }

    @Override
    public void close() {
        closed = true;
        dumps.close();
        searchDumps.close();
        resets.close();
        closeReader();
        if (polling.tryLock()) {
            try {
                closeCurrentSpool();
                assembler.close();
                prepared.close();
            } finally {
                polling.unlock();
            }
        }
    }

    /**
     * Has the reader's thread show row events as they arrive. They may never be committed, and are read by a table map that
     * may be outdated. So a preview may fail, which is ignored.
     */
    public void previewRows(Consumer<Entry.Rows> consumer) {
        preview = consumer;
    }

    private void showPreview(Event event) {
        Consumer<Entry.Rows> consumer = preview;
        if (consumer == null
                || !event.isWhole()
                || event.type() >= Event.COMPRESSED_WRITE_ROWS_V1
                || RowEvents.kindOf(event.type()) == null) {
            return;
        }
        try {
            TableMap table = assembler.lastMapOf(event);
            if (table != null) {
                consumer.accept(RowEvents.read(event, table, event.startOffset()));
            }
        } catch (RuntimeException ignored) {
            // If the event is really damaged, the polling thread says so.
        }
    }

    boolean isClosed() {
        return closed;
    }

    void start() {
        if (role == Role.REPLICA) {
            resets.start();
        }
        connect();
    }

    /** Starts reading at the stream's position. */
    private BackgroundReader connect() {
        Dump dump = dumps.next();
        try {
            if (role == Role.REPLICA) {
                dump.follow(tracker.position().offset());
            } else {
                dump.scan(tracker.position().offset());
            }
            BackgroundReader started = new BackgroundReader(dump, this::showPreview);
            readerThreads.execute(started);
            reader = started;
            return started;
        } catch (RuntimeException e) {
            dump.close();
            throw e;
        }
    }

    private @Nullable Transaction next(long millis) throws InterruptedException {
        Transaction transaction = assemble();
        if (transaction != null) {
            return transaction;
        }
        long left = TimeUnit.MILLISECONDS.toNanos(millis);
        long deadline = System.nanoTime() + left;
        do {
            batch = nextEvents(left).iterator();
            transaction = assemble();
            left = deadline - System.nanoTime();
        } while (transaction == null && left > 0);
        return transaction;
    }

    private List<Event> nextEvents(long nanos) throws InterruptedException {
        BackgroundReader current = reader;
        if (current != null && current.isExhausted()) {
            if (role == Role.REPLICA) {
                resets.checkHangUp();
                throw Dump.ended();
            }
            // A look-ahead scan can end before the offset that the server reported as the binlog's end, because the
            // server sends a commit only once it is on disk. Pause briefly, then reconnect.
            Thread.sleep(RECONNECT_PAUSE_MILLIS);
            current = null;
        }
        try {
            return (current != null ? current : connect()).take(nanos);
        } catch (UnreadableBinlogException e) {
            if (role == Role.REPLICA) {
                resets.checkReadError(e);
            }
            throw e;
        }
    }

    private @Nullable Transaction assemble() throws InterruptedException {
        while (batch.hasNext()) {
            Event event = batch.next();
            if (role == Role.REPLICA && event.type() == Event.HEARTBEAT && !batch.hasNext()) {
                resets.checkIdle();
            }
            Group group = assembler.accept(event);
            if (group instanceof Group.Work work) {
                Transaction transaction = transaction(work);
                resets.passedTransaction(tracker.position(), event);
                return transaction;
            }
            if (role == Role.REPLICA && group instanceof Group.FileStart) {
                resets.checkFileStart(group.start());
            }
            if (group != null && tracker.advance(group)) {
                resets.passedOther(tracker.position());
                return new EmptyTransaction(group.start(), tracker.position());
            }
        }
        return null;
    }

    private Transaction transaction(Group.Work work) throws InterruptedException {
        boolean repeated = tracker.wasDelivered(work.gtid());
        switch (work.ending()) {
            case XA_PREPARE -> prepared.keep(work.xid(), work.spool());
            case XA_ROLLBACK -> prepared.discard(work.xid());
            case XA_COMMIT -> currentSpool = repeated ? prepared.take(work.xid()) : rowsOf(work);
            default -> currentSpool = work.spool();
        }
        tracker.advance(work);
        return repeated
                ? new EmptyTransaction(work.start(), tracker.position())
                : new SpooledTransaction(
                        work,
                        currentSpool,
                        tracker.position(),
                        charsets,
                        source.server().dialect());
    }

    /**
     * Returns the rows that an XA COMMIT commits, or null if they are no longer in the binlog. Rows that were not kept
     * from the XA PREPARE are read again over a second connection, while the stream's own connection waits.
     */
    private @Nullable Spool rowsOf(Group.Work commit) throws InterruptedException {
        Spool kept = prepared.take(commit.xid());
        if (kept != null) {
            return kept;
        }
        if (role == Role.LOOK_AHEAD) {
            return new Spool(); // A look-ahead stream wants no rows, so do not search for them.
        }
        return search.rowsOf(commit, tracker.position().prepared().get(commit.xid()));
    }

    private void closeReader() {
        BackgroundReader current = reader;
        if (current != null) {
            current.close();
        }
    }

    private void closeCurrentSpool() {
        if (currentSpool != null) {
            currentSpool.close();
            currentSpool = null;
        }
    }
}
