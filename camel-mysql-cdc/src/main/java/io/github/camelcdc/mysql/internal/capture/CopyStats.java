package io.github.camelcdc.mysql.internal.capture;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** The peaks of one copy, for the line that ends it. Thread-safe. */
final class CopyStats {
    private static final long MAX_BYTES = 64L << 20;

    /** A level and the highest that it has been. */
    static final class Gauge {
        private final AtomicLong level = new AtomicLong();
        private final AtomicLong peak = new AtomicLong();

        void add(long amount) {
            peak.accumulateAndGet(level.addAndGet(amount), Math::max);
        }
    }

    final Gauge chunks = new Gauge();
    final Gauge pages = new Gauge();
    final Gauge bytes = new Gauge();
    final LongAdder rows = new LongAdder();

    private final long startedAt = System.nanoTime();
    private final long byteLimit = Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 4);
    private final int workers;

    CopyStats(int workers) {
        this.workers = workers;
    }

    /** A worker's share of the limit is two thirds for its page and a third for the page's recording. */
    long pageBytes() {
        return 2 * recordingBytes();
    }

    long recordingBytes() {
        return byteLimit / workers / 3;
    }

    double seconds() {
        return (System.nanoTime() - startedAt) / 1e9;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%d rows in %.1f s; worker limit %d, peak active chunks %d, peak buffered pages %d of %d,"
                        + " peak buffered bytes %d of %d",
                rows.sum(),
                seconds(),
                workers,
                chunks.peak.get(),
                pages.peak.get(),
                workers,
                bytes.peak.get(),
                byteLimit);
    }
}
