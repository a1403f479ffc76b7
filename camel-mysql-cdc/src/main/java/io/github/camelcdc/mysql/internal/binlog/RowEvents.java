package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.wire.Compression;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.value.Bytes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what comes before the images in each kind of row event. */
final class RowEvents {
    private static final int PARTITION_INFO = 1;

    private RowEvents() {}

    /** The kind of change, or null if the type is not a row event's. */
    static Entry.@Nullable Kind kindOf(int type) {
        return switch (type) {
            case Event.WRITE_ROWS, Event.WRITE_ROWS_V1, Event.COMPRESSED_WRITE_ROWS, Event.COMPRESSED_WRITE_ROWS_V1 ->
                Entry.Kind.INSERT;
            case Event.UPDATE_ROWS,
                    Event.UPDATE_ROWS_V1,
                    Event.COMPRESSED_UPDATE_ROWS,
                    Event.COMPRESSED_UPDATE_ROWS_V1 -> Entry.Kind.UPDATE;
            case Event.DELETE_ROWS,
                    Event.DELETE_ROWS_V1,
                    Event.COMPRESSED_DELETE_ROWS,
                    Event.COMPRESSED_DELETE_ROWS_V1 -> Entry.Kind.DELETE;
            case Event.PARTIAL_UPDATE_ROWS -> Entry.Kind.PARTIAL_UPDATE;
            default -> null;
        };
    }

    static Entry.Rows read(Event event, TableMap table, Offset offset) {
        int type = event.type();
        Entry.Kind kind = Objects.requireNonNull(kindOf(type));
        boolean update = kind == Entry.Kind.UPDATE || kind == Entry.Kind.PARTIAL_UPDATE;
        boolean compressed = type >= Event.COMPRESSED_WRITE_ROWS_V1;
        Bytes in = event.body();
        in.skip(8); // table number and flags
        int partition = -1;
        int sourcePartition = -1;
        if (type >= (compressed ? Event.COMPRESSED_WRITE_ROWS : Event.WRITE_ROWS)) {
            Bytes extra = in.slice(in.u16() - 2);
            if (extra.hasMore() && extra.u8() == PARTITION_INFO) {
                partition = extra.u16();
                sourcePartition = update ? extra.u16() : -1;
            }
        }
        int columns = table.layout().types().length;
        if (in.packed() != columns) {
            throw event.damaged("it has another number of columns than its table map");
        }
        boolean full = allPresent(in, columns);
        if (update) {
            full &= allPresent(in, columns);
        }
        Bytes images = compressed ? new Bytes(Compression.inflate(event, in)) : in;
        return new Entry.Rows(offset, table.table(), table.layout(), kind, full, partition, sourcePartition, images);
    }

    private static boolean allPresent(Bytes in, int columns) {
        boolean all = true;
        for (int left = columns; left > 0; left -= 8) {
            int mask = (1 << Math.min(left, 8)) - 1;
            all &= (in.u8() & mask) == mask;
        }
        return all;
    }
}
