package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads definitions from information_schema without blocking the stream, and says when they hold at the stream's
 * position.
 *
 * <p>information_schema shows the present, and the stream may be far behind. So each reading has a fence, like a page:
 * the end of the binlog just after the read. The reading is valid for every table that no DDL touches before the stream
 * reaches that fence.
 *
 * <p>The stream's thread drives it. Any thread may ask whether the requests up to a moment have been answered.
 */
public final class DefinitionReads {
    private static final int TABLES_PER_READING = 1000;

    /**
     * The result of a reading.
     *
     * @param tables the tables for which the result holds at the stream's position
     * @param definitions the definitions of those tables that exist, and perhaps of other tables
     */
    record Answer(Set<TableId> tables, Map<TableId, TableDefinition> definitions) {}

    private record Reading(Map<TableId, TableDefinition> definitions, Offset fence, long nanos) {}

    private final Source source;
    private final SchemaTracker tracker;
    private final LedgerView ledger;
    private final Executor threads;
    private final StopSignal stop;

    /** The tables that wait for a reading, each with the number of its request. */
    private final Map<TableId, Long> waiting = new LinkedHashMap<>();

    private Set<TableId> beingRead = new LinkedHashSet<>();
    private @Nullable AtomicReference<@Nullable Reading> reading;
    private long lastReadingNanos;
    private volatile long requests;
    private volatile long answeredThrough;

    public DefinitionReads(Source source, SchemaTracker tracker, LedgerView ledger, Executor threads, StopSignal stop) {
        this.source = source;
        this.tracker = tracker;
        this.ledger = ledger;
        this.threads = threads;
        this.stop = stop;
    }

    /** A condition that comes true once every request made so far has been answered or withdrawn. */
    public BooleanSupplier allAnswered() {
        long last = requests;
        return () -> answeredThrough >= last;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the stream's thread writes it.
    void request(TableId table) {
        if (!waiting.containsKey(table)) {
            waiting.put(table, ++requests);
        }
    }

    boolean isRequested(TableId table) {
        return waiting.containsKey(table) || beingRead.contains(table);
    }

    boolean isBusy() {
        return reading != null || !waiting.isEmpty();
    }

    /** Whether a reading is waiting for the server, or for the stream to reach its fence. */
    boolean isWaiting() {
        Reading done = reading == null ? null : reading.get();
        return reading != null && (done == null || !ledger.hasReached(done.fence()));
    }

    /** How long the last reading took the server. */
    long lastReadingNanos() {
        return lastReadingNanos;
    }

    Set<TableId> redefinedAmong(Set<TableId> tables, LoggedStatement statement) {
        return tables.isEmpty() ? Set.of() : tracker.redefines(statement, tables);
    }

    /** Takes the tables that a statement redefines out of the reading that is under way, and returns them. */
    Set<TableId> withdrawRedefined(LoggedStatement statement) {
        Set<TableId> redefined = redefinedAmong(beingRead, statement);
        redefined.forEach(beingRead::remove);
        return redefined;
    }

    /** Asks again for those of the tables that are being read, because the answer may predate their new definitions. */
    void readAgain(Collection<TableId> changed) {
        changed.stream().filter(beingRead::remove).forEach(this::request);
    }

    /** Starts a reading of the longest-waiting tables that are still needed, unless one is under way. */
    void start(Predicate<TableId> needed, Function<List<TableId>, List<TableDefinition>> reader) {
        if (reading != null || waiting.isEmpty()) {
            return;
        }
        for (Iterator<TableId> next = waiting.keySet().iterator();
                next.hasNext() && beingRead.size() < TABLES_PER_READING;
                next.remove()) {
            TableId table = next.next();
            if (needed.test(table)) {
                beingRead.add(table);
            }
        }
        if (beingRead.isEmpty()) {
            answeredThrough = requests;
            return;
        }
        List<TableId> tables = List.copyOf(beingRead);
        AtomicReference<@Nullable Reading> result = new AtomicReference<>();
        reading = result;
        CompletableFuture<Void> unused = stop.run(threads, () -> {
            long start = System.nanoTime();
            Map<TableId, TableDefinition> found =
                    reader.apply(tables).stream().collect(Collectors.toMap(TableDefinition::id, each -> each));
            result.set(new Reading(found, Binlog.end(source), System.nanoTime() - start));
        });
    }

    /** Hands over the answer of the reading that is under way, if the stream has reached its fence. */
    void finish(Consumer<Answer> action) {
        Reading done = reading == null ? null : reading.get();
        if (done != null && ledger.hasReached(done.fence())) {
            Answer answer = new Answer(beingRead, done.definitions());
            beingRead = new LinkedHashSet<>();
            reading = null;
            lastReadingNanos = done.nanos();
            action.accept(answer);
            answeredThrough =
                    waiting.isEmpty() ? requests : waiting.values().iterator().next() - 1;
        }
    }
}
