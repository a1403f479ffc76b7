package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decodes DECIMAL to a BigDecimal. Query results hold the number as text. Row images hold big-endian groups of nine
 * digits, counted outwards from the decimal point. There the first bit is flipped, and every bit is flipped again if
 * the number is negative.
 */
record DecimalCodec(int precision, int scale) implements ColumnCodec, ImageReader {
    private static final int GROUP = 9;
    private static final int DIGITS_OF_LONG = 18;
    private static final int[] BYTES_OF_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
    private static final long[] POWERS_OF_TEN = {
        1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    static int width(int precision, int scale) {
        if (precision == 0 || scale > precision) {
            throw new DamagedDataException("a decimal has an impossible precision");
        }
        return widthOf(precision - scale) + widthOf(scale);
    }

    private static int widthOf(int digits) {
        return digits / GROUP * 4 + BYTES_OF_DIGITS[digits % GROUP];
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        boolean negative = length > 0 && data[from] == '-';
        int point = scale == 0 ? length : length - scale - 1;
        if (length == 0 || point < 0 || (scale > 0 && data[from + point] != '.')) {
            throw new DamagedDataException("a decimal has another scale than its column");
        }
        long unscaled = 0;
        for (int i = negative ? 1 : 0; i < length; i++) {
            int digit = data[from + i] - '0';
            if (digit >= 0 && digit <= 9) {
                unscaled = unscaled * 10 + digit;
            } else if (i != point) {
                throw new DamagedDataException("a decimal is not made of digits");
            }
        }
        return length > DIGITS_OF_LONG
                ? new BigDecimal(new String(data, from, length, ISO_8859_1))
                : BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        return logged.is(WireType.DECIMAL, precision | scale << 8) ? this : null;
    }

    @Override
    public BigDecimal read(Bytes in) {
        byte[] data = in.data();
        int start = in.skip(width(precision, scale));
        int flip = data[start] < 0 ? 0 : 0xFF;
        long small = 0;
        BigInteger large = BigInteger.ZERO;
        int at = start;
        int left = precision;
        while (left > 0) {
            int digits = left > scale ? (left - scale - 1) % GROUP + 1 : Math.min(left, GROUP);
            long group = 0;
            for (int end = at + BYTES_OF_DIGITS[digits]; at < end; at++) {
                group = group << 8 | ((data[at] & 0xFF) ^ flip ^ (at == start ? 0x80 : 0));
            }
            if (group >= POWERS_OF_TEN[digits]) {
                throw new DamagedDataException("a decimal is not made of digits");
            }
            if (precision <= DIGITS_OF_LONG) {
                small = small * POWERS_OF_TEN[digits] + group;
            } else {
                large = large.multiply(BigInteger.valueOf(POWERS_OF_TEN[digits]))
                        .add(BigInteger.valueOf(group));
            }
            left -= digits;
        }
        return precision <= DIGITS_OF_LONG
                ? BigDecimal.valueOf(flip == 0 ? small : -small, scale)
                : new BigDecimal(flip == 0 ? large : large.negate(), scale);
    }
}
