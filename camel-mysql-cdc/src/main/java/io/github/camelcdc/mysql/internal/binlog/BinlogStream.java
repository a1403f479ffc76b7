package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.Dumps;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.binlog.wire.Feed;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The committed transactions from a position on. One thread polls; any thread may close.
 *
 * <p>A transaction is given out only when it has arrived whole, so a lost connection never shows half of one. After a
 * fault the stream is of no more use: the caller opens another from the last position that it dealt with.
 */
public final class BinlogStream implements AutoCloseable {
    private static final long RECONNECT_PAUSE_MILLIS = 20;

    /** How a stream presents itself to the server. */
    enum Role {
        /** It has the capture's server id, and the server sends new events as they are written. */
        REPLICA,
        /** It has server id 0, which displaces nobody, and the server hangs up at the end of the log. */
        LOOK_AHEAD
    }

    private final Role role;
    private final Source source;
    private final Charsets charsets;
    private final Executor readerThreads;
    private final Dumps dumps;
    private final Assembler assembler;
    private final Progress progress;
    private final PrepareSearch search;
    private final PreparedWork prepared = new PreparedWork();

    /** Held while polling, so that files are closed by the closing thread only when the polling one is not here. */
    private final ReentrantLock polling = new ReentrantLock();

    private volatile boolean closed;
    private volatile @Nullable Feed feed;
    private Iterator<Event> batch = Collections.emptyIterator();
    private @Nullable Spool lent;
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
        this.dumps = new Dumps(source);
        this.assembler = new Assembler(wanted);
        this.progress = new Progress(from, source.server());
        this.search = new PrepareSearch(source, dumps, wanted);
    }

    /**
     * The next transaction, or null if none is complete in time. Looking for the rows of an XA transaction that was
     * prepared before the stream began can take longer.
     *
     * @throws UnavailableException if the connection is lost or the stream closed
     * @throws BinlogGoneException if the log has been purged or reset
     */
    public @Nullable Transaction poll(long millis) throws InterruptedException {
        polling.lock();
        try {
            if (closed) {
                throw Dumps.closedFault();
            }
            if (failure != null) {
                throw failure;
            }
            takeBack();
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

    @Override
    public void close() {
        closed = true;
        dumps.close();
        closeFeed();
        if (polling.tryLock()) {
            try {
                takeBack();
                assembler.close();
                prepared.close();
            } finally {
                polling.unlock();
            }
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Starts reading at the stream's position. */
    Feed connect() {
        Dump dump = dumps.next();
        try {
            if (role == Role.REPLICA) {
                dump.follow(progress.position().offset());
            } else {
                dump.scan(progress.position().offset());
            }
            Feed started = new Feed(dump);
            readerThreads.execute(started);
            feed = started;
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
            batch = liveFeed().take(left).iterator();
            transaction = assemble();
            left = deadline - System.nanoTime();
        } while (transaction == null && left > 0);
        return transaction;
    }

    /** A scan can end short of the log's reported end, since the server sends a commit only once it is on disk. */
    private Feed liveFeed() throws InterruptedException {
        Feed current = feed;
        if (current != null && current.isExhausted()) {
            Thread.sleep(RECONNECT_PAUSE_MILLIS);
            return connect();
        }
        return current != null ? current : connect();
    }

    private @Nullable Transaction assemble() throws InterruptedException {
        while (batch.hasNext()) {
            Group group = assembler.accept(batch.next());
            if (group instanceof Group.Work work) {
                return transaction(work);
            }
            if (group != null && progress.advance(group)) {
                return new EmptyTransaction(group.start(), progress.position());
            }
        }
        return null;
    }

    private Transaction transaction(Group.Work work) throws InterruptedException {
        boolean repeated = progress.holds(work.gtid());
        switch (work.ending()) {
            case XA_PREPARE -> prepared.keep(work.xid(), work.spool());
            case XA_ROLLBACK -> prepared.discard(work.xid());
            case XA_COMMIT -> lent = repeated ? prepared.take(work.xid()) : rowsOf(work);
            default -> lent = work.spool();
        }
        progress.advance(work);
        return repeated
                ? new EmptyTransaction(work.start(), progress.position())
                : new SpooledTransaction(
                        work,
                        lent,
                        progress.position(),
                        charsets,
                        source.server().dialect());
    }

    /** The search takes the place of the stream's connection, and the next poll connects again. */
    private @Nullable Spool rowsOf(Group.Work commit) throws InterruptedException {
        Spool kept = prepared.take(commit.xid());
        if (kept != null) {
            return kept;
        }
        if (role == Role.LOOK_AHEAD) {
            return new Spool(); // No rows are wanted, so there is nothing to search for.
        }
        closeFeed();
        feed = null;
        batch = Collections.emptyIterator();
        return search.rowsOf(commit, progress.position().prepared().get(commit.xid()));
    }

    private void closeFeed() {
        Feed current = feed;
        if (current != null) {
            current.close();
        }
    }

    private void takeBack() {
        if (lent != null) {
            lent.close();
            lent = null;
        }
    }
}
