package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import io.github.camelcdc.mysql.internal.schema.Column;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads text and binary strings in row images. Both are stored as a length followed by bytes, which MariaDB may
 * compress.
 */
final class StringImages {
    private static final int ZLIB = 8;

    private StringImages() {}

    /** Turns a string's bytes into a value. It must not keep the array. */
    interface Content {
        Object of(byte[] data, int from, int length);
    }

    static @Nullable ImageReader reader(Column column, LoggedColumn logged, Content content) {
        int lengthWidth = logged.lengthWidth();
        if (lengthWidth == 0 || !fits(column, logged)) {
            return null;
        }
        if (logged.type() == WireType.VARCHAR_COMPRESSED || logged.type() == WireType.BLOB_COMPRESSED) {
            return in -> {
                byte[] plain = expand(in.slice(in.unsigned(lengthWidth)));
                return content.of(plain, 0, plain.length);
            };
        }
        return in -> {
            long length = in.unsigned(lengthWidth);
            return content.of(in.data(), in.skip(length), (int) length);
        };
    }

    private static boolean fits(Column column, LoggedColumn logged) {
        String charset = Codecs.charsetOf(column);
        return Charsets.isUtf8(charset)
                ? fits(column, logged, 3) || fits(column, logged, 4)
                : fits(column, logged, Charsets.maxWidth(charset));
    }

    private static boolean fits(Column column, LoggedColumn logged, int characterWidth) {
        int bytes = column.length() * characterWidth;
        return switch (column.type()) {
            case CHAR, BINARY -> logged.is(WireType.STRING, bytes);
            case VARCHAR, VARBINARY ->
                logged.is(WireType.VARCHAR, bytes) || logged.is(WireType.VARCHAR_COMPRESSED, bytes + 1);
            case GEOMETRY -> logged.type() == WireType.GEOMETRY;
            default -> logged.type() == WireType.BLOB || logged.type() == WireType.BLOB_COMPRESSED;
        };
    }

    /**
     * Decompresses a value of a MariaDB COMPRESSED column. The first byte holds the compression method, whether zlib's
     * wrapper is left out, and how many bytes the uncompressed length takes.
     */
    private static byte[] expand(Bytes in) {
        int header = in.hasMore() ? in.u8() : 0;
        if (header >> 4 == 0) {
            return in.bytes(in.remaining());
        }
        long length = in.bigEndian(header & 7);
        if (header >> 4 != ZLIB || length > Integer.MAX_VALUE) {
            throw new DamagedDataException("a compressed value has an unknown header");
        }
        Inflater inflater = new Inflater((header & 8) != 0);
        try (InflaterInputStream stream =
                new InflaterInputStream(new ByteArrayInputStream(in.data(), in.position(), in.remaining()), inflater)) {
            byte[] plain = stream.readNBytes((int) length); // Allocates as it reads, so a false length does no harm.
            if (plain.length != length || stream.read() >= 0) {
                throw new DamagedDataException("a compressed value has another length than it states");
            }
            return plain;
        } catch (IOException e) {
            throw new DamagedDataException("a compressed value does not inflate (" + e.getMessage() + ")");
        } finally {
            inflater.end();
        }
    }
}
