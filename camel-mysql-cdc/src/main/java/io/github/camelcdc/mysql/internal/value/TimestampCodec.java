package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decodes TIMESTAMP to an Instant, and the zero timestamp to the server's text. Query results must be in UTC. */
record TimestampCodec(int scale) implements ColumnCodec {

    @Override
    public Object read(byte[] data, int from, int length) {
        DateFields fields = DateFields.ofField(data, from, length);
        return fields.exists() ? fields.instant() : fields.text(scale);
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        if (logged.is(WireType.TIMESTAMP2, scale)) {
            return in -> valueOf(in.bigEndian(4), Fractions.read(in, scale));
        }
        return logged.type() == WireType.TIMESTAMP && scale == 0 ? in -> valueOf(in.u32(), 0) : null;
    }

    private Object valueOf(long seconds, int micros) {
        return seconds == 0 && micros == 0
                ? DateFields.ZERO.text(scale)
                : Instant.ofEpochSecond(seconds, micros * 1000L);
    }
}
