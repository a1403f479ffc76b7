package io.github.camelcdc.mysql.internal.sync.postgres.types;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A geometry that is a point into {@code point}, with its coordinates in the order in which the source stores them.
 *
 * @param srid that of the column, or 0. A {@code point} has none, so no other can be kept
 */
record PointConversion(int srid) implements PostgresConversion {
    /** The SRID, and then WKB: the byte order, the kind of geometry and two coordinates. */
    private static final int BYTES = 25;

    private static final int KIND_AT = 5;
    private static final int X_AT = 9;
    private static final int Y_AT = 17;
    private static final int POINT = 1;

    @Override
    public String type() {
        return "point";
    }

    @Override
    public @Nullable String misfit(Object value) {
        if (!(value instanceof byte[] bytes)) {
            return null;
        } else if (bytes.length != BYTES || bufferOf(bytes).getInt(KIND_AT) != POINT) {
            return "a geometry that is no point";
        }
        return bufferOf(bytes).getInt(0) == srid ? null : "an SRID that its column does not declare";
    }

    @Override
    public Object toTarget(Object value) {
        return value instanceof byte[] bytes
                ? "(" + bufferOf(bytes).getDouble(X_AT) + ',' + bufferOf(bytes).getDouble(Y_AT) + ')'
                : value;
    }

    @Override
    public boolean hasExactEquality() {
        return false;
    }

    @Override
    public Object placeholder() {
        return "(0,0)";
    }

    @Override
    public Object read(String text) {
        int comma = text.indexOf(',');
        return bufferOf(new byte[BYTES])
                .putInt(srid)
                .put((byte) 1)
                .putInt(POINT)
                .putDouble(Double.parseDouble(text.substring(1, comma)))
                .putDouble(Double.parseDouble(text.substring(comma + 1, text.length() - 1)))
                .array();
    }

    private static ByteBuffer bufferOf(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
