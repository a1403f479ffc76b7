package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.sync.write.Digest;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Tells which of the target's keys the source certainly had, in a fixed amount of memory. Each key's digest chooses a bucket. The
 * target's keys are added to their buckets and the source's are subtracted, so a bucket that ends at zero had the same keys on both
 * sides. Thread-safe.
 */
final class KeyBalance {
    private static final int LEAST_BUCKETS = 1 << 10;

    private final AtomicLongArray sums;

    KeyBalance(long estimatedRows, long mostBytes) {
        this.sums = new AtomicLongArray(
                Math.toIntExact(Math.max(LEAST_BUCKETS, Math.min(mostBytes / Long.BYTES, estimatedRows))));
    }

    void addOfTarget(RowKey key) {
        Digest digest = Digest.of(key.parts());
        sums.addAndGet(bucketOf(digest), digest.low());
    }

    void addOfSource(RowKey key) {
        Digest digest = Digest.of(key.parts());
        sums.addAndGet(bucketOf(digest), -digest.low());
    }

    /** Whether a key of the target is known to have been among the source's. If not, it may still have been. */
    boolean wasOnSource(RowKey key) {
        return sums.get(bucketOf(Digest.of(key.parts()))) == 0;
    }

    private int bucketOf(Digest digest) {
        return Math.floorMod(digest.high(), sums.length());
    }
}
