package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a capture's {@link Headroom} current, and logs its warnings, also between sessions. Thread-safe. */
final class HeadroomWatch {
    private static final Logger LOG = LoggerFactory.getLogger(HeadroomWatch.class);
    private static final long CHECK_MILLIS = 1000;
    private static final long BACKGROUND_SAMPLE_MILLIS = 5000;

    private final String name;
    private final Supplier<@Nullable SessionProbe> session;
    private final Supplier<@Nullable Checkpoint> stored;
    private final Headroom headroom = new Headroom(System::currentTimeMillis);

    HeadroomWatch(String name, Supplier<@Nullable SessionProbe> session, Supplier<@Nullable Checkpoint> stored) {
        this.name = name;
        this.session = session;
        this.stored = stored;
    }

    /** Runs until the capture stops or ends. */
    void run(Lifecycle lifecycle, BooleanSupplier ended) {
        do {
            sampleIfOlderThan(BACKGROUND_SAMPLE_MILLIS);
            String warning = headroom.dueWarning(position());
            if (warning != null) {
                LOG.warn("Capture {}: {}", name, warning);
            }
        } while (!lifecycle.await(CHECK_MILLIS, () -> ended.getAsBoolean() || lifecycle.goal() == Lifecycle.Goal.STOP)
                && !Thread.currentThread().isInterrupted());
    }

    /**
     * The current headroom.
     *
     * @param askSource whether to take a new sample. Pass true only if the source has just answered, so that the query
     *     will not hang
     */
    long millis(boolean askSource) {
        if (askSource) {
            sampleIfOlderThan(CHECK_MILLIS);
        }
        return headroom.millis(position());
    }

    /** Logs for how long a stopped or suspended capture can stay so before its binlog may be purged. */
    void logTimeLeft() {
        long left = millis(false);
        if (left != Headroom.UNKNOWN && left != Headroom.UNLIMITED) {
            LOG.info(
                    "Capture {}: by its retention, the server keeps the binlog for at least {} more",
                    name,
                    Headroom.describe(left));
        }
    }

    private void sampleIfOlderThan(long millis) {
        SessionProbe running = session.get();
        Position checkpoint = position();
        if (running != null && checkpoint != null && !headroom.hasSampleWithin(millis)) {
            Headroom.Sample sample = running.sampleBinlog(checkpoint.offset());
            if (sample != null) {
                headroom.add(sample, checkpoint);
            }
        }
    }

    private @Nullable Position position() {
        Checkpoint checkpoint = stored.get();
        return checkpoint == null ? null : checkpoint.position();
    }
}
