package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The stored bytes of a string or a geometry. */
record BinaryCodec(Column column) implements ColumnCodec {

    @Override
    public String select(String name) {
        return column.charset() == null ? name : "CAST(" + name + " AS BINARY)";
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        return length == data.length ? data : Arrays.copyOfRange(data, from, from + length);
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        int width = column.type() == ColumnType.BINARY ? column.length() : 0;
        return StringImages.reader(column, logged, (data, from, length) -> padded(data, from, length, width));
    }

    /** Images leave out the trailing zeros of a value of fixed width. */
    static byte[] padded(byte[] data, int from, int length, int width) {
        byte[] value = new byte[Math.max(length, width)];
        System.arraycopy(data, from, value, 0, length);
        return value;
    }
}
