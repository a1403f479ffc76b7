package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import org.jspecify.annotations.Nullable;

/** Decodes DATETIME to a LocalDateTime, or to the server's text if the date is zero or invalid. */
record DateTimeCodec(int scale) implements ColumnCodec {
    private static final long SIGN = 1L << 39;

    @Override
    public Object read(byte[] data, int from, int length) {
        return valueOf(DateFields.ofField(data, from, length));
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        if (logged.is(WireType.DATETIME2, scale)) {
            return in -> valueOf(DateFields.ofPacked(in.bigEndian(5) - SIGN, Fractions.read(in, scale)));
        }
        return logged.type() == WireType.DATETIME && scale == 0 ? this::readOldFormat : null;
    }

    /** Reads the format from before MySQL 5.6, which is the decimal number YYYYMMDDhhmmss. */
    private Object readOldFormat(Bytes in) {
        long number = in.i64();
        int date = (int) (number / 1_000_000);
        int time = (int) (number % 1_000_000);
        return valueOf(new DateFields(
                date / 10_000, date / 100 % 100, date % 100, time / 10_000, time / 100 % 100, time % 100, 0));
    }

    private Object valueOf(DateFields fields) {
        return fields.exists() ? fields.dateTime() : fields.text(scale);
    }
}
