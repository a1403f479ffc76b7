package io.github.camelcdc.mysql.internal.value;

import org.jspecify.annotations.Nullable;

/** FLOAT and DOUBLE, bit for bit. */
record FloatingCodec(boolean wide) implements ColumnCodec, ImageReader {

    @Override
    public Object read(byte[] field) {
        return read(Codecs.exactly(wide ? 8 : 4, field));
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        return logged.type() == (wide ? WireType.DOUBLE : WireType.FLOAT) ? this : null;
    }

    @Override
    public Object read(Bytes in) {
        return wide ? (Object) Double.longBitsToDouble(in.i64()) : (Object) Float.intBitsToFloat(in.i32());
    }
}
