package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.JsonDocuments;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compares a target's value with the source's. They must be equal bit for bit, except where the target prints the same
 * value differently.
 */
public final class Values {
    private static final Pattern IPV6 = Pattern.compile("[0-9a-f]*:[0-9a-f:.]+");
    private static final int LONGEST_KEPT = 256;

    private final boolean hidesNegativeZero;

    public Values(boolean hidesNegativeZero) {
        this.hidesNegativeZero = hidesNegativeZero;
    }

    /** Whether two values are the same. {@code found} may have been {@linkplain #shortened shortened}. */
    public boolean same(TargetColumn column, @Nullable Object expected, @Nullable Object found) {
        if (found instanceof Digest digest) {
            return digest.equals(Digest.of(canonical(column, expected)));
        }
        return Objects.deepEquals(expected, found)
                || Objects.deepEquals(canonical(column, expected), canonical(column, found));
    }

    /** The value, or its digest if it is long. */
    public @Nullable Object shortened(TargetColumn column, @Nullable Object value) {
        boolean isLong = value instanceof String text
                ? text.length() > LONGEST_KEPT
                : value instanceof byte[] bytes ? bytes.length > LONGEST_KEPT : value instanceof float[];
        return isLong ? Digest.of(canonical(column, value)) : value;
    }

    /**
     * A value's canonical form, which all representations of that value share. It is a byte array, or an object whose
     * {@code toString} is unique to the value.
     */
    public @Nullable Object canonical(TargetColumn target, @Nullable Object given) {
        Column column = target.source();
        Conversion conversion = target.conversion();
        Object value = conversion == null || given == null ? given : conversion.canonical(given);
        if (value instanceof String text) {
            return column.type() == ColumnType.JSON
                    ? JsonDocuments.canonical(text)
                    : column.type() == ColumnType.INET6 ? address(text) : text;
        } else if (value instanceof float[] vector) {
            return Arrays.toString(vector);
        } else if (hidesNegativeZero && value instanceof Double number) {
            return number + 0.0;
        } else if (hidesNegativeZero && value instanceof Float number) {
            return number + 0.0f;
        }
        return value;
    }

    /**
     * Normalizes an IPv6 address, because MariaDB and PostgreSQL abbreviate different runs of zeros. The text is a
     * literal, so there is no DNS look-up.
     */
    private static String address(String text) {
        try {
            return IPV6.matcher(text).matches()
                    ? InetAddress.getByName('[' + text + ']').getHostAddress()
                    : text;
        } catch (UnknownHostException e) {
            return text;
        }
    }
}
