package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.util.List;

/**
 * A column as a table map event describes it.
 *
 * @param type the real type, also for ENUM and SET, which the event lists as STRING
 * @param metadata for CHAR, BINARY, ENUM and SET, the maximum length of a value in bytes; otherwise as in
 *     {@link RowLayout}
 * @param labels the labels of an ENUM or SET if the server logs them, and otherwise empty
 */
record LoggedColumn(int type, int metadata, List<byte[]> labels) {

    static LoggedColumn of(RowLayout layout, int column) {
        int type = layout.types()[column] & 0xFF;
        int metadata = layout.metadata()[column];
        if (type != WireType.STRING) {
            return new LoggedColumn(type, metadata, List.of());
        }
        // The metadata holds the real type and the length. Two bits of the real type are always set, so the server
        // reuses them for the length's two highest bits, inverted.
        return new LoggedColumn((metadata & 0xFF) | 0x30, metadata >> 8 | (~metadata & 0x30) << 4, List.of());
    }

    LoggedColumn withLabels(List<byte[]> logged) {
        return new LoggedColumn(type, metadata, logged);
    }

    boolean is(int otherType, int otherMetadata) {
        return type == otherType && metadata == otherMetadata;
    }

    /** The size in bytes of the length that precedes each value, or 0 if values of this type have no such length. */
    int lengthWidth() {
        return switch (type) {
            case WireType.STRING, WireType.VARCHAR, WireType.VARCHAR_COMPRESSED -> metadata > 255 ? 2 : 1;
            case WireType.BLOB, WireType.BLOB_COMPRESSED, WireType.JSON, WireType.GEOMETRY, WireType.VECTOR ->
                metadata <= 4 ? metadata : 0;
            default -> 0;
        };
    }

    /** Skips a value in a row image. This covers only the types that the hidden column of an index can have. */
    void skip(Bytes in) {
        int fraction = (metadata + 1) / 2;
        in.skip(
                switch (type) {
                    case WireType.TINY, WireType.YEAR -> 1;
                    case WireType.SHORT -> 2;
                    case WireType.INT24, WireType.DATE -> 3;
                    case WireType.LONG, WireType.FLOAT -> 4;
                    case WireType.LONGLONG, WireType.DOUBLE -> 8;
                    case WireType.TIME2 -> 3 + fraction;
                    case WireType.TIMESTAMP2 -> 4 + fraction;
                    case WireType.DATETIME2 -> 5 + fraction;
                    case WireType.ENUM, WireType.SET -> metadata;
                    case WireType.BIT -> (metadata >> 8) + Integer.signum(metadata & 0xFF);
                    case WireType.DECIMAL -> DecimalCodec.width(metadata & 0xFF, metadata >> 8);
                    case WireType.STRING, WireType.VARCHAR -> in.unsigned(lengthWidth());
                    default -> throw new DamagedDataException("a hidden column has the unknown type code " + type);
                });
    }
}
