package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.read.RowSpool;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A queue of keys that goes to a temporary file once it outgrows its memory. All keys are added before the first is taken. Thread-safe. */
final class KeySpool implements AutoCloseable {
    private static final long MEMORY_BYTES = 1 << 20;

    private final RowSpool keys;

    KeySpool() {
        this(MEMORY_BYTES);
    }

    KeySpool(long memoryBytes) {
        this.keys = new RowSpool(memoryBytes);
    }

    /** Returns a spool that some work has filled. If the work fails, the spool is closed. */
    static KeySpool filledBy(Consumer<KeySpool> work) {
        KeySpool spool = new KeySpool();
        try {
            work.accept(spool);
            return spool;
        } catch (RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    synchronized void add(RowKey key) {
        keys.add(key.parts(), RowCodec.sizeOf(key.parts()));
    }

    synchronized long size() {
        return keys.size();
    }

    /** Removes as many different keys as one {@link KeyedRecheck} takes. The list is empty once there are no more. */
    synchronized List<RowKey> takeBatch() {
        Set<RowKey> batch = new LinkedHashSet<>();
        while (keys.hasNext() && batch.size() < KeyedRecheck.MOST_KEYS) {
            batch.add(new RowKey(keys.next()));
        }
        return List.copyOf(batch);
    }

    @Override
    public synchronized void close() {
        keys.close();
    }
}
