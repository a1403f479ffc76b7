package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decodes ENUM to its label. All rows share one String for each label. */
final class EnumCodec implements ColumnCodec {
    private final Labels labels;

    /**
     * A hash table of the labels, by their bytes. If two labels collide, one of them is just decoded to a new String
     * each time.
     */
    private final @Nullable Shared[] shared;

    private static final class Shared {
        final String label;
        final byte[] bytes;

        Shared(String label) {
            this.label = label;
            this.bytes = label.getBytes(UTF_8);
        }
    }

    EnumCodec(Labels labels) {
        this.labels = labels;
        this.shared = new Shared[Integer.highestOneBit(labels.listed().size() + 1) * 16];
        for (String label : labels.listed()) {
            Shared entry = new Shared(label);
            shared[slotOf(entry.bytes, 0, entry.bytes.length)] = entry;
        }
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        Shared entry = shared[slotOf(data, from, length)];
        String label = entry != null && Arrays.equals(entry.bytes, 0, entry.bytes.length, data, from, from + length)
                ? entry.label
                : new String(data, from, length, UTF_8);
        labels.note(label);
        return label;
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        int width = labels.listed().size() > 255 ? 2 : 1;
        if (!logged.is(WireType.ENUM, width) || !labels.fit(logged)) {
            return null;
        }
        IntFunction<String> members = labels.byPlace(logged);
        return in -> {
            int number = (int) in.unsigned(width);
            // The server stores 0 for an invalid value, which reads as an empty string.
            return number == 0 ? "" : members.apply(number - 1);
        };
    }

    @Override
    public ColumnCodec storedForm() {
        return new MemberNumberCodec(false);
    }

    private int slotOf(byte[] data, int from, int length) {
        int hash = 0;
        for (int at = from; at < from + length; at++) {
            hash = 31 * hash + data[at];
        }
        return hash & (shared.length - 1);
    }
}
