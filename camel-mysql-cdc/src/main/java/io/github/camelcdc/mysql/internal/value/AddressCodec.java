package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decodes MariaDB's UUID, INET4 and INET6 to text. Query results already hold text; row images store them like BINARY.
 */
enum AddressCodec implements ColumnCodec {
    UUID(16),
    INET4(4),
    INET6(16);

    private final int width;

    AddressCodec(int width) {
        this.width = width;
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        return new String(data, from, length, ISO_8859_1);
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        return logged.is(WireType.STRING, width) ? this::readImage : null;
    }

    private String readImage(Bytes in) {
        int length = in.u8();
        if (length > width) {
            throw new DamagedDataException("a value is longer than its type");
        }
        Bytes value = new Bytes(BinaryCodec.padded(in.data(), in.skip(length), length, width));
        return switch (this) {
            case UUID -> new java.util.UUID(value.bigEndian(8), value.bigEndian(8)).toString();
            case INET4 -> dotted((int) value.bigEndian(4));
            case INET6 -> colons(value);
        };
    }

    private static String dotted(int address) {
        return (address >>> 24) + "." + (address >> 16 & 0xFF) + "." + (address >> 8 & 0xFF) + "." + (address & 0xFF);
    }

    /**
     * Prints an IPv6 address as MariaDB does: the first of the longest runs of zero groups becomes "::", even if it is
     * a single group, and an embedded IPv4 address is printed with dots.
     */
    private static String colons(Bytes in) {
        int[] words = new int[8];
        int gapEnd = 0;
        int gap = 0;
        int run = 0;
        for (int i = 0; i < words.length; i++) {
            words[i] = (int) in.bigEndian(2);
            run = words[i] == 0 ? run + 1 : 0;
            if (run > gap) {
                gap = run;
                gapEnd = i + 1;
            }
        }
        if (gap == gapEnd && (gap == 6 || (gap == 5 && words[5] == 0xFFFF))) {
            return (gap == 6 ? "::" : "::ffff:") + dotted(words[6] << 16 | words[7]);
        }
        return gap == 0 ? hex(words, 0, 8) : hex(words, 0, gapEnd - gap) + "::" + hex(words, gapEnd, 8);
    }

    private static String hex(int[] words, int from, int to) {
        return Arrays.stream(words, from, to).mapToObj(Integer::toHexString).collect(joining(":"));
    }
}
