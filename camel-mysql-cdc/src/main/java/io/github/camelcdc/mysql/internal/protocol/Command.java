package io.github.camelcdc.mysql.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the packets by which a client runs a query, or prepares, executes and closes a statement. */
final class Command {

    private static final int COM_QUERY = 0x03;
    private static final int COM_STMT_PREPARE = 0x16;
    private static final int COM_STMT_EXECUTE = 0x17;
    private static final int COM_STMT_CLOSE = 0x19;

    /** Enough for a parameter's type and a short value. */
    private static final int ROOM_PER_VALUE = 32;

    private byte[] packet;
    private int end = Packets.HEADER_LENGTH;

    private Command(int code, int values) {
        packet = new byte[ROOM_PER_VALUE * (values + 1)];
        number(code, 1);
    }

    static byte[] query(String sql, Capabilities capabilities) {
        Command command = new Command(COM_QUERY, 0);
        if (capabilities.hasQueryAttributes()) {
            command.length(0); // the number of query attributes
            command.length(1); // the number of parameter sets, which is always 1
        }
        command.bytes(sql.getBytes(UTF_8));
        return command.toPacket();
    }

    static byte[] prepare(String sql) {
        Command command = new Command(COM_STMT_PREPARE, 0);
        command.bytes(sql.getBytes(UTF_8));
        return command.toPacket();
    }

    /**
     * Builds the packet that executes a prepared statement. Each value is a Long, a Double, a String, a BigDecimal, a
     * byte array or null.
     */
    static byte[] execute(int statementId, List<? extends @Nullable Object> values, Capabilities capabilities) {
        Command command = new Command(COM_STMT_EXECUTE, values.size());
        command.number(statementId, 4);
        command.number(0, 1); // no cursor
        command.number(1, 4); // one iteration
        if (!values.isEmpty()) {
            command.parameters(values, capabilities.hasQueryAttributes());
        }
        return command.toPacket();
    }

    /** Builds the packet that closes a prepared statement. The server sends no reply to it. */
    static byte[] close(int statementId) {
        Command command = new Command(COM_STMT_CLOSE, 0);
        command.number(statementId, 4);
        return command.toPacket();
    }

    /**
     * Writes the parameters. The NULL bitmap and the list of types come before the values, so room is reserved for them
     * and filled in as each value is written.
     */
    private void parameters(List<? extends @Nullable Object> values, boolean named) {
        if (named) {
            length(values.size());
        }
        int nulls = reserve((values.size() + 7) / 8);
        number(1, 1); // the types follow
        int typeWidth = named ? 3 : 2; // the type, no flags, and an empty name
        int types = reserve(typeWidth * values.size());
        for (int place = 0; place < values.size(); place++) {
            Object value = values.get(place);
            int type = value == null ? WireType.NULL : value(value);
            packet[types + typeWidth * place] = (byte) type;
            packet[nulls + (place >> 3)] |= (byte) (value == null ? 1 << (place & 7) : 0);
        }
    }

    /** Writes a value, and returns its type. */
    private int value(Object value) {
        if (value instanceof Long number) {
            number(number, 8);
            return WireType.LONGLONG;
        } else if (value instanceof Double number) {
            number(Double.doubleToRawLongBits(number), 8);
            return WireType.DOUBLE;
        } else if (value instanceof byte[] bytes) {
            lengthAndBytes(bytes);
            return WireType.BLOB;
        }
        lengthAndBytes((value instanceof BigDecimal number ? number.toPlainString() : (String) value).getBytes(UTF_8));
        return value instanceof BigDecimal ? WireType.DECIMAL : WireType.VAR_STRING;
    }

    private void lengthAndBytes(byte[] bytes) {
        length(bytes.length);
        bytes(bytes);
    }

    /** Writes a length-encoded integer. */
    private void length(int length) {
        if (length < Replies.NULL_MARK) {
            number(length, 1);
        } else {
            number(Replies.THREE_BYTES_MARK, 1);
            number(length, 3);
        }
    }

    private void bytes(byte[] bytes) {
        int at = reserve(bytes.length);
        System.arraycopy(bytes, 0, packet, at, bytes.length);
    }

    private void number(long value, int width) {
        int at = reserve(width);
        for (int place = 0; place < width; place++) {
            packet[at + place] = (byte) (value >> (8 * place));
        }
    }

    /**
     * Appends {@code count} zero bytes, and returns the index of the first. This may replace the array in
     * {@link #packet}.
     */
    private int reserve(int count) {
        int start = end;
        end += count;
        if (end > packet.length) {
            packet = Arrays.copyOf(packet, Math.max(end, 2 * packet.length));
        }
        return start;
    }

    private byte[] toPacket() {
        int length = end - Packets.HEADER_LENGTH;
        if (length >= Packets.FULL) {
            throw new IllegalArgumentException("A command of " + length + " bytes does not fit one packet");
        }
        packet[0] = (byte) length;
        packet[1] = (byte) (length >> 8);
        packet[2] = (byte) (length >> 16);
        return Arrays.copyOf(packet, end);
    }
}
