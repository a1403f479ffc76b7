package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.delivery.CaptureCounters;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.model.SnapshotMode;

/** The stream's loop: it takes one transaction after another from the binlog, until the session ends. */
public final class BinlogFollower {
    private static final long BUSY_POLL_MILLIS = 5;
    private static final long IDLE_POLL_MILLIS = 50;

    private final boolean endsWithCopy;
    private final String address;
    private final StreamSide ledger;
    private final DecodedAhead decoded;
    private final TransactionHandler transactions;
    private final BetweenTransactions between;
    private final DefinitionWatch definitions;
    private final CaptureCounters counters;
    private final StopSignal stop;

    public BinlogFollower(
            SnapshotMode mode,
            String address,
            StreamSide ledger,
            DecodedAhead decoded,
            TransactionHandler transactions,
            BetweenTransactions between,
            DefinitionWatch definitions,
            CaptureCounters counters,
            StopSignal stop) {
        this.endsWithCopy = mode == SnapshotMode.INITIAL_ONLY;
        this.address = address;
        this.ledger = ledger;
        this.decoded = decoded;
        this.transactions = transactions;
        this.between = between;
        this.definitions = definitions;
        this.counters = counters;
        this.stop = stop;
    }

    /**
     * Follows the stream. Returns true under {@code initialOnly} once the copy has ended, and false if a new session is
     * needed.
     *
     * @param endAtStart where the binlog ended when the session began
     */
    public boolean follow(BinlogStream stream, Offset endAtStart) {
        stream.previewRows(decoded::decode);
        boolean reachedEnd = false;
        while (true) {
            if (!reachedEnd && ledger.hasReached(endAtStart)) {
                requireInterruptedTransactionMet();
                reachedEnd = true;
            }
            boolean busy = between.work();
            if (!definitions.reviewChanges()) {
                return false;
            }
            if (endsWithCopy && !ledger.snapshotOpen()) {
                return true;
            }
            Transaction transaction = StatementScan.poll(stream, busy ? BUSY_POLL_MILLIS : IDLE_POLL_MILLIS, stop);
            if (transaction != null) {
                transactions.handle(transaction);
            } else if (reachedEnd) {
                counters.lag().noteIdle();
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
