package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decodes TIME to a Duration, since a TIME can be negative or longer than a day. */
record TimeCodec(int scale) implements ColumnCodec {

    @Override
    public Object read(byte[] data, int from, int length) {
        if (length == 0) {
            return Duration.ZERO;
        }
        if (length != 8 && length != 12) {
            throw new DamagedDataException("a time has " + length + " bytes");
        }
        Bytes in = new Bytes(data, from, from + length);
        return valueOf(in.u8() != 0, in.u32() * 24 + in.u8(), in.u8(), in.u8(), in.hasMore() ? in.u32() : 0);
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        if (logged.is(WireType.TIME2, scale)) {
            return this::readImage;
        }
        return logged.type() == WireType.TIME && scale == 0 ? TimeCodec::readOldFormat : null;
    }

    /**
     * Reads a TIME from a row image. Hours, minutes, seconds and fraction form one signed number, to which the server
     * adds a bias so that the bytes sort correctly.
     */
    private Object readImage(Bytes in) {
        int fractionBits = 8 * Fractions.width(scale);
        long signed = in.bigEndian(3 + fractionBits / 8) - (1L << (23 + fractionBits));
        long magnitude = Math.abs(signed);
        long clock = magnitude >> fractionBits;
        int micros = Fractions.micros(magnitude - (clock << fractionBits), scale);
        return valueOf(signed < 0, clock >> 12, clock >> 6 & 63, clock & 63, micros);
    }

    /** Reads the format from before MySQL 5.6, which is the signed decimal number hhmmss. */
    private static Object readOldFormat(Bytes in) {
        int signed = in.u24() << 8 >> 8;
        int clock = Math.abs(signed);
        return valueOf(signed < 0, clock / 10_000, clock / 100 % 100, clock % 100, 0);
    }

    private static Duration valueOf(boolean negative, long hours, long minutes, long seconds, long micros) {
        if (hours > 838 || minutes > 59 || seconds > 59 || micros > 999_999) {
            throw new DamagedDataException("a part of a time is out of range");
        }
        long nanos = (((hours * 60 + minutes) * 60 + seconds) * 1_000_000 + micros) * 1000;
        return Duration.ofNanos(negative ? -nanos : nanos);
    }
}
