package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Short names that are derived from longer texts. They are stored, so they must never change. */
public final class Digests {
    private Digests() {}

    /** The first bytes of a text's SHA-256, in hex. */
    public static String sha256(String text, int bytes) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A short name of harmless characters that is recognisable, and that no other capture's name leads to. */
    static String safeName(String capture) {
        String readable = capture.substring(0, Math.min(capture.length(), 60)).replaceAll("[^\\w-]", "_");
        return readable + '.' + sha256(capture, 8);
    }

    /** What the key of each of a capture's parts starts with, in a store that has keys. The part's number follows. */
    public static String partPrefix(String capture) {
        return safeName(capture) + ".part.";
    }
}
