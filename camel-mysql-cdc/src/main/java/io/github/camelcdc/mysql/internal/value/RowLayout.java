package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.util.Arrays;

/**
 * The column types and metadata in a table map event. Instances are equal by content, and their arrays are never
 * changed.
 *
 * @param metadata each column's bytes of type metadata, as a little-endian number
 * @param optionalMetadata the fields that {@code binlog_row_metadata} adds, unparsed
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowLayout(byte[] types, int[] metadata, byte[] optionalMetadata) {

    /** Reads a table map event from its column count to its end. The input must not include the event's checksum. */
    public static RowLayout read(Bytes in) {
        byte[] types = in.bytes(in.packed());
        Bytes block = in.slice(in.packed());
        int[] metadata = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            metadata[i] = (int) block.unsigned(metadataWidth(types[i] & 0xFF));
        }
        in.skip((types.length + 7) / 8); // which columns are nullable
        return new RowLayout(types, metadata, in.bytes(in.remaining()));
    }

    private static int metadataWidth(int type) {
        return switch (type) {
            case WireType.FLOAT,
                    WireType.DOUBLE,
                    WireType.TIMESTAMP2,
                    WireType.DATETIME2,
                    WireType.TIME2,
                    WireType.BLOB,
                    WireType.BLOB_COMPRESSED,
                    WireType.VECTOR,
                    WireType.JSON,
                    WireType.GEOMETRY -> 1;
            case WireType.VARCHAR,
                    WireType.VARCHAR_COMPRESSED,
                    WireType.VAR_STRING,
                    WireType.STRING,
                    WireType.ENUM,
                    WireType.SET,
                    WireType.BIT,
                    WireType.DECIMAL -> 2;
            default -> 0;
        };
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RowLayout that
                && Arrays.equals(types, that.types)
                && Arrays.equals(metadata, that.metadata)
                && Arrays.equals(optionalMetadata, that.optionalMetadata);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(types) + Arrays.hashCode(metadata);
    }
}
