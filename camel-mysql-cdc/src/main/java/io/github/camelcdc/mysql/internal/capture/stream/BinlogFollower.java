package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.model.SnapshotMode;

/** The stream's loop: it takes one transaction after another from the binlog, until the session ends. */
public final class BinlogFollower {
    private static final long BUSY_POLL_MILLIS = 5;
    private static final long IDLE_POLL_MILLIS = 50;

    private final boolean endsWithCopy;
    private final String address;
    private final Ledger ledger;
    private final TransactionHandler transactions;
    private final BetweenTransactions between;
    private final CaptureCounters counters;
    private final StopSignal stop;

    public BinlogFollower(
            SnapshotMode mode,
            String address,
            Ledger ledger,
            TransactionHandler transactions,
            BetweenTransactions between,
            CaptureCounters counters,
            StopSignal stop) {
        this.endsWithCopy = mode == SnapshotMode.INITIAL_ONLY;
        this.address = address;
        this.ledger = ledger;
        this.transactions = transactions;
        this.between = between;
        this.counters = counters;
        this.stop = stop;
    }

    /**
     * Follows the stream. It returns only under {@code initialOnly}, once the copy has ended.
     *
     * @param endAtStart where the binlog ended when the session began
     */
    public void follow(BinlogStream stream, Offset endAtStart) {
        boolean reachedEnd = false;
        while (true) {
            if (!reachedEnd && ledger.hasReached(endAtStart)) {
                requireInterruptedTransactionMet();
                reachedEnd = true;
            }
            boolean busy = between.work();
            if (endsWithCopy && !ledger.snapshotOpen()) {
                return;
            }
            Transaction transaction = StatementScan.poll(stream, busy ? BUSY_POLL_MILLIS : IDLE_POLL_MILLIS, stop);
            if (transaction == null) {
                counters.noteIdle();
            } else {
                transactions.handle(transaction);
            }
        }
    }

    private void requireInterruptedTransactionMet() {
        String interrupted = ledger.interruptedTransaction();
        if (interrupted != null) {
            throw new UnavailableException(
                    "The route has had a part of transaction " + interrupted + ", which is not in the binlog of "
                            + address
                            + ". Point the capture at a server that has it, or remove the checkpoint to copy again",
                    null);
        }
    }
}
