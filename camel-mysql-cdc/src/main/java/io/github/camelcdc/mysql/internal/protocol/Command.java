package io.github.camelcdc.mysql.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** Writes the packets by which a client prepares, executes and closes a statement. */
final class Command {
    private static final int COM_STMT_PREPARE = 0x16;
    private static final int COM_STMT_EXECUTE = 0x17;
    private static final int COM_STMT_CLOSE = 0x19;

    private final ByteArrayOutputStream payload = new ByteArrayOutputStream();

    private Command(int code) {
        payload.write(code);
    }

    static byte[] prepare(String sql) {
        Command command = new Command(COM_STMT_PREPARE);
        command.payload.writeBytes(sql.getBytes(UTF_8));
        return command.toPacket();
    }

    /** Each value is a Long, a Double or a String. */
    static byte[] execute(int statementId, List<Object> values, Capabilities capabilities) {
        Command command = new Command(COM_STMT_EXECUTE);
        command.number(statementId, 4);
        command.number(0, 1); // no cursor
        command.number(1, 4); // one iteration
        if (!values.isEmpty()) {
            command.parameters(values, capabilities.hasQueryAttributes());
        }
        return command.toPacket();
    }

    /** The server does not answer this one. */
    static byte[] close(int statementId) {
        Command command = new Command(COM_STMT_CLOSE);
        command.number(statementId, 4);
        return command.toPacket();
    }

    private void parameters(List<Object> values, boolean named) {
        if (named) {
            length(values.size());
        }
        payload.writeBytes(new byte[(values.size() + 7) / 8]); // none is NULL
        number(1, 1); // the types follow
        for (Object value : values) {
            number(typeOf(value), 2);
            if (named) {
                length(0);
            }
        }
        values.forEach(this::value);
    }

    private static int typeOf(Object value) {
        if (value instanceof Long) {
            return FieldTypes.LONGLONG;
        } else if (value instanceof Double) {
            return FieldTypes.DOUBLE;
        } else if (value instanceof String) {
            return FieldTypes.VAR_STRING;
        }
        throw new IllegalArgumentException(
                "A parameter cannot be a " + value.getClass().getName());
    }

    private void value(Object value) {
        if (value instanceof Long number) {
            number(number, 8);
        } else if (value instanceof Double number) {
            number(Double.doubleToRawLongBits(number), 8);
        } else {
            byte[] text = ((String) value).getBytes(UTF_8);
            length(text.length);
            payload.writeBytes(text);
        }
    }

    /** The protocol's length-encoded integer. */
    private void length(int length) {
        if (length < Replies.NULL_MARK) {
            number(length, 1);
        } else {
            number(Replies.THREE_BYTES_MARK, 1);
            number(length, 3);
        }
    }

    private void number(long value, int width) {
        for (int place = 0; place < width; place++) {
            payload.write((int) (value >> (8 * place)));
        }
    }

    private byte[] toPacket() {
        int length = payload.size();
        if (length >= Packets.FULL) {
            throw new IllegalArgumentException("A command of " + length + " bytes does not fit one packet");
        }
        byte[] packet = new byte[Packets.HEADER_LENGTH + length];
        packet[0] = (byte) length;
        packet[1] = (byte) (length >> 8);
        packet[2] = (byte) (length >> 16);
        System.arraycopy(payload.toByteArray(), 0, packet, Packets.HEADER_LENGTH, length);
        return packet;
    }
}
