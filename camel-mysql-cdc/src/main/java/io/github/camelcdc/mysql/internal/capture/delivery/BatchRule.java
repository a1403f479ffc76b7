package io.github.camelcdc.mysql.internal.capture.delivery;

import java.util.Objects;

/** Decides what may share an exchange. */
record BatchRule(int maxEvents, long maxBytes, boolean wholeTransactions) {
    boolean isFull(Batch batch) {
        return batch.size() >= maxEvents || batch.bytes() >= maxBytes;
    }

    /** Whether the next change, or with whole transactions the next of those, may be appended to a batch. */
    boolean joins(Batch batch, Batch next) {
        if (isFull(batch) || batch.size() + next.size() > maxEvents) {
            return false;
        }
        // A transaction that comes in parts does not share their exchanges, except its last part with what follows.
        return wholeTransactions
                ? batch.endsTransaction() && next.endsTransaction()
                : Objects.equals(
                        batch.first().origin().table(), next.first().origin().table());
    }
}
