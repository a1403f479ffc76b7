package io.github.camelcdc.mysql.internal.capture.delivery;

import java.util.Objects;

/** Decides which events may be batched into one exchange. */
record BatchRule(int maxEvents, long maxBytes, boolean wholeTransactions, BatchLimit limit) {
    boolean isFull(Batch batch) {
        return batch.size() >= Math.min(maxEvents, limit.events()) || batch.bytes() >= maxBytes;
    }

    /**
     * Whether the next change or, with {@code batchBy=transaction}, the next transaction may be appended to a batch.
     */
    boolean joins(Batch batch, Batch next) {
        if (isFull(batch)
                || batch.size() + next.size() > Math.min(maxEvents, limit.events())
                || !limit.allowsTablesOf(batch, next)) {
            return false;
        }
        // A transaction that is too large for one exchange shares none with other transactions, except that its last
        // piece may be followed by them.
        return wholeTransactions
                ? batch.endsTransaction() && next.endsTransaction()
                : Objects.equals(
                        batch.first().origin().table(), next.first().origin().table());
    }
}
