package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Derives short names from longer texts. The names are stored, so the way they are computed must never change. */
public final class Digests {
    private Digests() {}

    /** Returns the first {@code bytes} bytes of a text's SHA-256, in hex. */
    public static String sha256(String text, int bytes) {
        return sha256(text.getBytes(UTF_8)).substring(0, 2 * bytes);
    }

    /** Returns the whole SHA-256, in hex. */
    public static String sha256(byte[] bytes) {
        return HexFormat.of().formatHex(newSha256().digest(bytes));
    }

    public static MessageDigest newSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Returns a name for a capture that is safe in a file name or a key: a readable prefix, and a hash that keeps
     * different captures apart.
     */
    static String safeName(String capture) {
        String readable = capture.substring(0, Math.min(capture.length(), 60)).replaceAll("[^\\w-]", "_");
        return readable + '.' + sha256(capture, 8);
    }

    /**
     * Returns the prefix of the keys under which a capture's checkpoint parts are stored. A part's key is this prefix
     * and its number.
     */
    public static String partPrefix(String capture) {
        return safeName(capture) + ".part.";
    }
}
