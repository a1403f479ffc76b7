package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import org.jspecify.annotations.Nullable;

/**
 * Decodes VECTOR to a float array. Both query results and row images hold little-endian floats. MariaDB stores and logs
 * the type as VARBINARY.
 */
record VectorCodec() implements ColumnCodec {

    /** Selects the bytes, because Connector/J does not know the VECTOR type in the binary protocol. */
    @Override
    public String select(String column) {
        return "CAST(" + column + " AS BINARY)";
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        return floats(new Bytes(data, from, from + length));
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        int lengthWidth = logged.lengthWidth();
        return (logged.type() == WireType.VECTOR || logged.type() == WireType.VARCHAR) && lengthWidth > 0
                ? in -> floats(in.slice(in.unsigned(lengthWidth)))
                : null;
    }

    private static float[] floats(Bytes in) {
        if (in.remaining() % Float.BYTES != 0) {
            throw new DamagedDataException("a vector ends inside a number");
        }
        float[] values = new float[in.remaining() / Float.BYTES];
        for (int i = 0; i < values.length; i++) {
            values[i] = Float.intBitsToFloat(in.i32());
        }
        return values;
    }
}
