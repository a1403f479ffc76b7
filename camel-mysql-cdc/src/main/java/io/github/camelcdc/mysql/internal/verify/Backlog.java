package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows and tables that have changed since they were compared. Its memory is bounded: keys beyond the limit go to
 * temporary files. Thread-safe.
 */
final class Backlog implements ChangeObserver, AutoCloseable {
    private static final int MOST_CASCADES = 20_000;
    private static final long BYTES_PER_KEY = 80;

    /** A cascade whose rows have yet to be found. The values are as in {@link ChangeObserver#cascaded}. */
    @SuppressWarnings("ArrayRecordComponent") // Cascades are never compared.
    record Cascade(CascadeGraph.Link link, @Nullable Object[] values, Offset at) {}

    /** What to compare next: some tables in full, and some rows of others. */
    record Work(Set<TableId> tables, Map<TableId, ChangedKeys> rows) {}

    private final long limit;
    private final Map<TableId, ChangedKeys> rows = new HashMap<>();
    private final Set<TableId> tables = new HashSet<>();

    /** The tables whose changed rows cannot be found by key, each with the {@code nanoTime} of its last change. */
    private final Map<TableId, Long> postponed = new HashMap<>();

    private final Deque<Cascade> cascades = new ArrayDeque<>();
    private final Set<TableId> untraceable = new HashSet<>();
    private final Map<TableId, Offset> lastChange = new HashMap<>();
    private final Map<TableId, Offset> lastUnchecked = new HashMap<>();
    private long schemaChanges;
    private long bytes;

    Backlog(long limit) {
        this.limit = limit;
    }

    @Override
    public synchronized void rowChanged(RowForm form, Object identity, Offset at) {
        lastChange.put(form.definition().id(), at);
        if (identity instanceof RowKey key) {
            add(form.definition(), key);
        } else {
            postpone(form.definition().id());
        }
    }

    @Override
    public synchronized void rowsChanged(TableId table, Offset at) {
        lastChange.put(table, at);
        postpone(table);
    }

    @Override
    public synchronized void tableChanged(TableId table, Offset at) {
        lastChange.put(table, at);
        add(table);
    }

    @Override
    public synchronized void cascaded(CascadeGraph.Link link, @Nullable Object @Nullable [] values, Offset at) {
        lastChange.put(link.child().id(), at);
        if (values == null || cascades.size() >= MOST_CASCADES) {
            untraceable.add(link.child().id());
        } else {
            cascades.add(new Cascade(link, values, at));
        }
    }

    @Override
    public synchronized void writtenUnchecked(TableId table, Offset at) {
        lastUnchecked.put(table, at);
    }

    @Override
    public synchronized void schemaChanged(Offset at) {
        schemaChanges++;
    }

    /** Notes that a table has changed at or before an offset. */
    synchronized void noteChange(TableId table, Offset at) {
        lastChange.merge(table, at, Offsets::max);
    }

    synchronized void add(TableDefinition table, RowKey key) {
        ChangedKeys keys = rows.computeIfAbsent(table.id(), unused -> new ChangedKeys(table));
        if (!keys.belongTo(table)) {
            add(table.id());
            return;
        }
        bytes += keys.add(key, BYTES_PER_KEY + RowCodec.sizeOf(key.parts()));
        while (bytes > limit) {
            bytes -= Collections.max(rows.values(), Comparator.comparingLong(ChangedKeys::bytes))
                    .spill();
        }
    }

    /** Marks a table to be compared in full by the next round. */
    synchronized void add(TableId table) {
        tables.add(table);
    }

    /** Marks a table to be compared in full once it has stopped changing. */
    synchronized void postpone(TableId table) {
        postponed.put(table, System.nanoTime());
    }

    /** Whether a row will be compared again, as far as that is known without reading a file. */
    synchronized boolean has(TableId table, RowKey key) {
        ChangedKeys keys = rows.get(table);
        return keys != null && keys.hasInMemory(key);
    }

    synchronized boolean has(TableId table) {
        return tables.contains(table) || postponed.containsKey(table);
    }

    synchronized boolean hasTables() {
        return !tables.isEmpty();
    }

    synchronized boolean hasCascades() {
        return !cascades.isEmpty() || !untraceable.isEmpty();
    }

    synchronized boolean isEmpty() {
        return rows.isEmpty() && tables.isEmpty() && postponed.isEmpty() && !hasCascades();
    }

    synchronized Set<TableId> postponed() {
        return Set.copyOf(postponed.keySet());
    }

    synchronized long schemaChanges() {
        return schemaChanges;
    }

    /** @param onlyUnchecked whether to count only the writes with {@code foreign_key_checks} off */
    synchronized boolean hasChangedAfter(TableId table, Offset offset, boolean onlyUnchecked) {
        Offset last = (onlyUnchecked ? lastUnchecked : lastChange).get(table);
        return last != null && offset.isBefore(last);
    }

    synchronized List<Cascade> takeCascades(Offset upTo) {
        List<Cascade> taken = new ArrayList<>();
        while (!cascades.isEmpty() && !upTo.isBefore(cascades.element().at())) {
            taken.add(cascades.remove());
        }
        return taken;
    }

    /** Takes the tables that cascades have changed, and whose changed rows cannot be found by value. */
    synchronized Set<TableId> takeUntraceable() {
        Set<TableId> taken = Set.copyOf(untraceable);
        untraceable.clear();
        return taken;
    }

    /**
     * Takes all that can be compared now. The caller closes the keys.
     *
     * @param quietFor for how long a postponed table must have been unchanged
     * @param copying the tables that must wait, because the capture is copying them
     */
    synchronized Work take(Function<TableId, Duration> quietFor, Set<TableId> copying) {
        Set<TableId> whole = new HashSet<>(tables);
        long now = System.nanoTime();
        postponed.forEach((table, changedAt) -> {
            if (now - changedAt >= quietFor.apply(table).toNanos()) {
                whole.add(table);
            }
        });
        whole.removeAll(copying);
        tables.removeAll(whole);
        postponed.keySet().removeAll(whole);
        Map<TableId, ChangedKeys> keyed = new HashMap<>();
        rows.forEach((table, keys) -> {
            if (whole.contains(table) || has(table)) {
                keys.close();
            } else {
                keyed.put(table, keys);
            }
        });
        rows.clear();
        bytes = 0;
        return new Work(whole, keyed);
    }

    @Override
    public synchronized void close() {
        rows.values().forEach(ChangedKeys::close);
    }
}
