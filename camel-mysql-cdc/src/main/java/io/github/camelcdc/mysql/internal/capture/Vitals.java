package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a capture's threads note for its status and health, across sessions. Thread-safe. */
final class Vitals {
    final LongAdder retries = new LongAdder();
    final LongAdder skipped = new LongAdder();
    final LongAdder reconnects = new LongAdder();

    /** The threads that are retrying an event. */
    final AtomicInteger stuck = new AtomicInteger();

    /** The tables whose copy has ended. */
    final Map<TableId, CaptureStatus.TableProgress> copied = new ConcurrentHashMap<>();

    volatile boolean checkpointFailing;

    /** When the stream last had nothing to do. */
    volatile long idleAt;

    private final LongAdder[] counts =
            Stream.generate(LongAdder::new).limit(Operation.values().length).toArray(LongAdder[]::new);
    private volatile @Nullable String lastError;

    @SuppressWarnings("EnumOrdinal") // Once per row.
    void count(Operation operation) {
        counts[operation.ordinal()].increment();
    }

    @SuppressWarnings("EnumOrdinal")
    long countOf(Operation operation) {
        return counts[operation.ordinal()].sum();
    }

    long countOfAll() {
        return Stream.of(counts).mapToLong(LongAdder::sum).sum() + skipped.sum();
    }

    Map<String, Long> counts() {
        Map<String, Long> result = new LinkedHashMap<>();
        for (Operation operation : Operation.values()) {
            result.put(operation.name(), countOf(operation));
        }
        return Collections.unmodifiableMap(result);
    }

    void error(String message) {
        lastError = message;
    }

    @Nullable
    String lastError() {
        return lastError;
    }
}
