package io.github.camelcdc.mysql.internal.sync.postgres.types;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Text or 16 bytes into {@code uuid}. A column of 32 characters holds its values without hyphens.
 *
 * @param key whether the column identifies rows. Two of its values must then never become one UUID
 */
record UuidConversion(Column source, boolean key) implements PostgresConversion {
    private static final int BYTES = 16;
    private static final int DIGITS = 32;
    private static final int WITH_HYPHENS = 36;

    @Override
    public String type() {
        return "uuid";
    }

    @Override
    public @Nullable String misfit(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length == BYTES ? null : "other than 16 bytes";
        }
        if (!(value instanceof String text)) {
            return null;
        }
        if (!isUuid(text)) {
            return "text that is not a UUID" + (source.length() == DIGITS ? "" : " with hyphens");
        }
        return tellsCaseApart(source) && !text.equals(canonical(text))
                ? "a UUID in upper case, in a key that tells it from the same in lower case"
                : null;
    }

    @Override
    public Object toTarget(Object value) {
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    @Override
    public Object canonical(Object value) {
        return value instanceof String text ? text.toLowerCase(Locale.ROOT) : value;
    }

    @Override
    public boolean comparesAlike() {
        return true;
    }

    /** Otherwise a value that the target holds may stop fitting, and a change would not find its row. */
    @Override
    public boolean survives(Column altered) {
        return ((source.length() == DIGITS) == (altered.length() == DIGITS))
                && (tellsCaseApart(source) || !tellsCaseApart(altered));
    }

    @Override
    public Object placeholder() {
        return new byte[BYTES];
    }

    @Override
    public Object read(String text) {
        if (!TypeCapacity.isText(source)) {
            return HexFormat.of().parseHex(text.replace("-", ""));
        }
        return source.length() == DIGITS ? text.replace("-", "") : text;
    }

    private boolean tellsCaseApart(Column column) {
        return key && !String.valueOf(column.collation()).endsWith("_ci");
    }

    private boolean isUuid(String text) {
        boolean hyphens = source.length() != DIGITS;
        boolean fits = text.length() == (hyphens ? WITH_HYPHENS : DIGITS);
        for (int at = 0; fits && at < text.length(); at++) {
            boolean hyphen = hyphens && (at == 8 || at == 13 || at == 18 || at == 23);
            fits = hyphen ? text.charAt(at) == '-' : HexFormat.isHexDigit(text.charAt(at));
        }
        return fits;
    }
}
