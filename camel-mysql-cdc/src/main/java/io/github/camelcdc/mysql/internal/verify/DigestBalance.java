package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.TempFile;
import io.github.camelcdc.mysql.internal.sync.write.Digest;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Finds, in bounded memory, the rows that occur more often on one side than on the other. Each row's digest is written
 * to a file, and added to or subtracted from the sum of its bucket. Only buckets whose sums are not zero are read back,
 * a few at a time. Not thread-safe.
 */
final class DigestBalance implements AutoCloseable {
    private static final int BUCKETS = 1 << 14;
    private static final int ROWS_IN_MEMORY = 50_000;

    private final long[] sums = new long[BUCKETS];
    private final long[] surplus = new long[BUCKETS];
    private final long[] sizes = new long[BUCKETS];
    private final TempFile file;
    private long count;
    private int nextBucket;

    DigestBalance() {
        try {
            this.file = new TempFile();
        } catch (IOException e) {
            throw TempFile.fault(e);
        }
    }

    /** The side is 1 for the source and -1 for the target. */
    void add(Digest digest, int side) {
        int bucket = bucketOf(digest);
        sums[bucket] += side * digest.low();
        surplus[bucket] += side;
        sizes[bucket]++;
        count++;
        try {
            file.out().writeLong(digest.high());
            file.out().writeLong(digest.low());
            file.out().writeByte(side);
        } catch (IOException e) {
            throw TempFile.fault(e);
        }
    }

    /** The next batch of digests that one side has more often than the other; empty when there are no more. */
    Set<Digest> nextUnbalanced() {
        BitSet chosen = new BitSet(BUCKETS);
        for (long rows = 0; nextBucket < BUCKETS && rows < ROWS_IN_MEMORY; nextBucket++) {
            if (sums[nextBucket] != 0 || surplus[nextBucket] != 0) {
                chosen.set(nextBucket);
                rows += sizes[nextBucket];
            }
        }
        Map<Digest, Long> balance = new HashMap<>();
        try {
            DataInputStream in = file.rewind();
            for (long i = 0; i < count && !chosen.isEmpty(); i++) {
                Digest digest = new Digest(in.readLong(), in.readLong());
                long side = in.readByte();
                if (chosen.get(bucketOf(digest))) {
                    balance.merge(digest, side, (one, other) -> one + other == 0 ? null : one + other);
                }
            }
        } catch (IOException e) {
            throw TempFile.fault(e);
        }
        return balance.keySet();
    }

    @Override
    public void close() {
        file.close();
    }

    private static int bucketOf(Digest digest) {
        return (int) digest.high() & (BUCKETS - 1);
    }
}
