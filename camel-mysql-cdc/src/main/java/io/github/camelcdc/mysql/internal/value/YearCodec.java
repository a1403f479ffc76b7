package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import org.jspecify.annotations.Nullable;

/** Decodes YEAR to an Integer, with 0 for the zero year. */
record YearCodec(boolean mayHaveTwoDigits) implements ColumnCodec {

    /** A plain SELECT of a YEAR(2) column leaves out the century although it is stored, so select the full year. */
    @Override
    public String select(String column) {
        return mayHaveTwoDigits ? "CAST(COALESCE(YEAR(" + column + "), " + column + " + 0) AS UNSIGNED)" : column;
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        return new Bytes(data, from, from + length).u16();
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
