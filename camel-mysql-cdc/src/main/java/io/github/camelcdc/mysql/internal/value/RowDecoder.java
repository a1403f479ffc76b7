package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.protocol.WireType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes row images of one layout into the rows that {@link RowCodec} describes. Immutable and thread-safe. */
public final class RowDecoder {
    private static final int PARTIAL_JSON = 1;

    private final TableDefinition table;
    private final List<LoggedColumn> logged;
    private final ImageReader[] readers;

    /** For each column, the extra slot that holds its stored form, or 0 if it has none. */
    private final int[] storedSlots;

    /** For each column, its codec if the column is JSON, and otherwise null. */
    private final @Nullable JsonCodec[] documents;

    RowDecoder(
            TableDefinition table,
            List<LoggedColumn> logged,
            ColumnCodec[] codecs,
            ImageReader[] readers,
            int[] columnOfSlot) {
        this.table = table;
        this.logged = logged;
        this.readers = readers;
        this.storedSlots = new int[table.columns().size()];
        this.documents = new JsonCodec[storedSlots.length];
        for (int slot = 0; slot < codecs.length; slot++) {
            if (slot >= storedSlots.length) {
                storedSlots[columnOfSlot[slot]] = slot;
            } else if (codecs[slot] instanceof JsonCodec json) {
                documents[slot] = json;
            }
        }
    }

    /**
     * The row before and after an update. Both rows share the same object for a value that is unchanged and immutable.
     */
    @SuppressWarnings("ArrayRecordComponent") // Updates are never compared.
    public record Update(
            @Nullable Object[] before, @Nullable Object[] after) {}

    /** Reads one row image, from its NULL bitmap to its last value. */
    public @Nullable Object[] decode(Bytes in) {
        return decode(in, new int[storedSlots.length + 1], null, null);
    }

    /**
     * Reads the before and after images of an update. In a partial update, the after image starts with option flags,
     * and may hold JSON diffs instead of documents.
     */
    public Update decodeUpdate(Bytes in, boolean partial) {
        int[] bounds = new int[storedSlots.length + 1];
        @Nullable Object[] before = decode(in, bounds, null, null);
        return new Update(before, decode(in, bounds, before, partial ? readPatched(in) : null));
    }

    /**
     * Reads a row image that holds only some columns. The others are null, or taken from the before image. So is a JSON
     * column that has only diffs, if the before image lacks its document.
     *
     * @param diffs whether this is the after image of a partial update
     */
    public @Nullable Object[] decodeSome(
            Bytes in, BitSet present, @Nullable Object @Nullable [] before, boolean diffs) {
        @Nullable JsonCodec[] patched = diffs ? readPatched(in) : null;
        @Nullable Object[] row = before == null ? new Object[readers.length] : before.clone();
        int nulls = in.skip((present.cardinality() + 7) / 8);
        int bit = 0;
        for (int column = present.nextSetBit(0); column >= 0; column = present.nextSetBit(column + 1)) {
            boolean isNull = isSet(in.data(), nulls, bit++);
            boolean tracked = column < storedSlots.length;
            JsonCodec json = tracked && patched != null ? patched[column] : null;
            int start = in.position();
            if (isNull && tracked) {
                row[column] = null;
            } else if (!isNull && !tracked) {
                logged.get(column).skip(in);
            } else if (!isNull && json != null && row[column] == null) {
                in.skip(in.u32());
            } else if (!isNull) {
                row[column] = json != null ? json.patch(in, row[column]) : readers[column].read(in);
                int stored = storedSlots[column];
                if (stored != 0) {
                    row[stored] = readers[stored].read(new Bytes(in.data(), start, in.position()));
                }
            }
        }
        return row;
    }

    /** Reads the option flags of a partial update. Returns, for each column, its codec if the after image holds JSON
     * diffs for it. Returns null if the flags say that there are no diffs.
     */
    private @Nullable JsonCodec @Nullable [] readPatched(Bytes in) {
        long options = in.packed();
        if (options == 0) {
            return null;
        }
        if (options != PARTIAL_JSON) {
            throw new CaptureException("An update of " + table.id() + " was logged with binlog_row_value_options "
                    + options + "; only PARTIAL_JSON is supported");
        }
        long count =
                logged.stream().filter(column -> column.type() == WireType.JSON).count();
        int bitmap = in.skip((count + 7) / 8);
        @Nullable JsonCodec[] patched = new JsonCodec[documents.length];
        int bit = 0;
        for (int column = 0; column < documents.length; column++) {
            if (documents[column] != null && isSet(in.data(), bitmap, bit++)) {
                patched[column] = documents[column];
            }
        }
        return patched;
    }

    /**
     * Reads one row image.
     *
     * @param bounds where each value of the before image starts. It is filled in while that image is read, and then
     *     used to recognise unchanged values in the after image
     */
    private @Nullable Object[] decode(
            Bytes in, int[] bounds, @Nullable Object @Nullable [] before, @Nullable JsonCodec @Nullable [] patched) {
        byte[] data = in.data();
        @Nullable Object[] row = new Object[readers.length];
        int count = logged.size();
        int nulls = in.skip((count + 7) / 8);
        int column = 0;
        try {
            for (; column < storedSlots.length; column++) {
                int start = in.position();
                if (before == null) {
                    bounds[column] = start;
                }
                if (isSet(data, nulls, column)) {
                    continue;
                }
                Object old = before == null ? null : before[column];
                JsonCodec json = patched == null ? null : patched[column];
                if (json != null) {
                    row[column] = json.patch(in, old);
                } else if (isImmutable(old) && in.skipRepeatOf(bounds[column], bounds[column + 1])) {
                    row[column] = old;
                } else {
                    row[column] = readers[column].read(in);
                }
                int stored = storedSlots[column];
                if (stored != 0) {
                    row[stored] = readers[stored].read(new Bytes(data, start, in.position()));
                }
            }
        } catch (DamagedDataException e) {
            throw new CaptureException(
                    "Column " + table.columns().get(column).name() + " of " + table.id()
                            + " cannot be decoded from the binlog, so the table must be copied again. "
                            + e.getMessage(),
                    e);
        }
        if (before == null) {
            bounds[column] = in.position();
        }
        for (; column < count; column++) {
            if (!isSet(data, nulls, column)) {
                logged.get(column).skip(in);
            }
        }
        return row;
    }

    /** Whether two rows may share this value. Arrays are the only values that a route could modify. */
    private static boolean isImmutable(@Nullable Object value) {
        return value != null && !(value instanceof byte[] || value instanceof float[]);
    }

    private static boolean isSet(byte[] data, int bitmap, int bit) {
        return (data[bitmap + (bit >> 3)] & 1 << (bit & 7)) != 0;
    }
}
