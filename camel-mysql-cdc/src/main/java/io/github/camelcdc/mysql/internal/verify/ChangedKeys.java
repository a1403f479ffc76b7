package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The keys of one table's changed rows. The {@link Backlog} fills it, and then hands it to the workers. Thread-safe. */
final class ChangedKeys implements AutoCloseable {
    private final TableDefinition table;
    private final KeySpool spilled = new KeySpool(0);
    private Set<RowKey> inMemory = new LinkedHashSet<>();
    private long bytes;

    ChangedKeys(TableDefinition table) {
        this.table = table;
    }

    /** Whether these keys mean the same rows under another definition of the table. */
    @SuppressWarnings("ReferenceEquality") // It only spares most calls the full comparison.
    boolean belongTo(TableDefinition other) {
        return other == table || RowForm.alike(table, other);
    }

    /** Returns how much more memory the keys take. */
    synchronized long add(RowKey key, long size) {
        long more = inMemory.add(key) ? size : 0;
        bytes += more;
        return more;
    }

    synchronized boolean hasInMemory(RowKey key) {
        return inMemory.contains(key);
    }

    synchronized long bytes() {
        return bytes;
    }

    synchronized long size() {
        return inMemory.size() + spilled.size();
    }

    /** Moves the keys to a temporary file, and returns how much memory that frees. */
    synchronized long spill() {
        inMemory.forEach(spilled::add);
        inMemory = new LinkedHashSet<>();
        long freed = bytes;
        bytes = 0;
        return freed;
    }

    /** Removes the keys for one recheck; none if there are no more. */
    synchronized List<RowKey> takeBatch() {
        List<RowKey> batch = inMemory.stream().limit(KeyedRecheck.MOST_KEYS).toList();
        batch.forEach(inMemory::remove);
        return batch.isEmpty() ? spilled.takeBatch() : batch;
    }

    @Override
    public synchronized void close() {
        spilled.close();
    }
}
