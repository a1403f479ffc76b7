package io.github.camelcdc.mysql.internal.snapshot;

import java.util.Arrays;

/**
 * The size of a row that a query has passed over.
 *
 * @param lengths the stored bytes of each of its {@link LargeColumns}
 * @param heapBytes about what the row takes once it is decoded
 * @param large whether a query has withheld one of its values
 */
@SuppressWarnings("ArrayRecordComponent") // Sizes are neither changed nor compared.
record RowSize(long[] lengths, long heapBytes, boolean large) {

    long storedBytes() {
        return Arrays.stream(lengths).sum();
    }

    /** While a row is read its packet is in memory too, and a copy as packets are joined or a field is handed over. */
    long peakBytes() {
        return heapBytes + 2 * storedBytes();
    }

    /** A size that covers both rows. */
    RowSize max(RowSize other) {
        long[] longer = new long[lengths.length];
        Arrays.setAll(longer, place -> Math.max(lengths[place], other.lengths[place]));
        return new RowSize(longer, Math.max(heapBytes, other.heapBytes), large || other.large);
    }

    /** Caps that admit this row even if it grows a little, so that a row under constant updates is read in the end. */
    long[] caps() {
        return Arrays.stream(lengths).map(length -> length + length / 8 + 1024).toArray();
    }
}
