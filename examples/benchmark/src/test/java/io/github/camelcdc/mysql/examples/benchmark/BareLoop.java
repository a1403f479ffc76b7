package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The limit of a copy: one query's binary rows, decoded from a socket's buffer by one loop. It shares no code with the
 * component, checks nothing, and knows only the types and the short values of {@code orders.sql}.
 */
final class BareLoop implements AutoCloseable {
    private static final int HEADER_LENGTH = 4;
    private static final byte COM_STMT_PREPARE = 0x16;
    private static final byte COM_STMT_EXECUTE = 0x17;
    private static final byte UTF8MB4 = 45;
    private static final int DEPRECATE_EOF = 1 << 24;

    private static final int SHORT = 2;
    private static final int LONG = 3;
    private static final int DOUBLE = 5;
    private static final int TIMESTAMP = 7;
    private static final int LONGLONG = 8;
    private static final int DATETIME = 12;
    private static final int DECIMAL = 246;

    /** A column's type is so many bytes from the end of its description. */
    private static final int TYPE_FROM_END = 6;

    private final Socket socket;
    private final ByteBuffer in =
            ByteBuffer.allocate(256 * 1024).order(ByteOrder.LITTLE_ENDIAN).limit(0);
    private int packetEnd;
    private int packetNumber;

    /** Logs in as root, who has no password. */
    BareLoop(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        nextPacket();
        GreetingPacket greeting = new GreetingPacket(Arrays.copyOfRange(in.array(), in.position(), packetEnd));
        int capabilities = ClientCapabilities.PROTOCOL_41
                | ClientCapabilities.SECURE_CONNECTION
                | ClientCapabilities.PLUGIN_AUTH
                | DEPRECATE_EOF;
        send(
                1,
                packet().putInt(capabilities)
                        .putInt(0)
                        .put(UTF8MB4)
                        .put(new byte[23])
                        .put(("root\0\0" + greeting.getPluginProvidedData() + '\0').getBytes(UTF_8)));
        while (nextPacket() != 0) {
            send(packetNumber + 1, packet());
        }
    }

    void read(String query, Consumer<Object[]> consumer) throws IOException {
        send(0, packet().put(COM_STMT_PREPARE).put(query.getBytes(UTF_8)));
        nextPacket();
        int statement = in.getInt(in.position() + 1);
        int[] types = new int[in.getShort(in.position() + 5)];
        readTypes(types);
        send(0, packet().put(COM_STMT_EXECUTE).putInt(statement).put((byte) 0).putInt(1));
        nextPacket();
        readTypes(types);
        while (nextPacket() == 0) {
            consumer.accept(row(types));
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void readTypes(int[] types) throws IOException {
        for (int column = 0; column < types.length; column++) {
            nextPacket();
            types[column] = in.get(packetEnd - TYPE_FROM_END) & 0xff;
        }
    }

    private Object[] row(int[] types) {
        int nulls = in.position() + 1;
        in.position(nulls + (types.length + 9) / 8);
        Object[] row = new Object[types.length];
        for (int column = 0; column < row.length; column++) {
            if ((in.get(nulls + (column + 2) / 8) & 1 << (column + 2) % 8) == 0) {
                row[column] = value(types[column]);
            }
        }
        return row;
    }

    private Object value(int type) {
        return switch (type) {
            case SHORT -> (Object) (int) in.getShort();
            case LONG -> (Object) in.getInt();
            case LONGLONG -> (Object) in.getLong();
            case DOUBLE -> (Object) in.getDouble();
            case DATETIME -> dateTime();
            case TIMESTAMP -> dateTime().toInstant(ZoneOffset.UTC);
            case DECIMAL -> cents();
            default -> text();
        };
    }

    private LocalDateTime dateTime() {
        int length = in.get();
        boolean timed = length > 4;
        return LocalDateTime.of(
                in.getShort(),
                in.get(),
                in.get(),
                timed ? in.get() : 0,
                timed ? in.get() : 0,
                timed ? in.get() : 0,
                length > 7 ? in.getInt() * 1000 : 0);
    }

    private BigDecimal cents() {
        long cents = 0;
        for (int left = in.get(); left > 0; left--) {
            byte character = in.get();
            cents = character == '.' ? cents : cents * 10 + character - '0';
        }
        return BigDecimal.valueOf(cents, 2);
    }

    private String text() {
        int length = in.get() & 0xff;
        int start = in.position();
        in.position(start + length);
        return new String(in.array(), start, length, UTF_8);
    }

    /** Moves to the next packet, and returns its first byte. */
    private int nextPacket() throws IOException {
        in.position(packetEnd);
        require(HEADER_LENGTH);
        int header = in.getInt();
        int length = header & 0xffffff;
        require(length);
        packetNumber = header >>> 24;
        packetEnd = in.position() + length;
        int first = in.get(in.position());
        if (first == -1) {
            throw new IOException(new String(in.array(), in.position() + 3, length - 3, UTF_8));
        }
        return first;
    }

    private void require(int bytes) throws IOException {
        while (in.remaining() < bytes) {
            in.compact();
            int count = socket.getInputStream().read(in.array(), in.position(), in.remaining());
            if (count < 0) {
                throw new EOFException();
            }
            in.position(in.position() + count).flip();
        }
    }

    private static ByteBuffer packet() {
        return ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN).position(HEADER_LENGTH);
    }

    @SuppressWarnings("ByteBufferBackingArray") // The packet was allocated here.
    private void send(int number, ByteBuffer packet) throws IOException {
        packet.putInt(0, number << 24 | (packet.position() - HEADER_LENGTH));
        socket.getOutputStream().write(packet.array(), 0, packet.position());
    }
}
