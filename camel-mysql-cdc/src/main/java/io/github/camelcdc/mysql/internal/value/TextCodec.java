package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Column;
import org.jspecify.annotations.Nullable;

/** CHAR, VARCHAR and TEXT. Results come in utf8mb4, and images in the column's character set. */
record TextCodec(Column column, TextDecoder decoder) implements ColumnCodec {

    @Override
    public Object read(byte[] data, int from, int length) {
        return new String(data, from, length, UTF_8);
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        // The server strips a CHAR's padding from images just as it does from results.
        return StringImages.reader(column, logged, decoder::decode);
    }

    /** Outside Unicode, several byte sequences can convert to one character. */
    @Override
    public @Nullable ColumnCodec storedForm() {
        return Charsets.isUnicode(Codecs.charsetOf(column)) ? null : new BinaryCodec(column);
    }
}
