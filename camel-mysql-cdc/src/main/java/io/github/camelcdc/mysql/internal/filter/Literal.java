package io.github.camelcdc.mysql.internal.filter;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A constant in a condition.
 *
 * @param value its characters or digits, without quotes, escapes and prefix
 */
record Literal(Kind kind, String value) implements Operand {
    static final Literal NULL = new Literal(Kind.NULL, "NULL");
    static final Literal TRUE = new Literal(Kind.BOOLEAN, "TRUE");
    static final Literal FALSE = new Literal(Kind.BOOLEAN, "FALSE");

    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,65}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][+-]?\\d{1,3})?");

    private static final Pattern PLAIN_STRING = Pattern.compile("[\\w .:@/-]*");

    enum Kind {
        NULL,
        BOOLEAN,
        /** An integer or a decimal number. */
        EXACT,
        /** A number with an exponent, which the server reads as a DOUBLE. */
        APPROXIMATE,
        STRING,
        /** As in x'1F', which MariaDB never reads as a number. */
        HEX_STRING,
        /** As in 0x1F, which is read as bytes or as a number, depending on what it is compared with. */
        HEX,
        /** As in b'101', which is also read as bytes or as a number. */
        BITS,
        DATE,
        TIME,
        TIMESTAMP
    }

    boolean isExactNumber() {
        return kind == Kind.EXACT || kind == Kind.BOOLEAN;
    }

    /** Returns the literal as a number if every server reads it as that number, and otherwise null. */
    @Nullable
    BigDecimal number() {
        return switch (kind) {
            case BOOLEAN -> equals(TRUE) ? BigDecimal.ONE : BigDecimal.ZERO;
            case EXACT, APPROXIMATE, STRING ->
                NUMBER.matcher(value).matches() && Double.isFinite(Double.parseDouble(value))
                        ? new BigDecimal(value)
                        : null;
            case HEX, BITS -> {
                byte[] bytes = requireNonNull(bytes());
                yield bytes.length > Long.BYTES ? null : new BigDecimal(new BigInteger(1, bytes));
            }
            default -> null;
        };
    }

    /**
     * Returns the literal's bytes for a comparison with a binary string, or null if it is not a string, hex or bit
     * literal.
     */
    byte @Nullable [] bytes() {
        return switch (kind) {
            case STRING -> value.getBytes(StandardCharsets.UTF_8);
            case HEX, HEX_STRING -> HexFormat.of().parseHex("0".repeat(value.length() % 2) + value);
            case BITS -> {
                String bits = "0".repeat(Math.floorMod(-value.length(), 8)) + value;
                byte[] bytes = new byte[bits.length() / 8];
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = (byte) Integer.parseInt(bits, 8 * i, 8 * i + 8, 2);
                }
                yield bytes;
            }
            default -> null;
        };
    }

    @Override
    public String text() {
        return switch (kind) {
            case NULL, BOOLEAN, EXACT, APPROXIMATE -> value;
            case STRING -> SqlText.literal(value);
            case HEX_STRING -> "x'" + value + '\'';
            case HEX -> "0x" + value;
            case BITS -> "b'" + value + '\'';
            case DATE, TIME, TIMESTAMP -> kind.name() + ' ' + SqlText.literal(value);
        };
    }

    @Override
    public String portableText() {
        return kind == Kind.STRING && !PLAIN_STRING.matcher(value).matches()
                ? "_utf8mb4 x'" + HexFormat.of().withUpperCase().formatHex(requireNonNull(bytes())) + '\''
                : text();
    }
}
