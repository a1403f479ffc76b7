package io.github.camelcdc.mysql.internal.key;

import java.util.Arrays;

/**
 * Builds the bytes by which a key is compared. No encoding of a value is the start of another's, so parts can follow
 * each other, and inverting a part's bytes reverses its order.
 */
final class SortBytes {
    private static final int BELOW_SPACE = 1;
    private static final int SPACE_BEFORE_LOWER = 2;
    private static final int END = 3;
    private static final int SPACE_BEFORE_HIGHER = 4;
    private static final int ABOVE_SPACE = 5;

    private byte[] bytes = new byte[32];
    private int size;
    private int partStart;

    void signed(long value) {
        add(value < 0 ? 0 : 1);
        bits(value);
    }

    void unsigned(long value) {
        add(1);
        bits(value);
    }

    /** Bytes of which every value of the column has equally many. */
    void fixed(byte[] value) {
        for (byte each : value) {
            add(each);
        }
    }

    /** Bytes that sort before any longer value that starts with them. */
    void unpadded(byte[] value) {
        for (byte each : value) {
            add(each);
            if (each == 0) {
                add(1);
            }
        }
        add(0);
        add(0);
    }

    /** Weights that compare as if endless spaces followed, so that "a" equals "a " and sorts after "a\\t". */
    void padded(byte[] weights, byte[] space) {
        int spaces = 0;
        for (int from = 0; from < weights.length; from += space.length) {
            int to = Math.min(weights.length, from + space.length);
            int side = Arrays.compareUnsigned(weights, from, to, space, 0, space.length);
            if (side == 0) {
                spaces++;
                continue;
            }
            for (; spaces > 0; spaces--) {
                add(side < 0 ? SPACE_BEFORE_LOWER : SPACE_BEFORE_HIGHER);
            }
            add(side < 0 ? BELOW_SPACE : ABOVE_SPACE);
            for (int i = from; i < from + space.length; i++) {
                add(i < to ? weights[i] : 0);
            }
        }
        add(END);
    }

    void startPart() {
        partStart = size;
    }

    void reversePart() {
        for (int i = partStart; i < size; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    private void bits(long value) {
        for (int shift = 56; shift >= 0; shift -= 8) {
            add((int) (value >>> shift));
        }
    }

    private void add(int value) {
        if (size == bytes.length) {
            bytes = Arrays.copyOf(bytes, size * 2);
        }
        bytes[size++] = (byte) value;
    }
}
