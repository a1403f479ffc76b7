package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decodes SET to its labels, joined by commas. */
record SetCodec(Labels labels) implements ColumnCodec {

    @Override
    public Object read(byte[] data, int from, int length) {
        String text = new String(data, from, length, UTF_8);
        labels.note(text);
        return text;
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        int count = labels.listed().size();
        int width = count > 32 ? 8 : (count + 7) / 8;
        if (!logged.is(WireType.SET, width) || !labels.fit(logged)) {
            return null;
        }
        IntFunction<String> members = labels.byPlace(logged);
        return in -> text(in.unsigned(width), members);
    }

    @Override
    public ColumnCodec storedForm() {
        return new MemberNumberCodec(true);
    }

    private static String text(long bits, IntFunction<String> members) {
        if (Long.bitCount(bits) == 1) {
            return members.apply(Long.numberOfTrailingZeros(bits));
        }
        StringBuilder text = new StringBuilder();
        for (long left = bits; left != 0; left &= left - 1) {
            if (!text.isEmpty()) {
                text.append(',');
            }
            text.append(members.apply(Long.numberOfTrailingZeros(left)));
        }
        return text.toString();
    }
}
