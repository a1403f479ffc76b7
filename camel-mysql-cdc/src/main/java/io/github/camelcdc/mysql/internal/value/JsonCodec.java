package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import org.jspecify.annotations.Nullable;

/**
 * Decodes MySQL's JSON to the text that the server prints. Query results already hold that text; row images hold
 * MySQL's binary form.
 */
record JsonCodec(JsonPrinter printer) implements ColumnCodec {

    @Override
    public Object read(byte[] data, int from, int length) {
        return new String(data, from, length, UTF_8);
    }

    @Override
    public @Nullable ImageReader reader(LoggedColumn logged) {
        int lengthWidth = logged.lengthWidth();
        return logged.type() == WireType.JSON && lengthWidth > 0
                ? in -> printer.print(in.slice(in.unsigned(lengthWidth)))
                : null;
    }

    /**
     * Reads the diffs that a partial JSON update logs instead of the new document, and applies them to the old
     * document.
     */
    String patch(Bytes in, @Nullable Object before) {
        if (!(before instanceof String document)) {
            throw new DamagedDataException("a JSON difference has no document to apply to");
        }
        return JsonDiffs.apply(document, in.slice(in.u32()), printer);
    }
}
