package io.github.camelcdc.mysql.internal.value;

import static java.util.stream.Collectors.joining;

import io.github.camelcdc.mysql.internal.protocol.RawRows;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the rows of one table definition, from query results and from row images. Immutable and thread-safe.
 *
 * <p>A row is an array in which slot i holds column i. Extra slots follow for key columns whose Java value does not
 * determine the stored value, such as an ENUM's number. {@link #keyValue} reads those slots.
 */
public final class RowCodec {
    private final TableDefinition table;
    private final LayoutCheck check;

    /** The codec of each slot of a row. */
    private final ColumnCodec[] codecs;

    private final int[] columnOfSlot;
    private final int[] slotOfKeyPart;
    private final String selectList;

    /**
     * This may query the server, to learn how it prints JSON or converts a legacy character set, unless
     * {@code charsets} has that cached.
     */
    public RowCodec(TableDefinition table, Dialect dialect, Charsets charsets) {
        this.table = table;
        this.check = new LayoutCheck(table, dialect, charsets);
        List<ColumnCodec> slots = new ArrayList<>();
        List<Integer> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            columns.add(slots.size());
            slots.add(Codecs.of(table.id(), column, dialect, charsets));
        }
        this.slotOfKeyPart = table.keyColumns();
        for (int part = 0; part < slotOfKeyPart.length; part++) {
            ColumnCodec stored = slots.get(slotOfKeyPart[part]).storedForm();
            if (stored != null) {
                columns.add(slotOfKeyPart[part]);
                slotOfKeyPart[part] = slots.size();
                slots.add(stored);
            }
        }
        this.codecs = slots.toArray(ColumnCodec[]::new);
        this.columnOfSlot = columns.stream().mapToInt(Integer::intValue).toArray();
        this.selectList = IntStream.range(0, codecs.length)
                .mapToObj(slot -> codecs[slot].select(Names.quote(nameOf(slot))))
                .collect(joining(", "));
    }

    public TableDefinition table() {
        return table;
    }

    /** The select list that {@link #read} expects at the start of a query's columns. */
    public String selectList() {
        return selectList;
    }

    /**
     * Decodes the current row of a query result. The connection must use the time zone UTC and return text in utf8mb4.
     *
     * @throws LayoutMismatchException if a field does not fit its column's type, as after an ALTER that we have not
     *     seen yet
     */
    public @Nullable Object[] read(RawRows result) {
        @Nullable Object[] row = new Object[codecs.length];
        int slot = 0;
        try {
            for (; slot < row.length; slot++) {
                int length = result.length(slot);
                if (length != RawRows.NULL) {
                    row[slot] = codecs[slot].read(result.array(slot), result.start(slot), length);
                }
            }
        } catch (DamagedDataException e) {
            LayoutMismatchException mismatch = new LayoutMismatchException("Column " + nameOf(slot) + " of "
                    + table.id() + " no longer has its tracked type. The table must be copied again");
            mismatch.initCause(e);
            throw mismatch;
        }
        return row;
    }

    /**
     * Returns the decoder for the row images that follow a table map event.
     *
     * @throws LayoutMismatchException if the event contradicts the table's definition
     */
    public RowDecoder decoder(RowLayout layout) {
        RowMetadata metadata = new RowMetadata(layout);
        check.verify(metadata);
        ImageReader[] readers = new ImageReader[codecs.length];
        for (int slot = 0; slot < codecs.length; slot++) {
            LoggedColumn logged = metadata.columns().get(columnOfSlot[slot]);
            ImageReader reader = codecs[slot].reader(logged);
            if (reader == null) {
                throw check.otherType(table.columns().get(columnOfSlot[slot]), logged);
            }
            readers[slot] = reader;
        }
        check.verifyCharsets(metadata);
        return new RowDecoder(table, metadata.columns(), codecs, readers, columnOfSlot);
    }

    /**
     * Returns the exact stored value of a key column. That is an Integer for an ENUM's number, an unsigned Long for the
     * bits of a SET or BIT, the bytes for text that is not Unicode, and the column's ordinary value for any other type.
     */
    public Object keyValue(@Nullable Object[] row, int keyPart) {
        int slot = slotOfKeyPart[keyPart];
        Object value = row[slot];
        if (value == null) {
            throw LayoutCheck.mismatch(table.id(), "key column " + nameOf(slot) + " is NULL");
        }
        return codecs[slot] instanceof BitCodec ? (Object) BitCodec.numberOf(value) : value;
    }

    /** Whether a key column has an extra slot. */
    public boolean hasStoredForm(int keyPart) {
        return slotOfKeyPart[keyPart] >= table.columns().size();
    }

    /** Estimates how many bytes of heap a row takes. Text is counted at two bytes for each char, which is the most it
     * can take.
     */
    public static int sizeOf(@Nullable Object[] row) {
        long size = 16 + 32L * row.length;
        for (Object value : row) {
            if (value instanceof String text) {
                size += 16 + 2L * text.length();
            } else if (value instanceof byte[] bytes) {
                size += bytes.length;
            } else if (value instanceof float[] vector) {
                size += 4L * vector.length;
            }
        }
        return (int) Math.min(size, Integer.MAX_VALUE);
    }

    private String nameOf(int slot) {
        return table.columns().get(columnOfSlot[slot]).name();
    }
}
