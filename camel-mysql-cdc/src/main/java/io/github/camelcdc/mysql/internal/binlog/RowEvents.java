package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.wire.Compression;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.SizeLimit;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Parses the header fields that come before the row images in each type of row event. */
final class RowEvents {
    private static final int PARTITION_INFO = 1;
    private static final int NO_FOREIGN_KEY_CHECKS = 1 << 1;
    private static final int USE_SQL_FOREIGN_KEY = 1 << 4;
    private static final int FRAGMENT_HAS_SIZE = 1;
    private static final int TYPE_IN_HEADER_AT = 4;

    private RowEvents() {}

    /** Returns the kind of change that an event type stands for, or null if it is not a row event. */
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
        in.skip(TableMaps.ID_LENGTH);
        Entry.Cascades cascades = cascades(type, in.u16());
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
        int bitmaps = in.position();
        boolean full = allPresent(in, columns);
        if (update) {
            full &= allPresent(in, columns);
        }
        Entry.ImageColumns partial = full
                ? null
                : new Entry.ImageColumns(
                        bitmapAt(in, bitmaps, columns), bitmapAt(in, in.position() - (columns + 7) / 8, columns));
        if (compressed) {
            checkSize(event, table, Compression.inflatedLength(event, in));
        }
        Bytes images = compressed ? new Bytes(Compression.inflate(event, in)) : in;
        return new Entry.Rows(
                offset, table.table(), table.layout(), kind, partial, partition, sourcePartition, cascades, images);
    }

    /** Throws if row images of this size would exhaust the heap. */
    static void checkSize(Event event, TableMap table, long size) {
        SizeLimit.check("At " + event.startOffset() + ", a change", table.table(), size);
    }

    /**
     * Throws if a Partial_rows event, a fragment of a row event that MariaDB has split, belongs to a captured table.
     * Only the first fragment is checked: it starts with the original event's header, which identifies the table.
     */
    static void refuseFragmentIfWanted(Event fragment, TableMaps tables) {
        Bytes in = fragment.body();
        in.skip(4); // the number of fragments
        if (in.u32() > 1) {
            return;
        }
        in.skip((in.u8() & FRAGMENT_HAS_SIZE) == 0 ? 0 : 8);
        if (kindOf(in.bytes(Event.HEADER_LENGTH)[TYPE_IN_HEADER_AT] & 0xff) == null) {
            throw fragment.damaged("it is a Partial_rows event that holds no rows");
        }
        TableMap table = tables.of(fragment.withBody(in.bytes(TableMaps.ID_LENGTH)));
        if (table != null) {
            throw new CaptureException("At " + fragment.startOffset() + ", a change of " + table.table()
                    + " is split into Partial_rows events, which are not supported. List the table in excludeTables, or"
                    + " raise binlog_row_event_fragment_threshold and remove the checkpoint to copy the tables again");
        }
    }

    /**
     * Reads from a row event's flags what happened to cascades. The flag for logged cascades is only defined by MySQL,
     * so it counts only in version 2 row events, which MariaDB does not write.
     */
    private static Entry.Cascades cascades(int type, int flags) {
        if ((flags & NO_FOREIGN_KEY_CHECKS) != 0) {
            return Entry.Cascades.NOT_RUN;
        }
        boolean mySql = type >= Event.WRITE_ROWS && type <= Event.PARTIAL_UPDATE_ROWS;
        return mySql && (flags & USE_SQL_FOREIGN_KEY) != 0 ? Entry.Cascades.LOGGED : Entry.Cascades.UNLOGGED;
    }

    private static BitSet bitmapAt(Bytes in, int start, int columns) {
        return BitSet.valueOf(ByteBuffer.wrap(in.data(), start, (columns + 7) / 8))
                .get(0, columns);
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
