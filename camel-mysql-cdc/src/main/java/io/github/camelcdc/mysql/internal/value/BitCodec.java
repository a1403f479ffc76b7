package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import org.jspecify.annotations.Nullable;

/** Decodes BIT(1) to a Boolean, and wider BIT columns to big-endian bytes. */
record BitCodec(int bits) implements ColumnCodec, ImageReader {

    static long numberOf(Object value) {
        if (value instanceof byte[] bytes) {
            return new Bytes(bytes).bigEndian(bytes.length);
        }
        return value.equals(true) ? 1 : 0;
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        return read(Codecs.exactly((bits + 7) / 8, data, from, length));
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        return logged.is(WireType.BIT, bits % 8 | (bits / 8) << 8) ? this : null;
    }

    @Override
    public Object read(Bytes in) {
        return bits == 1 ? (Object) (in.u8() != 0) : in.bytes((bits + 7) / 8);
    }
}
