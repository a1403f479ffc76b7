package io.github.camelcdc.mysql.internal.value;

import org.jspecify.annotations.Nullable;

/** YEAR, with the zero year as 0. */
record YearCodec(boolean mayHaveTwoDigits) implements ColumnCodec {

    /** A YEAR(2) stores its century, but leaves it out of a plain result. */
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
