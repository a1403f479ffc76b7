package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.key.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The chunks that are left of one table's copy, indexed by key. There are none before the table is planned, and none once it is copied. Guarded by the {@link Ledger}. */
final class Chunks {

    /** By partition id, and then by upper bound. */
    private final Map<Integer, NavigableMap<Key, Chunk>> byUpperBound = new HashMap<>(2);

    /** Whether each chunk lies in one partition. */
    boolean byPartition;

    /** The number that the next new chunk gets. */
    int nextNumber;

    void add(Chunk chunk) {
        byPartition = chunk.partitionId != Chunk.NO_PARTITION;
        byUpperBound
                .computeIfAbsent(chunk.partitionId, id -> new TreeMap<>(Comparator.nullsLast(Key::compareTo)))
                .put(chunk.upTo, chunk);
    }

    void remove(Chunk chunk) {
        NavigableMap<Key, Chunk> ofPartition = requireNonNull(byUpperBound.get(chunk.partitionId));
        ofPartition.remove(chunk.upTo);
        if (ofPartition.isEmpty()) {
            byUpperBound.remove(chunk.partitionId);
        }
    }

    boolean isEmpty() {
        return byUpperBound.isEmpty();
    }

    List<Chunk> all() {
        return byUpperBound.values().stream()
                .flatMap(each -> each.values().stream())
                .toList();
    }

    List<Page> releasedPages() {
        List<Page> released = new ArrayList<>();
        for (Chunk chunk : all()) {
            if (chunk.page != null && chunk.page.state == Page.State.RELEASED) {
                released.add(chunk.page);
            }
        }
        return released;
    }

    /** The chunk that holds a key, or null if none does. A table without a key has one chunk, which holds every row. */
    @Nullable
    Chunk holding(int partition, @Nullable Key key) {
        NavigableMap<Key, Chunk> ofPartition = byUpperBound.get(byPartition ? partition : Chunk.NO_PARTITION);
        Map.Entry<Key, Chunk> above = ofPartition == null ? null : ofPartition.ceilingEntry(key);
        if (above == null) {
            return null;
        }
        Chunk chunk = above.getValue();
        return key == null || chunk.after == null || chunk.after.compareTo(key) < 0 ? chunk : null;
    }
}
