package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import org.jspecify.annotations.Nullable;

/** Decodes DATE to a LocalDate, or to the server's text if the date is zero or invalid. */
record DateCodec() implements ColumnCodec {

    @Override
    public Object read(byte[] data, int from, int length) {
        return valueOf(DateFields.ofField(data, from, length));
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        if (logged.type() != WireType.DATE) {
            return null;
        }
        return in -> {
            int packed = in.u24();
            return valueOf(new DateFields(packed >> 9, packed >> 5 & 15, packed & 31, 0, 0, 0, 0));
        };
    }

    private static Object valueOf(DateFields fields) {
        return fields.exists() ? fields.date() : fields.dateText();
    }
}
