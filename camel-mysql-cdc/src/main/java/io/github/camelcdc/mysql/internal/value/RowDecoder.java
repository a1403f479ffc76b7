package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes full row images of one layout into the rows that {@link RowCodec} describes. Immutable and thread-safe. */
public final class RowDecoder {
    private static final int PARTIAL_JSON = 1;

    private final TableDefinition table;
    private final List<LoggedColumn> logged;
    private final ImageReader[] readers;

    /** By column: the slot of its stored form, or 0. */
    private final int[] storedSlots;

    /** By column: its codec, if it is JSON. */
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

    /** The two rows of an update. They share the unchanged values that cannot be modified. */
    @SuppressWarnings("ArrayRecordComponent") // Updates are never compared.
    public record Update(
            @Nullable Object[] before, @Nullable Object[] after) {}

    /** Reads one image, from its bitmap of NULLs to its last value. */
    public @Nullable Object[] decode(Bytes in) {
        return decode(in, new int[storedSlots.length + 1], null, null);
    }

    /** Reads both images. In a partial update the second starts with options, and may hold JSON as differences. */
    public Update decodeUpdate(Bytes in, boolean partial) {
        int[] bounds = new int[storedSlots.length + 1];
        @Nullable Object[] before = decode(in, bounds, null, null);
        return new Update(before, decode(in, bounds, before, partial ? readPatched(in) : null));
    }

    /** By column: its codec, if the after image holds its differences. */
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

    /** @param bounds where the values of the first image lie: noted while it is read, and used for the second */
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

    /** Of the types that values have, a route could change only the two arrays. */
    private static boolean isImmutable(@Nullable Object value) {
        return value != null && !(value instanceof byte[] || value instanceof float[]);
    }

    private static boolean isSet(byte[] data, int bitmap, int bit) {
        return (data[bitmap + (bit >> 3)] & 1 << (bit & 7)) != 0;
    }
}
