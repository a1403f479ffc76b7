package io.github.camelcdc.mysql.internal.sync.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The first 128 bits of the SHA-256 of some values. It stands for a row without a key, or for a value too large to keep. */
public record Digest(long high, long low) {

    /** The values must be in the form of {@link Values#canonical}. */
    public static Digest of(@Nullable Object... values) {
        MessageDigest sha = Digests.newSha256();
        for (Object value : values) {
            byte[] bytes = value instanceof byte[] plain
                    ? plain
                    : String.valueOf(value).getBytes(UTF_8);
            // A length prefix separates neighbouring values, and distinguishes NULL from every value.
            sha.update(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(value == null ? -1 : bytes.length)
                    .array());
            sha.update(bytes);
        }
        ByteBuffer hash = ByteBuffer.wrap(sha.digest());
        return new Digest(hash.getLong(), hash.getLong());
    }
}
