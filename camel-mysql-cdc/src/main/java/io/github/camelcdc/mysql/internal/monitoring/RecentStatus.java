package io.github.camelcdc.mysql.internal.monitoring;

import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a status for a second, since each one asks the source and a scrape reads it once per value. Thread-safe. */
public final class RecentStatus implements Supplier<CaptureStatus> {
    private static final long LIFE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Supplier<CaptureStatus> source;
    private @Nullable CaptureStatus status;
    private long takenAt;

    public RecentStatus(Supplier<CaptureStatus> source) {
        this.source = source;
    }

    @Override
    public synchronized CaptureStatus get() {
        if (status == null || System.nanoTime() - takenAt > LIFE_NANOS) {
            status = source.get();
            // Counted from the answer: a source that hangs takes longer than the status lives.
            takenAt = System.nanoTime();
        }
        return status;
    }
}
