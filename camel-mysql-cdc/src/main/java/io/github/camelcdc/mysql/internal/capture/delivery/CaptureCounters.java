package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.event.Operation;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a capture's threads count and note for its status and health, across sessions. Thread-safe. */
@SuppressWarnings("EnumOrdinal") // An array, because an operation is counted for every row.
public final class CaptureCounters {
    private final LongAdder[] events =
            Stream.generate(LongAdder::new).limit(Operation.values().length).toArray(LongAdder[]::new);
    private final LongAdder retries = new LongAdder();
    private final LongAdder skipped = new LongAdder();
    private final LongAdder adjusted = new LongAdder();
    private final LongAdder reconnects = new LongAdder();
    private final AtomicInteger retryingThreads = new AtomicInteger();
    private volatile long idleAt;
    private volatile @Nullable String lastError;

    void countEvent(Operation operation) {
        events[operation.ordinal()].increment();
    }

    void countRetry() {
        retries.increment();
    }

    void countSkipped(int count) {
        skipped.add(count);
    }

    void addRetryingThreads(int count) {
        retryingThreads.addAndGet(count);
    }

    public void countAdjusted(long values) {
        adjusted.add(values);
    }

    public void countReconnect() {
        reconnects.increment();
    }

    /** Notes that the stream has found nothing to do. */
    public void noteIdle() {
        idleAt = System.currentTimeMillis();
    }

    public void noteError(String message) {
        lastError = message;
    }

    public long events(Operation operation) {
        return events[operation.ordinal()].sum();
    }

    /** The events that the route has finished, by the name of their operation. */
    public Map<String, Long> events() {
        Map<String, Long> result = new LinkedHashMap<>();
        for (Operation operation : Operation.values()) {
            result.put(operation.name(), events(operation));
        }
        return Collections.unmodifiableMap(result);
    }

    /** All events that have been finished or skipped. */
    public long eventsPassed() {
        return Stream.of(events).mapToLong(LongAdder::sum).sum() + skipped.sum();
    }

    public long retries() {
        return retries.sum();
    }

    public long skipped() {
        return skipped.sum();
    }

    /** The values that {@code onUnfitValue=adjust} has changed. */
    public long adjusted() {
        return adjusted.sum();
    }

    public long reconnects() {
        return reconnects.sum();
    }

    /** Whether an exchange has failed and is being tried again. */
    public boolean isRetrying() {
        return retryingThreads.get() > 0;
    }

    /** When the stream last had nothing to do, in epoch milliseconds. */
    public long idleAt() {
        return idleAt;
    }

    public @Nullable String lastError() {
        return lastError;
    }
}
