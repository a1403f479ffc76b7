package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import org.jspecify.annotations.Nullable;

/** One changed row of a row event. {@code before} is null for an insert, and {@code after} for a delete. */
@SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
public record RowChange(
        @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
    /** Decodes the next row of an event. A column that its row images lack is null. */
    public static RowChange read(Entry.Rows rows, RowDecoder decoder) {
        Entry.ImageColumns partial = rows.partial();
        if (partial != null) {
            @Nullable Object[] first = decoder.decodeSome(rows.images(), partial.before(), null, false);
            return switch (rows.kind()) {
                case INSERT -> new RowChange(null, first);
                case DELETE -> new RowChange(first, null);
                case UPDATE, PARTIAL_UPDATE ->
                    new RowChange(
                            first,
                            decoder.decodeSome(
                                    rows.images(), partial.after(), first, rows.kind() == Entry.Kind.PARTIAL_UPDATE));
            };
        }
        return switch (rows.kind()) {
            case INSERT -> new RowChange(null, decoder.decode(rows.images()));
            case DELETE -> new RowChange(decoder.decode(rows.images()), null);
            case UPDATE, PARTIAL_UPDATE -> {
                RowDecoder.Update update =
                        decoder.decodeUpdate(rows.images(), rows.kind() == Entry.Kind.PARTIAL_UPDATE);
                yield new RowChange(update.before(), update.after());
            }
        };
    }
}
