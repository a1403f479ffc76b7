package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is left to copy of one table; every key outside its chunks has been copied. Guarded by the {@link Ledger}. */
final class TableCopy {
    /** Older XA commits than these have long been finished by the engine. */
    private static final int MAX_XA_ROWS = 64;

    final TableId table;

    /** After a crash the sink may hold rows of ranges that count as not copied. */
    final boolean recovering;

    /** By partition, then by upper bound. Empty until the table is planned, and again once it is copied. */
    private final Map<Integer, NavigableMap<Key, Chunk>> chunks = new HashMap<>();

    boolean truncateFirst;
    boolean planned;
    volatile boolean byPartition;

    /** Whether a page has been released. Until then the plan may be of a table that the stream has not yet seen. */
    boolean started;

    /** Replaced, dropped or emptied: its workers let go of it. */
    volatile boolean cancelled;

    long rows;
    int nextChunk;

    @Nullable
    Unproven unproven;

    TableCopy(TableId table, boolean recovering, boolean truncateFirst, Position createdAt) {
        this.table = table;
        this.recovering = recovering;
        this.truncateFirst = truncateFirst;
        this.unproven = Unproven.upTo(createdAt);
    }

    /** Restores a stored copy; {@code keys} turns the texts of its bounds into keys. */
    static TableCopy restore(Checkpoint.Copy stored, Position position, Function<List<List<String>>, List<Key>> keys) {
        TableCopy copy = new TableCopy(stored.table(), stored.recovering(), stored.truncateFirst(), position);
        copy.planned = stored.planned();
        copy.started = stored.planned();
        copy.rows = stored.rows();
        copy.nextChunk = stored.nextChunk();
        List<List<String>> texts = stored.chunks().stream()
                .flatMap(chunk -> Stream.of(chunk.after(), chunk.upTo()))
                .filter(Objects::nonNull)
                .toList();
        Iterator<Key> bounds = (texts.isEmpty() ? List.<Key>of() : keys.apply(texts)).iterator();
        for (Checkpoint.Chunk chunk : stored.chunks()) {
            Key after = chunk.after() == null ? null : bounds.next();
            Key upTo = chunk.upTo() == null ? null : bounds.next();
            copy.add(new Chunk(copy, chunk.number(), chunk.partitionId(), chunk.partition(), after, upTo));
        }
        return copy;
    }

    /** The stored form of a table of which nothing has been copied. */
    static Checkpoint.Copy unstarted(TableId table, boolean recovering, boolean truncateFirst) {
        return new Checkpoint.Copy(table, recovering, truncateFirst, false, 0, 0, List.of());
    }

    Checkpoint.Copy stored() {
        if (!started || truncateFirst) {
            return unstarted(table, recovering, truncateFirst);
        }
        List<Checkpoint.Chunk> left = chunks().stream().map(Chunk::stored).toList();
        return new Checkpoint.Copy(table, recovering, false, true, rows, nextChunk, left);
    }

    void add(Chunk chunk) {
        byPartition = chunk.partitionId != Chunk.NO_PARTITION;
        chunks.computeIfAbsent(chunk.partitionId, id -> new TreeMap<>(Comparator.nullsLast(Key::compareTo)))
                .put(chunk.upTo, chunk);
    }

    void remove(Chunk chunk) {
        NavigableMap<Key, Chunk> ofPartition = requireNonNull(chunks.get(chunk.partitionId));
        ofPartition.remove(chunk.upTo);
        if (ofPartition.isEmpty()) {
            chunks.remove(chunk.partitionId);
        }
    }

    List<Chunk> chunks() {
        return chunks.values().stream().flatMap(each -> each.values().stream()).toList();
    }

    /** The chunk that holds a key. A table without a key has one chunk, which holds every row. */
    @Nullable
    Chunk chunkOf(int partition, @Nullable Key key) {
        NavigableMap<Key, Chunk> ofPartition = chunks.get(byPartition ? partition : Chunk.NO_PARTITION);
        Map.Entry<Key, Chunk> above = ofPartition == null ? null : ofPartition.ceilingEntry(key);
        if (above == null) {
            return null;
        }
        Chunk chunk = above.getValue();
        return key == null || chunk.after == null || chunk.after.compareTo(key) < 0 ? chunk : null;
    }

    boolean copied() {
        return planned && chunks.isEmpty();
    }

    /** Whether the sink may hold rows of this table. */
    boolean leftRows() {
        return started || recovering || truncateFirst;
    }

    /** A withheld change whose row changes again is no longer one to look for. */
    void seen(Change change) {
        Change last = unproven == null ? null : unproven.last();
        if (unproven != null && last != null && Objects.equals(last.key(), change.key())) {
            unproven = new Unproven(unproven.through(), null, unproven.xaRows());
        }
    }

    /** Notes that a change was kept from the route, so that later pages must be shown to include it. */
    void withheld(Position transactionEnd, boolean xa, Change change) {
        List<@Nullable Object[]> xaRows = unproven == null ? List.of() : unproven.xaRows();
        if (xa && (unproven == null || !unproven.through().offset().equals(transactionEnd.offset()))) {
            xaRows = new ArrayList<>(xaRows.subList(xaRows.size() < MAX_XA_ROWS ? 0 : 1, xaRows.size()));
            xaRows.add(change.row());
        }
        unproven = new Unproven(transactionEnd, change, xaRows);
    }
}
