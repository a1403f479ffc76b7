package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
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
    private final LongAdder statements = new LongAdder();
    private final List<FailingExchange> failing = new CopyOnWriteArrayList<>();
    private volatile @Nullable FailingExchange abandoned;
    private final LagClock lag = new LagClock();
    private volatile @Nullable String lastError;

    /**
     * Counts finished events. Consecutive events with the same operation, such as a batch of READs, are added in one
     * step.
     */
    void countEvents(List<Event> finished) {
        int run = 0;
        for (int i = 0; i < finished.size(); i++) {
            Operation operation = finished.get(i).operation();
            run++;
            if (i + 1 == finished.size() || finished.get(i + 1).operation() != operation) {
                events[operation.ordinal()].add(run);
                run = 0;
            }
        }
    }

    void countRetry() {
        retries.increment();
    }

    void countSkipped(int count) {
        skipped.add(count);
    }

    /**
     * Notes an exchange whose failure has ended its session. It is reported as failing until a transaction is
     * delivered.
     */
    synchronized void noteAbandoned(List<Event> events, List<Event> suspects) {
        forgetAbandoned();
        FailingExchange exchange = new FailingExchange();
        exchange.failed(events, suspects);
        failing.add(exchange);
        abandoned = exchange;
    }

    void forgetAbandoned() {
        FailingExchange exchange = abandoned;
        if (exchange != null) {
            abandoned = null;
            failing.remove(exchange);
        }
    }

    /** The failing exchanges that will be tried again, normally one for each thread that is stuck. */
    List<FailingExchange> failing() {
        return failing;
    }

    public void countAdjusted(long values) {
        adjusted.add(values);
    }

    public void countReconnect() {
        reconnects.increment();
    }

    public void countStatement() {
        statements.increment();
    }

    public long statements() {
        return statements.sum();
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
        return !failing.isEmpty();
    }

    public List<FailingEvent> failingEvents() {
        return failing.stream().flatMap(exchange -> exchange.shown().stream()).toList();
    }

    /** The commit time of the oldest change that is being tried again, or {@link LagClock#NOTHING_WAITING} if there is none. */
    public long oldestFailingCommit() {
        return failing.stream().mapToLong(FailingExchange::oldestCommit).min().orElse(LagClock.NOTHING_WAITING);
    }

    public LagClock lag() {
        return lag;
    }

    public @Nullable String lastError() {
        return lastError;
    }
}
