package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import org.jspecify.annotations.Nullable;

/**
 * Decodes FLOAT and DOUBLE bit for bit. Where the server's queries do not show the sign of a zero, -0 becomes 0, so
 * that the binlog and the copy agree.
 */
record FloatingCodec(boolean wide, boolean signedZero) implements ColumnCodec, ImageReader {

    @Override
    public Object read(byte[] data, int from, int length) {
        return read(Codecs.exactly(wide ? 8 : 4, data, from, length));
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        return logged.type() == (wide ? WireType.DOUBLE : WireType.FLOAT) ? this : null;
    }

    @Override
    public Object read(Bytes in) {
        if (wide) {
            double value = Double.longBitsToDouble(in.i64());
            return value == 0 && !signedZero ? 0d : value;
        }
        float value = Float.intBitsToFloat(in.i32());
        return value == 0 && !signedZero ? 0f : value;
    }
}
