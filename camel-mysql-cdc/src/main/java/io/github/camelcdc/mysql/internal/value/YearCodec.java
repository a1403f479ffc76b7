package io.github.camelcdc.mysql.internal.value;

import org.jspecify.annotations.Nullable;

/** YEAR, with the zero year as 0. */
record YearCodec() implements ColumnCodec {

    @Override
    public Object read(byte[] field) {
        return Codecs.exactly(2, field).u16();
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        if (logged.type() != WireType.YEAR) {
            return null;
        }
        return in -> {
            int stored = in.u8();
            return stored == 0 ? 0 : 1900 + stored;
        };
    }
}
