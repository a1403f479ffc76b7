package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.read.RowSpool;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up numbers by digest, and gives the sums that are not zero. Its memory is bounded: what does not fit is spread over temporary files,
 * which are then added up one by one. Not thread-safe.
 */
final class RowCounts implements AutoCloseable {

    private static final long MEMORY_BYTES = 4 << 20;

    private static final long ENTRY_BYTES = 96;
    private static final int BITS = 5;

    /**
     * @param group counts of one group are given together
     * @param row a row that has the digest, from the side that has more of them; null if it is not needed
     */
    record Count(
            long group,
            long high,
            long low,
            long sum,
            long bytes,
            @Nullable Map<String, Object> row) implements Serializable {

        Digest digest() {
            return new Digest(high, low);
        }

        Count plus(Count other) {
            Count larger = Math.abs(other.sum) > Math.abs(sum) ? other : this;
            return new Count(group, high, low, sum + other.sum, larger.bytes, larger.row);
        }
    }

    private final long memoryBytes;

    /** How many of a group's bits the levels above have used to choose a file. */
    private final int usedBits;

    private final Map<Digest, Count> counts = new HashMap<>();
    private final List<RowSpool> buckets = new ArrayList<>();
    private long bytes;

    RowCounts() {
        this(MEMORY_BYTES, 0);
    }

    RowCounts(long memoryBytes, int usedBits) {
        this.memoryBytes = memoryBytes;
        this.usedBits = usedBits;
    }

    void add(long group, Digest digest, int number, @Nullable Map<String, Object> row) {
        long size = ENTRY_BYTES
                + (row == null
                        ? 0
                        : 48L * row.size() + RowCodec.sizeOf(row.values().toArray()));
        add(new Count(group, digest.high(), digest.low(), number, size, row));
    }

    /** Passes on the sums that are not zero, a few megabytes at a time. Nothing may be added afterwards. */
    void drain(Consumer<Collection<Count>> receiver) {
        if (buckets.isEmpty()) {
            receiver.accept(counts.values());
        }
        for (RowSpool bucket : buckets) {
            try (RowCounts part = new RowCounts(memoryBytes, usedBits + BITS)) {
                bucket.forEachRemaining(count -> part.add((Count) requireNonNull(count[0])));
                part.drain(receiver);
            }
        }
    }

    @Override
    public void close() {
        buckets.forEach(RowSpool::close);
    }

    private void add(Count count) {
        if (!buckets.isEmpty()) {
            buckets.get((int) (count.group() >>> usedBits) & (buckets.size() - 1))
                    .add(new Object[] {count}, count.bytes());
            return;
        }
        Count known = counts.remove(count.digest());
        Count sum = known == null ? count : known.plus(count);
        bytes -= known == null ? 0 : known.bytes();
        if (sum.sum() != 0) {
            counts.put(count.digest(), sum);
            bytes += sum.bytes();
        }
        // The two versions of one huge row cannot be spread.
        if (bytes > memoryBytes && counts.size() > 2 && usedBits + BITS <= Long.SIZE) {
            IntStream.range(0, 1 << BITS).forEach(unused -> buckets.add(new RowSpool(0)));
            counts.values().forEach(this::add);
            counts.clear();
        }
    }
}
