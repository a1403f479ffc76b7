package io.github.camelcdc.mysql.internal.sync.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes of a bulk load, which are sent in pieces as they are written. Not thread-safe. */
public final class BulkOutput {
    private static final int PIECE_BYTES = 64 << 10;
    private static final byte[] NULL = {'\\', 'N'};

    /** Sends the first bytes of an array to the server. */
    public interface Sink {
        void send(byte[] bytes, int length) throws SQLException;
    }

    /** Prints a value that is not NULL as the server reads it. */
    public interface Printer {
        String print(TargetColumn column, Object value);
    }

    private final byte[] bytes = new byte[PIECE_BYTES];
    private final ByteBuffer buffer = ByteBuffer.wrap(bytes);
    private final Sink sink;

    public BulkOutput(Sink sink) {
        this.sink = sink;
    }

    /** Writes a row in the text format that COPY and LOAD DATA share: tabs between values, and backslash escapes. */
    public void putLine(List<TargetColumn> columns, @Nullable Object[] row, Printer printer) throws SQLException {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            put(value == null ? NULL : escaped(printer.print(columns.get(i), value)));
            room(1).put((byte) (i == row.length - 1 ? '\n' : '\t'));
        }
    }

    public void put(byte[] value) throws SQLException {
        for (int done = 0; done < value.length; ) {
            int count = Math.min(value.length - done, room(1).remaining());
            buffer.put(value, done, count);
            done += count;
        }
    }

    /** A big-endian buffer into which the caller may put a few bytes. */
    public ByteBuffer room(int count) throws SQLException {
        if (buffer.remaining() < count) {
            flush();
        }
        return buffer;
    }

    public void flush() throws SQLException {
        if (buffer.position() > 0) {
            sink.send(bytes, buffer.position());
            buffer.clear();
        }
    }

    private static byte[] escaped(String text) {
        byte[] plain = text.getBytes(UTF_8);
        for (byte unit : plain) {
            if (unit == '\\' || (unit & 0xff) < ' ') {
                return text.replace("\\", "\\\\")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                        .getBytes(UTF_8);
            }
        }
        return plain;
    }
}
