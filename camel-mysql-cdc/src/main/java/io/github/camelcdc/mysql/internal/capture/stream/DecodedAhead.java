package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.RowChange;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decodes row events on the binlog reader's thread, while the stream's thread is still running the route over earlier
 * ones. The reader cannot know a table's definition at that place in the binlog, so it guesses that the decoder stays
 * the same. The stream uses the rows only if the guess was right.
 */
public final class DecodedAhead {
    /** Rows wait here until their transaction has arrived whole. The rest of a large one is left to the stream. */
    private static final long MOST_BYTES = 6 << 20;

    /** Keeps the decoders of dropped tables from piling up. */
    private static final int MOST_TABLES = 4096;

    @SuppressWarnings("ArrayRecordComponent") // The array's identity stands for its event.
    private record Decoded(Offset offset, byte[] event, RowDecoder decoder, List<RowChange> changes, long bytes) {}

    private final Map<TableId, RowDecoder> lastDecoders = new ConcurrentHashMap<>();
    private final Queue<Decoded> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();

    /** Called by the reader's thread. */
    void decode(Entry.Rows rows) {
        RowDecoder decoder = lastDecoders.get(rows.table());
        if (decoder == null) {
            return;
        }
        byte[] event = rows.images().data();
        long room = MOST_BYTES - waitingBytes.get();
        long bytes = event.length;
        List<RowChange> changes = new ArrayList<>();
        while (bytes < room) {
            if (!rows.images().hasMore()) {
                waitingBytes.addAndGet(bytes);
                waiting.add(new Decoded(rows.offset(), event, decoder, changes, bytes));
                return;
            }
            RowChange change = RowChange.read(rows, decoder);
            changes.add(change);
            // The event's length says little, since labels and compressed columns grow as they are decoded.
            bytes += sizeOf(change.before()) + sizeOf(change.after());
        }
    }

    private static long sizeOf(@Nullable Object @Nullable [] row) {
        return row == null ? 0 : RowCodec.sizeOf(row);
    }

    /** The changes of a row event. Called by the stream's thread, in the binlog's order. */
    @SuppressWarnings("ReferenceEquality")
    Iterator<RowChange> changesOf(Entry.Rows rows, RowDecoder decoder) {
        for (Decoded next = waiting.peek();
                next != null && !rows.offset().isBefore(next.offset());
                next = waiting.peek()) {
            waiting.remove();
            waitingBytes.addAndGet(-next.bytes());
            if (next.event() == rows.images().data() && next.decoder() == decoder) {
                return next.changes().iterator();
            }
        }
        if (lastDecoders.size() > MOST_TABLES) {
            lastDecoders.clear();
        }
        lastDecoders.put(rows.table(), decoder);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return rows.images().hasMore();
            }

            @Override
            public RowChange next() {
                return RowChange.read(rows, decoder);
            }
        };
    }
}
