package io.github.camelcdc.mysql.internal.sync.postgres.types;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Text, or the 4 or 16 bytes of INET6_ATON, into {@code inet}.
 *
 * @param key whether the column identifies rows. An address must then be in its shortest form, or two could become one
 */
record AddressConversion(Column source, boolean key) implements PostgresConversion {
    private static final String BYTE = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final String FOUR_BYTES = BYTE + "(?:\\." + BYTE + "){3}";
    private static final Pattern ADDRESS = Pattern.compile("(" + FOUR_BYTES
            + "|(?:\\p{XDigit}{0,4}:){2,8}(?:\\p{XDigit}{0,4}|" + FOUR_BYTES + "))(?:/(0|[1-9]\\d{0,2}))?");
    private static final byte[] MAPPED = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    @Override
    public String type() {
        return "inet";
    }

    @Override
    public @Nullable String misfit(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length == 4 || bytes.length == 16 ? null : "other than 4 or 16 bytes";
        }
        if (!(value instanceof String text)) {
            return null;
        }
        String shortest = shortest(text);
        if (shortest == null) {
            return "text that is not an IP address";
        }
        return key && !shortest.equals(text) ? "an IP address that is not in its shortest form, in a key" : null;
    }

    @Override
    public Object toTarget(Object value) {
        return value instanceof byte[] bytes ? print(bytes) : value;
    }

    @Override
    public Object canonical(Object value) {
        return value instanceof String text ? Objects.requireNonNullElse(shortest(text), text) : value;
    }

    @Override
    public String select(String quotedName) {
        return "abbrev(" + quotedName + ')';
    }

    @Override
    public Object placeholder() {
        return "0.0.0.0";
    }

    @Override
    public Object read(String text) {
        byte[] bytes = TypeCapacity.isText(source) || text.contains("/") ? null : bytesOf(text);
        return bytes != null ? bytes : canonical(text);
    }

    /** Null if the text is no address. */
    private static @Nullable String shortest(String text) {
        Matcher parts = ADDRESS.matcher(text);
        byte[] bytes = parts.matches() ? bytesOf(parts.group(1)) : null;
        if (bytes == null) {
            return null;
        }
        int all = 8 * bytes.length;
        int bits = parts.group(2) == null ? all : Integer.parseInt(parts.group(2));
        return bits > all ? null : print(bytes) + (bits == all ? "" : "/" + bits);
    }

    /** The text is a literal, so no name is looked up. Java gives an IPv4 address for the IPv6 one that stands for it. */
    private static byte @Nullable [] bytesOf(String address) {
        try {
            boolean six = address.contains(":");
            byte[] bytes =
                    InetAddress.getByName(six ? '[' + address + ']' : address).getAddress();
            return six && bytes.length == 4
                    ? ByteBuffer.allocate(16).put(MAPPED).put(bytes).array()
                    : bytes;
        } catch (UnknownHostException e) {
            return null;
        }
    }

    /** As RFC 5952 says: lower case, no leading zeros, and the longest run of zero groups left out. */
    private static String print(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        if (bytes.length == 4 || Arrays.equals(bytes, 0, MAPPED.length, MAPPED, 0, MAPPED.length)) {
            return IntStream.range(bytes.length - 4, bytes.length)
                    .mapToObj(at -> String.valueOf(bytes[at] & 0xff))
                    .collect(Collectors.joining(".", bytes.length == 4 ? "" : "::ffff:", ""));
        }
        String groups = IntStream.range(0, 8)
                .mapToObj(group -> Integer.toHexString(buffer.getChar(2 * group)))
                .collect(Collectors.joining(":", ":", ":"));
        for (int zeros = 8; zeros > 1 && !groups.contains("::"); zeros--) {
            groups = groups.replaceFirst("(:0){" + zeros + "}:", "::");
        }
        return groups.replaceAll("^:(?!:)|(?<!:):$", "");
    }
}
